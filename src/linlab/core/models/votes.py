"""Several classes decided by two-class models. Where these disagree, a sample is undecided."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from linlab.core.model import UNDECIDED, Model
from linlab.core.samples import Floats, Indices


@dataclass(frozen=True, eq=False)
class RestVote(Model):
    """Member i tells class i (its ω1) from the rest. With C − 1 members, the last class is what is left."""

    members: tuple[Model, ...]
    class_count: int

    def scores(self, X: Floats) -> Floats:
        scores = np.zeros((self.class_count, len(X)))
        for i, member in enumerate(self.members):
            scores[i] = member.g(X)
        return scores.T

    def decide(self, X: Floats) -> Indices:
        claims = [member.decide(X) == 0 for member in self.members]
        if len(claims) < self.class_count:
            claims.append(~np.any(claims, axis=0))
        return np.where(np.sum(claims, axis=0) == 1, np.argmax(claims, axis=0), UNDECIDED)


@dataclass(frozen=True, eq=False)
class PairVote(Model):
    """A member for each of `pairs`. A class must win against every other."""

    members: tuple[Model, ...]
    class_count: int

    @property
    def pairs(self) -> list[tuple[int, int]]:
        return list(combinations(range(self.class_count), 2))

    def wins(self, X: Floats) -> Indices:
        """(C, N): how many other classes each class beats."""
        wins = np.zeros((self.class_count, len(X)), np.int16)
        for (i, j), member in zip(self.pairs, self.members, strict=True):
            decided = member.decide(X)
            wins[i] += decided == 0
            wins[j] += decided == 1
        return wins

    def scores(self, X: Floats) -> Floats:
        lead = np.zeros((self.class_count, len(X)))
        for (i, j), member in zip(self.pairs, self.members, strict=True):
            g = member.g(X)
            lead[i] += g
            lead[j] -= g
        return (self.wins(X) + np.arctan(lead) / 4).T  # the lead only breaks ties in wins

    def decide(self, X: Floats) -> Indices:
        wins = self.wins(X)
        return np.where(wins.max(axis=0) == self.class_count - 1, wins.argmax(axis=0), UNDECIDED)
