"""How an answer came about."""

from dataclasses import dataclass, replace
from typing import Self

from linlab.core.samples import Floats
from linlab.grading.marked import Convention, Text
from linlab.grading.replay.bank import FINAL, Hit
from linlab.grading.replay.case import Case
from linlab.grading.replay.layouts import Layout
from linlab.grading.replay.trial import Fault


@dataclass(frozen=True, eq=False)
class Explanation:
    case: Case
    """On the student's copy of the data, where that differs from the task's."""
    weights: Floats | None = None
    """As handed in, but in the course's convention."""
    conventions: tuple[Convention, ...] = ()
    faults: tuple[Fault, ...] = ()
    hit: Hit | None = None
    """The replay that gave it. None where it was judged by invariants, or not explained."""
    layout: Layout | None = None

    @property
    def names(self) -> list[str]:
        return [fault.name for fault in self.faults]

    @property
    def is_right(self) -> bool:
        """Whether the algorithm was followed, on whatever data."""
        return set(self.names) <= {"data-typo", "data-edited"}

    def at_fault(self, name: str, text: Text) -> Self:
        return replace(self, faults=(Fault(name, text), *self.faults))

    def by(self, convention: Convention) -> Self:
        return replace(self, conventions=(*self.conventions, convention))

    @property
    def errors(self) -> int | None:
        """Of the weights as handed in; fewer only if the replay that they round has fewer."""
        if self.weights is None:
            return None
        candidates = [self.weights, *([self.hit.weights] if self.hit else [])]
        signs = (1, -1) if self.case.is_hyperplane and "wrong-classes" in self.names else (1,)
        return min(self.case.errors(sign * weights) for weights in candidates for sign in signs)

    def counts(self) -> tuple[int, int] | None:
        """The updates and passes up to the result, where it was replayed."""
        if not self.hit or not self.hit.replay.epochs:
            return None
        replay, step = self.hit.replay, self.hit.step
        if step == FINAL or replay.path is None:
            return replay.updates, replay.epochs
        return int(replay.path.updates[step]), int(replay.path.epochs[step])

    def counted(self, iterations: int) -> bool:
        """Whether this is the run's length in updates, passes or samples visited, counted from 0, 1 or 2."""
        if not (counts := self.counts()):
            return self.hit is None
        updates, epochs = counts
        if 0 <= iterations - updates <= 2 or abs(iterations - epochs) <= 1:
            return True
        assert self.hit
        N, last = len(self.case.samples), self.hit.replay.last_visit
        visits = (epochs * N, (epochs - 1) * N, last, last + N)
        return self.hit.trial.setting("update") != "batch" and any(abs(n - iterations) <= 1 for n in visits)
