"""One answer held against the replays of one case."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from linlab.core.samples import Floats, Indices, augment
from linlab.grading.diagnosis import conventions, invariants
from linlab.grading.diagnosis.bank import FEWEST_DIGITS_IN_A_CROWD, FINAL, SCALED, Bank, Hit, View
from linlab.grading.diagnosis.case import CONVENTIONS_WORK, LONGEST_RUN, MISTAKE_WORK, Case
from linlab.grading.diagnosis.explanation import Explanation
from linlab.grading.diagnosis.layouts import NO_BIAS, Layout, layouts, weight_layouts
from linlab.grading.diagnosis.shuffled import shuffled
from linlab.grading.diagnosis.trial import Replay, Trial
from linlab.grading.evidence.answers.answer import Answer
from linlab.grading.evidence.answers.written import Written
from linlab.grading.marked import Convention
from linlab.grading.mistakes import MISTAKES
from linlab.grading.mistakes.replayed import started_from, stepped_by
from linlab.support.wording import say

OWN_THRESHOLD = Convention(
    name="own-threshold",
    text=say("Fisher's direction, with a threshold of your own.", "Fisher 方向，阈值自选。"),
)
SHIFTED = Convention(
    name="shifted", text=say("One vector is added to every class's weights.", "各类权向量同加了一个向量。")
)


class Comparison:
    def __init__(self, case: Case, answer: Answer) -> None:
        assert answer.weights
        self.case, self.answer = case, answer
        self.readings = [
            (layout, layout.read(answer.weights)) for layout in weight_layouts(answer, case.shape)
        ]

    def right(self) -> Explanation | None:
        return self.plainly_right() or self.best(self._rare_banks(), self._is_no_coincidence)

    def plainly_right(self) -> Explanation | None:
        """By a replay of a usual way, or by invariants that leave no doubt."""
        case = self.case
        found = (
            self.best([case.kept("plain", lambda: case.bank([(case.plain, case.reference)]))])
            or self.by_invariants(invariants.settles)
            or (self.best([case.bank(self.declared_replays)]) if self.declared else None)
        )
        if found and self._miscounted(found):  # another order may reach the same weights in that many steps
            return self.usual() or found
        return found or self.usual()

    def _miscounted(self, found: Explanation) -> bool:
        count = self.answer.iterations
        return count is not None and found.counts() is not None and not found.counted(count)

    def usual(self) -> Explanation | None:
        return self.best([self.case.kept("usual", lambda: self.case.bank(self.case.usual))])

    def wrong(self) -> Explanation | None:
        """By one mistake. Where invariants would pass the answer, only the very numbers convict it."""
        allowed = self.by_invariants(invariants.allows) or self.by_invariants(partial(shuffled, self.answer))
        if allowed:
            return self.best(self._wrong_banks(), _is_the_very_result) or allowed
        found = self.best(self._wrong_banks(), self._is_no_coincidence)
        if found and found.hit and not found.faults:
            return found.at_fault("stopped-early", _stopped(found))
        return found

    def _is_no_coincidence(self, found: Explanation) -> bool:
        return self.readings[0][1].digits >= FEWEST_DIGITS_IN_A_CROWD or found.at_a_usual_scale

    def _rare_banks(self) -> Iterator[Bank]:
        case = self.case
        yield case.kept("rare", lambda: case.bank(case.rare))
        if self.declared:
            yield case.bank(case.replays(case.rare_ways(self.declared_replays), MISTAKE_WORK))
        if case.endless and case.is_free("max_epochs"):
            yield from self._longer_banks()

    def _longer_banks(self) -> Iterator[Bank]:
        """A loop without an end stops where the student says, which may be later than any replay did."""
        case = self.case
        limits = [limit for limit in (10_000, LONGEST_RUN) if (self.answer.iterations or 0) > limit // 10 + 2]
        for limit in limits[-1:] or [10_000]:
            trials = [trial.set(max_epochs=case.affordable(limit) + 1) for trial, _ in case.usual]
            yield case.kept(limit, partial(case.bank, case.replays(trials, limit * 1.5)))

    def _wrong_banks(self) -> Iterator[Bank]:
        case = self.case
        if self.answer.init or self.answer.settings.keys() & {"init", "rate"}:
            yield self._admitted_bank()
        yield case.kept("unfinished", lambda: case.bank(case.usual, _before_the_end))
        if self.declared:
            yield case.bank(self.declared_replays, _before_the_end)
        for steps in (_finished, case.results):  # a run that ended says more than a point on an endless path
            for name in MISTAKES:
                yield case.kept((name, steps.__name__), lambda: case.bank(case.mistakes(name), steps))  # noqa: B023
                if self.declared:
                    yield case.bank(case.replays(case.mistaken(name, self.declared), MISTAKE_WORK), steps)

    def from_history(self) -> Explanation | None:
        """The last resort, since a history's first row may be a start, or only a first update gone wrong."""
        return self.best([self._admitted_bank()]) if self.answer.history else None

    def _admitted_bank(self) -> Bank:
        """A start that needs no update explains any vector, and so none."""
        replays = self.case.replays(self.case.spread(self._admitted()), MISTAKE_WORK)
        return self.case.bank((trial, replay) for trial, replay in replays if replay.updates)

    @cached_property
    def stated(self) -> list[dict[str, object]]:
        """The settings that the answer states. A start, or a history's first row, is read in each layout."""
        answer, core = self.answer, self.case.core
        settings = conventions.validated(core, answer.settings)
        settings = {name: value for name, value in settings.items() if value not in ("random", "shuffle")}
        if (limit := settings.get("max_epochs")) and limit > LONGEST_RUN:
            del settings["max_epochs"]
        start = answer.init or (answer.history and answer.history.arranged(lambda rows: rows[0]))
        if not start or not hasattr(core, "init") or not np.isfinite(start.values).all():
            return [settings]
        shape = self.case.shape if self.case.core is self.case.whole else self.case.shape[-1:]
        vectors = [layout.read(start).values.reshape(shape) for layout in layouts(start, shape)]
        inits = dict.fromkeys(_as_setting(vector) for vector in vectors)
        return [settings | {"init": init} for init in inits] + ([] if answer.init and inits else [settings])

    @cached_property
    def declared(self) -> list[Trial]:
        """The usual ways, with those of the stated settings that are the student's to choose."""
        case, trials = self.case, []
        for settings in self.stated:
            own = {name: value for name, value in settings.items() if case.is_free(name)}
            if any(value != case.plain.setting(name) for name, value in own.items()):
                open_ways = [
                    way
                    for way in case.choices[0]
                    if all(way.setting(n) == case.plain.setting(n) for n in own)
                ]
                trials += [conventions.chosen(way, own) for way in open_ways]
        return trials

    @cached_property
    def declared_replays(self) -> list[tuple[Trial, Replay]]:
        return list(self.case.replays(self.case.spread(self.declared), CONVENTIONS_WORK))

    def _admitted(self) -> Iterator[Trial]:
        """Trials with a start or rate that the answer states, although the task sets another."""
        case = self.case
        for settings in self.stated:
            for way in self.declared or case.choices[0]:
                wrong = {n: settings[n] for n in ("init", "rate") if n in case.brief.fixed and n in settings}
                trial = way.set(**wrong)
                if "init" in wrong and not np.array_equal(trial.start, way.start):  # type: ignore[arg-type]
                    yield way.set(init=wrong["init"]).at_fault("wrong-start", started_from(trial))
                    trial = trial.at_fault("wrong-start", started_from(trial))
                if trial.setting("rate") != way.setting("rate"):
                    yield trial.at_fault("wrong-rate", stepped_by(trial.setting("rate")))

    def best(self, banks: Iterable[Bank], counts: Callable[[Explanation], bool] = bool) -> Explanation | None:
        """The simplest explanation in the first bank that has one."""
        for bank in banks:
            if found := list(filter(counts, self.matches(bank))):
                return min(found, key=self.complexity)
        return None

    def complexity(self, found: Explanation) -> tuple[object, ...]:
        assert found.hit
        miscounted = self._miscounted(found)
        return (
            len(found.faults),
            miscounted,
            found.hit.step != FINAL,
            len(found.conventions),
            round(found.hit.angle, 7),
        )

    def matches(self, bank: Bank) -> Iterator[Explanation]:
        for layout, written in self.readings:
            if self.answer.init:  # a start that was printed rounded leaves its rounding in the result
                slack = self.answer.init.shared.max() if self.answer.init.digits > 2 else 0
                written = replace(written, shared=written.shared + slack, own=written.own + slack)
            for view, viewed in self._views(layout):
                hits = list(bank.hits(written, self.case.noise, view))
                for hit in hits:
                    weights = hit.trial.sign * written.values.reshape(self.case.shape)
                    if view == "direction":
                        if NO_BIAS in layout.conventions:
                            weights[0] = hit.weights[0] * hit.scale
                        elif hit.trial.faults or not self._cuts_between_means(weights):
                            continue
                    used = (*layout.conventions, *hit.trial.conventions, *viewed, *_multiple(hit))
                    yield Explanation(self.case, weights, used, hit.trial.faults, hit, layout)
                if hits:
                    break

    def _views(self, layout: Layout) -> Iterator[tuple[View, tuple[Convention, ...]]]:
        case = self.case
        yield "whole", ()
        if case.core.name == "fisher" and case.is_hyperplane and case.is_free("threshold"):
            bare = NO_BIAS in layout.conventions
            if case.samples.dimension > 1 and (
                bare or (self.answer.weights and self.answer.weights.digits > 2)
            ):
                yield "direction", () if bare else (OWN_THRESHOLD,)
        elif len(case.shape) == 2 and case.core is case.whole:
            yield "differences", (SHIFTED,)

    def _cuts_between_means(self, a: Floats) -> bool:
        samples = self.case.samples
        return bool((np.bincount(samples.y, samples.margins(a)) > 0).all())

    def plausible(self) -> list[Explanation]:
        """Each way of reading the numbers, with either class positive; the fewest errors first."""
        case, found = self.case, []
        for layout, written in self.readings:
            for trial in (case.plain, conventions.flipped(case.plain))[: 3 - len(case.shape)]:
                a = _unrounded(case, written if trial.sign > 0 else written.negated())
                found.append(Explanation(case, a, (*layout.conventions, *trial.conventions), layout=layout))
        return sorted(found, key=lambda each: each.errors or 0)

    def by_invariants(self, rule: Callable[[Case, Floats], Convention | None]) -> Explanation | None:
        for each in self.plausible():
            if (
                each.weights is not None
                and NO_BIAS not in each.conventions
                and (held := rule(self.case, each.weights))
            ):
                return each.by(held)
        return None


