"""A file's tables, whatever its format. The content decides the format, not the name."""

import re
from pathlib import Path
from typing import Any

from linlab.readers import arrays, delimited, grid, mining
from linlab.readers.cells import fold
from linlab.readers.names import says_test, without_role
from linlab.readers.notes import Note, quoted
from linlab.readers.source import Source
from linlab.readers.table import Table
from linlab.support.errors import InputError, suggest


def read_tables(path: Path, where: str, source: Source, notes: list[Note]) -> list[Table]:
    """`where` is how messages name the file."""
    data = grid.load(path)
    name = where.removesuffix(path.suffix)
    if data.startswith(b"\x93NUMPY") or (data.startswith(b"PK") and b".npy" in data[:200]):
        return _from_arrays(arrays.load_numpy(data, name, where), name, where, source, notes)
    if data.startswith(b"MATLAB") or (path.suffix.lower() == ".mat" and b"\0" in data[:20]):
        return _from_arrays(arrays.load_matlab(data, where), name, where, source, notes)
    if grid.is_workbook(data):
        return _from_workbook(grid.read_sheets(data, where), name, where, source, notes)
    text = grid.plain_text(data, where, source.encoding)
    if "\ufffd" in text and "\ufffd".encode() not in data:  # two garbled labels could turn into one
        row = text.count("\n", 0, text.index("\ufffd")) + 1
        raise InputError(f"{where}, row {row}: unreadable characters. Name the --encoding, such as gbk.")
    del data
    if re.match(r'\s*(<!doctype|<html|<\?xml|\[?\s*\{\s*")', text[:200], re.I):
        raise InputError(f"{where}: this is a web page, XML or JSON, not a table. Save the data as CSV.")
    if mining.is_arff(text):
        return [mining.from_arff(text, name, where)]
    if mining.is_libsvm(text):
        return [mining.from_libsvm(text, name, where)]
    return [delimited.from_text(text, name, where, source, notes)]


def _from_arrays(
    found: arrays.Arrays, name: str, where: str, source: Source, notes: list[Note]
) -> list[Table]:
    picked = _pick(found, source.sheet, where, "variable") or found
    chosen = {name: next(iter(picked.values()))} if len(picked) == 1 else picked  # named after its file
    tables = arrays.to_tables(chosen, where, notes)
    used = [table.name for table in tables] if len(chosen) > 1 else list(picked)
    _note_choice(used, list(found), where, notes)
    return tables


def _from_workbook(
    sheets: dict[str, Any], name: str, where: str, source: Source, notes: list[Note]
) -> list[Table]:
    """Unless told, the first sheet that is not just a cover, or a pair named train and test."""
    chosen = _pick(sheets, source.sheet, where, "sheet")
    if not chosen:
        titles = [
            title for title in sheets if without_role(title) != title or fold(title) in {"train", "test"}
        ]
        if len({says_test(title, titles) for title in titles}) < 2:
            largest = max(map(len, sheets.values()))
            titles = [
                next(
                    (t for t, rows in sheets.items() if len(rows[0]) > 1 and len(rows) >= min(largest, 4)),
                    next(iter(sheets)),
                )
            ]
        chosen = {title: sheets[title] for title in titles}
    _note_choice(list(chosen), list(sheets), where, notes)
    if len(chosen) == 1:
        return [delimited.from_sheet(rows, name, where, source, notes) for rows in chosen.values()]
    return [delimited.from_sheet(rows, t, f"{where} [{t}]", source, notes) for t, rows in chosen.items()]


def _pick(parts: dict[str, Any], wanted: list[str], where: str, kind: str) -> dict[str, Any]:
    known = {str(number): name for number, name in enumerate(parts, 1)} | {fold(name): name for name in parts}
    known |= {name: name for name in parts}
    for name in wanted:
        if fold(name) not in known:
            raise InputError(f"{where}: there is no {kind} '{name}'. {suggest(name, parts)}")
    return {name: parts[name] for name in (known.get(given) or known[fold(given)] for given in wanted)}


def _note_choice(used: list[str], present: list[str], where: str, notes: list[Note]) -> None:
    if unused := [name for name in present if name not in used]:
        notes.append(
            Note(
                f"{where}: not read: {quoted(unused)} (--sheet chooses).",
                f"{where}：未读取 {quoted(unused)}（可用 --sheet 指定）。",
            )
        )
