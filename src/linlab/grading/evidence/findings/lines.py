"""The numbers on each printed line, with the words that introduce them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from linlab.grading.evidence.findings.finding import Finding
from linlab.grading.evidence.findings.layout import DIGITS, NUMBER, ROW, logical_lines
from linlab.grading.evidence.findings.names import assembled, hint_of, kind_of

ITEMS = 60
_LIST = rf"[\[({{]\s*+{ROW}[\s,]*+[\])}}]"
_NESTED = rf"[\[(][\[(\s]{{0,9}}{_LIST}(?:[\s,\[\]()]{{0,40}}?{_LIST})*[\s\])]*"
_ITEM = re.compile(rf"{_NESTED}|{_LIST}|{ROW}")
_UNIT = re.compile(r" ?([A-Za-z]{4,}\b(?!\s*+[:=]?\s*+[-\d\[])( updates)?|[次轮步个][^\W\d]{0,2})")
_TERM = re.compile(rf"([-+ ]{{0,6}})\(?([-+]?{DIGITS})\)? ?[*·×]? ?(x_?\d|[xyz](?![a-z]))?", re.I)
_SUM = re.compile(rf"(?<![\w.]){_TERM.pattern}(?: {{0,3}}[-+]{_TERM.pattern}){{1,20}}", re.I)

Item = tuple[str, list[list[str]]]
"""The words before an array, and its numbers row by row."""


@dataclass
class Line:
    number: int
    text: str
    findings: list[Finding]
    step: float | None
    """The iteration that the line says it reports."""


def is_heading(text: str) -> bool:
    """Words with no result among them. The numbers of tasks and classes do not count as results."""
    result = re.search(r"\d\.\d+\b(?! \w)|[=:：]\s*+[-\[(]?\s*+\d|\w =\s*$", text)
    introduces = text.rstrip().endswith((":", "：")) and hint_of(text, scalar=False) == "weights"
    return bool(re.search(r"[^\W\d]", text)) and not result and not introduces


def read_lines(printed: str) -> Iterator[Line]:
    heading = above = ""
    for number, text in logical_lines(printed):
        found = [_finding(name or above, rows, heading, number) for name, rows in _items(text)]
        yield Line(number, text, [*found, *assembled(found)], _step(text, found))
        above = "" if found and not text.rstrip().endswith((":", "=")) else _trimmed(text)
        if is_heading(text) and all(each.hint != "iterations" for each in found):
            heading = text.strip()[:80]


def _finding(name: str, rows: list[list[str]], heading: str, line: int) -> Finding:
    values, texts = np.array(rows, float).squeeze(), tuple(text for row in rows for text in row)
    hint = hint_of(name, scalar=values.ndim == 0)
    return Finding(kind_of(name, values), values, name, "printed", hint, heading, line, texts)


def _step(text: str, found: list[Finding]) -> float | None:
    """`iter 3`, `t = 3` or a leading `3`, but not the `3.` that numbers a question."""
    first = next((each for each in found if each.kind == "count"), None)
    if first and (first.hint == "iterations" or re.match(r"[\s\[]*([tin]\s*[=:]|\d+[\s:])", text)):
        return float(first.values)
    return None


def _items(text: str) -> Iterator[Item]:
    if equation := _equation(text):
        coefficients, text = equation
        yield "boundary", [coefficients]
    text = re.sub(r"(?<=[A-Za-zθ])[\[(](\d{1,2})[\])]", r"\1", text)  # w[0] is a name
    done = 0
    for match in islice(_ITEM.finditer(text), ITEMS):
        name, done = _trimmed(text[done : match.start()]), match.end()
        rows = [re.findall(NUMBER, row) for row in re.split(r"[\])]\s*+,?\s*+[\[(]|;", match[0])]
        # In "after 23 updates" and "迭代23次" the meaning follows the number.
        if match[0].isdigit() and (unit := _UNIT.match(text, done)):
            name = unit[1] if unit[1].isascii() and hint_of(unit[1], True) else f"{name} {unit[1]}".strip()
        even = len({len(row) for row in rows}) == 1
        if even:
            yield name, rows
        # A few bare rows may be one matrix, or vectors printed one after another.
        if not even or (text.startswith("[[ ") and 1 < len(rows) <= 4 and len(rows[0]) > 1):
            yield from ((name, [row]) for row in rows if row)


def _equation(text: str) -> tuple[list[str], str] | None:
    """The coefficients of `3.4 x1 - 2 x2 + 1`, the constant first, and the rest of the line."""
    for match in _SUM.finditer(text) if re.search(r"[\d)] ?[*·×]? ?[xX]", text) else ():
        terms = {
            variable.lower(): "-" * ((signs + number[0]).count("-") % 2) + number.lstrip("+-")
            for signs, number, variable in _TERM.findall(match[0])
        }
        if len(terms.keys() - {""}) > 1:
            rest = text[: match.start()] + re.sub(r"^\s*=\s*0\b", "", text[match.end() :])
            return [terms[variable] for variable in sorted(terms)], rest
    return None


def _trimmed(label: str) -> str:
    return label.strip(" \t:=,;.()[]{}'\"->。")[-60:]
