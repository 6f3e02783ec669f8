"""Replays of a small table with one cell changed: thousands of them, made only when an answer needs them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np

from linlab.core.samples import Indices, Samples
from linlab.grading.diagnosis.bank import FINAL, Bank
from linlab.grading.diagnosis.case import CORRECTS_ERRORS, Case
from linlab.grading.diagnosis.comparison import Comparison
from linlab.grading.diagnosis.tables import SMALL_TABLE, Slip, moved, slipped, with_cell
from linlab.grading.diagnosis.trial import Replay, Trial

Kind = Callable[[Samples], Iterator[Slip]]
LIKELIEST, LIKELY, UNLIKELY = (partial(slipped, kind=kind) for kind in range(3))

WORK = 150_000  # for one way of working and one kind of slip
LONGEST_RUN = 300
WAYS = 12
WITH_MISTAKES = ("single-for-batch", "batch-for-single", "rescaled-in-loop")


def slip_banks(comparison: Comparison) -> Iterator[Bank]:
    """The likeliest slips in the usual ways first; then the likeliest together with a common mistake."""
    case = comparison.case
    rows = _suspect_rows(comparison) if case.samples.X.size <= SMALL_TABLE else ()
    for index, (way, kind) in enumerate(_plan(case) if rows else ()):
        yield case.kept(("slips", index, rows), partial(_bank, case, way, kind, rows))
    for trial, replay in comparison.declared_replays[:2] if rows else ():
        if replay.epochs <= LONGEST_RUN:
            yield _bank(case, trial, LIKELIEST, rows)


def _plan(case: Case) -> Iterator[tuple[Trial, Kind]]:
    short = (trial for trial, replay in case.usual if replay.epochs <= LONGEST_RUN or _uncapped(case))
    ways = [trial for trial in short if trial.setting("order") != "restart" or trial.samples is case.samples]
    del ways[WAYS:]
    if case.reference.epochs and case.core.name not in CORRECTS_ERRORS:  # each replay is a long descent
        yield from product(ways[:1], [LIKELIEST])
        return
    for kind in (moved, LIKELIEST, LIKELY) if _uncapped(case) else (LIKELIEST, LIKELY):
        yield from product(ways, [kind])
    yield from product(ways[:1], [UNLIKELY])
    for name in WITH_MISTAKES:
        for way, replay in case.mistakes(name)[:2]:
            if replay.finished and replay.epochs <= LONGEST_RUN:
                yield way, LIKELIEST


def _suspect_rows(comparison: Comparison) -> tuple[int, ...]:
    """A run that ended gets all of its own data right, so a sample that it gets wrong is the one mistyped."""
    case, weights = comparison.case, comparison.plausible()[0].weights
    ended = case.core.name in CORRECTS_ERRORS and case.core is case.whole and case.is_free("max_epochs")
    wrong = np.flatnonzero(case.wrong(weights)).tolist() if ended and weights is not None else []
    return () if len(wrong) > 1 else tuple(wrong or range(len(case.samples)))


def _uncapped(case: Case) -> bool:
    """Here a slip leaves a result to look for only if it makes the classes separable."""
    return case.endless and case.is_free("max_epochs") and case.core.name == "perceptron"


def _bank(case: Case, way: Trial, kind: Kind, suspects: tuple[int, ...]) -> Bank:
    samples = case.samples
    slips = (slip for slip in kind(samples) if slip[0][0] in suspects)
    # `way` may visit the samples in another order than the task lists them.
    position = {
        (x.tobytes(), y): i for i, (x, y) in enumerate(zip(way.samples.X, way.samples.y, strict=True))
    }
    rows = [position[x.tobytes(), y] for x, y in zip(samples.X, samples.y, strict=True)]
    trials = (
        replace(way, samples=with_cell(way.samples, (rows[row], column), value), slip=((row, column), value))
        for (row, column), value in slips
    )
    limit = LONGEST_RUN if len(suspects) == 1 else min(LONGEST_RUN, 30 + 4 * case.replay(way).epochs)
    bank = case.bank(case.replays(trials, WORK, limit), partial(_ended, case))
    bank.crowded = True  # together with the other banks of slips
    return bank


def _ended(case: Case, trial: Trial, replay: Replay) -> Indices:
    return np.array([FINAL][: replay.finished or not case.is_free("max_epochs")], int)
