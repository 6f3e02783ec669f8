"""Which of a plain script's findings answers which task. What is in doubt goes to review."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from linlab.grading.diagnosis.bank import FINAL, unit
from linlab.grading.diagnosis.case import Case
from linlab.grading.diagnosis.explanation import Explanation
from linlab.grading.diagnosis.search import explain, explain_as_right
from linlab.grading.evidence.answers.answer import Answer
from linlab.grading.evidence.findings.finding import Finding
from linlab.grading.evidence.output import Output as Execution
from linlab.grading.marking.findings import answers_in, with_context, with_count
from linlab.grading.marking.result import Result
from linlab.support.wording import Text, say, shown

MOST_CANDIDATES = 120
MOST_SUSPECTS = 12
SAME = 2e-3


@dataclass(frozen=True, eq=False)
class Candidate:
    execution: Execution
    finding: Finding
    answer: Answer

    @property
    def numbers(self) -> np.ndarray:
        return self.answer.weights.values.ravel() if self.answer.weights else self.finding.values

    @property
    def is_named(self) -> bool:
        """Whether the program itself presents it as weights."""
        return self.finding.hint == "weights" and self.finding.kind != "history"

    @property
    def is_presented(self) -> bool:
        """Named, or printed and not like an array's shape or a list of counts."""
        counts = (self.numbers >= 0).all() and not (self.numbers % 1).any()
        return self.is_named or (self.finding.origin == "printed" and not counts)

    def is_among(self, rows: np.ndarray) -> bool:
        """Whether one of these vectors is the same, but for scale, sign and the place of the bias."""
        u, rows = unit(self.numbers), rows.reshape(len(rows), -1)
        if rows.shape[1] == len(u) + 1:
            return self.is_among(rows[:, 1:]) or self.is_among(rows[:, :-1])
        if rows.shape[1] != len(u):
            return False
        forms = [np.sort(np.abs(v), axis=-1) for v in (unit(rows), u)]
        return bool((np.abs(forms[0] - forms[1]).max(axis=1) <= SAME).any())


@dataclass(frozen=True, eq=False)
class Fit:
    task: str
    candidate: Candidate
    found: Explanation

    def accounts_for(self, other: Candidate) -> bool:
        """Whether the other is this result again, or a step on the way to it."""
        hit = self.found.hit
        if other.is_among(self.candidate.numbers[None]):
            return True
        if not hit or not hit.replay.path:
            return False
        return other.is_among(hit.replay.path.weights[: None if hit.step == FINAL else hit.step + 1])


def script_results(
    executions: list[Execution], cases: dict[str, Case], answered: set[str]
) -> dict[str, Result]:
    """A result for each task that is not `answered` already. Those still claim their own vectors."""
    candidates = {task: _candidates(executions, case) for task, case in cases.items()}
    fits = {task: fit for task in cases if (fit := _right(task, cases[task], candidates[task]))}
    doubts = dict(_shared(fits))

    def left_over() -> dict[str, list[Candidate]]:
        open_tasks = [task for task in cases if task not in fits and task not in answered]
        return {task: _suspects(candidates[task], cases[task], list(fits.values())) for task in open_tasks}

    for guess_slips in (False, True):
        while settled := _settle(
            [fit for task, left in left_over().items() for fit in _fits(task, cases[task], left, guess_slips)]
        ):
            fits |= settled

    left = left_over()
    results = {
        task: _attributed(fit, cases[task], len(fits) + len(left) == 1 or len(fits) == 1)
        for task, fit in fits.items()
    }
    results |= {
        task: _unattributed(task, cases[task], left, executions, bool(fits or answered)) for task in left
    }
    if fits and not left:  # a failure after the last result still counts, once
        last = max(fits, key=list(cases).index)
        results[last] = results[last].after(fits[last].candidate.execution)
    return {
        task: result.in_doubt(doubts[task]) if task in doubts else result for task, result in results.items()
    }


def _candidates(executions: list[Execution], case: Case) -> list[Candidate]:
    """Named ones first, and each vector once."""
    found: dict[bytes, Candidate] = {}
    for execution in executions:
        cut_off = execution.outcome.status in ("time-limit", "output-limit")
        findings = [f for f in reversed(execution.findings) if f.hint in ("weights", "start", "")]
        for finding in sorted(findings, key=lambda f: (f.hint != "weights", f.kind == "history")):
            if not (cut_off and finding.kind == "history") and len(found) < MOST_CANDIDATES:
                for answer in answers_in(finding, case, execution.file):
                    candidate = Candidate(execution, finding, answer)
                    found.setdefault(candidate.numbers.tobytes(), candidate)
    return list(found.values())


def _right(task: str, case: Case, candidates: list[Candidate]) -> Fit | None:
    """A right result is so unlikely by chance that it counts wherever it turns up."""
    fits = []
    for candidate in candidates:
        found = explain_as_right(case, candidate.answer)
        ended = not case.endless or candidate.execution.outcome.status in ("finished", "crashed")
        if found and found.hit and found.hit.step != 0 and ended:
            fits.append(Fit(task, candidate, found))
    return min(fits, key=_distance, default=None)


def _distance(fit: Fit) -> tuple[bool, bool, bool]:
    hit = fit.found.hit
    return (
        any(c.name == "no-bias" for c in fit.found.conventions),
        bool(hit and hit.scale != 1),
        bool(hit and hit.step != FINAL),
    )


