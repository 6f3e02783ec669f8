"""Running passes to their end, and naming that end."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from linlab.core.model import Hyperplane, Model
from linlab.core.run import Run
from linlab.core.samples import Floats, Indices, Samples
from linlab.core.trace import Segment, Trace
from linlab.numerics.arrays import all_finite
from linlab.numerics.scaling import badly_scaled
from linlab.training.passes import Pass


def descend(
    passes: Callable[[Floats, Samples], Iterator[Pass]],
    start: Floats,
    samples: Samples,
    criterion: Callable[[Samples, Floats], tuple[Floats, Indices]],
    limit: int,
    pocket: bool = False,
    model: Callable[[Floats], Model] = Hyperplane,
    unfinished: str = "found a wrong sample",
) -> Run:
    """`passes(start, samples)` must always yield the same, so that a full trace may forget and replay."""
    again = partial(passes, start, samples)
    trace = Trace(start, samples, partial(criterion, samples), replay=partial(_segments, again))
    run = record(trace, again(), limit, model, unfinished)
    if run.status == "step-limit" and badly_scaled(samples.glimpse()):
        run = replace(
            run, reason=f"{run.reason} Badly scaled features slow it down: set features to standardize."
        )
    return replace(run, model=model(_best_met(trace))) if pocket and run.status != "converged" else run


def record(
    trace: Trace, passes: Iterator[Pass], limit: int, model: Callable[[Floats], Model], unfinished: str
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


def _segments(passes: Callable[[], Iterator[Pass]]) -> Iterator[Segment | None]:
    return (done.made for done in passes())


def _best_met(trace: Trace) -> Floats:
    """The first weights that made the fewest errors. Large runs are judged once an epoch."""
    weights = trace.weights(None if trace.updates < trace.affordable_rows() else trace.epoch_ends())
    _, errors = trace.judged(weights)
    return weights[errors.argmin()].copy()
