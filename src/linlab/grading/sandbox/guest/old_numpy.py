"""What NumPy 1 allowed and NumPy 2 refuses."""

from __future__ import annotations

import ctypes
import math
from typing import Any, Callable

RENAMED = """
    mat=asmatrix float_=float64 complex_=complex128 string_=bytes_ unicode_=str_ bool8=bool_ row_stack=vstack
    Inf=inf Infinity=inf infty=inf PINF=inf NaN=nan NAN=nan alltrue=all sometrue=any product=prod
    cumproduct=cumprod round_=round trapz=trapezoid
"""
FLAGS, IMMUTABLE = 21, 1 << 8


def restore(np: Any) -> None:
    names = vars(np)
    starred = {old: names.get(new) for old, new in (pair.split("=") for pair in RENAMED.split())}
    starred.update(
        in1d=lambda values, *rest, **options: np.isin(np.ravel(values), *rest, **options),
        asfarray=lambda values, dtype=float: np.asarray(values, dtype),
        asscalar=lambda array: array.item(),
        NINF=-math.inf,
        math=math,
    )
    np.__all__ = [*np.__all__, *(name for name in starred if name not in names)]
    for name, value in {
        **starred,
        **{kind.__name__: kind for kind in (float, int, bool, str, object, complex)},
    }.items():
        names.setdefault(name, value)
    if not np.__version__.startswith("1."):
        _add_methods(
            np.ndarray,
            __float__=_of_one_element(np.ndarray.__float__),
            __int__=_of_one_element(np.ndarray.__int__),
            ptp=lambda array, *rest, **options: np.ptp(np.asarray(array), *rest, **options),
        )


def _of_one_element(convert: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """So that `float(y @ a)`, `math.exp(y @ a)` and `score[i] = y @ a` work for a column a."""
    return lambda array: convert(array.__array__().reshape(()) if array.size == 1 else array)


def _add_methods(kind: type, **methods: Any) -> None:
    """Python refuses to change a class written in C while a flag is set. Nothing else reaches `math.exp`."""
    flags = ctypes.c_ulong.from_address(id(kind) + FLAGS * ctypes.sizeof(ctypes.c_void_p))
    if flags.value == kind.__flags__ and flags.value & IMMUTABLE:
        flags.value ^= IMMUTABLE
        for name, method in methods.items():
            setattr(kind, name, method)
        flags.value |= IMMUTABLE
