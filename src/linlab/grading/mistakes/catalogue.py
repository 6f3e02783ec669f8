"""What a mistake is, and the register of them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from linlab.grading.diagnosis.trial import Brief, Trial
from linlab.support.wording import Text

Replays = Callable[[Trial, Brief], Iterable[tuple[Trial, Text]]]


@dataclass(frozen=True)
class Mistake:
    deduction: float
    """By default, as a share of the task's points. It never costs more than the mark that it concerns."""
    title: Text
    fix: Text
    replays: Replays = lambda trial, brief: ()


MISTAKES: dict[str, Mistake] = {}


def mistake(name: str, deduction: float, title: Text, fix: Text) -> Callable[[Replays], Replays]:
    def register(replays: Replays) -> Replays:
        MISTAKES[name] = Mistake(deduction, title, fix, replays)
        return replays

    MISTAKES[name] = Mistake(deduction, title, fix)
    return register
