"""A program's findings, read as answers."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linlab.core.samples import Floats
from linlab.grading.diagnosis.case import Case
from linlab.grading.diagnosis.explanation import Explanation
from linlab.grading.evidence.answers.answer import Answer
from linlab.grading.evidence.answers.written import Written, numbers_in
from linlab.grading.evidence.findings.finding import Finding
from linlab.grading.evidence.output import Output as Execution

LONGEST_HISTORY = 2000  # rows that are compared


def written(finding: Finding) -> Written:
    """To the digits that were printed, if it was printed."""
    texts = [number for text in finding.texts for number in numbers_in(text)]
    if len(texts) == finding.values.size:
        as_printed = Written.from_texts(np.array(texts, object).reshape(finding.values.shape))
        if np.allclose(as_printed.values, finding.values, rtol=1e-9, atol=0, equal_nan=True):
            return as_printed
    return Written.from_values(finding.values)


def rows_of(finding: Finding, rows: slice) -> Finding:
    positions = np.arange(finding.values.size).reshape(finding.values.shape)[rows]
    texts = (
        tuple(finding.texts[i] for i in positions.flat) if len(finding.texts) == finding.values.size else ()
    )
    return replace(finding, values=finding.values[rows], texts=texts)


def answers_in(finding: Finding, case: Case, source: str) -> Iterator[Answer]:
    """The answer that this finding would be to this task, if its size allows one."""
    shape, found = case.shape, finding.values.shape
    if not shape:
        if found == (len(case.points),):
            yield Answer(source, predictions=tuple(f"{value:g}" for value in finding.values))
    elif found in (shape, shape[::-1], (int(np.prod(shape)),)):
        yield Answer(source, written(finding))
    elif finding.kind == "history" and found[1] == np.prod(shape):
        yield Answer(source, written(rows_of(finding, slice(-1, None))).arranged(np.ravel))
    elif (
        len(shape) == 1
        and found == (shape[0] - 1,)
        and (finding.hint == "weights" or finding.origin == "returned")
    ):
        yield Answer(source, written(finding))  # without a bias


def with_context(answer: Answer, execution: Execution) -> Answer:
    """With the program's start and rate, if it shows one of each, and the arrays that may be its data."""
    weights, findings = answer.weights, execution.findings
    shown = arrays_in(execution)
    if not weights:
        return replace(answer, shown=shown)
    starts = [written(f) for f in findings if f.hint == "start" and f.values.shape == weights.shape]
    starts = [start for start in starts if not start.agrees(weights)]  # one that was updated in place
    init = starts[0] if starts and all(start.agrees(starts[0]) for start in starts) else None
    rates = {repr(float(f.values)) for f in findings if f.hint == "rate" and not f.values.ndim}
    histories = (f for f in findings if f.kind == "history" and _ends_with(f, weights))
    history = next((written(rows_of(f, slice(LONGEST_HISTORY))) for f in histories), None)
    settings = {"rate": rates.pop()} if len(rates) == 1 else {}
    return replace(answer, init=init, history=history, settings=settings, shown=shown)


def arrays_in(execution: Execution) -> tuple[Floats, ...]:
    return tuple(f.values for f in execution.findings if f.kind != "history" and f.values.size >= 4)


def _ends_with(history: Finding, weights: Written) -> bool:
    return written(rows_of(history, slice(-1, None))).agrees(weights)


def with_count(answer: Answer, execution: Execution, found: Explanation) -> Answer:
    """With a count of iterations that fits the run. One that does not may belong to something else."""
    counts = [
        int(finding.values)
        for finding in execution.findings
        if finding.kind == "count" and (finding.hint == "iterations" or finding.origin == "returned")
    ]
    fitting = [count for count in counts if found.counts() and found.counted(count)]
    return replace(answer, iterations=fitting[0]) if fitting else answer
