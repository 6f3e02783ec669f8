"""Piecewise linear rules: each class owns several linear pieces, or several prototypes."""

from dataclasses import dataclass

import numpy as np

from linlab.core.model import Machine, Model, linear_model, nearest_weights
from linlab.core.samples import Floats, Indices


@dataclass(frozen=True, eq=False)
class Pieces(Model):
    """g_i(x) = max over class i's pieces k of a_k·(1, x)."""

    weights: Floats  # (K, d + 1)
    owners: Indices  # (K,): each piece's class, in rising order

    def scores(self, X: Floats) -> Floats:
        g = Machine(self.weights).scores(X).T
        return np.array([g[self.owners == i].max(axis=0) for i in range(self.owners[-1] + 1)]).T


@dataclass(frozen=True, eq=False)
class Prototypes(Model):
    """The class of the nearest point."""

    points: Floats  # (K, d)
    owners: Indices  # (K,): each point's class, in rising order

    def as_linear(self) -> Model:
        """The same rule as a Hyperplane, a Machine or, where a class has several points, Pieces."""
        weights = nearest_weights(self.points)
        if len(self.points) > self.owners[-1] + 1:
            return Pieces(weights, self.owners)
        return linear_model(weights)

    def scores(self, X: Floats) -> Floats:
        return self.as_linear().scores(X)

    def g(self, X: Floats) -> Floats:
        return self.as_linear().g(X)

    def decide(self, X: Floats) -> Indices:
        return self.as_linear().decide(X)

    def linear_weights(self) -> Floats | None:
        return self.as_linear().linear_weights()
