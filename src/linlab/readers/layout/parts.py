"""Data that comes in parts: labels kept apart, several files, a file or a block of columns per class."""

import re
from dataclasses import replace

import numpy as np

from linlab.readers.cells import fold
from linlab.readers.layout.column_kinds import has_few_values, is_id
from linlab.readers.names import label_rank, without_role
from linlab.readers.notes import Notes, quoted
from linlab.readers.table import Column, Table, stack
from linlab.support.errors import InputError

Tables = list[Table]


def arrange(train: Tables, test: Tables, side_by_side: int | None, notes: Notes) -> tuple[Tables, Tables]:
    """Tables with a row for each sample, and the same columns in the same order."""
    train, test = _attach_labels(train), _attach_labels(test)
    notes.add("test", names=[table.where for table in test])
    tables = train + test
    if width := side_by_side or _repeated_header(tables[0]):
        notes.add("side by side", width=width)
        tables = [_unfold(table, width) for table in tables]
    model = max(tables, key=lambda table: len(table.columns)) if tables[0].sparse else tables[0]
    tables = [table if table is model else replace(table, columns=_matched(table, model)) for table in tables]
    return tables[: len(train)], tables[len(train) :]


def label_by_name(train: Tables, test: Tables, notes: Notes) -> Tables:
    """Add a last column that holds each table's name."""
    classes = [without_role(table.name) for table in train]
    notes.add("class each", names=classes)
    names = classes + [_class_of(table, classes) for table in test]
    return [_with_label(table, name) for table, name in zip(train + test, names, strict=True)]


def _attach_labels(tables: Tables) -> Tables:
    """X and y: join each table of features with the single column of labels that is as long."""
    if len(tables) == 1:
        return tables
    lone = [t for t in tables if len(t.columns) == 1 + is_id(t.columns[0], t, [t])]
    named = [table for table in lone if label_rank(without_role(table.name)) is not None]
    wide = [table for table in tables if table not in lone]
    if not wide and len(named) == 1 and len(set(map(len, tables))) == 1:  # a vector for each feature
        vectors = [
            replace(t.columns[-1], name=t.name, position=j) for j, t in enumerate(tables, 1) if t not in named
        ]
        lone, wide = named, [replace(tables[0], columns=vectors)]
    if not lone or not wide:
        return tables
    joined = []
    for table in wide:
        fitting = [labels for labels in lone if len(labels) == len(table)]
        fitting = [labels for labels in fitting if labels in named] or fitting
        if len(fitting) != 1:
            found = ", ".join(f"{t.where} ({len(t)} × {len(t.columns)})" for t in tables)
            raise InputError(
                f"Cannot tell which labels go with {table.where}, among {found}. "
                "Labels need a row for each sample; in a mat or npz file, pick the variables with --sheet."
            )
        lone.remove(fitting[0])
        labels = replace(fitting[0].columns[-1], name="label", position=table.columns[-1].position + 1)
        names = [c.name if table.has_header else f"x{j}" for j, c in enumerate(table.columns, 1)]
        features = [replace(column, name=name) for column, name in zip(table.columns, names, strict=True)]
        joined.append(replace(table, columns=[*features, labels]))
    return joined


def _matched(table: Table, model: Table) -> list[Column]:
    """The table's columns in the model's order: by name if the two share names, else by place."""
    names, own = [fold(c.name) for c in model.columns], {fold(c.name): c for c in table.columns}
    if table.sparse:
        zeros = np.zeros(len(table))
        return [own.get(n) or replace(c, numbers=zeros) for n, c in zip(names, model.columns, strict=True)]
    need = "Every file, a test file too, needs the same features and label; leave out a file that lacks them."
    by_name = any(own.keys() & names) and names != [fold(c.name) for c in table.columns]
    if by_name and (lacking := [c.name for c in model.columns if fold(c.name) not in own]):
        raise InputError(
            f"{table.where}: there is no column {quoted(lacking)}, as there is in {model.where}. {need}"
        )
    if (width := len(own if by_name else table.columns)) != len(names):
        raise InputError(f"{table.where} has {width} columns, but {model.where} has {len(names)}. {need}")
    return [own[name] for name in names] if by_name else table.columns


def _class_of(test: Table, classes: list[str]) -> str:
    """The class that a test file is named after: boy2010 and boy_test go with boy2009."""
    for key in (fold, lambda name: re.sub(r"[\d_.-]", "", fold(name))):
        if len(found := [name for name in classes if key(name) == key(without_role(test.name))]) == 1:
            return found[0]
    raise InputError(f"{test.where}: its name must say which class it holds, one of {quoted(classes)}.")


def _with_label(table: Table, name: str) -> Table:
    label = Column.parse("", table.columns[-1].position + 1, np.array([name], object))
    return replace(table, columns=[*table.columns, label.take(np.zeros(len(table), int))], labelled=True)


def _repeated_header(table: Table) -> int | None:
    """The width of each class, under a header such as x1 x2 x1 x2 with no labels below it."""
    names, first, last = [column.name for column in table.columns], table.columns[0], table.columns[-1]
    if names.count(first.name) == 1 and first.distinct == len(table):  # row numbers
        names = names[1:]
    width = len(set(names))
    repeats = all(names) and 1 < width < len(names) and names == names[:width] * (len(names) // width)
    return width if repeats and not (len(table) > 10 and has_few_values(last)) else None


def _unfold(table: Table, width: int) -> Table:
    """A textbook's table, with `width` columns per class side by side, as rows with the label last."""
    columns = [piece for column in table.columns for piece in _coordinates(column, width)]
    if len(columns) % width == 1 or (width == 1 and is_id(columns[0], table, [table])):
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
        features = [column if shared else replace(column, name=f"x{j}") for j, column in enumerate(block, 1)]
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
