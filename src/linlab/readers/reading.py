"""The steps from a source to its samples."""

import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from linlab.core.samples import Label, Samples, order_classes
from linlab.readers import encoding, layout, parts
from linlab.readers.cells import is_number
from linlab.readers.formats import read_tables
from linlab.readers.limits import LIMITS, require_shape
from linlab.readers.names import label_rank, says_test
from linlab.readers.notes import Note, listing, quoted
from linlab.readers.source import Source
from linlab.readers.table import Column, Mask, Table, stack
from linlab.support.errors import InputError


@dataclass(frozen=True, eq=False)
class Reading:
    samples: Samples
    test: Samples | None  # with the same features and classes
    label: str | None  # the label column's name, if it has one
    dropped_rows: int  # for missing values
    notes: list[Note]


def read_source(source: Source, base: Path) -> Reading:
    if not source.path:
        raise InputError("A data set needs a 'path': its data file.")
    notes: list[Note] = []
    train, test = _load(source, base, notes)
    tables = parts.align(train + test)
    train, test = tables[: len(train)], tables[len(train) :]
    require_shape(sum(map(len, tables)), len(tables[0].columns), tables[0].where)
    known = stack(train)  # every choice is made from the training rows alone
    usable = _without_ids(known, max(train, key=len), source, notes)
    if source.side_by_side:
        label = len(known.columns) - 1
    elif source.label:
        label = known.find(source.label)
        title = known.columns[label].title
        notes.append(Note(f"The label is column {title}, as given.", f"类别标签取自指定的列 {title}。"))
    elif source.by_file or (
        len(train) > 1 and not parts.hold_labels([known.columns[j] for j in usable], known.where)
    ):
        tables, label = parts.label_by_name(train, test, notes), len(known.columns)
    else:
        label = _find_label(known, usable, notes)
    features = _features(known, usable, label, source, notes)
    return _encode(known if tables == [known] else stack(tables), len(known), label, features, source, notes)


def _load(source: Source, base: Path, notes: list[Note]) -> tuple[list[Table], list[Table]]:
    """The training tables and the test tables."""
    paths = [base / Path(file).expanduser() for file in source.files()]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(f"A file is given twice in {quoted(source.files())}.")
    shown = _short_names(paths)
    train, test = [], []
    for index, (path, where) in enumerate(zip(paths, shown, strict=True)):
        tables = read_tables(path, where, source, notes)
        given = shown[: len(source.path)]
        held_out = index >= len(source.path) or (
            says_test(where, given) and not all(says_test(n, given) for n in given)
        )
        names = [table.name for table in tables]
        marked = [says_test(name, names) for name in names]
        for table, is_test in zip(tables, marked, strict=True):
            (test if held_out or (is_test and not all(marked)) else train).append(table)
    train, test = parts.attach_labels(train), parts.attach_labels(test)
    if width := source.side_by_side:
        train, test = [parts.unfold(t, width) for t in train], [parts.unfold(t, width) for t in test]
        notes.append(
            Note(f"The classes stand side by side, {width} columns each.", f"各类并排存放，每类 {width} 列。")
        )
    if test:
        files = listing([table.where for table in test])
        notes.append(Note(f"Held out as the test set: {files}.", f"{files} 留作测试集，不参与训练。"))
    return train, test


def _short_names(paths: list[Path]) -> list[str]:
    """File names, with as much of their folders as it takes to tell them apart."""
    if len({path.name for path in paths}) == len(paths):
        return [path.name for path in paths]
    common = os.path.commonpath([path.resolve() for path in paths])
    return [path.resolve().relative_to(common).as_posix() for path in paths]


def _without_ids(known: Table, largest: Table, source: Source, notes: list[Note]) -> list[int]:
    """The indices of the columns that may be features or the label. Row numbers restart in each file."""
    dropped = [known.find(name) for name in source.drop]
    wanted = [known.find(name) for name in [*source.keep, *source.categorical, *filter(None, [source.label])]]
    ids = [
        j
        for j, column in enumerate(largest.columns)
        if j not in wanted + dropped and layout.is_id(column, largest)
    ]
    ids = [] if source.side_by_side else ids
    empty = [j for j, column in enumerate(known.columns) if not column.filled and j not in dropped]
    _left_out(known, dropped, "as asked", "按要求", notes)
    _left_out(
        known,
        ids,
        "as row numbers, ids or names (--keep keeps one)",
        "是行号、编号或名称（可用 --keep 保留）",
        notes,
    )
    _left_out(known, empty, "as empty", "没有内容", notes)
    return sorted(set(range(len(known.columns))) - {*dropped, *ids, *empty})


def _left_out(table: Table, indices: list[int], en: str, zh: str, notes: list[Note]) -> None:
    if indices:
        titles = listing([table.columns[j].title for j in indices])
        notes.append(Note(f"Columns left out {en}: {titles}.", f"列 {titles} {zh}，未用作特征。"))


def _find_label(known: Table, usable: list[int], notes: list[Note]) -> int:
    if found := layout.find_label([known.columns[j] for j in usable], known.where):
        notes.append(found[1])
        return known.columns.index(found[0])
    last = known.columns[-1]
    raise InputError(
        f"{known.where}: cannot tell which column is the label: none is named so or is the only text, and "
        f"neither the first nor the last has a few repeated values (the last has {last.distinct:,} distinct in "
        f"{len(known):,} rows). Name it with --label COLUMN, give one file for each class, "
        "or use --side-by-side N for classes of N columns each."
    )


