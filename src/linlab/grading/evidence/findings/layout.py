"""Undo the ways NumPy, pandas and Octave lay numbers out, so that each array stands on one line."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator

DIGITS = r"(?:(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]+)?|(?ai:nan|inf)\b)"
NUMBER = rf"(?<![A-Za-zα-ω_\d.])[-+]?{DIGITS}"
"""The 1 of x1 or ω1 is part of a name."""
ROW = rf"{NUMBER}(?:(?:\s*+[,;]\s*+|\s++){NUMBER})*"

_BARE_ROW = re.compile(rf"\s*+{ROW}\s*+")
_TABLE_ROW = re.compile(rf"([^=:\[]{{0,40}}?)({ROW})\s*+")
_WRAPPER = re.compile(r"np\.\w+\(([^()]*)\)|\b(?:array|matrix|tensor)(?=\()|,\s*dtype=[\w.]+")
_PLAIN = str.maketrans("−|、", "- ,")


def logical_lines(printed: str) -> Iterator[tuple[int, str]]:
    """Each with the number of the line that it began on."""
    plain = unicodedata.normalize("NFKC", printed).translate(_PLAIN)
    lines = deque(enumerate(_WRAPPER.sub(lambda wrapper: wrapper[1] or "", plain).split("\n"), 1))
    columns: list[str] = []
    while lines:
        number, text = lines.popleft()
        if not text.strip(" -=+*_\t") or re.match(r"\s*Columns? \d", text):
            continue
        if named := _under_columns(text, columns):
            text = named
        elif _BARE_ROW.fullmatch(text):
            rows = [text]
            while lines and _continues(text, lines[0][1]):
                rows.append(lines.popleft()[1])
            text = f"[[{'] ['.join(rows)}]]"
        else:
            columns = _column_names(text)
            pieces, unclosed = [text], _opens(text)
            while lines and unclosed > 0 and re.match(r"[\s\[(]+[-\d.ni]", lines[0][1]):
                pieces.append(lines.popleft()[1])
                unclosed += _opens(pieces[-1])
            text = " ".join(pieces)
        yield number, text


def _opens(text: str) -> int:
    return text.count("[") - text.count("]")


def _column_names(text: str) -> list[str]:
    """Of a heading such as `k  w0  w1  w2`."""
    names = text.split()
    weights = sum(bool(re.fullmatch(r"(w|a|theta)_?\d|b|bias", name)) for name in names)
    return names if weights > 2 and not re.search(r"[=:]", text) else []


def _under_columns(text: str, columns: list[str]) -> str:
    """Columns are matched from the right: a row may open with a label, and pandas does not name its index."""
    row = _TABLE_ROW.fullmatch(text) if columns else None
    numbers = re.findall(NUMBER, row[2]) if row else []
    if not row or len(numbers) < max(3, len(columns) - 2):
        return ""
    cells = [f"{name} = {number}" for name, number in zip(columns[::-1], numbers[::-1], strict=False)]
    return row[1] + ", ".join(reversed(cells))


def _continues(first: str, line: str) -> bool:
    """Octave indents the rows of a matrix and gives them one width; a lone number it does not indent."""
    if not _BARE_ROW.fullmatch(line) or len(line.split()) != len(first.split()):
        return False
    return len(line.split()) > 1 or (line[0] == first[0] == " " and len(line) == len(first))
