"""Whether a linear machine separates several classes, by Kesler's construction."""

from dataclasses import dataclass

import numpy as np

from linlab.core.samples import Floats, Indices, Samples
from linlab.numerics.arrays import blocks, evenly_spaced
from linlab.numerics.inequalities import solve
from linlab.numerics.separation import Frame, rounding_error

MOST_UNKNOWNS = 1200  # of the exact programme, whose time grows as their cube
DESCENT_BUDGET = 100_000_000_000  # multiplications


@dataclass(frozen=True)
class Kesler:
    """A row per sample and rival class, holding y in the place of its class and −y in the rival's."""

    Y: Floats
    y: Indices
    classes: int

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.Y) * (self.classes - 1), self.classes * self.Y.shape[1]

    def __getitem__(self, rows: Indices) -> Floats:
        sample, other = np.divmod(rows, self.classes - 1)
        built = np.zeros((len(rows), self.classes, self.Y.shape[1]))
        built[np.arange(len(rows)), self.y[sample]] = self.Y[sample]
        built[np.arange(len(rows)), other + (other >= self.y[sample])] = -self.Y[sample]
        return built.reshape(len(rows), -1)

    def __matmul__(self, a: Floats) -> Floats:
        scores = self.Y @ a.reshape(self.classes, -1).T
        return _leads(scores, scores, self.y)


def separating_machine(samples: Samples) -> tuple[bool | None, Floats | None]:
    """Whether some (C, d + 1) weights score every sample's own class strictly highest, and such weights.

    The verdict is None if descent finds none and the exact programme is too large.
    """
    frame, classes = Frame.around(samples.X), len(samples.classes)
    Y = frame.augmented(samples.X)
    guess = _descend(Y, samples.y, classes) if Y.shape[1] < 20 else _descend_whitened(Y, samples.y, classes)
    if machine_separates(weights := frame.restore(guess), samples):
        return True, weights
    if guess.size > MOST_UNKNOWNS:
        return None, None
    programme = Kesler(Y, samples.y, classes)
    short = np.flatnonzero(programme @ guess < 1)
    a = solve(
        programme, start=short[evenly_spaced(len(short), 2 * guess.size, with_last=False)], any_will_do=True
    ).a
    if a is not None and machine_separates(weights := frame.restore(a.reshape(classes, -1)), samples):
        return True, weights
    return False, None


def machine_separates(weights: Floats, samples: Samples) -> bool:
    for block in blocks(len(samples), max(weights.shape)):
        X = samples.X[block]
        scores, doubt = X @ weights[:, 1:].T + weights[:, 0], rounding_error(weights, X).T
        if not (_leads(scores - doubt, scores + doubt, samples.y[block]) > 0).all():
            return False
    return True


def _leads(own: Floats, rivals: Floats, y: Indices) -> Floats:
    """Each sample's score for its class, less its score for each other class in turn."""
    mine = y[:, None] == np.arange(own.shape[1])
    return (own[mine][:, None] - rivals)[~mine]


def _descend_whitened(Y: Floats, y: Indices, classes: int) -> Floats:
    """Correlated features, such as pixels, make a plain descent crawl."""
    _, lengths, axes = np.linalg.svd(
        Y[evenly_spaced(len(Y), 5 * Y.shape[1], with_last=False)], full_matrices=False
    )
    whitener = axes.T / (lengths + 0.03 * lengths.mean())
    return _descend(Y @ whitener, y, classes) @ whitener.T


def _descend(Y: Floats, y: Indices, classes: int) -> Floats:
    """Minimise Σ max(0, 1 − lead)². Where that separates, it spares a programme in C·(d + 1) unknowns."""
    from scipy.optimize import minimize

    own = np.arange(len(Y)), y

    def loss(a: Floats) -> tuple[float, Floats]:
        short = Y @ a.reshape(classes, -1).T
        short -= short[own][:, None] - 1
        short[own] = 0
        if np.maximum(short, 0, out=short).max() < 0.9:
            return 0.0, np.zeros_like(a)
        value = float(np.vdot(short, short)) / 2
        short[own] = -short.sum(axis=1)
        return value, (short.T @ Y).ravel()

    start = np.zeros(classes * Y.shape[1])
    # A small programme is quicker than a long descent.
    steps = min(3000, start.size, max(30, DESCENT_BUDGET // (len(Y) * (start.size + 30 * classes))))
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": steps})
    return found.x.reshape(classes, -1)