def _features(
    known: Table, usable: list[int], label: int, source: Source, notes: list[Note]
) -> dict[int, bool]:
    """The index of each feature column, and whether it holds categories."""
    columns = {j: known.columns[j] for j in usable if j != label}
    forced = {known.find(name) for name in source.categorical}
    free = set(columns) - forced - {known.find(name) for name in source.keep}
    text = {
        j for j, c in columns.items() if c.is_text and not any(map(is_number, c.distinct_words[:100]))
    } | forced
    sparse = [j for j in sorted(free) if columns[j].filled < len(known) / 2]
    prose = [
        j for j in sorted(free & text) if columns[j].distinct > encoding.MOST_CATEGORIES and j not in sparse
    ]
    copies = [
        j
        for j in sorted(free)
        if label < len(known.columns) and label_rank(columns[j].name) is not None and len(known) > 10
        if layout.same_classes(columns[j], known.columns[label])
    ]
    _left_out(known, sparse, "as mostly empty (--keep keeps one)", "大半为空（可用 --keep 保留）", notes)
    _left_out(
        known,
        prose,
        "as free text (--categorical encodes one)",
        "是自由文本（可用 --categorical 编码）",
        notes,
    )
    _left_out(known, copies, "as copies of the label", "与类别标签重复", notes)
    if not (features := {j: j in text for j in columns if j not in {*sparse, *prose, *copies}}):
        raise InputError(
            f"{known.where}: no column is left to be a feature. Check the --separator, or --keep a column."
        )
    return features


def _encode(
    table: Table, known: int, label: int, features: dict[int, bool], source: Source, notes: list[Note]
) -> Reading:
    """Samples from a table whose first `known` rows are for training."""
    complete = encoding.complete_rows(table, [table.columns[j] for j in [*features, label]], notes)
    training = (np.arange(len(table)) < known)[complete]
    if not training.any():
        raise InputError(f"{table.where}: every row has a missing value. {notes[-1].en} Use --drop.")
    table = table if complete.all() else table.take(complete)
    classes, y = _classes(table.columns[label], table, notes)
    X, names = _matrix(table, features, training, notes)
    everything = Samples(X, y, tuple(classes), names)
    seen = [classes[code] for code in np.unique(y[training])]
    if not source.classes and (new := [name for name in classes if name not in seen]):
        raise InputError(
            f"{table.files[-1]}: the test set has classes that the training set lacks: {quoted(new)}. "
            f"Check their spelling against {quoted(seen)}, or pick classes with --classes."
        )
    try:
        samples = (everything if training.all() else everything.subset(training)).select(
            source.classes or order_classes(seen)
        )
    except InputError as error:
        raise InputError(f"{table.where}: {error}") from None
    test = None if training.all() else everything.subset(~training).select(samples.classes)
    if lone := [
        name for name, n in zip(samples.classes, samples.counts, strict=True) if n == 1 and len(samples) > 10
    ]:
        notes.append(
            Note(
                f"Classes with a single sample, perhaps mistyped: {quoted(lone)}.",
                f"类别 {quoted(lone)} 只有一个样本，可能是笔误。",
            )
        )
    if not samples.counts.all():
        raise InputError(
            f"{table.where}: class '{samples.classes[samples.counts.argmin()]}' has no training sample."
        )
    return Reading(
        samples, test if test else None, table.columns[label].name or None, int((~complete).sum()), notes
    )


def _classes(column: Column, table: Table, notes: list[Note]) -> tuple[list[Label], Any]:
    distinct, rows = column.distinct, len(table)
    if distinct > LIMITS["classes"] or (rows > 5 and distinct > 0.9 * rows):
        cause = (
            "nearly every row has its own"
            if distinct > 0.9 * rows
            else f"the limit is {LIMITS['classes']} classes"
        )
        raise InputError(
            f"{table.where}: the label, column {column.title}, has {distinct:,} different values in {rows:,} rows; "
            f"{cause}. Is it an id or a measurement? Name the column of classes with --label."
        )
    names, y = encoding.categories(column, notes)
    return (
        [int(name) for name in names] if all(re.fullmatch(r"-?\d+", n) for n in names) else list(names)
    ), y


def _matrix(
    table: Table, features: dict[int, bool], training: Mask, notes: list[Note]
) -> tuple[Any, tuple[str, ...]]:
    names: list[str] = []
    vectors = []
    coded = [table.columns[j] for j, is_text in features.items() if is_text]
    require_shape(
        len(table), len(features) + sum(c.distinct - 1 for c in coded), f"{table.where}, one-hot encoded"
    )
    for number, (j, is_text) in enumerate(features.items(), 1):
        column = table.columns[j]
        name = column.name or f"x{number}"
        name = f"{name} ({column.position})" if name in names else name
        if not is_text:
            encoding.require_numbers(column, table)
        made = encoding.one_hot(column, name, training, notes) if is_text else {name: column.numbers}
        names += made
        vectors += made.values()
    if coded:
        titles = listing([column.title for column in coded])
        notes.append(
            Note(
                f"Columns one-hot encoded (a 0/1 feature per value, or one for two values): {titles}.",
                f"列 {titles} 已作独热编码（每个取值一个 0/1 特征，只有两个取值时共用一个）。",
            )
        )
    X = np.empty((len(table), len(vectors)))
    for j in range(0, len(vectors), 32):  # in blocks, which the cache holds
        X[:, j : j + 32] = np.array(vectors[j : j + 32], float).T
    return X, tuple(names)
