"""Whether a linear machine separates several classes, by Kesler's construction."""

from dataclasses import dataclass

import numpy as np

from linlab.core.inequalities import solve
from linlab.core.samples import Floats, Indices, Samples, blocks
from linlab.core.separation import Frame, rounding_error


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


def separating_machine(samples: Samples) -> Floats | None:
    """(C, d + 1) weights under which every sample's own class scores strictly highest, if there are any."""
    frame = Frame.around(samples.X)
    Y = frame.augmented(samples.X)
    guess = frame.restore(_descend(Y, samples.y, len(samples.classes)))
    if machine_separates(guess, samples):
        return guess
    a = solve(Kesler(Y, samples.y, len(samples.classes))).a
    if a is None:
        return None
    weights = frame.restore(a.reshape(len(samples.classes), -1))
    return weights if machine_separates(weights, samples) else None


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
    steps = min(3000, start.size)  # a small programme is quicker than a long descent
    found = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": steps})
    return found.x.reshape(classes, -1)
