"""Sample-by-sample loops, written once: interpreted while that is cheaper than loading numba.

Both forms do the same floating-point operations in the same order, so they give the same bits.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from linlab.numerics.arrays import Floats, Indices

Loop = TypeVar("Loop", bound=Callable[..., Any])

# Multiplications that a process interprets before it loads numba; they take about as long as that.
_interpreter_allowance = 200_000


def fastest(loop: Loop, work: int) -> Loop:
    """`loop`, or its compiled form, for a call of about `work` multiplications."""
    global _interpreter_allowance
    _interpreter_allowance -= work
    return loop if _interpreter_allowance > 0 else compiled(loop)


@cache
def compiled(loop: Callable[..., Any]) -> Any:
    njit = partial(_numba().njit, loop, nogil=True, error_model="numpy")
    try:
        return njit(cache=True)
    except RuntimeError:  # numba found no folder that it can write to
        return njit()


@cache
def _numba() -> Any:
    from platformdirs import user_cache_path

    # numba notices an edit to a loop's own file, but not to the helpers below.
    helpers = sha256(Path(__file__).read_bytes()).hexdigest()[:12]
    with suppress(RuntimeError):  # a user who has no home
        os.environ.setdefault("NUMBA_CACHE_DIR", str(user_cache_path("linlab") / "numba" / helpers))
    import numba.extending

    numba.config.reload_config()
    numba.extending.overload(read_ahead, inline="always")(_prefetch_instruction())
    for helper in (discriminant, add_sample, squared_length):
        numba.extending.register_jitable(inline="always")(helper)
    return numba


def read_ahead(X: Floats, i: int, j: int) -> None:
    """A hint that the numbers after X[i, j] are needed soon. Only compiled code gives it."""


def _prefetch_instruction() -> Any:
    """`read_ahead` for numba. On wide data a pass waits for memory, and this saves a fifth of it."""
    from llvmlite import ir
    from numba import extending, types
    from numba.core.cgutils import get_or_insert_function, int32_t, voidptr_t

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [voidptr_t, int32_t, int32_t, int32_t])
        for_reading = [builder.inttoptr(arguments[0], voidptr_t), int32_t(0), int32_t(3), int32_t(1)]
        builder.call(get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), for_reading)

    prefetch: Any = extending.intrinsic(lambda context, address: (types.void(types.uintp), emit))
    return lambda X, i, j: lambda X, i, j: prefetch(X.ctypes.data + np.uintp(8 * (i * X.shape[1] + j) + 4096))


def discriminant(a: Floats, X: Floats, i: int) -> float:
    """a·y for sample i. Four running sums keep the processor busy without reordering any addition."""
    d = X.shape[1]
    s0, s1, s2, s3 = a[0], 0.0, 0.0, 0.0
    if d < 4:
        for j in range(d):
            s0 += a[j + 1] * X[i, j]
        return s0
    for quad in range(d // 4):
        j = 4 * quad
        read_ahead(X, i, j)
        s0 += a[j + 1] * X[i, j]
        s1 += a[j + 2] * X[i, j + 1]
        s2 += a[j + 3] * X[i, j + 2]
        s3 += a[j + 4] * X[i, j + 3]
    for j in range(d - d % 4, d):
        s0 += a[j + 1] * X[i, j]
    return (s0 + s1) + (s2 + s3)


def add_sample(a: Floats, step: float, X: Floats, i: int) -> None:
    """a ← a + step·y for sample i."""
    a[0] += step
    for j in range(X.shape[1]):
        a[j + 1] += step * X[i, j]


def squared_length(X: Floats, i: int) -> float:
    """‖y‖² for sample i."""
    total = 1.0
    for j in range(X.shape[1]):
        total += X[i, j] * X[i, j]
    return total


def accumulate(A: Floats, X: Floats, rows: Indices, steps: Floats, offsets: Indices) -> Floats:
    """Add the updates to A as training did, to the same bits, and keep the sums at these offsets."""
    found, kept = np.empty((len(offsets), *A.shape)), 0
    for made in range(len(rows)):
        for k in range(len(A)):
            if steps[made, k] != 0:
                add_sample(A[k], steps[made, k], X, rows[made])
        if made == offsets[kept]:
            for k, j in np.ndindex(A.shape):  # numba takes seconds to compile `found[kept] = A`
                found[kept, k, j] = A[k, j]
            kept += 1
    return found
