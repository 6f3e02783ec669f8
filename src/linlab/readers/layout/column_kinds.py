"""What a column looks like: an id, a label, free text."""

import re

import numpy as np

from linlab.readers.limits import LIMITS
from linlab.readers.names import ends_in_id, is_id_name, label_rank
from linlab.readers.table import Column, Table
from linlab.support.errors import InputError

FEW = 20  # distinct values, unless they run 1, 2, 3 … like class numbers
MOST_CATEGORIES = 100  # a column of text with more is free text


def is_id(column: Column, table: Table, parts: list[Table]) -> bool:
    """Row numbers, ids and names. They may start again in each part, or with each class."""
    if label_rank(column.name) is not None or not column.filled or table.labelled:
        return False
    if ends_in_id(column.name):
        return True
    named = table.has_header and is_id_name(column.name)
    if not (column.words is not None or named or column in (table.columns[0], table.columns[-1])):
        return False
    differs = column.distinct >= 0.9 * min(column.filled, max(map(len, parts)))
    if column.is_text:
        return differs and (named or column.distinct > 5)
    if not column.is_whole or re.fullmatch(r"[xX]_?\d+|x", column.name):
        return False
    if named:
        return differs or _counts_rows(column, table)
    if len(table.columns) <= (2 if len(parts) == 1 else 1):  # nothing else could be the feature
        return False
    return _counts_rows(column, table) or (differs and column is table.columns[0] and _is_serial(column))


def _counts_rows(column: Column, table: Table) -> bool:
    """0 or 1, and so on, row after row; a new start only where the file or a column of few values changes."""
    numbers = column.numbers
    starts = np.flatnonzero(np.diff(numbers) != 1) + 1
    if (
        numbers[0] not in (0, 1)
        or (numbers[starts] != numbers[0]).any()
        or len(numbers) < 5 * (len(starts) + 1)
    ):
        return False
    ends = (table.columns[0], table.columns[-1])
    groups = [end.codes for end in ends if end is not column and end.distinct == len(starts) + 1]
    return any((group[starts] != group[starts - 1]).all() for group in [table.files, *groups])


def _is_serial(column: Column) -> bool:
    """Shuffled row numbers, too dense to differ by chance; or long numbers without a name."""
    values, n = column.distinct_numbers, column.filled
    if len(values) < 10:
        return False
    shuffled = len(values) == n >= 20 and n * n >= 20 * (values[-1] - values[0] + 1)
    return shuffled or (not column.name and values[0] >= 1000 and bool(np.median(values) >= 100_000))


def is_prose(column: Column) -> bool:
    return column.is_text and column.distinct > MOST_CATEGORIES


def has_few_values(column: Column) -> bool:
    distinct, n = column.distinct, column.filled
    if distinct < 2:
        return False
    if column.is_text:
        return distinct <= n / 2 or n <= 10
    if not column.is_whole:
        return distinct <= min(5, n / 8)
    if is_class_numbers(column):
        return distinct <= min(max(n / 2, 3), LIMITS["classes"])
    if distinct > max(min(3, n / 2), min(FEW, n / 8)):
        return False
    return bool(np.median(np.bincount(column.codes[~column.missing])) > 1)  # not a pixel that is seldom lit


def is_class_numbers(column: Column) -> bool:
    """Whether it holds the small whole numbers that people give to classes."""
    values = column.distinct_numbers
    return column.is_whole and len(values) > 0 and values[0] >= -1 and values[-1] <= max(10, len(values) + 1)


def named_as_label(columns: list[Column]) -> list[Column]:
    """Those with the surest names, text before numbers."""
    beside_x = any(column.name.lower() == "x" for column in columns)

    def likely(column: Column) -> bool:
        if column.name.lower() == "y":  # beside x it is a coordinate, unless nothing else could be the label
            return not beside_x or (len(columns) == 2 and has_few_values(column))
        return label_rank(column.name) == 1 and (has_few_values(column) or not column.filled)

    found = [column for column in columns if label_rank(column.name) == 0] or list(filter(likely, columns))
    return sorted(found, key=lambda column: not column.is_text)


def only_text(columns: list[Column]) -> list[Column]:
    texts = [column for column in columns if column.is_text]
    return texts if len(texts) == 1 else []


def same_classes(one: Column, other: Column) -> bool:
    """Whether two columns split the samples alike, as class numbers and class names do."""
    if one.distinct != other.distinct or one.distinct > LIMITS["classes"]:
        return False
    both = ~one.missing & ~other.missing
    return len(np.unique(one.codes[both] * (other.distinct + 1) + other.codes[both])) == one.distinct


def repeats_label(column: Column, label: Column) -> bool:
    """A second label by its name, or the classes' numbers next to their names."""
    beside = abs(column.position - label.position) == 1 and column.is_text != label.is_text
    suspect = column.filled > (10 if label_rank(column.name) is not None else 30 if beside else np.inf)
    return suspect and same_classes(column, label)


def one_hot_with(label: Column, columns: list[Column]) -> list[Column]:
    """The columns before the last, if each row has a single 1 among them and it: one-hot targets."""
    ones = np.zeros(len(label.numbers))
    for taken, column in enumerate(reversed(columns[1:]), 1):
        if column.distinct_numbers.tolist() != [0, 1]:
            break
        ones += column.numbers
        if (ones == 1).all() and len(ones) > 30:
            return columns[-taken:-1]
    return []


def require_classes(label: Column, table: Table) -> None:
    """Refuse a label column that holds ids, measurements, or a slip among its class numbers."""
    distinct, rows = label.distinct, len(table)
    if distinct > LIMITS["classes"] or distinct > max(5, (0.9 if label.is_whole else 0.25) * rows):
        cause = (
            f"the limit is {LIMITS['classes']} classes"
            if distinct > LIMITS["classes"]
            else "too many for classes"
        )
        raise InputError(
            f"{table.where}: the label, column {label.title}, has {distinct:,} different values in {rows:,} "
            f"rows; {cause}. Is it an id or a measurement? Name the column of classes with --label."
        )
    if label.is_word.any() and not label.is_text and rows > 10:
        row = int(label.is_word.argmax())
        raise InputError(
            f"{table.place(row, label)}: '{label.text(row)[:40]}' is a word among class numbers. "
            f"Correct it or, if it is a class, use --categorical {label.position}."
        )
