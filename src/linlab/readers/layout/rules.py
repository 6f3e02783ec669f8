"""The layout rules, in the order that they apply. The user's word comes before any of them."""

from collections.abc import Callable

from linlab.readers.layout import column_kinds
from linlab.readers.names import label_rank
from linlab.readers.notes import Notes, listing
from linlab.readers.source import Source
from linlab.readers.table import Column, Table
from linlab.support.errors import InputError

Columns = list[Column]

# The first rule that names a column gives the label.
LABEL_RULES: dict[str, Callable[[Columns], Columns]] = {
    "named": column_kinds.named_as_label,
    "only text": column_kinds.only_text,
    "last": lambda columns: list(filter(column_kinds.has_few_values, columns[-1:])),
    "first": lambda columns: list(filter(column_kinds.has_few_values, columns[:1])),
}


def roles(
    table: Table, parts: list[Table], source: Source, notes: Notes
) -> tuple[int | None, dict[int, bool]]:
    """The label's index, or None where each part is one class; and for each feature's index, whether it
    holds categories. `table` is the parts, stacked."""
    if len(table) < 2:
        raise InputError(f"{table.where}: there is a single row in it; a classifier needs more samples.")
    dropped, kept, categorical, given = (
        [table.find(name) for name in names if name]
        for names in (source.drop, source.keep, source.categorical, [source.label or ""])
    )
    made = table.columns[-1:] if table.labelled else []
    columns, wanted = list(table.columns), {*kept, *categorical, *given, *made}

    def leave_out(reason: str, applies: Callable[[Column], bool]) -> None:
        gone = [column for column in columns if column not in wanted and applies(column)]
        notes.add(reason, columns=gone)
        columns[:] = [column for column in columns if column not in gone]

    leave_out("asked", lambda column: column in dropped)
    leave_out("ids", lambda column: column_kinds.is_id(column, table, parts))
    leave_out("sparse", lambda column: not column.filled and label_rank(column.name) is None)
    notes.add("given", columns=given)
    label = (given + made)[0] if given or made else _label(columns, parts, source.by_file, notes)
    if label:
        columns.remove(label)
        leave_out("copies", lambda column: column_kinds.repeats_label(column, label))
        if label not in categorical:
            column_kinds.require_classes(label, table)
    leave_out("sparse", lambda column: column.filled < len(table) / 2)
    leave_out("prose", column_kinds.is_prose)
    if not columns:
        raise InputError(
            f"{table.where}: no column is left as a feature. Check the --separator, or --keep one."
        )
    index = {column: j for j, column in enumerate(table.columns)}
    return index[label] if label else None, {index[c]: c.is_text or c in categorical for c in columns}


def hold_labels(columns: Columns, where: str) -> bool:
    """Whether several parts have a label column. Shoe sizes have few values too, but are no class numbers."""
    rule, found = _first_rule(columns)
    if not found or rule == "named" or found[0].is_text:
        return bool(found)
    ends = [c for c in (columns[-1], columns[0]) if column_kinds.has_few_values(c)]
    ends = [c for c in ends if column_kinds.is_class_numbers(c) or c.distinct == 2]
    if len(columns) < 2 or not ends:
        return False
    if found[0] is not ends[0] or all(map(column_kinds.is_class_numbers, columns)):
        raise InputError(
            f"{where}: column {ends[0].title} could be the label, or each file could be one class. "
            f"Say which, with --label {ends[0].position} or --by-file."
        )
    return True


def _label(columns: Columns, parts: list[Table], by_file: bool, notes: Notes) -> Column | None:
    where = parts[0].where
    if by_file or (len(parts) > 1 and not hold_labels(columns, where)):
        return None
    rule, found = _first_rule(columns)
    if not found:
        counts = "".join(f" Column {c.title} has {c.distinct:,} different values." for c in _ends(columns))
        raise InputError(
            f"{where}: cannot tell which column is the label: none is named so or is the only text, and "
            f"neither end has few values.{counts} Name it with --label COLUMN, give a file for each "
            "class, or use --side-by-side N for classes of N columns each."
        )
    label = found[0]
    rivals = [column for column in found if not column_kinds.same_classes(label, column)] if found[1:] else []
    if rivals := rivals or (column_kinds.one_hot_with(label, columns) if rule == "last" else []):
        raise InputError(
            f"{where}: columns {listing([c.title for c in [*rivals, label]])} could each be the label. "
            "Choose one with --label, and --drop any that gives it away."
        )
    if len(parts) > 1:
        notes.add("joined", names=[part.where for part in parts])
    notes.add(rule, columns=[label])
    if rule != "named":
        ends = [
            c
            for c in _ends(columns)
            if c.distinct <= max(label.distinct, 3) and column_kinds.has_few_values(c)
        ]
        notes.add(
            "rivals", columns=[c for c in ends if c is not label and not column_kinds.repeats_label(c, label)]
        )
    return label


def _first_rule(columns: Columns) -> tuple[str, Columns]:
    if sum(column.is_text for column in columns) > 1:  # a word that never changes says nothing
        columns = [c for c in columns if not c.is_text or c.distinct > 1 or label_rank(c.name) is not None]
    return next(((rule, found) for rule, find in LABEL_RULES.items() if (found := find(columns))), ("", []))


def _ends(columns: Columns) -> Columns:
    return list(dict.fromkeys(columns[:1] + columns[-1:]))
