"""From the chosen columns to numbers: categories, missing values and bad cells."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linlab.readers.cells import fold, is_number
from linlab.readers.grid import cell_text
from linlab.readers.notes import Note, count, listing, quoted
from linlab.readers.table import Column, Mask, Table
from linlab.support.errors import InputError

MOST_CATEGORIES = 100  # a column of text with more is free text


def categories(column: Column, notes: list[Note]) -> tuple[list[str], NDArray[np.intp]]:
    """The column's values, spellings of one word merged under the commonest, and each cell's index or -1."""
    values = [*map(cell_text, column.distinct_numbers.tolist()), *column.distinct_words]
    uses = np.bincount(column.codes + 1, minlength=len(values) + 1)[1:]
    # Where several single letters come in both cases, case is what tells them apart.
    letters = Counter(value.lower() for value in values if len(value) == 1)
    key = str if sum(n > 1 for n in letters.values()) > 4 else fold
    spellings: dict[str, list[int]] = {}
    for index in np.argsort(-uses, kind="stable"):
        spellings.setdefault(key(values[index]), []).append(index)
    groups = sorted(
        spellings.values(),
        key=lambda group: (min(group[0], len(column.distinct_numbers)), key(values[group[0]])),
    )
    merged = np.full(len(values) + 1, -1)
    for code, (usual, *others) in enumerate(groups):
        merged[[usual, *others]] = code
        if others:
            variants = quoted([values[index] for index in others])
            notes.append(
                Note(
                    f"Column {column.title}: {variants} merged with '{values[usual]}', as another spelling.",
                    f"列 {column.title}：{variants} 与 '{values[usual]}' 只是写法不同，已合并。",
                )
            )
    return [values[group[0]] for group in groups], merged[column.codes]


def one_hot(column: Column, name: str, training: Mask, notes: list[Note]) -> dict[str, NDArray[Any]]:
    """A 0/1 feature for each value in the training rows; one feature does for two values."""
    values, codes = categories(column, notes)
    seen = np.unique(codes[training]).tolist()
    return {f"{name}={values[code]}": codes == code for code in (seen[1:] if len(seen) == 2 else seen)}


def require_numbers(column: Column, table: Table) -> None:
    bad = np.flatnonzero(column.is_word | np.isinf(column.numbers))
    if not len(bad):
        return
    cell, place = column.text(bad[0]), table.place(bad[0], column)
    if is_number(cell):
        raise InputError(
            f"{place}: the comma in '{cell}' could mark decimals or thousands. "
            "Say which is the decimal mark, with --decimal , or --decimal ."
        )
    more = f" (nor are {count(len(bad) - 1, 'more cell')} of the column)" if len(bad) > 1 else ""
    raise InputError(
        f"{place}: '{cell[:40]}' is not a number{more}. Correct it, or empty it to leave the row out. "
        f"For a column that is no measurement, use --drop {column.position} or --categorical {column.position}."
    )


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
                f"{file}：列 {titles} 有缺失值，已略去 {total:,} 行：第 {rows} 行。",
            )
        )
    return ~lacking
