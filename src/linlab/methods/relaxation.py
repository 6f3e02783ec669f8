"""Relaxation: descend J_r = ½ Σ (b − a·z)²/‖z‖² over the wrong samples (Duda, Hart and Stork, 5.6)."""

from collections.abc import Iterator
from functools import partial
from itertools import count
from typing import Literal

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from linlab.core.features import Seed
from linlab.core.method import Method
from linlab.core.run import Run
from linlab.core.samples import Floats, Indices, Samples
from linlab.core.trace import Corrections, Trace, Update
from linlab.numerics.kernels import add_sample, discriminant, fastest
from linlab.numerics.scatter import squared_lengths
from linlab.support.errors import Inapplicable
from linlab.training.criteria import wrong_side
from linlab.training.runner import (
    Epochs,
    Order,
    Pass,
    Start,
    descend,
    epoch_limit,
    starting_weights,
    visiting_orders,
)


class Relaxation(Method):
    """Move the weights towards the plane a·z = b of each sample that falls short of it."""

    name = "relaxation"
    two_classes_only = True

    update: Literal["single", "batch"] = "single"
    """Correct each wrong sample in turn, or all of them at once."""
    rate: PositiveFloat | None = None
    """The step ρ. Unset: 1; for batch, 1 over the number of wrong samples, which cannot diverge."""
    margin: NonNegativeFloat = 1.0
    """b."""
    tolerance: NonNegativeFloat = 0.001
    """A sample is wrong when b − a·z > tolerance."""
    init: Start = "zeros"
    """The start: zeros, ones, random, or a list with the bias first."""
    order: Order = "cyclic"
    """Single-sample order: carry on after an update, restart from the first sample, or shuffle each pass."""
    max_epochs: Epochs = None
    """Most passes. Unset: 10,000 (50,000 with `restart`), and fewer on large data."""
    seed: Seed = 0
    """For `shuffle` and `random`."""

    def train(self, samples: Samples) -> Run:
        a = starting_weights(self.init, samples, self.seed)
        if self.margin <= self.tolerance and not a.any():
            raise Inapplicable("Zero weights already meet this margin. Set a margin above the tolerance.")
        squares = squared_lengths(samples)
        passes = partial(
            self.batch_passes if self.update == "batch" else self.single_passes, a, samples, squares
        )
        limit = epoch_limit(self.max_epochs, samples, usual=50_000 if self.order == "restart" else 10_000)
        trace = Trace(a, samples, partial(self.judge, samples, squares))
        return descend(trace, passes, limit, unfinished="found a sample short of the margin")

    def judge(self, samples: Samples, squares: Floats, weights: Floats) -> tuple[Floats, Indices]:
        """J_r, and the number of errors."""
        margins = samples.margins(weights)
        return (np.maximum(self.margin - margins, 0) ** 2 / squares).sum(axis=-1) / 2, wrong_side(margins)

    def batch_passes(self, a: Floats, samples: Samples, squares: Floats) -> Iterator[Pass]:
        """a ← a + ρ Σ (b − a·z) z/‖z‖² over the wrong samples."""
        for epoch in count(1):
            shortfall = self.margin - samples.margins(a)
            wrong = ~(shortfall <= self.tolerance)
            rows = wrong.nonzero()[0].astype(np.int32)
            if len(rows):
                a = a + (self.rate or 1 / len(rows)) * samples.combine(wrong * shortfall / squares)
            yield Pass(a, Update(epoch, a, rows) if len(rows) else None)

    def single_passes(self, a: Floats, samples: Samples, squares: Floats) -> Iterator[Pass]:
        """a ← a + ρ (b − a·z) z/‖z‖² for each wrong sample in turn."""
        rule = (self.rate or 1.0, self.margin, self.tolerance, self.order == "restart")
        for epoch, order in enumerate(visiting_orders(self.order, len(samples), self.seed), start=1):
            before, a = a, a.copy()
            loop = fastest(relax_in_turn, samples.X.size)
            rows, steps = loop(a, samples.X, samples.signs, squares, order, *rule)
            yield Pass(a, Corrections(epoch, before, samples, rows, steps))


def relax_in_turn(
    a: Floats,
    X: Floats,
    signs: Floats,
    squares: Floats,
    order: Indices,
    rate: float,
    margin: float,
    tolerance: float,
    restart: bool,
) -> tuple[Indices, Floats]:
    """One pass, changing `a` in place. Returns each update's row and step."""
    rows, steps, made = np.empty(len(order), np.int32), np.empty(len(order)), 0
    for i in order:
        shortfall = margin - signs[i] * discriminant(a, X, i)
        if not shortfall <= tolerance:
            rows[made], steps[made] = i, rate * shortfall / squares[i]
            add_sample(a, steps[made] * signs[i], X, i)
            made += 1
            if restart:
                break
    return rows[:made].copy(), steps[:made].copy()
