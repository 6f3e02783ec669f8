"""Whether a hyperplane separates ω1 from the rest, and the one that does so most widely."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from linlab.core.inequalities import Solution, solve, spaced
from linlab.core.samples import Floats, Indices, Samples
from linlab.core.trace import blocks

ROUNDING = float(np.finfo(float).eps)
MOST_ZOOMS = 4
FREE_BIAS = 1e7  # a bias input this many times the data's radius makes the bias cost nothing


class Widest(NamedTuple):
    weights: Floats  # bias first, scaled so that the smallest a·z is 1
    margin: float
    support: Indices  # the rows that lie on the margin and hold it in place


@dataclass(frozen=True)
class Frame:
    """Coordinates (x − centre) / scale, in which the features' units and offsets are gone."""

    centre: Floats
    scale: Floats

    @classmethod
    def around(cls, X: Floats, flat: Floats | float = 1.0) -> Self:
        """`flat` is the scale of a constant column."""
        some = X[spaced(len(X), 255)]
        centre = np.sort(some, axis=0)[len(some) // 2]
        reach = np.maximum(X.max(axis=0) - centre, centre - X.min(axis=0))
        # The second term keeps a column that varies by rounding alone from looking informative.
        return cls(centre, np.where(reach > 0, reach + 1e-8 * np.abs(centre), flat))

    def augmented(self, X: Floats, bias: float = 1.0) -> Floats:
        Y = np.empty((len(X), X.shape[1] + 1))
        Y[:, 0] = bias
        np.subtract(X, self.centre, out=Y[:, 1:])
        Y[:, 1:] /= self.scale
        return Y

    def unit_rows(self, samples: Samples) -> tuple[Floats, Floats]:
        """Z in this frame with each row divided by its length, and those lengths."""
        Z = self.augmented(samples.X)
        lengths = np.sqrt(np.einsum("ij,ij->i", Z, Z))
        Z *= (samples.signs / lengths)[:, None]
        return Z, lengths

    def restore(self, a: Floats, bias: float = 1.0) -> Floats:
        """Weights (..., d + 1) of this frame, in the units of X."""
        w = a[..., 1:] / self.scale
        return np.concatenate([bias * a[..., :1] - (w @ self.centre)[..., None], w], axis=-1)


def separating_weights(samples: Samples) -> Floats | None:
    """Weights with a·z > 0 for every sample, or None if the classes' convex hulls meet."""
    return decide(samples).a


def decide(samples: Samples) -> Solution:
    """Separating weights, or else rows and coefficients with Σ c·z = 0."""
    frame = Frame.around(samples.X)
    for _ in range(MOST_ZOOMS):
        found = _decide_in(frame, samples)
        if found.a is not None:
            break
        # Beside a far outlier, distinct samples look alike. Look again from close by.
        suspects = samples.subset(found.support)
        frame = Frame.around(suspects.X, flat=frame.scale)
        if _decide_in(frame, suspects).a is None:
            break
    return found


def _decide_in(frame: Frame, samples: Samples) -> Solution:
    Z, lengths = frame.unit_rows(samples)
    a, support, coefficients = solve(Z)
    weights = None if a is None else frame.restore(a)
    real = coefficients > 64 * ROUNDING
    return Solution(
        weights if weights is not None and separates(weights, samples) else None,
        support[real],
        (coefficients / lengths[support])[real],
    )


def separates(a: Floats, samples: Samples) -> bool:
    """Whether every a·z is positive by more than rounding accounts for, so hulls that touch count as meeting."""
    margins = samples.margins(a)
    return all(
        (margins[block] > rounding_error(a, samples.X[block])).all() for block in blocks(*samples.X.shape)
    )


def rounding_error(a: Floats, X: Floats) -> Floats:
    """How far g(x) can move when x and a are rounded in their last digit."""
    return ROUNDING / 2 * (np.abs(a[..., 1:]) @ np.abs(X).T + np.abs(a[..., :1]))


def widest_margin(samples: Samples) -> Widest | None:
    """The hyperplane farthest from the nearest sample: the least ‖w‖ with a·z ≥ 1, whatever the bias."""
    around = Frame.around(samples.X, flat=0.0)
    frame = Frame(around.centre, np.full(samples.dimension, around.scale.max() or 1.0))
    Z = frame.augmented(samples.X, FREE_BIAS)
    Z *= samples.signs[:, None]
    a, support, _ = solve(Z)
    return _widest(samples, None if a is None else frame.restore(a, FREE_BIAS), support, slice(1, None))


def widest_through_origin(samples: Samples) -> Widest | None:
    """The least ‖a‖ with a·z ≥ 1, the bias included. Its margin is the γ of Novikoff's bound."""
    a, support, _ = solve(samples.normalised())
    return _widest(samples, a, support, slice(None))


def _widest(samples: Samples, a: Floats | None, support: Indices, measured: slice) -> Widest | None:
    if a is None or not separates(a, samples):
        # Features that differ in size by more digits than a float has still get a separating hyperplane.
        a, support, _ = decide(samples)
    if a is None:
        return None
    a = a / samples.margins(a).min()
    return Widest(a, 1 / float(np.hypot.reduce(np.abs(a[measured]))), support)
