"""Each format of answers file as the same thing: dicts and lists of text, digits kept as typed."""

import io
import json
import re
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from linlab.grading.answers.sheets import from_grid
from linlab.grading.answers.written import plain
from linlab.readers.grid import cell_text, is_workbook, read_grid, read_sheets
from linlab.support.errors import InputError
from linlab.support.files import decode, read_bytes
from linlab.support.settings import parse_yaml

MOST_BYTES = 2_000_000
MOST_VALUES = 500_000
SUFFIXES = (".yaml", ".yml", ".json", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".mat", ".txt")
KEY = re.compile(r"^([ -]*[^\W\d][\w .-]*?) *[:=] *(?=\S|$)", re.MULTILINE)


def read_tree(path: Path, tasks: Collection[str]) -> Any:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"it is larger than {MOST_BYTES // 1_000_000} MB")
    data, suffix = read_bytes(path), path.suffix.lower()
    if not data.strip():
        raise InputError("it is empty")
    if is_workbook(data):
        return _workbook(data, path.name, tasks)
    if suffix in {".csv", ".tsv", ".xlsx", ".xls", ".ods"}:
        return from_grid(read_grid(path), tasks)
    read: Callable[[bytes], Any] = {".mat": _mat, ".json": _json}.get(suffix, _yaml)
    try:
        return _as_text(read(data), iter(range(MOST_VALUES)))
    except RecursionError:
        raise InputError("it is nested too deeply") from None


def _json(data: bytes) -> Any:
    try:
        return json.loads(decode(data), parse_float=str, parse_int=str, object_pairs_hook=_unique)
    except json.JSONDecodeError:
        return _yaml(data)  # which takes the single quotes and trailing commas of JSON typed by hand


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(keyed := dict(pairs)) < len(pairs):
        raise InputError("a key is given twice")
    return keyed


def _yaml(data: bytes) -> Any:
    text = plain(decode(data)).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").expandtabs(4)
    text = re.sub(r"(?m)^ *(```|//|%(?!YAML)).*$", "", text)  # a pasted fence, or another language's comment
    text = KEY.sub(r"\1: ", text.translate(str.maketrans("“”‘’", "\"\"''")))
    text = re.sub(r"\](\s*)\[", r"],\1[", text)  # as NumPy prints a matrix
    try:
        return parse_yaml(text, "", as_text=True)
    except TypeError:  # a list or a dict stands where a key should
        raise InputError("it is not YAML or JSON text") from None


def _workbook(data: bytes, name: str, tasks: Collection[str]) -> dict[str, Any]:
    tree: dict[str, Any] = {}
    for title, rows in read_sheets(data, name).items():
        grid = [[cell_text(cell) for cell in row] for row in rows]
        tree = from_grid(grid, tasks, title) | tree
    return tree


def _mat(data: bytes) -> Any:
    from scipy.io import loadmat

    try:
        variables = loadmat(io.BytesIO(data), simplify_cells=True)
    except Exception:  # SciPy raises a dozen kinds on a damaged file
        raise InputError("it is not a mat file of version 7 or older; write it with save -v7") from None
    return {name: value for name, value in variables.items() if not name.startswith("__")}


def _as_text(value: Any, budget: Iterator[int]) -> Any:
    """The budget stops a few lines of YAML aliases from unfolding into billions of values."""
    if next(budget, None) is None or (isinstance(value, np.ndarray) and value.size > MOST_VALUES):
        raise InputError(f"it holds more than {MOST_VALUES:,} values")
    if isinstance(value, dict):
        return {str(key): _as_text(item, budget) for key, item in value.items()}
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return [_as_text(item, budget) for item in value]
    return "" if value is None else str(value)
