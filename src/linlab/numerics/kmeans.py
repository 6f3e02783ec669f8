"""Seeded k-means, for sub-class means and the centres of radial basis functions."""

import numpy as np

from linlab.numerics.arrays import Floats, squared_distances
from linlab.numerics.scatter import group_sums

STARTS = 5
MOST_ROUNDS = 50
SEARCH_SAMPLES = 2000  # the search sees no more than this, or 10 for each cluster


def cluster_means(X: Floats, count: int, seed: int) -> Floats:
    """The means of `count` dense clusters, in sorted order; fewer if X has fewer distinct points."""
    random = np.random.RandomState(seed)
    most = max(SEARCH_SAMPLES, 10 * count)
    some = X if len(X) <= most else X[random.choice(len(X), most, replace=False)]
    tries = [_settle(some, _spread_out(some, count, random)) for _ in range(STARTS)]
    best = min(tries, key=lambda means: squared_distances(some, means).min(axis=1).sum())
    means = _recentre(X, best)
    return means[np.lexsort(means.T[::-1])]


def _spread_out(X: Floats, count: int, random: np.random.RandomState) -> Floats:
    """k-means++: each start is drawn with a chance that grows with its distance from the earlier ones."""
    chosen, nearest = [random.randint(len(X))], np.full(len(X), np.inf)
    while len(chosen) < count:
        nearest = np.minimum(nearest, ((X - X[chosen[-1]]) ** 2).sum(axis=1))
        running = nearest.cumsum()
        if not 0 < running[-1] < np.inf:
            break
        chosen.append(int((running / running[-1]).searchsorted(random.random_sample(), side="right")))
    return X[chosen]


def _settle(X: Floats, means: Floats) -> Floats:
    for _ in range(MOST_ROUNDS):
        before, means = means, _recentre(X, means)
        if np.array_equal(before, means):
            break
    return means


def _recentre(X: Floats, means: Floats) -> Floats:
    nearest = squared_distances(X, means).argmin(axis=1)
    sizes = np.bincount(nearest, minlength=len(means))
    return group_sums(X, nearest, len(means))[sizes > 0] / sizes[sizes > 0, None]
