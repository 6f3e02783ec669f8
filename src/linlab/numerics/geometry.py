"""Lines in the plane, exactly."""

import numpy as np

from linlab.numerics.arrays import Floats

Box = tuple[float, float, float, float]  # left, right, bottom, top


def corners(box: Box) -> Floats:
    left, right, bottom, top = box
    return np.array([[left, bottom], [right, bottom], [right, top], [left, top]], dtype=float)


def clip(polygon: Floats, a: Floats) -> tuple[Floats, Floats]:
    """The part of a convex polygon where a·(1, x) ≥ 0, and the ends of the cut (none if the line misses)."""
    g = polygon @ a[1:] + a[0]
    kept, cut = [], []
    for p, q, g_p, g_q in zip(polygon, np.roll(polygon, -1, axis=0), g, np.roll(g, -1), strict=True):
        if g_p >= 0:
            kept.append(p)
        if (g_p >= 0) != (g_q >= 0):
            kept.append(p + (q - p) * g_p / (g_p - g_q))
            cut.append(kept[-1])
    return np.reshape(kept, (-1, 2)), np.reshape(cut, (-1, 2))


def segment(a: Floats, box: Box) -> Floats:
    """The two ends of the line a·(1, x) = 0 inside the box; no rows if it misses."""
    return clip(corners(box), a)[1]


def bounding_box(X: Floats, padding: float = 0.08) -> Box:
    low, high = X.min(axis=0), X.max(axis=0)
    spans = high - low
    pad = np.where(spans > 0, padding * spans, max(spans.max(), 1.0) / 4)
    (left, bottom), (right, top) = low - pad, high + pad
    return float(left), float(right), float(bottom), float(top)


def widened(box: Box, ratio: float) -> Box:
    """The smallest box around this one, with the same centre, whose width is `ratio` times its height."""
    left, right, bottom, top = box
    half = max(right - left, ratio * (top - bottom)) / 2
    x, y = (left + right) / 2, (bottom + top) / 2
    return x - half, x + half, y - half / ratio, y + half / ratio
