"""A task's function, called on the task's data and then on data that the student has not seen."""

from collections.abc import Callable
from dataclasses import replace

from linlab.grading.diagnosis.case import Case
from linlab.grading.diagnosis.search import explain
from linlab.grading.diagnosis.trial import Fault
from linlab.grading.evidence.answers.answer import Answer
from linlab.grading.evidence.output import Output as Execution
from linlab.grading.marking.findings import answers_in, with_context, with_count
from linlab.grading.marking.result import Result
from linlab.grading.mistakes import MISTAKES
from linlab.grading.sandbox import Call, Files, Limits, call_functions
from linlab.support.wording import say

# Nothing here may tell the student more about the unseen data than the name of a mistake.
FAILS_UNSEEN = say(
    "The function does not give the algorithm's result on unseen data.",
    "函数在未公开的数据上没有得到算法应有的结果。",
)
IGNORES_DATA = say(
    "The function returns the same result whatever data it is given.",
    "无论输入什么数据，函数都返回同样的结果。",
)


def function_results(
    files: Files,
    cases: dict[str, Case],
    unseen: Callable[[str], list[Case]],
    stated: dict[str, Answer],
    limits: Limits,
) -> dict[str, Result]:
    """`stated` is what an answers file says beside the program."""
    executions = call_functions(files, [_call(case) for case in cases.values()], limits)
    results = {
        name: _public(case, Execution.of_call(execution, case.samples.dimension), stated.get(name))
        for (name, case), execution in zip(cases.items(), executions, strict=True)
    }
    hidden = [
        (name, case)
        for name in cases
        if results[name].found and not results[name].unproven
        for case in unseen(name)
    ]
    executions = call_functions(files, [_call(case) for _, case in hidden], limits, unseen=True)
    for (name, case), execution in zip(hidden, executions, strict=True):
        results[name] = _on_unseen(results[name], case, Execution.of_call(execution, case.samples.dimension))
    return results


def _call(case: Case) -> Call:
    samples = case.samples
    return Call(
        case.task.function or "",
        samples.X,
        samples.signs if len(samples.classes) == 2 else samples.y.astype(float) + 1,
    )


def _returned(case: Case, execution: Execution) -> Answer | None:
    """The first returned value that is whole; weights without a bias only if there is no other."""
    findings = sorted(execution.findings, key=lambda finding: finding.kind == "history")
    answers = [answer for finding in findings for answer in answers_in(finding, case, execution.file)]
    answer = max(
        answers, key=lambda answer: answer.weights.values.size if answer.weights else 0, default=None
    )
    if answer and answer.predictions:  # in the coding of the y that it was given
        codes = (
            ("1", "-1")
            if len(case.samples.classes) == 2
            else map(str, range(1, len(case.samples.classes) + 1))
        )
        labels = dict(zip(codes, map(str, case.samples.classes), strict=True))
        return replace(answer, predictions=tuple(labels.get(code, "") for code in answer.predictions))
    return answer and replace(with_context(answer, execution), shown=(), computed=True)


def _public(case: Case, execution: Execution, stated: Answer | None) -> Result:
    answer = _returned(case, execution) if execution.outcome.status == "finished" else None
    if answer is None:
        why = say(
            f"{case.task.function}(X, y) returned no result.", f"{case.task.function}(X, y) 没有返回结果。"
        )
        result = replace(Result.of(case, stated) if stated else Result(), unproven=why).after(execution)
        return (
            replace(result, faults=(Fault("unexplained", why),))
            if execution.outcome.status == "finished"
            else result
        )
    claims = {claim.separable for claim in execution.claims}
    answer = replace(answer, separable=claims.pop() if len(claims) == 1 else None)
    if stated:
        separable = answer.separable if stated.separable is None else stated.separable
        answer = replace(answer, separable=separable, settings=stated.settings)
    found = explain(case, answer, guess_slips=False)  # it was handed the data
    return Result(with_count(answer, execution, found), found, by_program=True)


def _on_unseen(result: Result, case: Case, execution: Execution) -> Result:
    assert result.answer and result.found
    if result.unproven:
        return result
    if execution.outcome.status != "finished":
        failed = Result().after(execution)
        faults = tuple(Fault(fault.name, _only_there(fault.name)) for fault in failed.faults)
        return replace(
            result,
            faults=result.faults + faults,
            unproven=FAILS_UNSEEN,
            doubts=failed.doubts,
            not_run=failed.not_run,
        )
    answer = _returned(case, execution)
    names = (
        explain(case, replace(answer, settings=result.answer.settings), guess_slips=False).names
        if answer
        else ["unexplained"]
    )
    same = (
        answer and answer.weights and result.answer.weights and answer.weights.agrees(result.answer.weights)
    )
    if same and not {"zero-vector", "not-finite", "class-not-negated"} & set(result.found.names):
        return replace(result, faults=(Fault("unexplained", IGNORES_DATA),), unproven=IGNORES_DATA)
    if "unexplained" in names:
        return replace(result, faults=(Fault("unexplained", FAILS_UNSEEN),), unproven=FAILS_UNSEEN)
    known = {*result.found.names, *(fault.name for fault in result.faults)}
    if result.found.faults:  # the same mistake can look like another on other data, and is deducted once
        return result
    return replace(
        result,
        faults=result.faults + tuple(Fault(name, _only_there(name)) for name in names if name not in known),
    )


def _only_there(name: str) -> dict[str, str]:
    title = MISTAKES[name].title
    return say(f"On unseen data: {title['en'].lower()}.", f"在未公开的数据上：{title['zh']}。")
