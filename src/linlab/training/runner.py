"""What the methods that improve their weights pass by pass have in common.

A method yields one `Pass` after another; `record` stores them and decides when to stop.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Field

from linlab.core.model import Hyperplane, Model
from linlab.core.run import Run, Status
from linlab.core.samples import Floats, Indices, Samples
from linlab.core.trace import Segment, Trace
from linlab.numerics.arrays import all_finite
from linlab.numerics.scaling import badly_scaled
from linlab.support.errors import Inapplicable

MOST_EPOCHS = 10_000_000
VISITS = 10_000_000  # sample visits that a run without `max_epochs` aims to stay under

Start = Literal["zeros", "ones", "random"] | tuple[float, ...]
Order = Literal["cyclic", "restart", "shuffle"]
Epochs = Annotated[int, Field(gt=0, le=MOST_EPOCHS)] | None


class Pass(NamedTuple):
    """One pass over the data. A pass that made no update ends the run, and so does a verdict."""

    weights: Floats
    made: Segment | None
    verdict: tuple[Status, str] | None = None


def record(
    trace: Trace,
    passes: Iterator[Pass],
    limit: int,
    model: Callable[[Floats], Model] = Hyperplane,
    unfinished: str = "found a wrong sample",
) -> Run:
    """Record passes until they end the run or reach the limit."""
    a = trace.start
    for epoch, (after, made, verdict) in zip(range(1, limit + 1), passes, strict=False):
        if not all_finite(after):
            reason = "The weights overflowed. Lower the rate or scale the features."
            return Run(trace.samples, model(a), "diverged", reason, trace, epoch)
        a = after
        if made:
            trace.add(made)
        if verdict or not made:
            status, reason = verdict or ("converged", f"Pass {epoch} found no wrong sample.")
            return Run(trace.samples, model(a), status, reason, trace, epoch)
    reason = f"Every one of the {limit} passes {unfinished}."
    return Run(trace.samples, model(a), "step-limit", reason, trace, limit)


def descend(trace: Trace, passes: Callable[[], Iterator[Pass]], limit: int, **options: Any) -> Run:
    """`record` for a descent. `passes()` always yields the same, so a full trace may forget and replay."""
    trace.replay = partial(_segments, passes)
    run = record(trace, passes(), limit, **options)
    if run.status == "step-limit" and badly_scaled(trace.samples.X):
        advice = "Badly scaled features slow it down: set features to standardize."
        return replace(run, reason=f"{run.reason} {advice}")
    return run


def _segments(passes: Callable[[], Iterator[Pass]]) -> Iterator[Segment | None]:
    return (done.made for done in passes())


def pocketed(run: Run, model: Callable[[Floats], Model] = Hyperplane) -> Run:
    """The run with the first weights that made the fewest errors. Large runs are judged once an epoch."""
    if run.status == "converged" or not (trace := run.trace):
        return run
    weights = trace.weights(None if trace.updates < trace.affordable_rows() else trace.epoch_ends())
    _, errors = trace.judged(weights)
    return replace(run, model=model(weights[errors.argmin()].copy()))


def starting_weights(init: Start, samples: Samples, seed: int) -> Floats:
    size = samples.dimension + 1
    if init == "random":
        return np.random.RandomState(seed).uniform(-1, 1, size)
    if isinstance(init, str):
        return np.ones(size) if init == "ones" else np.zeros(size)
    if len(init) != size:
        raise Inapplicable(f"init has {len(init)} weights; this data needs {size}, the bias first.")
    return np.array(init, dtype=float)


def epoch_limit(max_epochs: int | None, samples: Samples, usual: int) -> int:
    """The user's limit, or else `usual`, lowered on large data."""
    return max_epochs or min(usual, max(20, VISITS // len(samples)))


def visiting_orders(order: Order, count: int, seed: int) -> Iterator[Indices]:
    """The rows to visit in each epoch. RandomState's stream is the same in every NumPy version."""
    rows = np.arange(count, dtype=np.uint32)  # unsigned, so that compiled loops skip the test for negatives
    if order != "shuffle":
        return repeat(rows)
    return map(np.random.RandomState(seed).permutation, repeat(rows))
