"""Which columns are ids, and which one is the label."""

import re

import numpy as np

from linlab.readers.limits import LIMITS
from linlab.readers.names import ends_in_id, is_id_name, label_rank
from linlab.readers.notes import Note, listing
from linlab.readers.table import Column, Table
from linlab.support.errors import InputError

FEW = 20  # distinct values, unless they run 1, 2, 3 … like class numbers


def is_id(column: Column, table: Table, needed: int = 2) -> bool:
    """Row numbers, ids and names. 1, 2, 3 … is a feature if the table has no more columns than `needed`."""
    first = column is table.columns[0]
    if label_rank(column.name) is not None or not column.filled:
        return False
    if not (first or column.name or column.words is not None):
        return False
    if ends_in_id(column.name):
        return True
    if column.words is not None and column.is_text:
        return column.distinct > 0.9 * column.filled and (column.filled > 5 or _is_named_id(column, table))
    if not (first or is_id_name(column.name)) or not column.is_whole or column.distinct < 0.9 * column.filled:
        return False
    if _is_named_id(column, table):
        return True
    return (
        len(table.columns) > needed and not re.fullmatch(r"[xX]_?\d+|x", column.name) and _counts_rows(column)
    )


def _is_named_id(column: Column, table: Table) -> bool:
    return table.has_header and is_id_name(column.name)


def _counts_rows(column: Column) -> bool:
    values, n = column.distinct_numbers, column.filled
    if not len(values):
        return False
    span = values[-1] - values[0] + 1
    if len(values) == n == span and values[0] in (0, 1) and (np.diff(column.numbers) == 1).all():
        return n >= (10 if column.name else 5)
    if (
        len(values) == n and n * n >= 20 * span and n >= 20
    ):  # too dense to differ by chance: shuffled row numbers
        return True
    return not column.name and n >= 10 and values[0] >= 1000 and bool(np.median(values) >= 100_000)


def has_few_values(column: Column) -> bool:
    distinct, n = column.distinct, column.filled
    if column.is_text:
        return distinct >= 2 and (distinct <= n / 2 or n <= 10)
    if distinct < 2 or not column.is_whole:
        return 2 <= distinct <= min(5, n / 8)
    if is_class_numbers(column):
        return distinct <= max(n / 2, 3) and distinct <= LIMITS["classes"]
    return distinct <= max(min(3, n / 2), min(FEW, n / 8))


def is_class_numbers(column: Column) -> bool:
    """Whether it holds the small whole numbers that people give to classes."""
    values = column.distinct_numbers
    return column.is_whole and len(values) > 0 and values[0] >= -1 and values[-1] <= max(10, len(values) + 1)


def find_label(columns: list[Column], where: str) -> tuple[Column, Note] | None:
    """The label among `columns`, by the first rule that applies, and the reason."""
    if sum(column.is_text for column in columns) > 1:  # a word that never changes says nothing
        columns = [c for c in columns if not c.is_text or c.distinct > 1 or label_rank(c.name) is not None]
    texts = [column for column in columns if column.is_text]
    rules = [
        (_named(columns, where), "because of its name", "依据是列名"),
        (texts if len(texts) == 1 else [], "the only column of text", "它是唯一的文本列"),
        (columns[-1:], "the last column, which has few distinct values", "它是最后一列，且取值很少"),
        (columns[:1], "the first column, which has few distinct values", "它是第一列，且取值很少"),
    ]
    for rule, (found, en, zh) in enumerate(rules):
        if found and (rule < 2 or has_few_values(found[0])):
            return found[0], _choice(found[0], en, zh, _rivals(found[0], columns) if rule else "")
    return None


def _rivals(label: Column, columns: list[Column]) -> str:
    """The first or last column, if it looks as much like a label."""
    ends = [column for column in dict.fromkeys([columns[0], columns[-1]]) if column is not label]
    return listing([c.title for c in ends if has_few_values(c) and c.distinct <= max(label.distinct, 3)])


def _choice(label: Column, en: str, zh: str, rivals: str) -> Note:
    en += f". Column {rivals} could be the label too" if rivals else ""
    zh += f"。列 {rivals} 也可能是类别标签" if rivals else ""
    return Note(
        f"The label is column {label.title}, {en} (--label chooses another).",
        f"类别标签取自列 {label.title}，{zh}（可用 --label 另行指定）。",
    )


def _named(columns: list[Column], where: str) -> list[Column]:
    names = {column.name.lower() for column in columns}
    for rank in (0, 1):
        found = [column for column in columns if label_rank(column.name) == rank]
        if "x" in names:  # beside x, y is a coordinate, unless nothing else could be the label
            found = [c for c in found if c.name.lower() != "y" or (len(columns) == 2 and has_few_values(c))]
        if rank:
            found = [column for column in found if has_few_values(column) or column.name.lower() == "y"]
        if any(not same_classes(found[0], other) for other in found[1:]):
            titles = " and ".join(column.title for column in found)
            raise InputError(f"{where}: columns {titles} could each be the label. Choose one with --label.")
        if found:
            return sorted(found, key=lambda column: not column.is_text)
    return []


def same_classes(one: Column, other: Column) -> bool:
    """Whether two columns split the samples alike, as class numbers and class names do."""
    if one.distinct != other.distinct or one.distinct > LIMITS["classes"]:
        return False
    both = ~one.missing & ~other.missing
    return len(np.unique(one.codes[both] * (other.distinct + 1) + other.codes[both])) == one.distinct


def hold_labels(columns: list[Column], where: str) -> bool:
    """Whether several files have a label column. Shoe sizes have few values too, but are no class numbers."""
    if not (found := find_label(columns, where)):
        return False
    label = found[0]
    if label.is_text or label_rank(label.name) is not None:
        return True
    ends = [
        c for c in (columns[-1], columns[0]) if has_few_values(c) and (is_class_numbers(c) or c.distinct == 2)
    ]
    if len(columns) < 2 or not ends:
        return False
    if label is not ends[0] or all(is_class_numbers(column) for column in columns):
        raise InputError(
            f"{where}: column {ends[0].title} could be the label, or each file could be one class. "
            f"Say which, with --label {ends[0].position} or --by-file."
        )
    return True
