"""Replays of a small table with one cell changed: thousands of them, made only when an answer needs them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from linlab.analysis.separability import analyse
from linlab.core.samples import Indices, Samples
from linlab.grading.replay.bank import FINAL, Bank
from linlab.grading.replay.case import Case
from linlab.grading.replay.comparison import Comparison
from linlab.grading.replay.tables import SMALL_TABLE, Slip, moved, slipped, with_cell
from linlab.grading.replay.trial import Replay, Trial

Kind = Callable[[Samples], Iterator[Slip]]
LIKELIEST, LIKELY, UNLIKELY = (partial(slipped, kind=kind) for kind in range(3))

WORK = 150_000  # for one way of working and one kind of slip
LONGEST_RUN = 300
WAYS = 6
WITH_MISTAKES = ("single-for-batch", "batch-for-single", "rescaled-in-loop")


def slip_banks(comparison: Comparison) -> Iterator[Bank]:
    """The likeliest slips in the usual ways first; then the likeliest together with a common mistake."""
    case = comparison.case
    if case.samples.X.size > SMALL_TABLE:
        return
    ways = [trial for trial, replay in case.usual[:WAYS] if replay.epochs <= LONGEST_RUN or _uncapped(case)]
    plan: list[tuple[Trial, Kind]] = [(way, moved) for way in ways if _uncapped(case)]
    plan += [(way, kind) for kind in (LIKELIEST, LIKELY) for way in ways]
    plan += [(way, UNLIKELY) for way in ways[:1]]
    for index, (way, kind) in enumerate(plan):
        yield case.kept(("slips", index), partial(_bank, case, way, kind))
    for trial, replay in comparison.declared_replays[:2]:
        if replay.epochs <= LONGEST_RUN:
            yield _bank(case, trial, LIKELIEST)
    for name in WITH_MISTAKES:
        for index, (way, replay) in enumerate(case.mistakes(name)[:2]):
            if replay.finished and replay.epochs <= LONGEST_RUN:
                yield case.kept(("slips", name, index), partial(_bank, case, way, LIKELIEST))


def _uncapped(case: Case) -> bool:
    """Here a slip leaves a result to look for only if it makes the classes separable."""
    return case.endless and case.is_free("max_epochs") and case.core.name == "perceptron"


def _bank(case: Case, way: Trial, kind: Kind) -> Bank:
    samples = case.samples
    slips = kind(samples)
    if _uncapped(case):
        blocking = analyse(samples).removal or ()
        slips = (slip for slip in slips if (slip[0][0],) == blocking)
    # `way` may visit the samples in another order than the task lists them.
    position = {
        (x.tobytes(), y): i for i, (x, y) in enumerate(zip(way.samples.X, way.samples.y, strict=True))
    }
    rows = [position[x.tobytes(), y] for x, y in zip(samples.X, samples.y, strict=True)]
    trials = (
        replace(way, samples=with_cell(way.samples, (rows[row], column), value), slip=((row, column), value))
        for (row, column), value in slips
    )
    limit = min(LONGEST_RUN, 30 + 4 * case.replay(way).epochs)
    return case.bank(case.replays(trials, WORK, limit), partial(_ended, case))


def _ended(case: Case, trial: Trial, replay: Replay) -> Indices:
    return np.array([FINAL][: replay.finished or not case.is_free("max_epochs")], int)
