"""Descent on J_s = ‖Za − b‖²: batch, or sample by sample (Widrow-Hoff).

See Duda, Hart and Stork, 5.8.4.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from linlab.core.features import Seed
from linlab.core.method import Method
from linlab.core.run import Run
from linlab.core.samples import Floats, Indices, Samples
from linlab.core.trace import Corrections, Trace, Update
from linlab.methods.mse import Targets, least_squares, target_vector
from linlab.numerics.kernels import add_sample, discriminant, fastest
from linlab.numerics.scatter import squared_lengths
from linlab.training.criteria import wrong_side
from linlab.training.runner import (
    Epochs,
    Pass,
    Start,
    descend,
    epoch_limit,
    starting_weights,
    visiting_orders,
)

RUNAWAY = 1e12  # growth of J_s that counts as divergence


class LeastMeanSquares(Method):
    """Approach the minimum-squared-error weights by descent."""

    name = "lms"
    two_classes_only = True

    update: Literal["single", "batch"] = "single"
    """Widrow-Hoff, a sample at a time; or the whole gradient at once."""
    rate: PositiveFloat | None = None
    """The step ρ. Unset: 1/trace(ZᵀZ) for batch; for single 1/max‖z‖², lowered whenever J_s stalls."""
    step: Literal["fixed", "1/k"] = "fixed"
    """ρ, or ρ/k at update k."""
    targets: Targets = "ones"
    """b, as for `mse`."""
    tolerance: PositiveFloat | None = None
    """Stop when Za is within tolerance·‖b‖ of its least-squares value. Unset: 0.01, or 1e-6 for batch."""
    init: Start = "zeros"
    """The start: zeros, ones, random, or a list with the bias first."""
    order: Literal["cyclic", "shuffle"] = "cyclic"
    """Single-sample order: as in the file, or shuffled for each pass."""
    max_epochs: Epochs = None
    """Most passes. Unset: 1,000 (10,000 for batch), and fewer on large data."""
    seed: Seed = 0
    """For `shuffle` and `random`."""

    def train(self, samples: Samples) -> Run:
        b = target_vector(self.targets, samples)
        trace = Trace(starting_weights(self.init, samples, self.seed), samples, partial(judge, samples, b))
        rate = self.rate or self.stable_rate(samples)
        limit = epoch_limit(self.max_epochs, samples, usual=10_000 if self.update == "batch" else 1000)
        passes = partial(self.passes, trace.start, samples, b, rate)
        run = descend(trace, passes, limit, unfinished="left J_s above its minimum")
        return replace(run, details={"rate": rate})

    def stable_rate(self, samples: Samples) -> float:
        """Batch descent is stable below 2/λmax(ZᵀZ), and Σ‖z‖², the trace, is at least λmax."""
        squares = squared_lengths(samples)
        return float(1 / (squares.sum() if self.update == "batch" else squares.max()))

    def batch_passes(
        self, a: Floats, samples: Samples, b: Floats, rate: float
    ) -> Iterator[tuple[Pass, Floats]]:
        """a ← a − ρ_k Zᵀ(Za − b). Each pass comes with its Za − b."""
        e = samples.margins(a) - b
        for k in count(1):
            a = a - (rate / k if self.step == "1/k" else rate) * samples.combine(e)
            e = samples.margins(a) - b
            yield Pass(a, Update(k, a)), e

    def single_passes(
        self, a: Floats, samples: Samples, b: Floats, rate: float
    ) -> Iterator[tuple[Pass, Floats]]:
        """a ← a + ρ_k (b_k − a·z_k) z_k. Each pass comes with its Za − b."""
        rho, J, decay = rate, np.inf, self.step == "1/k"
        for done, order in enumerate(visiting_orders(self.order, len(samples), self.seed)):
            before, a = a, a.copy()
            loop = fastest(widrow_hoff, 2 * samples.X.size)
            steps = loop(a, samples.X, samples.signs, b, order, done * len(order), rho, decay)
            e = samples.margins(a) - b
            yield Pass(a, Corrections(done + 1, before, samples, order, steps)), e
            # At a constant rate the weights circle the minimum, at a distance in proportion to it.
            last, J = J, squared_norm(e)
            if self.rate is None and not decay and last * (1 - 1e-5) < J:
                rho = max(rho / 2, rate / (done + 1))

    def passes(self, a: Floats, samples: Samples, b: Floats, rate: float) -> Iterator[Pass]:
        """Small steps prove nothing on badly scaled data, so J_s is held against its known minimum."""
        best = least_squares(samples, self.targets, np.array([[1.0, -1.0]]))[0]
        least_error = samples.margins(best) - b
        near = (self.tolerance or (1e-6 if self.update == "batch" else 0.01)) ** 2 * (b @ b)
        far = RUNAWAY * (b @ b + judge(samples, b, a)[0])
        rule = self.batch_passes if self.update == "batch" else self.single_passes
        for done, e in rule(a, samples, b, rate):
            if (excess := squared_norm(e - least_error)) <= near:
                done = done._replace(verdict=("converged", "J_s is within the tolerance of its minimum."))
            elif not excess < far:
                done = done._replace(verdict=("diverged", "J_s grew without bound. Lower the rate."))
            yield done


def squared_norm(v: Floats) -> float:
    return float(v @ v)


def judge(samples: Samples, b: Floats, weights: Floats) -> tuple[Floats, Indices]:
    """J_s, and the number of errors."""
    margins = samples.margins(weights)
    return ((margins - b) ** 2).sum(axis=-1), wrong_side(margins)


def widrow_hoff(
    a: Floats, X: Floats, signs: Floats, b: Floats, order: Indices, k: int, rate: float, decay: bool
) -> Floats:
    """One pass, changing `a` in place after k earlier updates. Returns each update's step."""
    steps = np.empty(len(order))
    for made, i in enumerate(order):
        rho = rate / (k + made + 1) if decay else rate
        steps[made] = rho * (b[i] - signs[i] * discriminant(a, X, i))
        add_sample(a, steps[made] * signs[i], X, i)
    return steps