def _shared(fits: dict[str, Fit]) -> Iterator[tuple[str, Text]]:
    """Two methods can agree but for scale, and then one vector does not show that both were written."""
    for task, fit in fits.items():
        for other in fits.values():
            one_vector = fit.candidate.finding is other.candidate.finding
            if one_vector and fit.found.case.core.name != other.found.case.core.name and any(_distance(fit)):
                yield (
                    task,
                    say(
                        f"The only vector that fits also fits '{other.task}'.",
                        f"唯一相符的向量也符合“{other.task}”。",
                    ),
                )


def _suspects(candidates: list[Candidate], case: Case, fits: list[Fit]) -> list[Candidate]:
    """Those that are no sample, no start, and no part of a result that is known."""
    Z = case.samples.normalised(slice(2000))
    left = [
        candidate
        for candidate in candidates
        if candidate.finding.hint != "start"
        and not any(fit.accounts_for(candidate) for fit in fits)
        and not (not candidate.is_named and candidate.is_among(Z))
    ]
    varied = [each for each in left if not np.isfinite(each.numbers).all() or np.ptp(each.numbers) > 0]
    finished = [each for each in left if each.is_named and each.execution.outcome.status == "finished"]
    if not any(each.is_named for each in varied) and not fits:  # weights that never left their start
        varied += [each for each in finished if each not in varied]
    whole = [each for each in varied if each.numbers.size == np.prod(case.shape)]
    return (whole if any(each.is_named for each in whole) else varied)[:MOST_SUSPECTS]


def _fits(task: str, case: Case, suspects: list[Candidate], guess_slips: bool) -> Iterator[Fit]:
    for candidate in suspects:
        if guess_slips and not candidate.is_presented:
            continue
        answer = with_context(candidate.answer, candidate.execution)
        found = explain(case, answer, guess_slips)
        presented = candidate.is_named or (candidate.is_presented and np.isfinite(candidate.numbers).all())
        interrupted = (
            candidate.execution.outcome.status != "finished" and found.hit and found.hit.step != FINAL
        )
        if "unexplained" not in found.names and (found.hit or presented) and not interrupted:
            yield Fit(task, replace(candidate, answer=answer), found)


def _settle(fits: list[Fit]) -> dict[str, Fit]:
    """The fits that are simpler than any other of their task or their vector."""

    def cost(fit: Fit) -> tuple[bool, int, bool]:
        return not fit.found.hit, len(fit.found.faults), bool(fit.found.hit and fit.found.hit.step != FINAL)

    def is_a_step(fit: Fit) -> bool:
        return any(
            other.accounts_for(fit.candidate) and not fit.accounts_for(other.candidate) for other in fits
        )

    def rivals(fit: Fit, other: Fit) -> bool:
        if fit.task != other.task:
            return fit.candidate.is_among(other.candidate.numbers[None])
        return fit.found.names != other.found.names

    ends = sorted((fit for fit in fits if not is_a_step(fit)), key=cost)
    clear = [
        fit for fit in ends if not any(rivals(fit, other) and cost(other) <= cost(fit) for other in ends)
    ]
    return {fit.task: fit for fit in reversed(clear)}


def _attributed(fit: Fit, case: Case, alone: bool) -> Result:
    execution = fit.candidate.execution
    answer = with_count(with_context(fit.candidate.answer, execution), execution, fit.found)
    return Result(replace(answer, separable=_claim(fit.candidate, case, alone)), fit.found, by_program=True)


def _claim(candidate: Candidate, case: Case, alone: bool) -> bool | None:
    """What the script says of this task's classes. None where it may be speaking of others."""
    claims = candidate.execution.claims
    said = {claim.separable for claim in claims}
    if len(said) == 1 and (alone or said == {case.separable}):
        return said.pop()
    printed = [
        f
        for f in candidate.execution.findings
        if f.line is not None and f.values.size == candidate.numbers.size
    ]
    lines = [f.line for f in printed if f.line is not None and candidate.is_among(f.values[None])]
    if len(said) < 2 or not lines:
        return None
    distances = {claim: abs(claim.line - lines[-1]) for claim in claims}
    nearest = {claim.separable for claim in claims if distances[claim] <= min(distances.values())}
    return case.separable if case.separable in nearest else None


def _unattributed(
    task: str, case: Case, left: dict[str, list[Candidate]], executions: list[Execution], others: bool
) -> Result:
    """`others`: whether the script has answered other tasks."""
    failed = [execution for execution in executions if execution.outcome.status != "finished"]
    presented = [each for each in left[task] if each.is_presented]
    denials = [e for e in executions if e not in failed and any(not claim.separable for claim in e.claims)]
    if failed and not any(each.execution not in failed for each in presented):
        return Result().after(failed[0])
    if (
        denials
        and (result := Result.of(case, Answer(denials[0].file, separable=False))).found
        and not presented
    ):
        return replace(result, by_program=True)
    if others and not presented:
        return Result()
    if len(left) == 1 and presented and all(each.is_among(presented[0].numbers[None]) for each in presented):
        answer = with_context(presented[0].answer, presented[0].execution)
        return _attributed(Fit(task, presented[0], explain(case, answer)), case, alone=not others)
    vectors = "; ".join(f"{each.finding.name[:40]} = {shown(each.numbers[:12])}" for each in left[task][:5])
    why = say(
        "No result of the script can be tied to this task with confidence.",
        "无法有把握地把脚本的某个结果对应到本题。",
    )
    seen = say(
        f"{why['en']} Seen: {vectors or 'no vector of this size'}.",
        f"{why['zh']}找到的向量：{vectors or '无'}。",
    )
    return Result(remarks=(why,)).in_doubt(seen)
