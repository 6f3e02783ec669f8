"""Fitted feature maps, and the model that applies them before another."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from linlab.core.model import Model
from linlab.core.samples import Floats, Indices
from linlab.numerics.arrays import blocks, squared_distances


class FeatureMap(ABC):
    @abstractmethod
    def apply(self, X: Floats) -> Floats:
        """The new features, a row per sample."""

    @abstractmethod
    def names(self, features: Sequence[str]) -> tuple[str, ...]:
        """What to call the new features."""


@dataclass(frozen=True, eq=False)
class Standardised(FeatureMap):
    """(x − mean)/scale. A constant feature has scale 0, and becomes 0."""

    mean: Floats
    scale: Floats

    def apply(self, X: Floats) -> Floats:
        centred = X - self.mean
        return np.divide(centred, self._divisor(), out=centred)

    def _divisor(self) -> Floats:
        return np.where(self.scale > 0, self.scale, np.inf)

    def names(self, features: Sequence[str]) -> tuple[str, ...]:
        return tuple(features)

    def weights_before(self, a: Floats) -> Floats:
        """Weights (..., d + 1) on the standardised features, as weights on the original ones."""
        w = a[..., 1:] / self._divisor()
        return np.concatenate([a[..., :1] - w @ self.mean[:, None], w], axis=-1)

    def weights_after(self, a: Floats) -> Floats:
        """The inverse of `weights_before`."""
        w = a[..., 1:]
        return np.concatenate([a[..., :1] + w @ self.mean[:, None], w * self.scale], axis=-1)


@dataclass(frozen=True, eq=False)
class Monomials(FeatureMap):
    """Every product of up to `degree` features: x1, x2, x1², x1·x2, x2² …"""

    degree: int

    def terms(self, d: int) -> list[tuple[int, ...]]:
        return [t for n in range(self.degree) for t in combinations_with_replacement(range(d), n + 1)]

    def apply(self, X: Floats) -> Floats:
        column = {term: j for j, term in enumerate(self.terms(X.shape[1]))}
        mapped = np.empty((len(X), len(column)))
        for term, j in column.items():
            mapped[:, j] = X[:, term[-1]] * (mapped[:, column[term[:-1]]] if term[:-1] else 1)
        return mapped

    def names(self, features: Sequence[str]) -> tuple[str, ...]:
        return tuple(
            "·".join(features[j] + (f"^{power}" if power > 1 else "") for j, power in Counter(term).items())
            for term in self.terms(len(features))
        )


@dataclass(frozen=True, eq=False)
class RadialBasis(FeatureMap):
    """φ_k(x) = exp(−‖x − c_k‖² / 2σ²)."""

    centers: Floats  # (K, d)
    width: float  # σ

    def apply(self, X: Floats) -> Floats:
        exponent = squared_distances(X, self.centers)
        exponent /= -2 * self.width**2
        return np.exp(exponent, out=exponent)

    def names(self, features: Sequence[str]) -> tuple[str, ...]:
        return tuple(f"φ{k + 1}" for k in range(len(self.centers)))


@dataclass(frozen=True, eq=False)
class Mapped(Model):
    """`inner`, deciding on the features that `maps` make in turn."""

    maps: tuple[FeatureMap, ...]
    inner: Model

    def transform(self, X: Floats) -> Floats:
        for feature_map in self.maps:
            X = feature_map.apply(X)
        return X

    def _parts(self, X: Floats) -> Iterator[Floats]:
        width = max(X.shape[1], self.transform(X[:1]).shape[1])
        return (self.transform(X[block]) for block in blocks(len(X), width))

    def scores(self, X: Floats) -> Floats:
        return np.concatenate([self.inner.scores(part) for part in self._parts(X)])

    def g(self, X: Floats) -> Floats:
        return np.concatenate([self.inner.g(part) for part in self._parts(X)])

    def decide(self, X: Floats) -> Indices:
        return np.concatenate([self.inner.decide(part) for part in self._parts(X)])

    def linear_weights(self) -> Floats | None:
        weights = self.inner.linear_weights()
        for feature_map in reversed(self.maps):
            if weights is None or not isinstance(feature_map, Standardised):
                return None
            weights = feature_map.weights_before(weights)
        return weights
