"""Methods and samples with something done to them that the textbook does not do."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from linlab.core.samples import Floats, Indices, Samples
from linlab.core.trace import Segment, Update
from linlab.methods.perceptron import Perceptron

Tamper = Callable[[Floats, Floats, Segment], Floats]
"""From the weights before and after an update, and that update, the weights to go on with."""


@dataclass(frozen=True)
class Steps:
    """A pass of updates, each stored whole."""

    epoch: int
    path: Floats
    rows: Indices

    @property
    def size(self) -> int:
        return self.path.nbytes

    def __len__(self) -> int:
        return len(self.rows)

    def weights(self, offsets: Indices) -> Floats:
        return self.path[offsets]

    def corrected(self, offset: int) -> Indices:
        return self.rows[offset : offset + 1]


class Tampered(Perceptron):
    """The perceptron, with `tamper` applied after each update."""

    tamper: Tamper

    def batch_pass(self, a: Floats, samples: Samples, k: int) -> tuple[Floats, Segment | None]:
        after, made = Perceptron.batch_pass(self.unscaled, a, samples, k)
        if made is None:
            return self.rescaled(after, k), None
        after = self.rescaled(self.tamper(a, after, made), k)
        return after, Update(k, after, made.corrected(0))

    def single_pass(
        self, before: Floats, samples: Samples, epoch: int, order: Indices, k: int
    ) -> tuple[Floats, Segment | None]:
        a, path, rows = before, list[Floats](), list[int]()
        while len(order) and not (rows and self.order == "restart"):
            after, made = Perceptron.single_pass(self.unscaled, a, samples, epoch, order, k + len(rows))
            if made is None:
                break
            a = self.tamper(a, after, made)
            path.append(a)
            rows.append(made.corrected(0)[0])
            order = order[(order == rows[-1]).argmax() + 1 :]
        return self.rescaled(a, epoch), Steps(epoch, np.array(path), np.array(rows)) if rows else None

    @cached_property
    def unscaled(self) -> Perceptron:
        """Makes one update at a time, and leaves its result alone."""
        return self.model_copy(update={"order": "restart", "rescale": False})


class UnitAfterPass(Perceptron):
    def rescaled(self, a: Floats, epoch: int) -> Floats:
        return a / (np.linalg.norm(a) or 1)


def not_negated(factors: tuple[int, int], samples: Samples) -> Samples:
    """z = (1, factor · x), with a factor for each class: to a method, all samples are then of ω1."""
    X = samples.X * np.array(factors)[samples.y, None]
    return Samples(X, np.zeros_like(samples.y), samples.classes[:1], samples.features)
