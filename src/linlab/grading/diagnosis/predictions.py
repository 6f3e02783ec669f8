"""Answers for models without weights: the class that the model gives each point."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from linlab.core.model import UNDECIDED
from linlab.core.samples import Indices, Samples
from linlab.grading.diagnosis.case import Case
from linlab.grading.diagnosis.explanation import Explanation
from linlab.grading.diagnosis.mistakes import MISTAKES
from linlab.grading.diagnosis.replay import Replay
from linlab.grading.diagnosis.way import Way
from linlab.grading.evidence.answers.answer import Answer
from linlab.support.errors import InputError
from linlab.support.wording import say

SEEDS = 20


def explain_predictions(case: Case, answer: Answer) -> Explanation | None:
    readings = [
        given for given in read_labels(case.samples, answer.predictions) if len(given) == len(case.points)
    ]
    for way, replay in _candidates(case) if readings else ():
        decided = replay.model.decide(case.points) if replay.model else None
        if decided is not None and any(
            ((given == decided) | (decided == UNDECIDED)).all() for given in readings
        ):
            return Explanation(case, None, way.conventions, way.faults)
    return None


def wrong_predictions(case: Case, answer: Answer) -> int:
    """Against the labels; for points of the task's own, against the reference."""
    model = case.reference.model
    truth = model.decide(case.points) if case.task.classify and model else case.samples.y
    readings = read_labels(case.samples, answer.predictions)
    return min(
        (int((given != truth).sum()) for given in readings if len(given) == len(truth)), default=len(truth)
    )


def read_labels(samples: Samples, labels: tuple[str, ...]) -> Iterator[Indices]:
    """As the classes' own labels; failing that as ±1, or as numbers from 1 or 0."""
    C, named = len(samples.classes), {}
    for label in set(labels):
        with suppress(InputError):
            named[label] = samples.index_of(label)
    yield np.array([named.get(label, UNDECIDED) for label in labels])
    if len(named) < len(set(labels)):
        numbers = [label.removesuffix(".0").removesuffix(".").removeprefix("+") for label in labels]
        for codes in (range(1, C + 1), range(C), *([(1, -1)] if C == 2 else [])):
            index = {str(code): i for i, code in enumerate(codes)}
            yield np.array([index.get(number, UNDECIDED) for number in numbers])


def _candidates(case: Case) -> Iterator[tuple[Way, Replay]]:
    yield from case.usual
    if case.is_free("seed"):
        for seed in range(1, SEEDS):
            way = case.plain.set(seed=seed).by("own-start", say("A start of your own.", "初始值自选。"))
            yield way, case.replay(way)
    for name in MISTAKES:
        yield from case.mistakes(name)
