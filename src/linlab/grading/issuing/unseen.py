"""Data that no student has seen, on which their functions are run."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linlab.core.samples import Indices, Samples
from linlab.grading.diagnosis.case import Case
from linlab.grading.issuing.clouds import UNIT, Cloud, Key, draw
from linlab.support.errors import InputError

SETS = 2
MOST_IN_A_CLASS = 100
ATTEMPTS = 400
PICKY_ATTEMPTS = 120
PICKY_PASSES = 30_000
FINER = 100_000


def unseen_cases(case: Case, key: Key) -> list[Case]:
    """Shaped and scaled like the task's data, and separable exactly when that is."""
    return [_first_fair(case, (*key, number)) for number in range(SETS)]


def _first_fair(case: Case, key: Key) -> Case:
    fallback, passes = None, 0
    for attempt, samples in _drawn(case, key):
        unseen = Case(case.task, samples)
        if _is_fair(unseen, case):
            return unseen
        fallback = min(
            fallback or unseen, unseen, key=lambda each: (not each.reference.finished, each.reference.epochs)
        )
        passes += unseen.reference.epochs
        if attempt >= PICKY_ATTEMPTS or passes > PICKY_PASSES:
            break
    if fallback is None:
        raise InputError("no unseen data like the task's could be drawn. Remove `function` from the task.")
    return fallback


def _is_fair(unseen: Case, case: Case) -> bool:
    """A limit on the passes that is enough for the task's data must be enough here too."""
    ours, theirs = unseen.reference, case.reference
    if ours.status != theirs.status or (ours.finished and ours.epochs > max(theirs.epochs, 6)):
        return False
    if not unseen.family.corrects_errors or not case.separable:
        return True
    return ours.updates >= min(4, theirs.updates) and not ours.has_near_tie(unseen.samples)


def _drawn(case: Case, key: Key) -> Iterator[tuple[int, Samples]]:
    given = case.samples
    y = _labels(given, case.separable)
    unit = UNIT / 10.0 ** round(math.log10((np.abs(given.X).max() or 10) / 10))
    for attempt in range(ATTEMPTS):
        if cloud := Cloud.drawn((*key, attempt), y, given.dimension, case.separable):
            samples = cloud.samples(unit)
            if not case.separable:  # on an endless path, numbers with few decimals tie sooner or later
                finer = cloud.points * FINER + draw((*key, attempt, "finer"), cloud.points.shape, FINER // 20)
                samples = replace(samples, X=finer / (unit * FINER))
            yield attempt, replace(samples, classes=given.classes)


def _labels(samples: Samples, separable: bool) -> Indices:
    """The task's own, since a program may count on their number; but few enough, and enough to overlap."""
    counts = np.clip(samples.counts, 1 if separable else 2 * samples.dimension + 2, None)
    counts = np.minimum(counts, max(MOST_IN_A_CLASS, 0 if separable else 2 * samples.dimension + 2))
    return samples.y if (counts == samples.counts).all() else np.repeat(np.arange(len(counts)), counts)
