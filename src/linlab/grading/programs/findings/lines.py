"""The numbers on each printed line, with the words that introduce them."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from linlab.grading.programs.findings.names import STEP, assembled, hint_of, kind_of, words
from linlab.grading.programs.results import Finding

_DIGITS = r"(?:(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]+)?|(?i:nan|inf)\b)"
NUMBER = rf"(?<![A-Za-zα-ω_\d.])[-+]?{_DIGITS}"
_ROW = rf"{NUMBER}(?:(?:\s*[,;]\s*|\s+){NUMBER})*"
_LIST = rf"[\[({{]\s*{_ROW}[\s,]*[\])}}]"
_BRACKETS = rf"[\[(][\[(\s]{{0,9}}{_LIST}(?:[\s,\[\]()]{{0,40}}?{_LIST})*[\s\])]*|{_LIST}"
_ITEM = re.compile(rf"(?P<group>{_BRACKETS})|{_ROW}")
_BARE = re.compile(rf"\s*{_ROW}\s*")
_TERM = re.compile(rf"([-+ ]{{0,6}})\(?([-+]?{_DIGITS})\)? ?[*·×]? ?(x_?\d|[xyz](?![a-z]))?", re.I)
_SUM = re.compile(rf"(?<![\w.]){_TERM.pattern}(?: {{0,3}}[-+]{_TERM.pattern}){{1,20}}", re.I)
_NOISE = re.compile(r"np\.\w+\(([^()]*)\)|\b(?:array|matrix|tensor)(?=\()|,\s*dtype=[\w.]+")


@dataclass
class Line:
    number: int
    text: str
    findings: list[Finding] = field(default_factory=list)
    step: float | None = None
    """The iteration that the line says it reports."""


def is_heading(text: str) -> bool:
    """Words with no result among them. The numbers of tasks and classes do not count as results."""
    result = re.search(r"\d\.\d+\b(?! \w)|[=:：]\s*[-\[(]?\s*\d|\w =\s*$", text)
    introduces = text.rstrip().endswith((":", "：")) and hint_of(text, scalar=False) == "weights"
    return bool(re.search(r"[^\W\d]", text)) and not result and not introduces


def read_lines(printed: str) -> Iterator[Line]:
    heading = label = ""
    for number, text in _logical_lines(printed):
        line = Line(number, text)
        for name, rows in _items(text):
            name = name or label
            values = np.array(rows, float).squeeze()
            texts = tuple(each for row in rows for each in row)
            kind, hint = kind_of(name, values), hint_of(name, values.ndim == 0)
            line.findings.append(Finding(kind, values, name, "printed", hint, heading, number, texts))
        first = next((found for found in line.findings if found.kind == "count"), None)
        if (
            first
            and first.hint != "errors"
            and (STEP.search(words(first.name)) or text.lstrip(" [")[0].isdigit())
        ):
            line.step = float(first.values)
        line.findings += assembled(line.findings)
        label = "" if line.findings and not text.rstrip().endswith((":", "=")) else _trimmed(text)
        if is_heading(text) and not any(found.hint == "iterations" for found in line.findings):
            heading = text.strip()[:80]
        yield line


def _logical_lines(printed: str) -> Iterator[tuple[int, str]]:
    """An array printed over several lines becomes one; a row under column headings gets their names."""
    plain = unicodedata.normalize("NFKC", printed).replace("−", "-").replace("|", " ")
    lines = _NOISE.sub(lambda noise: noise[1] or "", plain).split("\n")
    header: list[str] = []
    at = 0
    while at < len(lines):
        start, text = at, lines[at]
        at += 1
        if not text.strip(" -=+*_\t") or re.match(r"\s*Columns? \d", text):
            continue
        if _BARE.fullmatch(text):
            row = re.findall(NUMBER, text)
            if len(header) > 1 and len(row) - len(header) in (0, 1):  # pandas leaves its index unnamed
                text = ", ".join(f"{name} = {n}" for name, n in zip(header, row[-len(header) :], strict=True))
            else:
                while at < len(lines) and _continues(lines[start], lines[at]):
                    text, at = f"{text}] [{lines[at]}", at + 1
                text = f"[[{text}]]"
        else:
            while (
                text.count("[") > text.count("]")
                and at < len(lines)
                and re.match(r"[\s\[(]+[-\d.ni]", lines[at])
            ):
                text, at = f"{text} {lines[at]}", at + 1
            names = text.split()
            if not re.search(r"\d\.\d", text):
                header = (
                    names if sum(bool(re.fullmatch(r"\w{1,6}\d|b|bias", name)) for name in names) > 1 else []
                )
        yield start + 1, text


def _continues(first: str, line: str) -> bool:
    """Octave indents the rows of a matrix and gives them one width; a lone number it does not indent."""
    if not _BARE.fullmatch(line) or len(line.split()) != len(first.split()):
        return False
    return len(line.split()) > 1 or (line[0] == first[0] == " " and len(line) == len(first))


def _items(text: str) -> Iterator[tuple[str, list[list[str]]]]:
    """Each number or array in a line, row by row, under the words before it."""
    for match in _SUM.finditer(text) if re.search(r"[\d)]\s*[*·×]?\s*[xX]", text) else ():
        if (coefficients := _equation(match[0])) and not re.search(
            r"\b(y|x_?2)\s*=\s*$", text[: match.start()]
        ):
            yield "boundary", [coefficients]
            text = text[: match.start()]
            break
    text = re.sub(r"(?<=[A-Za-zθ])[\[(](\d{1,2})[\])]", r"\1", text)  # w[0] is a name
    done = 0
    matches = list(_ITEM.finditer(text))[:60]
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        name, done = _trimmed(text[done : match.start()]), match.end()
        rows = [re.findall(NUMBER, row) for row in re.split(r"[\])]\s*,?\s*[\[(]|;", match[0])]
        after = text[done : following.start() if following else None]
        # In "after 23 updates" and "迭代23次" the meaning follows the number.
        if (
            unit := re.match(
                r" ?([A-Za-z]{4,}\b(?!\s*[:=]?\s*[-\d\[])( updates)?|[次轮步个][^\W\d]{0,2})", after
            )
        ) and not match["group"]:
            name = unit[1] if unit[1].isascii() and hint_of(unit[1], True) else f"{name} {unit[1]}".strip()
        if len({len(row) for row in rows}) == 1:
            yield name, rows
            if 1 < len(rows) <= 4 and len(rows[0]) > 1 and text.startswith("[[ "):  # or separate vectors
                yield from ((name, [row]) for row in rows)
        else:
            yield from ((name, [row]) for row in rows if row)


def _equation(text: str) -> list[str]:
    """The coefficients of `3.4 x1 - 2 x2 + 1`, the constant first."""
    terms = {}
    for signs, number, variable in _TERM.findall(text):
        negative = (signs + number[0]).count("-") % 2
        terms[variable.lower()] = "-" * negative + number.lstrip("+-")
    return [terms[variable] for variable in sorted(terms)] if len(terms.keys() - {""}) > 1 else []


def _trimmed(label: str) -> str:
    return label.strip(" \t:=,;.()[]{}'\"->。")[-60:]
