"""The steps from a source to its samples."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from linlab.core.samples import Samples, order_classes
from linlab.readers import encoding, parts, roles
from linlab.readers.formats import read_tables
from linlab.readers.limits import require_shape
from linlab.readers.names import says_test, short_names
from linlab.readers.notes import Note, listing, quoted
from linlab.readers.source import Source
from linlab.readers.table import Mask, Table, stack
from linlab.support.errors import InputError


@dataclass(frozen=True, eq=False)
class Reading:
    samples: Samples
    test: Samples | None  # with the same features and classes
    label: str | None  # the label column's name, if it has one
    dropped_rows: int  # for missing values
    notes: list[Note]


def read_source(source: Source, base: Path) -> Reading:
    notes: list[Note] = []
    train, test = _load(source, base, notes)
    known = stack(train)  # every choice is made from the training rows alone
    if len(known) < 2:
        raise InputError(f"{known.where}: there is a single row in it; a classifier needs more samples.")
    usable = roles.usable_columns(known, max(train, key=len), source, notes)
    label = roles.label_column(known, usable, len(train) > 1, source, notes)
    features = roles.feature_columns(known, usable, label, source, notes)
    table = stack([known, *test] if label is not None else parts.label_by_name(train, test, notes))
    label = len(known.columns) if label is None else label

    complete = encoding.complete_rows(table, [table.columns[j] for j in [*features, label]], notes)
    training = (np.arange(len(table)) < len(known))[complete]
    if not training.any():
        raise InputError(f"{notes[-1].en} That leaves none; --drop the column that is missing.")
    everything = encoding.encode(
        table if complete.all() else table.take(complete), label, features, training, notes
    )
    try:
        samples, held_out = _split(everything, training, source, notes)
    except InputError as error:
        raise InputError(f"{known.where}: {error}") from None
    return Reading(samples, held_out, table.columns[label].name or None, int((~complete).sum()), notes)


def _load(source: Source, base: Path, notes: list[Note]) -> tuple[list[Table], list[Table]]:
    """The training tables and the test tables, with their columns in one order."""
    if not source.path:
        raise InputError("A data set needs a 'path': its data file.")
    paths = [base / file for file in source.files()]
    if len({path.resolve() for path in paths}) < len(paths):
        raise InputError(f"A file is given twice in {quoted(source.files())}.")
    names = short_names(paths)
    held_out = _tests_among(names[: len(source.path)]) + [True] * len(source.test)
    train: list[Table] = []
    test: list[Table] = []
    for path, name, test_file in zip(paths, names, held_out, strict=True):
        tables = read_tables(path, name, source, notes)
        for table, test_part in zip(tables, _tests_among([t.name for t in tables]), strict=True):
            (test if test_file or test_part else train).append(table)
        require_shape(sum(map(len, train + test)), len(tables[0].columns), name)
    train, test = parts.attach_labels(train), parts.attach_labels(test)
    if test:
        files = listing([table.where for table in test])
        notes.append(Note(f"Held out as the test set: {files}.", f"{files} 留作测试集，不参与训练。"))
    tables = train + test
    if width := source.side_by_side:
        tables = [parts.unfold(table, width) for table in tables]
        notes.append(
            Note(f"The classes stand side by side, {width} columns each.", f"各类并排存放，每类 {width} 列。")
        )
    tables = parts.align(tables)
    return tables[: len(train)], tables[len(train) :]


def _tests_among(names: list[str]) -> list[bool]:
    """A lone test.csv is just data."""
    marked = [says_test(name, names) for name in names]
    return [False] * len(names) if all(marked) else marked


def _split(
    everything: Samples, training: Mask, source: Source, notes: list[Note]
) -> tuple[Samples, Samples | None]:
    """The training and test samples of the chosen classes."""
    known = everything if training.all() else everything.subset(training)
    samples = known.select(source.classes or order_classes(known.classes))
    sizes = dict(zip(samples.classes, samples.counts, strict=True))
    if unseen := [name for name, size in sizes.items() if not size]:
        raise InputError(
            f"the test set has classes that the training set lacks: {quoted(unseen)}. "
            "Check their spelling, or pick the others with --classes."
        )
    if len(samples) > 10 and (lone := quoted([name for name, size in sizes.items() if size == 1])):
        notes.append(
            Note(
                f"Classes with a single sample, perhaps mistyped: {lone}.",
                f"类别 {lone} 只有一个样本，可能是笔误。",
            )
        )
    return samples, everything.subset(~training).select(samples.classes) or None
