"""The perceptron: descend J_p(a) = Σ(−a·z) over the wrong samples (Duda, Hart and Stork, 5.5)."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np
from pydantic import NonNegativeFloat, PositiveFloat

from linlab.core.features import Seed
from linlab.core.method import Method
from linlab.core.run import Run
from linlab.core.samples import Floats, Indices, Samples
from linlab.core.trace import Corrections, Segment, Trace, Update
from linlab.numerics.kernels import add_sample, discriminant, fastest, squared_length
from linlab.training.criteria import wrong_side
from linlab.training.runner import (
    Epochs,
    Order,
    Pass,
    Start,
    descend,
    epoch_limit,
    pocketed,
    starting_weights,
    visiting_orders,
)


class Perceptron(Method):
    """Correct the weights by the wrong samples until none is left."""

    name = "perceptron"
    two_classes_only = True

    update: Literal["single", "batch"] = "single"
    """Correct each wrong sample in turn, or all of them at once."""
    rate: PositiveFloat = 1.0
    """The step ρ."""
    step: Literal["fixed", "1/k", "absolute"] = "fixed"
    """ρ; ρ/k at update k; or the smallest whole step that puts the sample right."""
    margin: NonNegativeFloat = 0.0
    """A sample is wrong when a·z ≤ margin."""
    init: Start = "zeros"
    """The start: zeros, ones, random, or a list with the bias first."""
    order: Order = "cyclic"
    """Single-sample order: carry on after an update, restart from the first sample, or shuffle each pass."""
    rescale: bool = False
    """After pass k set a to k·a/‖a‖, as the lab's listing does."""
    pocket: bool = False
    """If it does not converge, return the weights that made the fewest errors."""
    max_epochs: Epochs = None
    """Most passes. Unset: 1,000 (50,000 with `restart`), and fewer on large data."""
    seed: Seed = 0
    """For `shuffle` and `random`."""

    def train(self, samples: Samples) -> Run:
        trace = Trace(starting_weights(self.init, samples, self.seed), samples, partial(self.judge, samples))
        limit = epoch_limit(self.max_epochs, samples, usual=50_000 if self.order == "restart" else 1000)
        run = descend(trace, partial(self.passes, trace.start, samples), limit)
        return pocketed(run) if self.pocket else run

    def passes(self, a: Floats, samples: Samples) -> Iterator[Pass]:
        k = 0
        for epoch, order in enumerate(visiting_orders(self.order, len(samples), self.seed), start=1):
            if self.update == "batch":
                a, made = self.batch_pass(a, samples, epoch)
            else:
                a, made = self.single_pass(a, samples, epoch, order, k)
            k += len(made or ())
            yield Pass(a, made)

    def judge(self, samples: Samples, weights: Floats) -> tuple[Floats, Indices]:
        """J_p, and the number of errors."""
        margins = samples.margins(weights)
        return np.maximum(self.margin - margins, 0).sum(axis=-1), wrong_side(margins)

    def batch_pass(self, a: Floats, samples: Samples, k: int) -> tuple[Floats, Segment | None]:
        """a ← a + ρ_k Σz over the wrong samples."""
        wrong = ~(samples.margins(a) > self.margin)
        if not wrong.any():
            return self.rescaled(a, k), None
        z = samples.combine(wrong.astype(float))
        rho = self.rate / k if self.step == "1/k" else self.rate
        if self.step == "absolute" and z.any():
            rho = np.floor((self.margin * wrong.sum() - a @ z) / (z @ z)) + 1
        a = self.rescaled(a + rho * z, k)
        return a, Update(k, a, np.flatnonzero(wrong).astype(np.int32))

    def single_pass(
        self, before: Floats, samples: Samples, epoch: int, order: Indices, k: int
    ) -> tuple[Floats, Segment | None]:
        """a ← a + ρ_k z for each wrong sample in turn."""
        a = before.copy()
        rule = (self.rate, self.margin, self.step == "1/k", self.step == "absolute", self.order == "restart")
        rows, steps = fastest(correct_in_turn, samples.X.size)(a, samples.X, samples.y, order, k, *rule)
        if self.step == "fixed":
            steps = np.broadcast_to(self.rate, len(rows))  # takes no memory
        made = Corrections(epoch, before, samples, rows, steps) if len(rows) else None
        return self.rescaled(a, epoch), made

    def rescaled(self, a: Floats, epoch: int) -> Floats:
        return epoch * a / np.linalg.norm(a) if self.rescale and a.any() else a


def correct_in_turn(
    a: Floats,
    X: Floats,
    y: Indices,
    order: Indices,
    k: int,
    rate: float,
    margin: float,
    decay: bool,
    absolute: bool,
    restart: bool,
) -> tuple[Indices, Floats]:
    """One pass, changing `a` in place after k earlier updates. Returns the rows, and steps that vary."""
    varying = decay or absolute
    rows, steps, made = np.empty(len(order), np.int32), np.empty(len(order) * varying), 0
    for i in order:
        sign = 1.0 - 2.0 * y[i]
        a_z = sign * discriminant(a, X, i)
        if not a_z > margin:
            rho = rate / (k + made + 1) if decay else rate
            if absolute:
                rho = np.floor((margin - a_z) / squared_length(X, i)) + 1
            add_sample(a, rho * sign, X, i)
            rows[made] = i
            if varying:
                steps[made] = rho
            made += 1
            if restart:
                break
    return rows[:made].copy(), steps[:made].copy()
