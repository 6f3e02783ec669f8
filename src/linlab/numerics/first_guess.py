"""A quick, inexact answer to A·a ≥ 1: Newton's method on ridge·‖a‖² + Σ max(0, 1 − A·a)², as the ridge falls.

A step is one Gram matrix, so on wide rows this finds those that matter far sooner than an exact solver that
takes them one by one (Keerthi and DeCoste, "A modified finite Newton method", 2005). It proves nothing.
"""

import numpy as np

from linlab.numerics.arrays import Floats, blocks

MOST_STEPS = 80
SETTLED = 0.02  # rows that may still change sides in a step, for each column
STUCK = 1e-4  # a ridge term this far below the shortfalls is not what holds them up


def first_guess(A: Floats, some: Floats, enough: float) -> Floats:
    """An a with A·a ≥ `enough`, or the least bad one. `some` of A's rows are tried first."""
    squares = np.einsum("ij,ij->j", some, some)
    a, ridge = np.zeros(A.shape[1]), float(np.median(squares[squares > 0])) / 30
    with np.errstate(all="ignore"):
        a, ridge = _descend(some, a, ridge, 0.01)
        return _descend(A, a, ridge, enough)[0] if (some @ a).min() > 0 else a


def _descend(A: Floats, a: Floats, ridge: float, enough: float) -> tuple[Floats, float]:
    short = 1 - A @ a
    for _ in range(MOST_STEPS):
        if short.max() < 1 - enough:
            break
        active = short > 0
        try:
            da = _newton_step(A, short, a, ridge)
        except np.linalg.LinAlgError:
            break
        gain = A @ da
        length = _best_length(short, gain, ridge * float(a @ da), ridge * float(da @ da))
        if not np.isfinite(length):
            break
        a, short = a + length * da, short - length * gain
        if np.count_nonzero(active != (short > 0)) <= SETTLED * len(a):
            if ridge * a @ a < STUCK * short @ np.maximum(short, 0):
                break
            ridge /= 8
    return a, ridge


def _newton_step(A: Floats, short: Floats, a: Floats, ridge: float) -> Floats:
    from scipy.linalg import cho_factor, cho_solve

    hessian, downhill, active = ridge * np.eye(len(a)), -ridge * a, np.flatnonzero(short > 0)
    for block in blocks(len(active), min(len(a), 128)):
        rows = A[active[block]]
        hessian += rows.T @ rows
        downhill += short[active[block]] @ rows
    return cho_solve(
        cho_factor(hessian.T, overwrite_a=True, check_finite=False), downhill, check_finite=False
    )


def _best_length(short: Floats, gain: Floats, slope: float, curvature: float) -> float:
    """Along a line the loss is quadratic in pieces. Jump to the minimum of the present piece, a few times."""
    length = 1.0
    for _ in range(8):
        active = gain * (short > length * gain)
        length = float((active @ short - slope) / (active @ active + curvature))
    return length
