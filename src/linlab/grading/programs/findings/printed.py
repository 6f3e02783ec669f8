"""Findings in printed text. A vector printed at every step is a history, and only its last row a result."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linlab.grading.programs.findings.lines import Line, read_lines
from linlab.grading.programs.findings.names import assembled
from linlab.grading.programs.findings.shorten import GAP, shape
from linlab.grading.programs.results import Finding

NEAR, FINDINGS = 6, 2000
Row = tuple[Line, Finding]


def findings_in_print(printed: str) -> list[Finding]:
    lines = list(read_lines(printed))
    _join_across_lines(lines)
    gaps = [line.number for line in lines if line.text == GAP]
    histories, passed = [], set[int]()
    for run in _runs(lines):
        first, last = run[0][0].number, run[-1][0].number
        gap = next((gap for gap in gaps if first < gap <= last + 2 * NEAR), None)
        head = [found for line, found in run if gap is None or line.number < gap]
        values, texts = np.array([found.values for found in head]), sum((found.texts for found in head), ())
        kind = "table" if head[0].hint == "data" else "history"
        histories.append(replace(head[0], kind=kind, values=values, texts=texts))  # type: ignore[arg-type]
        cut_short = gap is not None and gap > last
        passed.update(range(first, last + 1 if cut_short else run[-2][0].number + 1))
    kept = [found for line in lines if line.number not in passed for found in line.findings]
    return sorted(histories + kept, key=lambda found: found.line or 0)[-FINDINGS:]


def _join_across_lines(lines: list[Line]) -> None:
    """Join `w = …` and `b = …`, or `w0 = …`, `w1 = …`, `w2 = …`, that follow each other."""
    block: list[tuple[Line, Finding]] = []

    def close() -> None:
        if len({line.number for line, _ in block}) > 1:
            last = block[-1][0]
            last.findings += [replace(whole, line=last.number) for whole in assembled([f for _, f in block])]
        block.clear()

    for line in lines:
        pieces = [
            found
            for found in line.findings
            if found.hint in ("weights", "bias") or "thresh" in found.name.lower() or "阈值" in found.name
        ]
        if not pieces:
            continue
        repeated = any(found.name == piece.name for _, found in block for piece in pieces)
        if block and (repeated or len(pieces) > 1 or line.number - block[-1][0].number > NEAR):
            close()
        if len(pieces) == 1:
            block.append((line, pieces[0]))
    close()


def _runs(lines: list[Line]) -> Iterator[list[Row]]:
    """Vectors from one print statement: while their step numbers rise, or else many close together."""
    series: dict[tuple[str, str, int], list[Row]] = defaultdict(list)
    for before, line in zip([None, *lines], lines, strict=False):
        vectors = [found for found in line.findings if found.kind == "vector"]
        if vectors and line.step is None and before and all(f.kind == "count" for f in before.findings):
            line.step = before.step  # as under "Iteration 3:"
        for found in vectors:
            series[shape(line.text), shape(found.name), found.values.size].append((line, found))
    for rows in series.values():
        run = rows[:1]
        for row in [*rows[1:], None]:
            if row and _follows(run[-1][0], row[0]):
                run.append(row)
                continue
            if _is_history([line.step for line, _ in run]):
                yield run
            run = [row] if row else []


def _follows(earlier: Line, later: Line) -> bool:
    if earlier.step is not None and later.step is not None:
        return later.step >= earlier.step
    return later.number - earlier.number <= 3 * NEAR and later is not earlier


def _is_history(steps: list[float | None]) -> bool:
    """A few results that each name their number of iterations are not one."""
    numbered = [step for step in steps if step is not None]
    evenly = len(numbered) > 1 and len(set(np.diff(numbered)[-2:])) == 1 and numbered[-1] > numbered[0]
    return len(steps) > NEAR or (evenly and (len(steps) > 2 or numbered[0] <= 1))
