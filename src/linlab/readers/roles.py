"""The role of each column (id, label or feature): the user's word first, then the rules in layout.py."""

from linlab.readers import layout
from linlab.readers.names import label_rank
from linlab.readers.notes import Note, listing
from linlab.readers.source import Source
from linlab.readers.table import Table
from linlab.support.errors import InputError

MOST_CATEGORIES = 100  # a column of text with more is free text

_LEFT_OUT = {
    "asked": ("as asked", "已按要求略去"),
    "ids": (
        "as row numbers, ids or names (--keep keeps one)",
        "是行号、编号或名称，未用作特征（可用 --keep 保留）",
    ),
    "empty": ("as empty", "没有内容，已略去"),
    "sparse": ("as mostly empty (--keep keeps one)", "大半为空，未用作特征（可用 --keep 保留）"),
    "prose": (
        "as free text (--categorical encodes one)",
        "是自由文本，未用作特征（可用 --categorical 编码）",
    ),
    "copies": ("as copies of the label", "与类别标签重复，未用作特征"),
}


def usable_columns(table: Table, largest: Table, source: Source, notes: list[Note]) -> list[int]:
    """Those that may be features or the label. Ids are sought in the largest part, as row numbers restart."""
    asked = [table.find(name) for name in source.drop]
    wanted = [table.find(name) for name in [*source.keep, *source.categorical, *filter(None, [source.label])]]
    rest = [j for j in range(len(table.columns)) if j not in asked + wanted]
    needed = 2 if largest is table else 1  # a feature, and a label unless the files' names can be that
    ids = [j for j in rest if not source.side_by_side and layout.is_id(largest.columns[j], largest, needed)]
    empty = [j for j in rest if not table.columns[j].filled]
    gone = _leave_out(table, notes, asked=asked, ids=ids, empty=empty)
    return [j for j in range(len(table.columns)) if j not in gone]


def label_column(
    table: Table, usable: list[int], several: bool, source: Source, notes: list[Note]
) -> int | None:
    """None where each of several parts is one class."""
    columns = [table.columns[j] for j in usable]
    if source.side_by_side:
        return len(table.columns) - 1
    if source.label:
        title = table.columns[table.find(source.label)].title
        notes.append(Note(f"The label is column {title}, as given.", f"类别标签取自指定的列 {title}。"))
        return table.find(source.label)
    if source.by_file or (several and not layout.hold_labels(columns, table.where)):
        return None
    if found := layout.find_label(columns, table.where):
        notes.append(found[1])
        return table.columns.index(found[0])
    raise InputError(
        f"{table.where}: cannot tell which column is the label. None is named so or is the only text, and "
        "neither the first nor the last has few distinct values (the last has "
        f"{table.columns[-1].distinct:,} different values in {len(table):,} rows). Name it with "
        "--label COLUMN, give a file for each class, or use --side-by-side N for classes of N columns each."
    )


def feature_columns(
    table: Table, usable: list[int], label: int | None, source: Source, notes: list[Note]
) -> dict[int, bool]:
    """The index of each feature column, and whether it holds categories."""
    columns = {j: table.columns[j] for j in usable if j != label}
    forced = {table.find(name) for name in source.categorical}
    free = sorted(set(columns) - forced - {table.find(name) for name in source.keep})
    text = {j for j, column in columns.items() if column.is_text}
    sparse = [j for j in free if columns[j].filled < len(table) / 2]
    prose = [j for j in free if j in text and columns[j].distinct > MOST_CATEGORIES and j not in sparse]
    named = [j for j in free if label_rank(columns[j].name) is not None and len(table) > 10]
    copies = [j for j in named if label is not None and layout.same_classes(columns[j], table.columns[label])]
    gone = _leave_out(table, notes, sparse=sparse, prose=prose, copies=copies)
    if not (features := {j: j in text or j in forced for j in columns if j not in gone}):
        raise InputError(
            f"{table.where}: no column is left as a feature. Check the --separator, or --keep one."
        )
    return features


def _leave_out(table: Table, notes: list[Note], **reasons: list[int]) -> set[int]:
    for reason, indices in reasons.items():
        if titles := listing([table.columns[j].title for j in indices]):
            en, zh = _LEFT_OUT[reason]
            notes.append(Note(f"Columns left out {en}: {titles}.", f"列 {titles} {zh}。"))
    return {j for indices in reasons.values() for j in indices}