def _unrounded(case: Case, written: Written) -> Floats:
    """The weights as handed in; or within their rounding, if that alone puts a sample on the wrong side."""
    a, samples = written.values.reshape(case.shape), case.samples
    if written.digits < 3 or case.core is not case.whole or not (a % 1).any():
        return a
    room = np.minimum(written.shared.reshape(case.shape), SCALED * np.abs(a).max())
    if a.ndim == 1:
        towards = samples.normalised(np.array([samples.margins(a).argmin()]))[0]
    else:
        Y = augment(samples.X)
        g = Y @ a.T
        worst = (g[np.arange(len(g)), samples.y] - g.max(axis=1)).argmin()
        towards = np.outer(np.where(np.arange(len(a)) == samples.y[worst], 1, -1), Y[worst])
    return min(a, a + room * np.sign(towards), key=case.errors)


def _is_the_very_result(found: Explanation) -> bool:
    return bool(found.hit and found.hit.scale == 1 and found.hit.step == FINAL)


def _as_setting(start: Floats) -> object:
    if (start == 0).all() or (start == 1).all():
        return "ones" if start.any() else "zeros"
    return tuple(start.tolist()) if start.ndim == 1 else tuple(map(tuple, start.tolist()))


def _multiple(hit: Hit) -> tuple[Convention, ...]:
    scale = f"{hit.scale:.3g}"
    text = say(f"A positive multiple of the vector (× {scale}).", f"权向量的正数倍（× {scale}）。")
    return () if hit.scale == 1 else (Convention(name="multiple", text=text),)


def _before_the_end(trial: Trial, replay: Replay) -> Indices:
    """The start is a result only of a loop that never ran."""
    return np.arange(len(replay.path.errors) - 1) if replay.path else np.arange(0)


def _finished(trial: Trial, replay: Replay) -> Indices:
    return np.array([FINAL][: replay.finished], int)


def _stopped(found: Explanation) -> dict[str, str]:
    assert found.hit
    updates, errors, total = (found.counts() or (0, 0))[0], found.errors, found.hit.replay.updates
    return say(
        f"These are the right weights after update {updates} of {total}. Samples still wrong: {errors}.",
        f"这是第 {updates} 次更新（共 {total} 次）后的权向量，仍有 {errors} 个样本错分。",
    )
