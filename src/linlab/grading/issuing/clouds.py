"""Labelled points, drawn by hashing and whole-number arithmetic, so that no library can change them."""

import json
from dataclasses import dataclass, replace
from hashlib import shake_256
from typing import Self

import numpy as np

from linlab.core.samples import Indices, Samples
from linlab.numerics.separation import separating_weights

Key = tuple[str | int, ...]

UNIT = 100  # coordinates are whole hundredths
REACH = 400  # of the class centres
SPREAD = 250  # of each of the three draws that add up to a coordinate's distance from its centre
JITTER = 12
GAP = 12  # the least distance of a separable sample from a boundary between two centres


def draw(key: Key, shape: tuple[int, ...], reach: int) -> Indices:
    """Whole numbers from −reach to reach."""
    stream = shake_256(json.dumps(key).encode()).digest(4 * int(np.prod(shape)))
    return np.frombuffer(stream, ">u4").astype(np.int64).reshape(shape) % (2 * reach + 1) - reach


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Indices
    y: Indices
    centres: Indices

    @classmethod
    def drawn(cls, key: Key, y: Indices, dimension: int, separable: bool) -> Self | None:
        """A point for each label in y. None where this key gives no such cloud."""
        centres = draw((*key, "centres"), (y.max() + 1, dimension), REACH)
        offers = centres[y] + draw((*key, "points"), (3, 12, len(y), dimension), SPREAD).sum(axis=0)
        if separable:
            clear = np.array([cls(offer, y, centres).clear(3 * GAP) for offer in offers])
            points = offers[clear.argmax(axis=0), np.arange(len(y))]
        else:
            points = offers[0]
            points[np.flatnonzero(y == 1)[-1]] = points[y == 0].sum(axis=0) // (y == 0).sum()
        cloud = cls(points, y, centres)
        return cloud if cloud.is_as_asked(separable) else None

    def clear(self, gap: int) -> np.ndarray:
        """For each point, whether it is nearer its own centre than any other, by this much."""
        squares = ((self.points[:, None] - self.centres) ** 2).sum(axis=-1)
        lead = squares - squares[np.arange(len(self.y)), self.y, None]  # 2 × distance × the centres' distance
        apart = ((self.centres[self.y, None] - self.centres) ** 2).sum(axis=-1)
        beaten = (lead > 0) & (lead**2 >= 4 * gap**2 * apart)
        return beaten.sum(axis=1) == len(self.centres) - 1

    def is_as_asked(self, separable: bool) -> bool:
        if separable:
            return bool(self.clear(GAP).all())
        return separating_weights(self.samples().select([1, 2])) is None

    def turned(self, key: Key) -> Self:
        """Mirrored a few times about the origin, which keeps every a·z; then each point moved a little."""
        rows = np.vstack([self.points, self.centres])
        mirrors = draw((*key, "mirrors"), (3, rows.shape[1]), 1000)
        for normal in mirrors[: 2 + mirrors[0, 0] % 2]:
            rows = rows - 2 * np.outer(rows @ normal, normal) // max(1, normal @ normal)
        points, centres = np.split(rows, [len(self.y)])
        return replace(self, points=points + draw((*key, "jitter"), points.shape, JITTER), centres=centres)

    def samples(self, unit: float = UNIT) -> Samples:
        features = tuple(f"x{j + 1}" for j in range(self.points.shape[1]))
        return Samples(self.points / unit, self.y, tuple(range(1, len(self.centres) + 1)), features)
