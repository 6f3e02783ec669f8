"""What pandas 1 and 2 allowed and later versions refuse or, worse, pass over in silence."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import partial
from numbers import Integral
from typing import Any, Callable

from .patching import around

Method = Callable[..., Any]
IN_PLACE = ("replace", "fillna", "clip", "where", "mask", "ffill", "bfill", "interpolate")


def restore(pd: Any) -> None:
    version = int(pd.__version__.partition(".")[0])
    gone = {
        "as_matrix": lambda table, columns=None: (table if columns is None else table[columns]).values,
        "applymap": lambda table, function: table.map(function),
        "ravel": lambda table: table.values.ravel(),
        "append": _append,
    }
    for kind in (pd.DataFrame, pd.Series):
        for name in gone.keys() - set(dir(kind)):
            setattr(kind, name, gone[name])
        for name, before in (("drop", 2), ("sort_values", 2), ("dropna", 1), ("any", 1)):
            around(kind, name, partial(_with_positional_axis, before))
    around(pd, "concat", partial(_with_positional_axis, 1))
    if version >= 3:
        _as_version_2(pd)


def _as_version_2(pd: Any) -> None:
    pd.options.future.infer_string = False  # a column of text may be given numbers
    around(pd.core.internals.blocks.Block, "coerce_to_target_dtype", _widening)
    for name in ("read_csv", "read_table"):
        around(pd, name, _reading)
    for kind in (pd.DataFrame, pd.Series):
        around(kind, "replace", _replacing)
        for name in ("values", "to_numpy", "__array__"):
            around(kind, name, _writeable)
    around(pd.DataFrame, "__getitem__", _remembering_the_frame)
    around(pd.Series, "__getitem__", _by_label_or_position)
    for name in ("__setitem__", *IN_PLACE):
        around(pd.Series, name, _changing_the_frame)
    around(pd.core.indexing._LocationIndexer, "__setitem__", _changing_the_frame)


def _append(table: Any, other: Any, ignore_index: bool = False, **options: Any) -> Any:
    pd = sys.modules["pandas"]
    others = other if isinstance(other, list) else [other]
    if table.ndim == 2:
        others = [each if isinstance(each, pd.DataFrame) else pd.DataFrame([each]) for each in others]
    return pd.concat([table, *others], ignore_index=ignore_index, **options)


def _with_positional_axis(before: int, method: Method, /, *given: Any, **options: Any) -> Any:
    if len(given) == before + 1:
        given, options = given[:before], {"axis": given[before], **options}
    return method(*given, **options)


def _widening(method: Method, /, block: Any, other: Any, *_: Any, **__: Any) -> Any:
    """A column of whole numbers may be given 0.5."""
    return method(block, other, raise_on_upcast=False)


def _reading(read: Method, /, *given: Any, delim_whitespace: bool = False, **options: Any) -> Any:
    return read(*given, **({**options, "sep": r"\s+"} if delim_whitespace else options))


def _replacing(replace: Method, /, table: Any, *given: Any, **options: Any) -> Any:
    """Text that is replaced by numbers becomes numbers."""
    result = replace(table, *given, **options)
    if not options.get("inplace"):
        return result.infer_objects()
    return table._update_inplace(table.infer_objects())


def _writeable(method: Method, /, *given: Any, **options: Any) -> Any:
    array = method(*given, **options)
    with suppress(AttributeError, ValueError):
        array.flags.writeable = True
    return array


def _by_label_or_position(get: Method, series: Any, key: Any) -> Any:
    try:
        return get(series, key)
    except KeyError:
        if isinstance(key, Integral) and series.index.dtype.kind not in "iuf":
            return series.iloc[key]
        raise


def _remembering_the_frame(get: Method, frame: Any, key: Any) -> Any:
    column = get(frame, key)
    if column.ndim == 1:
        object.__setattr__(column, "_taken_from", (frame, key))
    return column


def _changing_the_frame(change: Method, /, target: Any, *given: Any, **options: Any) -> Any:
    """`frame["y"][i] = 1` and `frame["y"].replace(..., inplace=True)`, in the program's own code."""
    column = target if hasattr(target, "index") else target.obj
    frame, key = vars(column).get("_taken_from", (None, None))
    changes = change.__name__ == "__setitem__" or options.get("inplace")
    own = not sys._getframe(2).f_code.co_filename.startswith("/")
    linked = changes and own and frame is not None and key in frame and frame[key].equals(column)
    result = change(target, *given, **options)
    if linked:
        frame[key] = column
    return result
