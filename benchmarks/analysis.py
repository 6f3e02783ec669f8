"""The separability verdict and the widest margin, beside SciPy's HiGHS and scikit-learn's SVC."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from scipy.optimize import linprog
from sklearn.svm import SVC

from benchmarks.timing import Row, best_of
from linlab.analysis.separability import analyse
from linlab.core.samples import Samples
from linlab.numerics.separation import separating_weights, widest_margin


def split_by_a_plane(count: int, dimension: int, noise: float = 0.0, gap: float = 0.0) -> Samples:
    random = np.random.RandomState(0)
    X, normal = random.randn(count, dimension), np.full(dimension, dimension**-0.5)
    side = np.sign(X @ normal + noise * random.randn(count))
    return Samples.from_labels(X + gap * np.outer(side, normal), side)


def split_by_a_machine(count: int, dimension: int, classes: int) -> Samples:
    random = np.random.RandomState(0)
    X = random.randn(count, dimension)
    return Samples.from_labels(X, (X @ random.randn(dimension, classes)).argmax(axis=1))


def highs(samples: Samples) -> object:
    Z = samples.normalised()
    return linprog(np.zeros(Z.shape[1]), -Z, -np.ones(len(Z)), bounds=(None, None))


def measure() -> Iterator[Row]:
    for name, noise in [("separable", 0.0), ("overlapping", 0.3)]:
        samples = split_by_a_plane(20_000, 20, noise)
        ours, theirs = best_of(3, partial(separating_weights, samples)), best_of(1, partial(highs, samples))
        yield Row(f"Separability verdict, 20,000 × 20, {name}", ours, "SciPy linprog (HiGHS)", theirs)
        for count, dimension in [(1_000_000, 20), (5_000, 784)]:
            verdict = partial(separating_weights, split_by_a_plane(count, dimension, noise))
            yield Row(f"Separability verdict, {count:,} × {dimension}, {name}", best_of(1, verdict))
        whole = partial(analyse, split_by_a_plane(100_000, 20, noise))
        yield Row(f"Whole separability analysis, 100,000 × 20, {name}", best_of(2, whole))

    whole = partial(analyse, split_by_a_plane(5_000, 784))
    yield Row("Whole separability analysis, 5,000 × 784, separable", best_of(1, whole))
    for count, dimension, classes in [(3_000, 784, 10), (5_000, 50, 100)]:
        whole = partial(analyse, split_by_a_machine(count, dimension, classes))
        yield Row(
            f"Whole separability analysis, {count:,} × {dimension}, {classes} classes", best_of(1, whole)
        )

    samples = split_by_a_plane(100_000, 20, gap=0.05)
    peer = partial(SVC(kernel="linear", C=1e6).fit, samples.X, samples.y)
    ours = best_of(3, partial(widest_margin, samples))
    yield Row("Widest margin, 100,000 × 20", ours, "scikit-learn SVC", best_of(1, peer))
