"""Finding the purest cut of a tree's node."""

import numpy as np

from linlab.numerics.arrays import Floats, Indices
from linlab.numerics.compiling import fastest
from linlab.numerics.scatter import group_sums


def fisher_directions(X: Floats, y: Indices, counts: Indices) -> Floats:
    """For each class present, the unit direction that best parts it from the others (as MSE finds it)."""
    X = X - X[0]
    X -= X.mean(axis=0)
    scale = np.maximum(X.max(axis=0), -X.min(axis=0))
    scale[scale == 0] = 1
    X /= scale
    present = np.flatnonzero(counts)
    sums = group_sums(X, y, len(counts))[present[:1] if len(present) == 2 else present]
    if len(X) > X.shape[1]:
        w = np.linalg.solve(X.T @ X + 1e-9 * len(X) * np.eye(X.shape[1]), sums.T).T
    else:  # the same ridge solution from the smaller, dual system
        members = (y[:, None] == present[: len(sums)]) - counts[present[: len(sums)]] / len(X)
        w = np.linalg.solve(X @ X.T + 1e-9 * X.shape[1] * np.eye(len(X)), members).T @ X
    w /= scale
    return np.nan_to_num(w / np.linalg.norm(w, axis=1, keepdims=True))


def best_cut(values: Floats, y: Indices, counts: Indices) -> tuple[float, int, float]:
    """Over the rows of `values`: the greatest purity of a cut, its row and its threshold."""
    values = np.ascontiguousarray(values)
    return fastest(scan_cuts, 4 * values.size)(
        values, values.argsort(axis=1), y, counts, np.empty_like(counts)
    )


def scan_cuts(
    values: Floats, orders: Indices, y: Indices, counts: Indices, left: Indices
) -> tuple[float, int, float]:
    """Purity is Σ n_c²/n summed over both halves; it is N less N times their Gini impurity."""
    most, row, threshold, N = 0.0, 0, 0.0, len(y)
    for j in range(len(values)):
        left_squares, right_squares = 0, 0
        for c in range(len(counts)):
            left[c], right_squares = 0, right_squares + counts[c] ** 2
        for n in range(1, N):
            c = y[orders[j, n - 1]]
            left_squares += 2 * left[c] + 1
            right_squares -= 2 * (counts[c] - left[c]) - 1
            left[c] += 1
            purity = left_squares / n + right_squares / (N - n)
            if purity > most:
                low, high = values[j, orders[j, n - 1]], values[j, orders[j, n]]
                if low < high:
                    middle = low / 2 + high / 2
                    most, row, threshold = purity, j, middle if middle < high else low
    return most, row, threshold
