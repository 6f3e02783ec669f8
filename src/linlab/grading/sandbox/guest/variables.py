"""The numbers in a program's variables, as plain named arrays of bounded size."""

from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from numbers import Real
from typing import Any

import numpy as np

from .blank import Blank

Variables = list[tuple[str, tuple[int, ...], list[float]]]
"""Name, shape, and the values row by row."""

NUMBERS, WIDTH, ITEMS, DEPTH, VARIABLES, HEAD = 3000, 40, 24, 4, 300, 30


def numbers_in(namespace: dict[str, Any]) -> Variables:
    found: Variables = []
    room = 10 * NUMBERS
    for name, value in list(namespace.items()):
        with suppress(Exception):  # the objects are the student's, and may do anything
            if not name.startswith("__"):
                for label, array in islice(_arrays(name, value, DEPTH), VARIABLES - len(found)):
                    if array.size <= max(room, WIDTH):
                        found.append((label[:80], array.shape, array.ravel().tolist()))
                        room -= array.size
    return found


def _arrays(name: str, value: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if isinstance(value, bool | np.bool_ | str | Blank) or callable(value) or not depth:
        return
    if isinstance(value, Real):
        yield name, np.array(float(value))
    elif isinstance(value, dict):
        for key, item in islice(value.items(), ITEMS):
            yield from _arrays(f"{name}[{key}]", item, depth - 1)
    elif isinstance(value, list | tuple | deque):
        yield from _sequence(name, value, depth)
    elif hasattr(value, "__array__"):
        yield from _array(name, value)
    elif "__file__" not in (attributes := getattr(value, "__dict__", {})) and "__spec__" not in attributes:
        for key, item in islice(attributes.items(), 2 * ITEMS):
            yield from _arrays(f"{name}.{key}", item, depth - 1)


def _array(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    if hasattr(value, "select_dtypes"):
        value = value.select_dtypes("number")
    array = np.asarray(value).squeeze()
    if array.dtype.kind not in "iuf" or not array.size:
        return
    if array.ndim == 3 and array.shape[-1] <= WIDTH:  # a table per class, or a history of matrices
        if len(array) <= ITEMS:
            for index, table in enumerate(array):
                yield from _array(f"{name}[{index}]", table)
        else:
            yield from _array(f"{name}[-1]", array[-1])
    elif array.ndim <= 2 and array.size <= NUMBERS:
        yield name, array.astype(float)
    elif array.ndim == 2 and min(array.shape) <= WIDTH:
        rows = array if len(array) > WIDTH else array.T
        yield f"{name}[:]", rows[: NUMBERS // rows.shape[1]].astype(float)
        yield f"{name}[-1]", rows[-1].astype(float)


def _sequence(name: str, items: Any, depth: int) -> Iterator[tuple[str, Any]]:
    if hasattr(items, "_asdict"):
        yield from _arrays(name, items._asdict(), depth)
        return
    items = [*islice(items, NUMBERS), items[-1]] if len(items) > NUMBERS else list(items)
    try:
        array = np.array(items)
    except (ValueError, TypeError):
        array = np.array(None)
    if array.dtype.kind in "iuf":
        yield from _array(name, array)
    elif len(items) > 2 and (columns := _columns(items)):
        for key, column in columns.items():
            yield from _arrays(f"{name}[{key}]", column, depth - 1)
    else:
        for index, item in enumerate(items[:ITEMS]):
            yield from _arrays(f"{name}[{index}]", item, depth - 1)


def _columns(records: list[Any]) -> dict[str, list[Any]]:
    """Records of one form, such as (k, w, b) for each update, by field. Labelled records stay apart."""
    fields = [
        {f":, {index}": item for index, item in enumerate(record)}
        if isinstance(record, tuple | list)
        else (record if isinstance(record, dict) else getattr(record, "__dict__", {}))
        for record in records
    ]
    labelled = len(records) <= ITEMS and any(isinstance(item, str) for item in fields[0].values())
    if labelled or any(record.keys() != fields[0].keys() for record in fields):
        return {}
    return {key: [record[key] for record in fields] for key in islice(fields[0], ITEMS)}


def settled(looks: list[Variables]) -> Variables:
    """What was the same at every look, and the head of each table that was only growing."""
    steady: Variables = []
    later = [{name: values for name, _, values in look} for look in looks[1:]]
    for name, shape, values in looks[0]:
        if name.endswith("[-1]"):
            continue
        if not name.endswith("[:]") and all(repr(look.get(name)) == repr(values) for look in later):
            steady.append((name, shape, values))
        elif len(shape) == 2 and shape[0] >= HEAD:
            head, base = values[: HEAD * shape[1]], name.removesuffix("[:]")
            others = (look.get(base) or look.get(f"{base}[:]", []) for look in later)
            if all(other[: len(head)] == head for other in others):
                steady.append((f"{base}[:]", (HEAD, shape[1]), head))
    return steady
