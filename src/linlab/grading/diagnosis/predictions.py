"""Answers for models without weights: the class that the model gives each point."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from linlab.core.model import UNDECIDED
from linlab.core.samples import Indices, Samples
from linlab.grading.diagnosis.case import Case
from linlab.grading.diagnosis.explanation import Explanation
from linlab.grading.diagnosis.invariants import OWN_START
from linlab.grading.diagnosis.trial import Replay, Trial
from linlab.grading.evidence.answers.answer import Answer
from linlab.grading.mistakes import MISTAKES
from linlab.support.errors import InputError

SEEDS = 20


def explain_predictions(case: Case, answer: Answer) -> Explanation | None:
    readings = [
        given for given in read_labels(case.samples, answer.predictions) if len(given) == len(case.points)
    ]
    for trial, replay in _candidates(case) if readings else ():
        decided = replay.model.decide(case.points) if replay.model else None
        if decided is not None and any(
            ((given == decided) | (decided == UNDECIDED)).all() for given in readings
        ):
            return Explanation(case, None, trial.conventions, trial.faults)
    if (
        case.is_free("seed")
        and not case.task.classify
        and wrong_predictions(case, answer) <= case.reference_errors
    ):
        return Explanation(case, conventions=(OWN_START,))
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


def _candidates(case: Case) -> Iterator[tuple[Trial, Replay]]:
    yield from case.usual
    if case.is_free("seed") and case.task.classify:
        for seed in range(1, SEEDS):
            trial = case.plain.set(seed=seed).by(OWN_START.name, OWN_START.text)
            yield trial, case.replay(trial)
    for name in MISTAKES:
        yield from case.mistakes(name)
