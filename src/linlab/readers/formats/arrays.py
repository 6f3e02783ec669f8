"""Files of arrays: MATLAB's mat, NumPy's npy and npz. Nothing is ever unpickled."""

import io
import math
import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linlab.readers.limits import require_at_most, require_shape
from linlab.readers.notes import Notes
from linlab.readers.table import Column, Table
from linlab.support.errors import InputError

Arrays = dict[str, NDArray[Any]]


def load_numpy(data: bytes, name: str, where: str) -> Arrays:
    try:
        if data.startswith(b"PK"):
            require_at_most(
                sum(f.file_size for f in zipfile.ZipFile(io.BytesIO(data)).filelist), "bytes", where
            )
        loaded = np.load(io.BytesIO(data), allow_pickle=False)
        return (
            {name: loaded}
            if isinstance(loaded, np.ndarray)
            else {k: np.asarray(v) for k, v in loaded.items()}
        )
    except InputError:
        raise
    except (ValueError, OSError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        if "pickle" in str(error):
            raise InputError(
                f"{where}: it holds pickled Python objects, which could run code and are never loaded. "
                "Save arrays of numbers or strings instead."
            ) from None
        raise InputError(f"{where}: a damaged NumPy file ({error}).") from None


def load_matlab(data: bytes, where: str) -> Arrays:
    from scipy.io import loadmat, whosmat

    if data.startswith(b"MATLAB 7.3"):
        raise InputError(f"{where}: version 7.3 mat files are not read. In MATLAB, save it again with '-v7'.")
    try:
        require_at_most(sum(math.prod(shape) for _, shape, _ in whosmat(io.BytesIO(data))), "cells", where)
        return dict(_variables(loadmat(io.BytesIO(data), simplify_cells=True)))
    except InputError:
        raise
    except Exception as error:  # SciPy raises a dozen kinds on a damaged file
        raise InputError(f"{where}: a damaged mat file ({error}).") from None


def _variables(struct: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, NDArray[Any]]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}.")
        elif hasattr(value, "toarray"):
            yield prefix + name, value.toarray()
        elif isinstance(value, np.ndarray):
            if value.dtype == object and any(
                isinstance(cell, np.ndarray) and cell.size for cell in value.flat
            ):
                yield from _variables({f"{name}{i}": cell for i, cell in enumerate(value.flat, 1)}, prefix)
            elif value.dtype == object:  # a cell array, in which [] is a missing value
                yield (
                    prefix + name,
                    np.vectorize(lambda cell: str(cell) if np.size(cell) else "", [object])(value),
                )
            else:
                yield prefix + name, value


def to_tables(arrays: Arrays, where: str, notes: Notes) -> list[Table]:
    """A table for each matrix, and for each vector that has a value per sample."""
    arrays = {name: _flat(array, where) for name, array in arrays.items() if array.size > 1}
    if sum(array.ndim == 2 for array in arrays.values()) > 1:
        arrays = {name: _class_numbers(array) for name, array in arrays.items()}
    lengths = {len(array) for array in arrays.values() if array.ndim == 1}
    matrices = [array for array in arrays.values() if array.ndim == 2]
    heights = {len(matrix) for matrix in matrices}
    if matrices and (
        all(len(m) not in lengths and m.shape[1] in lengths for m in matrices)
        or (not lengths and len(heights) == 1 and all(map(_lies_on_its_side, matrices)))
    ):
        arrays, heights = {name: a.T for name, a in arrays.items()}, {m.shape[1] for m in matrices}
        notes.add("turned", file=where)
    tables = [
        _table(array, name, where if len(arrays) == 1 else f"{where} [{name}]")
        for name, array in arrays.items()
        if not heights or len(array) in heights
    ]
    if not tables:
        raise InputError(f"{where}: there is no matrix of samples in it.")
    return tables


def _lies_on_its_side(matrix: NDArray[Any]) -> bool:
    """Far wider than tall, with a few rows or with its labels in the last row."""
    rows, columns = matrix.shape
    labels_below = len(np.unique(matrix[-1])) <= 10 < min(len(np.unique(matrix[:, j])) for j in (0, -1))
    return rows <= columns / 3 and (rows <= 10 or labels_below)


def _flat(array: NDArray[Any], where: str) -> NDArray[Any]:
    """A vector or a matrix: images become rows."""
    if array.dtype.kind == "c":
        raise InputError(f"{where}: complex numbers cannot be features.")
    array = array.squeeze()
    array = (
        array.astype(str) if array.dtype.kind == "S" else array.astype(int) if array.dtype == bool else array
    )
    return array.reshape(len(array), -1) if array.ndim > 2 else array


def _class_numbers(array: NDArray[Any]) -> NDArray[Any]:
    """One-hot targets, by rows or by columns, as class numbers from 1. Any other array as it is."""
    if array.ndim == 2 and array.dtype.kind in "iuf" and max(array.shape) > 10:
        tall = array if len(array) > array.shape[1] else array.T
        if (tall.sum(axis=1) == 1).all() and np.isin(tall, (0, 1)).all():
            return tall.argmax(axis=1) + 1
    return array


def _table(array: NDArray[Any], name: str, where: str) -> Table:
    fields = array.dtype.names
    require_shape(len(array), len(fields) if fields else array.size // len(array), where)
    cells = (
        [(f, _flat(array[f], where)) for f in fields] if fields else [("", c) for c in np.atleast_2d(array.T)]
    )
    return Table.of(name, where, [Column.parse(title, j, c) for j, (title, c) in enumerate(cells, 1)])
