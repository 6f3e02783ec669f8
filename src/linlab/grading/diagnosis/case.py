"""One task on one set of samples, with every replay that marking it has needed so far."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from linlab.analysis.separability import analyse
from linlab.core.method import Method
from linlab.core.model import Hyperplane
from linlab.core.models.votes import PairVote, RestVote
from linlab.core.samples import Floats, Indices, Samples, augment
from linlab.grading.assignment import Task
from linlab.grading.diagnosis import conventions
from linlab.grading.diagnosis.bank import FINAL, Bank, Entry
from linlab.grading.diagnosis.trial import Brief, Replay, Trial
from linlab.grading.mistakes import MISTAKES
from linlab.numerics.separation import separating_weights

# Work is counted in passes over a small table, never in seconds, so that marks are the same on any machine.
CONVENTIONS_WORK = 40_000
MISTAKE_WORK = 12_000
LONGEST_RUN = 100_000
USUAL_LIMIT = 1000
FEW_PASSES = 250
LONG_DESCENT = 12_000
FEWEST_PASSES = 5  # for a run that has no natural end
CORRECTS_ERRORS = {"perceptron", "linear-machine"}
SEEKS_NO_ERRORS = {*CORRECTS_ERRORS, "relaxation", "ho-kashyap"}


class Case:
    def __init__(self, task: Task, samples: Samples, table: Samples | None = None) -> None:
        self.task, self.samples = task, samples
        self.whole = task.reference_method()
        # For one-vs-rest and pairwise, conventions and mistakes concern the two-class method within.
        self.core: Method = getattr(self.whole, "base", self.whole)
        fixed = {name for name in self.core.model_fields_set if getattr(self.core, name) != "random"}
        self.brief = Brief(frozenset(fixed), table or samples)
        self.plain = Trial(self.core, samples)
        self.is_hyperplane = self.core is self.whole and len(samples.classes) == 2
        self._banks: dict[object, Bank] = {}
        self._mistakes: dict[str, list[tuple[Trial, Replay]]] = {}
        self._run = lru_cache(maxsize=256)(self._fit)
        self._copy = lru_cache(maxsize=16)(lambda keyed: Case(task, keyed.samples))

    def on(self, samples: Samples) -> "Case":
        """The same task on a student's copy of the data."""
        return self._copy(Keyed(samples))

    @cached_property
    def separable(self) -> bool:
        if len(self.samples.classes) == 2:
            return separating_weights(self.samples) is not None
        return bool(analyse(self.samples))

    @cached_property
    def reference(self) -> Replay:
        """With the course's defaults; longer, where a thin margin needs it and no limit is set."""
        replay = self._run(self.core, Keyed(self.samples))
        thin = self.core is self.whole and self.core.name in CORRECTS_ERRORS and not replay.finished
        if thin and self.is_free("max_epochs") and self.separable:
            longer = self.core.model_copy(
                update={"max_epochs": max(replay.epochs, self.affordable(LONGEST_RUN))}
            )
            return self._run(longer, Keyed(self.samples))
        return replay

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the weights asked for; () where the task asks for predictions."""
        weights = self.reference.weights
        return () if weights is None or self.task.classify else weights.shape

    @cached_property
    def points(self) -> Floats:
        """Those to predict."""
        return np.array(self.task.classify) if self.task.classify else self.samples.X

    @cached_property
    def endless(self) -> bool:
        """Whether the method has no natural end on these samples."""
        return self.core.name == "lms" or (self.seeks_no_errors and self.reference_errors > 0)

    @property
    def seeks_no_errors(self) -> bool:
        return self.core.name in SEEKS_NO_ERRORS

    @property
    def verdict_may_answer(self) -> bool:
        """Whether "not separable" is a whole answer, should it be true. This does not tell whether it is."""
        may_not_end = self.core.name == "lms" or self.seeks_no_errors
        return may_not_end and self.is_free("max_epochs") and not self.plain.setting("pocket")

    @cached_property
    def reference_errors(self) -> int:
        weights, model = self.reference.weights, self.reference.model
        if weights is not None:
            return self.errors(weights)
        return int((model.decide(self.samples.X) != self.samples.y).sum()) if model else 0

    @cached_property
    def noise(self) -> float:
        """What single precision does to the result, relative to its largest weight."""
        if self.core.name in CORRECTS_ERRORS:
            return 1e-5
        Y = augment(self.samples.X)
        return float(np.clip(2e-7 * np.linalg.cond(Y.T @ Y), 1e-5, 3e-4))

    def is_free(self, setting: str) -> bool:
        return setting in type(self.core).model_fields and conventions.is_free(setting, self.brief)

    def errors(self, weights: Floats) -> int:
        return int(self.wrong(weights).sum())

    def wrong(self, weights: Floats) -> NDArray[np.bool_]:
        """For each sample, whether it is on the wrong side of a boundary, or on it."""
        samples, model = self.samples, self.reference.model
        weights = weights / (np.abs(weights).max() or 1)
        if isinstance(model, RestVote | PairVote):
            return replace(model, members=tuple(map(Hyperplane, weights))).decide(samples.X) != samples.y
        if weights.ndim == 1:
            return ~(samples.margins(weights) > 1e-14 * (np.abs(samples.X) @ np.abs(weights[1:])))
        g = augment(samples.X) @ weights.T
        return (g >= g[np.arange(len(g)), samples.y, None] - 1e-14 * np.abs(g).max()).sum(axis=1) != 1

    def replay(self, trial: Trial, limit: int | None = None) -> Replay:
        """With a `limit` on the passes, it is one of thousands: only its end is kept, and not for long."""
        if trial is self.plain:
            return self.reference
        method = trial.method
        slow = (
            trial.setting("order") == "restart" and self.core.name not in CORRECTS_ERRORS
        )  # a pass per update
        if trial.setting("max_epochs") is None and self.is_free("max_epochs") and (limit or not slow):
            method = method.model_copy(update={"max_epochs": limit or self.patience})
        keyed = Keyed(trial.prepare(trial.samples) if trial.prepare else trial.samples)
        replay = self._fit(method, keyed, path=False) if limit else self._run(method, keyed)
        if trial.alter and replay.weights is not None:
            path = replay.path and replace(replay.path, weights=trial.alter(replay.path.weights))
            return replace(replay, weights=trial.alter(replay.weights), path=path)
        return replay

    def _fit(self, method: Method, keyed: "Keyed", path: bool = True) -> Replay:
        whole = method if self.core is self.whole else self.whole.model_copy(update={"base": method})
        return Replay.of(whole.fit(keyed.samples), path)

    @cached_property
    def patience(self) -> int:
        """Passes after which a trial is given up."""
        reference = self.reference
        if self.core.name not in CORRECTS_ERRORS:
            return max(reference.epochs, self.affordable(LONG_DESCENT))
        if not reference.finished:
            return max(reference.epochs, self.affordable(USUAL_LIMIT))
        return max(reference.epochs, self.affordable(max(USUAL_LIMIT, 10 * reference.updates)))

    @property
    def pass_work(self) -> float:
        return 1 + self.samples.X.size / 5000

    def affordable(self, passes: int) -> int:
        return max(20, min(passes, int(LONGEST_RUN / self.pass_work)))

    def replays(
        self, trials: Iterable[Trial], work: float, limit: int | None = None
    ) -> Iterator[tuple[Trial, Replay]]:
        """Of as many trials as `work` pays for."""
        for trial in trials:
            replay = self.replay(trial, limit)
            yield trial, replay
            work -= (5 + replay.epochs) * self.pass_work
            if work < 0:
                return

    def results(self, trial: Trial, replay: Replay) -> Indices:
        """The steps at which a student may rightly stop: the end, and more where the task sets no stop."""
        path = replay.path
        if path is None:
            return np.array([FINAL])
        right = np.zeros(len(path.errors), bool)
        if self.is_free("tolerance"):
            right = path.errors == 0
        if (self.endless or (trial.faults and not replay.finished)) and self.is_free("max_epochs"):
            fewest = np.minimum.accumulate(path.errors)
            right |= path.errors == fewest if trial.setting("pocket") else path.epochs >= FEWEST_PASSES
        elif trial.faults and not replay.finished:
            right |= path.epochs >= replay.epochs - 1
        right[0] &= self.core.name == "ho-kashyap"  # whose start is a result already
        gave_up = not replay.finished or self.core.name not in CORRECTS_ERRORS
        must_separate = not (trial.faults or self.endless) and self.is_free("max_epochs")
        if must_separate and gave_up and path.errors[-1]:  # a limit or tolerance of one's own is no excuse
            return np.flatnonzero(right)
        return np.append(FINAL, np.flatnonzero(right))

    def bank(
        self, replays: Iterable[tuple[Trial, Replay]], steps: Callable[[Trial, Replay], Indices] | None = None
    ) -> Bank:
        entries = (Entry(trial, replay, (steps or self.results)(trial, replay)) for trial, replay in replays)
        return Bank(entries, self.shape, mirrored=len(self.shape) == 1)

    def kept(self, name: object, build: Callable[[], Bank]) -> Bank:
        if name not in self._banks:
            self._banks[name] = build()
        return self._banks[name]

    @cached_property
    def choices(self) -> tuple[list[Trial], list[dict[str, object]]]:
        return conventions.choices(self.plain, self.brief)

    def spread(self, trials: Iterable[Trial]) -> list[Trial]:
        spread = conventions.spread(trials, self.brief)
        return spread if self.is_hyperplane else [trial for trial in spread if trial.sign > 0]

    @cached_property
    def usual(self) -> list[tuple[Trial, Replay]]:
        """The right ways that most students take, the reference first."""
        return list(self.replays(self.spread(self.choices[0]), CONVENTIONS_WORK))

    @cached_property
    def rare(self) -> list[tuple[Trial, Replay]]:
        return list(self.replays(self.rare_ways(self.usual), CONVENTIONS_WORK))

    def rare_ways(self, usual: list[tuple[Trial, Replay]]) -> Iterator[Trial]:
        for trial, _ in usual:
            yield from conventions.variants(trial, self.brief)
        yield from self._other_roundings(usual)
        for trial, _ in usual:
            for setting in self.choices[1]:
                if all(trial.setting(name) == self.plain.setting(name) for name in setting):
                    yield conventions.chosen(trial, setting)

    def _other_roundings(self, replays: list[tuple[Trial, Replay]]) -> Iterator[Trial]:
        """The first of each trial, then the second, so that a budget is spent evenly."""
        corrects = self.core.name in CORRECTS_ERRORS
        tied = [trial for trial, replay in replays if corrects and replay.has_near_tie(trial.samples)]
        return (trial for each in zip_longest(*map(conventions.roundings, tied)) for trial in each if trial)

    def mistakes(self, name: str) -> list[tuple[Trial, Replay]]:
        if name not in self._mistakes:
            work = max(MISTAKE_WORK, 3 * self.patience * self.pass_work)
            made = list(self.replays(map(self._hurried, self.mistaken(name, self.choices[0])), work))
            tied = map(self._hurried, self._other_roundings(made))
            self._mistakes[name] = made + list(self.replays(tied, work / 4))
        return self._mistakes[name]

    def _hurried(self, trial: Trial) -> Trial:
        """A mistake that never ends is followed far in the plain way only, which leaves work for the rest."""
        if trial.conventions and self.core.name in CORRECTS_ERRORS and self.is_free("max_epochs"):
            return trial.set(max_epochs=min(self.patience, max(FEW_PASSES, 3 * self.reference.epochs)))
        return trial

    def mistaken(self, name: str, trials: Iterable[Trial]) -> list[Trial]:
        """These trials with this mistake made, under all conventions."""
        made = MISTAKES[name].replays
        return self.spread(
            wrong.at_fault(name, text) for trial in trials for wrong, text in made(trial, self.brief)
        )


class Keyed:
    """Samples as a key of a cache."""

    def __init__(self, samples: Samples) -> None:
        self.samples = samples

    @cached_property
    def key(self) -> tuple[object, ...]:
        return self.samples.X.tobytes(), self.samples.y.tobytes()

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Keyed) and self.key == other.key
