"""The cells of a delimited text file or a spreadsheet, as text. Light: no pandas."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from linlab.readers.cells import is_number
from linlab.readers.limits import require_at_most, require_shape
from linlab.support.errors import InputError
from linlab.support.files import decode, read_bytes

Grid = list[list[str]]

COMMENT = re.compile(r" *(#(?!N/A|[A-Z/0]+[!?])|%|//)")  # but not #N/A or #DIV/0!
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_grid(path: Path) -> Grid:
    """Every row, blank ones too, of a text file or a workbook's first filled sheet; cells stripped."""
    data = load(path)
    if is_workbook(data):
        rows = next(iter(read_sheets(data, path.name).values()))
        return [[cell_text(cell) for cell in row] for row in rows]
    text = plain_text(data, path.name)
    return split(text.split("\n"), find_separator(head_lines(text)), path.name)


def load(path: Path) -> bytes:
    if path.is_file():
        require_at_most(path.stat().st_size, "bytes", path.name)
    return read_bytes(path)


def is_workbook(data: bytes) -> bool:
    return data.startswith(_WORKBOOK)


def read_sheets(data: bytes, where: str, fill_merged: bool = False) -> dict[str, list[list[Any]]]:
    """The values of each filled sheet, from cell A1. A cell merged down a column can fill its rows."""
    from python_calamine import CalamineError, SheetVisibleEnum, load_workbook

    try:
        book = load_workbook(io.BytesIO(data))
        merged = fill_merged and b"opendocument" not in data[:200]  # calamine has none for ods
        shown = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        sheets = [
            sheet for name in shown if (sheet := book.get_sheet_by_name(name, load_merged_cells=merged)).end
        ]
    except CalamineError as error:
        raise InputError(
            f"{where}: not a workbook that can be read ({error}). "
            "If it is an archive, unpack it; otherwise save it again as xlsx or CSV."
        ) from None
    if not sheets:
        raise InputError(f"{where}: the workbook is empty.")
    for sheet in sheets:
        require_shape(sheet.total_height, sheet.total_width, where)
    values = {sheet.name: sheet.to_python(skip_empty_area=False) for sheet in sheets}
    for sheet in sheets if merged else ():
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
            for row in values[sheet.name][top + 1 : bottom + 1]:
                if left == right < len(row):
                    row[left] = values[sheet.name][top][left]
    return values


def cell_text(value: Any) -> str:
    """A value as it was typed: 7, not 7.0."""
    whole = isinstance(value, float) and value.is_integer() and abs(value) < 1e18
    text = str(int(value)) if whole else str(value).strip()
    return text[1:-1] if len(text) > 1 and text[0] == "'" == text[-1] else text  # as Weka and MATLAB quote


def plain_text(data: bytes, where: str, encoding: str | None = None) -> str:
    """Text with one kind of line end, space and separator."""
    try:
        text = (data.decode(encoding) if encoding else decode(data)).lstrip("\ufeff").rstrip("\x1a")
    except (LookupError, UnicodeError) as error:
        raise InputError(f"{where}: cannot be read as {encoding} ({error}).") from None
    if "\0" in text or data.startswith((b"\x1f\x8b", b"BZh9", b"%PDF", b"\x80\x04\x95", b"PAR1")):
        raise InputError(
            f"{where}: not a table that can be read. If it is compressed, unpack it. "
            "The formats are delimited text, xlsx, xls, ods, mat, ARFF, LIBSVM, npy and npz."
        )
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\u3000", " ").replace("\xa0", " ")
    for wide, plain in ("，,", "；;"):
        if wide in text and (plain not in text or re.search(rf"\d *{wide} *[-−.\d]", text)):
            text = text.replace(wide, plain)
    return text


def head_lines(text: str, most: int = 1000, characters: int = 200_000) -> list[str]:
    """The whole lines at the top, from which a file's layout is judged; never fewer than it takes."""
    end = 0
    for taken in range(most):
        end = text.find("\n", end) + 1
        if not end or (end > characters and taken >= 20):
            break
    return text[: end or None].removesuffix("\n").split("\n")


def split(lines: Iterable[str], separator: str, where: str) -> Grid:
    """The separator " " stands for any run of spaces and tabs."""
    if separator == " ":
        lines = (line.replace("\t", " ").strip() for line in lines)
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    try:
        return [[cell_text(cell) for cell in row] for row in reader]
    except csv.Error as error:
        raise InputError(f"{where}, line {reader.line_num}: {error}. Is a quote left open?") from None


def find_separator(lines: list[str]) -> str:
    """Of the marks that most lines hold, the one that lays bare the most numbers."""
    lines = [re.sub(r'"[^"]*"', '""', line) for line in lines if line.strip()]
    lines = [line for line in lines if not COMMENT.match(line)] or lines
    last = [line[:1000] for line in lines[-30:]]
    marks = [mark for mark in "\t;,|" if _most(mark in line for line in last)]
    if not marks:
        spaced = _most(len(line.split()) > 1 for line in last)
        return " " if spaced else next((mark for mark in "\t;,|" if any(mark in line for line in last)), ",")
    mark = max(marks, key=lambda mark: sum(is_number(cell) for line in last for cell in line.split(mark)))
    if mark == "," and _most(map(_has_spaced_decimal_commas, last)):
        return " "
    return " " if mark == "\t" and _tabs_only_align([line for line in lines if "\t" in line]) else mark


def _most(answers: Iterable[bool]) -> bool:
    votes = Counter(answers)
    return votes[True] > votes[False]


def _has_spaced_decimal_commas(line: str) -> bool:
    words = line.split()
    return len(words) > 1 and all(is_number(word) for word in words if "," in word)


def _tabs_only_align(lines: list[str]) -> bool:
    """Whether tabs are doubled, or mixed with spaces, so that only runs of them give even rows."""
    lines = [line for line in lines if any(map(is_number, line.split()[:20]))] or lines
    by_runs = _odd_ones(len(line.split()) for line in lines)
    by_tabs = _odd_ones(line.rstrip().count("\t") for line in lines)
    spaced = _most(bool(re.search(r"(^|\t)[-+.\d]+ +[-+.\d]", line)) for line in lines)
    return by_runs < by_tabs or (spaced and not by_runs)


def _odd_ones(widths: Iterable[int]) -> int:
    tally = Counter(widths)
    return tally.total() - max(tally.values())
