"""Ho and Kashyap: minimise ‖Za − b‖² over a and a b that only grows (Duda, Hart and Stork, 5.9)."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import count
from typing import Annotated

import numpy as np
from pydantic import Field, PositiveFloat

from linlab.core.method import Method
from linlab.core.run import Run, Status
from linlab.core.samples import Floats, Indices, Samples
from linlab.core.trace import Trace, Update
from linlab.numerics.scatter import Moments
from linlab.numerics.separation import separating_weights
from linlab.training.criteria import wrong_side
from linlab.training.runner import Epochs, Pass, epoch_limit, record

SETTLED = 1e-6  # "e ≤ 0" holds only in the limit; max e this far below |min e| stands for it


class HoKashyap(Method):
    """Find a separating vector, or show that none exists."""

    name = "ho-kashyap"
    two_classes_only = True

    rate: Annotated[float, Field(gt=0, le=1)] = 0.5
    """ρ in b ← b + ρ(e + |e|)."""
    b0: PositiveFloat = 1.0
    """Where every entry of b starts."""
    tolerance: PositiveFloat = 0.001
    """Stop when every |e| is at most this."""
    max_epochs: Epochs = None
    """Most passes. Unset: 20,000, and fewer on large data."""

    def train(self, samples: Samples) -> Run:
        solve = PseudoInverse(samples)
        separable = cache(partial(_separable, samples))
        b = np.full(len(samples), self.b0)
        a, e = solve(b)
        criteria = [float(e @ e)]

        def passes(a: Floats, e: Floats) -> Iterator[Pass]:
            for epoch in count(1):
                if verdict := self.verdict(e, b, separable):
                    yield Pass(a, None, verdict)
                b[:] += self.rate * (e + np.abs(e))
                a, e = solve(b)
                criteria.append(float(e @ e))
                yield Pass(a, Update(epoch, a))

        trace = Trace(a, samples, partial(judge, samples), criteria=criteria)
        limit = epoch_limit(self.max_epochs, samples, usual=20_000)
        run = record(trace, passes(a, e), limit, unfinished="left some |e| above the tolerance")
        _, e = solve(b)
        if run.status == "step-limit" and not self.max_epochs and (e + b).min() <= 0 and not separable():
            reason = (
                f"After {limit} passes e had not settled; a linear programme shows that nothing separates."
            )
            run = replace(run, status="not-separable", reason=reason)
        ranges = {name: [float(v.min()), float(v.max())] for name, v in [("b_range", b), ("e_range", e)]}
        return replace(run, details=ranges)

    def verdict(self, e: Floats, b: Floats, separable: Callable[[], bool]) -> tuple[Status, str] | None:
        lowest, highest = e.min(), e.max()
        if max(highest, -lowest) <= self.tolerance and (e + b).min() > 0:
            return "converged", "Every |e| is within the tolerance, and every a·z is positive."
        # Thinly separable data can pass the test on e, so a linear programme has the last word.
        if highest <= SETTLED * -lowest and (e + b).min() <= 0 and not separable():
            return (
                "not-separable",
                "e has negative entries and no positive one, so nothing separates the classes.",
            )
        return None


class PseudoInverse:
    """Z⁺, factored once as an orthonormal basis Q of Z's columns and the way back from it to a."""

    def __init__(self, samples: Samples) -> None:
        moments = Moments(samples)
        W = moments.scatter(within=False).whitener
        constant = 1 / np.sqrt(len(samples))
        self.back = np.block([[constant, -moments.mean @ W], [np.zeros((len(W), 1)), W]])
        self.Q = np.full((W.shape[1] + 1, len(samples)), constant)
        for block in moments.blocks():
            self.Q[1:, block] = W.T @ moments.centred(block).T
        self.Q *= samples.signs

    def __call__(self, b: Floats) -> tuple[Floats, Floats]:
        """a = Z⁺b and e = Za − b."""
        coordinates = self.Q @ b
        return self.back @ coordinates, coordinates @ self.Q - b


def judge(samples: Samples, weights: Floats) -> tuple[Floats, Indices]:
    """The number of errors. The criterion depends on b too, so training records it."""
    return np.full(len(weights), np.nan), wrong_side(samples.margins(weights))


def _separable(samples: Samples) -> bool:
    return separating_weights(samples) is not None
