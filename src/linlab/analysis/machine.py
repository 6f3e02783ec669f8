"""Whether a linear machine separates several classes, by Kesler's construction."""

from dataclasses import dataclass

import numpy as np

from linlab.core.inequalities import solve
from linlab.core.samples import Floats, Indices, Samples
from linlab.core.separation import Frame, rounding_error
from linlab.core.trace import blocks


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
    guess = frame.restore(_fisher_machine(Y, samples))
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


def _fisher_machine(Y: Floats, samples: Samples) -> Floats:
    """It separates well-spaced classes, which spares a programme with C·(d + 1) unknowns."""
    means = np.array([Y[samples.y == i, 1:].mean(axis=0) for i in range(len(samples.classes))])
    within = Y[:, 1:] - means[samples.y]
    w = np.linalg.solve(within.T @ within + 1e-8 * np.eye(samples.dimension), means.T).T
    return np.column_stack([-(w * means).sum(axis=1) / 2, w])
