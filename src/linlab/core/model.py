"""Trained decision rules. A model is a frozen dataclass of arrays, numbers, tuples and other models."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from linlab.core.samples import Floats, Indices

UNDECIDED = -1


class Model(ABC):
    @abstractmethod
    def scores(self, X: Floats) -> Floats:
        """(N, C): the larger, the likelier the class. Their argmax settles undecided samples."""

    def decide(self, X: Floats) -> Indices:
        """(N,): the index of each sample's class, or UNDECIDED."""
        return self.scores(X).argmax(axis=1)

    def linear_weights(self) -> Floats | None:
        """The weights, bias first, for a model that they describe whole."""
        return None


@dataclass(frozen=True, eq=False)
class Hyperplane(Model):
    """g(x) = a·(1, x); ω1 where g > 0, else ω2."""

    weights: Floats  # (d + 1,)

    def g(self, X: Floats) -> Floats:
        return X @ self.weights[1:] + self.weights[0]

    def scores(self, X: Floats) -> Floats:
        g = self.g(X)
        return np.column_stack([g, -g])

    def decide(self, X: Floats) -> Indices:
        return (~(self.g(X) > 0)).astype(np.intp)

    def linear_weights(self) -> Floats:
        return self.weights


@dataclass(frozen=True, eq=False)
class Machine(Model):
    """A linear machine: the class with the largest g_i(x) = a_i·(1, x)."""

    weights: Floats  # (C, d + 1)

    def scores(self, X: Floats) -> Floats:
        return X @ self.weights[:, 1:].T + self.weights[:, 0]

    def linear_weights(self) -> Floats:
        return self.weights
