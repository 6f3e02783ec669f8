"""Data that comes in parts: labels kept apart, several files, a file or a block of columns per class."""

import re
from dataclasses import replace

import numpy as np

from linlab.readers.cells import fold
from linlab.readers.layout import is_id
from linlab.readers.names import label_rank, without_role
from linlab.readers.notes import Note, quoted
from linlab.readers.table import Column, Table, stack
from linlab.support.errors import InputError


def attach_labels(tables: list[Table]) -> list[Table]:
    """X and y: join each wide table with the single column of labels that is as long."""
    lone = [table for table in tables if len(table.columns) == 1]
    wide = [table for table in tables if len(table.columns) > 1]
    if not wide:  # one feature, or a class each
        lone = [table for table in lone if label_rank(without_role(table.name)) is not None]
        wide = [table for table in tables if table not in lone]
    if not lone or not wide:
        return tables
    joined = []
    for table in wide:
        fitting = [labels for labels in lone if len(labels) == len(table)]
        fitting = [t for t in fitting if label_rank(without_role(t.name)) is not None] or fitting
        if len(fitting) != 1:
            found = ", ".join(f"{t.where} ({len(t)} × {len(t.columns)})" for t in tables)
            raise InputError(
                f"Cannot tell which labels go with {table.where}, among {found}. "
                "Labels need a row for each sample; in a mat or npz file, pick the variables with --sheet."
            )
        lone.remove(fitting[0])
        labels = replace(fitting[0].columns[0], name="label", position=table.columns[-1].position + 1)
        features = [replace(c, name=c.name or f"x{j}") for j, c in enumerate(table.columns, 1)]
        joined.append(replace(table, columns=[*features, labels]))
    return joined


def align(tables: list[Table]) -> list[Table]:
    """The tables with their columns in the order of the first."""
    model = max(tables, key=lambda table: len(table.columns)) if tables[0].sparse else tables[0]
    return [table if table is model else replace(table, columns=_matched(table, model)) for table in tables]


def _matched(table: Table, model: Table) -> list[Column]:
    names, own = [fold(c.name) for c in model.columns], {fold(c.name): c for c in table.columns}
    if table.sparse:
        return [
            own.get(n) or replace(c, numbers=np.zeros(len(table)))
            for n, c in zip(names, model.columns, strict=True)
        ]
    if table.has_header and model.has_header and names != [fold(c.name) for c in table.columns]:
        if lacking := [c.name for c in model.columns if fold(c.name) not in own]:
            raise InputError(
                f"{table.where}: there is no column {quoted(lacking)}, as there is in {model.where}. "
                "Every file, a test file too, needs the same features and label."
            )
        if len(own) != len(names):
            raise InputError(f"{table.where} and {model.where} do not have the same columns.")
        return [own[name] for name in names]
    if len(table.columns) != len(model.columns):
        raise InputError(
            f"{table.where} has {len(table.columns)} columns, but {model.where} has {len(model.columns)}. "
            "Every file, a test file too, needs the same features and label."
        )
    return table.columns


def label_by_name(train: list[Table], test: list[Table], notes: list[Note]) -> list[Table]:
    """Add a last column that holds each table's name."""
    classes = [without_role(table.name) for table in train]
    notes.append(
        Note(
            f"There is no label column, so each part is one class, named after it: {quoted(classes)}.",
            f"数据没有类别列，每个部分各为一类，并以其名称命名：{quoted(classes)}。",
        )
    )
    names = classes + [_class_of(table, classes) for table in test]
    return [_with_label(table, name) for table, name in zip(train + test, names, strict=True)]


def _class_of(test: Table, classes: list[str]) -> str:
    """The class that a test file is named after: boy2010 and boy_test go with boy2009."""
    for key in (fold, lambda name: re.sub(r"[\d_.-]", "", fold(name))):
        if len(found := [name for name in classes if key(name) == key(without_role(test.name))]) == 1:
            return found[0]
    raise InputError(f"{test.where}: its name must say which class it holds, one of {quoted(classes)}.")


def _with_label(table: Table, name: str) -> Table:
    label = Column.parse("", table.columns[-1].position + 1, np.array([name], object)).take(
        np.zeros(len(table), int)
    )
    return replace(table, columns=[*table.columns, label])


def unfold(table: Table, width: int) -> Table:
    """A textbook's table, with `width` columns per class side by side, as rows with the label last."""
    columns = [piece for column in table.columns for piece in _coordinates(column, width)]
    if len(columns) % width == 1 or (width == 1 and is_id(columns[0], table)):
        columns = columns[1:]  # row numbers
    if len(columns) % width or len(columns) < 2 * width:
        raise InputError(
            f"{table.where}: its {len(columns)} columns are not two or more classes of {width} each."
        )
    blocks = [columns[j : j + width] for j in range(0, len(columns), width)]
    titles = [row[-len(blocks) :] for row in table.above if len(row) - len(blocks) in (0, 1)]
    names = next((row for row in titles if len(set(row)) == len(blocks)), range(1, len(blocks) + 1))
    shared = all(len({column.name for column in same}) == 1 for same in zip(*blocks, strict=True))
    parts = []
    for name, block in zip(names, blocks, strict=True):
        features = [column if shared else replace(column, name="") for column in block]
        used = ~np.all([column.missing for column in block], axis=0)  # classes differ in size
        parts.append(_with_label(replace(table, columns=features).take(used), str(name)))
    return stack(parts)


def _coordinates(column: Column, width: int) -> list[Column]:
    """A column of points, such as (0.1, 1.1), as a column for each coordinate."""
    if column.words is None or width == 1:
        return [column]
    points = [word.strip("()（）[] ").split(",") if word else [""] * width for word in column.words]
    if any(len(point) != width for point in points):
        return [column]
    return [Column.parse(column.name, column.position, cells, ".") for cells in np.array(points, object).T]
