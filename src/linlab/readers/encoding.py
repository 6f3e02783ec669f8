"""From the chosen columns to numbers: missing values, categories and bad cells."""

import re
from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linlab.core.samples import Indices, Label, Samples
from linlab.readers.cells import fold, is_number, tidy
from linlab.readers.grid import cell_text
from linlab.readers.limits import LIMITS, require_shape
from linlab.readers.notes import Note, count, listing, quoted
from linlab.readers.table import Column, Mask, Table
from linlab.support.errors import InputError


def complete_rows(table: Table, columns: list[Column], notes: list[Note]) -> Mask:
    """The rows that have a value in each of `columns`. The others are listed."""
    holed = [column for column in columns if column.missing.any()]
    lacking = np.any([np.zeros(len(table), bool), *(column.missing for column in holed)], axis=0)
    for file in dict.fromkeys(table.files[lacking]):
        here = lacking & (table.files == file)
        rows, total = listing(table.rows[here]), int(here.sum())
        titles = listing([column.title for column in holed if column.missing[here].any()], 10)
        notes.append(
            Note(
                f"{file}: {count(total, 'row')} left out for missing values in column {titles}: {rows}.",
                f"{file}：列 {titles} 有缺失值，已略去 {total:,} 行，即第 {rows} 行。",
            )
        )
    return ~lacking


def encode(table: Table, label: int, features: dict[int, bool], training: Mask, notes: list[Note]) -> Samples:
    """Every row as a sample. `features` maps a column's index to whether it holds categories."""
    classes, y = _classes(table.columns[label], table, notes)
    coded = [table.columns[j] for j, categorical in features.items() if categorical]
    require_shape(len(table), len(features) + sum(c.distinct - 1 for c in coded), f"{table.where}, encoded")
    vectors: dict[str, NDArray[Any]] = {}
    for number, (j, categorical) in enumerate(features.items(), 1):
        column = table.columns[j]
        name = column.name or f"x{number}"
        made = _one_hot(column, name, training, notes) if categorical else {name: _numbers(column, table)}
        vectors |= {f"{key} ({column.position})" if key in vectors else key: made[key] for key in made}
    if titles := listing([column.title for column in coded]):
        notes.append(
            Note(
                f"Columns one-hot encoded (a 0/1 feature per value, or one for two values): {titles}.",
                f"列 {titles} 已作独热编码（每个取值一个 0/1 特征，只有两个取值时共用一个）。",
            )
        )
    X, columns = np.empty((len(table), len(vectors))), list(vectors.values())
    for j in range(0, len(columns), 32):  # in blocks, which the cache holds
        X[:, j : j + 32] = np.array(columns[j : j + 32]).T
    return Samples(X, y, tuple(classes), tuple(vectors))


def _classes(column: Column, table: Table, notes: list[Note]) -> tuple[list[Label], Indices]:
    distinct, rows = column.distinct, len(table)
    unique = rows > 5 and distinct > 0.9 * rows
    if unique or distinct > LIMITS["classes"]:
        cause = "nearly every row has its own" if unique else f"the limit is {LIMITS['classes']} classes"
        raise InputError(
            f"{table.where}: the label, column {column.title}, has {distinct:,} different values in {rows:,} "
            f"rows; {cause}. Is it an id or a measurement? Name the column of classes with --label."
        )
    names, y = _categories(column, notes)
    return [int(name) for name in names] if all(re.fullmatch(r"-?\d+", n) for n in names) else [*names], y


def _categories(column: Column, notes: list[Note]) -> tuple[list[str], Indices]:
    """The column's values, spellings of one word merged under the commonest, and each cell's index."""
    values = [*map(cell_text, column.distinct_numbers.tolist()), *column.distinct_words]
    # Where many single letters come in both cases, case is what tells them apart.
    letters = Counter(value.lower() for value in values if len(value) == 1)
    key = str if sum(cases > 1 for cases in letters.values()) > 4 else fold
    spellings: dict[str, list[int]] = {}
    for index in np.argsort(-np.bincount(column.codes), kind="stable"):
        spellings.setdefault(key(values[index]), []).append(index)
    numbers = len(column.distinct_numbers)  # they come first, and are in order
    groups = sorted(spellings.values(), key=lambda group: (min(group[0], numbers), key(values[group[0]])))
    merged = np.empty(len(values), np.intp)
    for code, (usual, *others) in enumerate(groups):
        merged[[usual, *others]] = code
        if variants := quoted([values[index] for index in others]):
            notes.append(
                Note(
                    f"Column {column.title}: {variants} merged with '{values[usual]}', as another spelling.",
                    f"列 {column.title}：{variants} 与 '{values[usual]}' 只是写法不同，已合并。",
                )
            )
    return [tidy(values[group[0]]) for group in groups], merged[column.codes]


def _one_hot(column: Column, name: str, training: Mask, notes: list[Note]) -> dict[str, NDArray[Any]]:
    """A 0/1 feature for each value in the training rows; one feature does for two values."""
    values, codes = _categories(column, notes)
    seen = np.unique(codes[training]).tolist()
    if new := quoted([value for code, value in enumerate(values) if code not in seen]):
        notes.append(
            Note(
                f"Column {column.title}: values found only in the test set are encoded as zeros: {new}.",
                f"列 {column.title}：{new} 只出现在测试集中，编码为全 0。",
            )
        )
    return {f"{name}={values[code]}": codes == code for code in (seen[1:] if len(seen) == 2 else seen)}


def _numbers(column: Column, table: Table) -> NDArray[Any]:
    bad = np.flatnonzero(column.is_word | np.isinf(column.numbers))
    if not len(bad):
        return column.numbers
    cell, place = tidy(column.text(bad[0])), table.place(bad[0], column)
    if is_number(cell):
        raise InputError(
            f"{place}: the comma in '{cell}' could mark decimals or thousands. "
            "Name the decimal mark: --decimal , or --decimal ."
        )
    more = f" (the first of {len(bad):,} in this column)" if len(bad) > 1 else ""
    raise InputError(
        f"{place}: '{cell[:40]}' is not a number{more}. Correct it, or empty it to leave the row out. "
        f"If the column is no measurement, use --drop {column.position} or --categorical {column.position}."
    )
