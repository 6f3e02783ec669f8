"""The soft margin, by Mehrotra's interior-point method. Each step solves d + 1 equations, whatever N is.

    minimise ‖w‖²/2C + Σξ   where   Za + ξ − 1 = s,   s ≥ 0,   ξ ≥ 0

α and β = 1 − α are the multipliers of s and ξ. The optimum has αs = βξ = 0.
"""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from linlab.numerics.arrays import Floats, Indices, blocks
from linlab.numerics.scatter import Moments

if TYPE_CHECKING:
    from linlab.core.samples import Samples

MOST_STEPS = 200
GAP = 1e-10  # between the objective and the bound under it, as a share of the objective


def soft_margin(samples: Samples, penalty: float) -> tuple[Floats, Indices, bool]:
    """The weights, the support vectors' rows, and whether the optimum was reached."""
    moments = Moments(samples)
    if samples.dimension > len(samples):  # w lies in the span of the samples
        basis, R = np.linalg.qr(moments.centred(slice(None)).T)
        a, support, settled = soft_margin(replace(samples, X=R.T), penalty)
        w = basis @ a[1:]
        return np.concatenate([[a[0] - w @ moments.mean], w]), support, settled
    # Small features are not scaled up: their weights' cost keeps the equations well-conditioned.
    scale = np.maximum(moments.spread(), 1 / np.sqrt(penalty * len(samples)))
    costs = np.concatenate([[0], 1 / (penalty * scale**2)])
    a, support, settled = _descend(replace(samples, X=(samples.X - moments.mean) / scale), costs)
    w = a[1:] / scale
    return np.concatenate([a[:1] - w @ moments.mean[:, None], w]), support, settled


def _descend(samples: Samples, costs: Floats) -> tuple[Floats, Indices, bool]:
    a, positive = np.zeros(len(costs)), np.tile([[1.0], [2.0], [0.5], [0.5]], len(samples))
    s, xi, alpha, beta = positive  # views, updated in place
    settled = False
    for _ in range(MOST_STEPS):
        gap = alpha @ s + beta @ xi
        if settled := bool(gap <= GAP * (costs @ a**2 / 2 + xi.sum())):
            break
        newton = _Newton(samples, costs, a, positive)
        _, moves = newton.step(-alpha * s, -beta * xi)
        trial = positive + _reach(positive, moves) * moves
        target = (np.vdot(trial[:2], trial[2:]) / gap) ** 3 * gap / (2 * len(samples))
        da, moves = newton.step(*(target - positive[:2] * positive[2:] - moves[:2] * moves[2:]))
        if not np.isfinite(moves).all():
            break
        length = 0.995 * _reach(positive, moves)
        a += length * da
        positive += length * moves
    return a, np.flatnonzero(alpha > s * alpha.max()), settled


class _Newton:
    """The optimality conditions, linearised at one point and reduced to (costs + ZᵀθZ) da = r."""

    def __init__(self, samples: Samples, costs: Floats, a: Floats, positive: Floats) -> None:
        self.samples, self.positive = samples, positive
        s, xi, alpha, beta = positive
        self.primal = samples.margins(a) + xi - 1 - s
        self.dual = costs * a - alpha @ samples.Z
        self.theta = 1 / (xi / beta + s / alpha)
        self.matrix = np.diag(costs)
        for block in blocks(len(samples), min(len(a), 64)):
            weighted = samples.normalised(block) * np.sqrt(self.theta[block, None])
            self.matrix += weighted.T @ weighted
        self.matrix[np.diag_indices(len(a))] *= 1 + 1e-14  # repeated columns stay solvable

    def step(self, change_s: Floats, change_xi: Floats) -> tuple[Floats, Floats]:
        """The move of a, and of (s, ξ, α, β), that changes αs and βξ by these amounts."""
        s, xi, alpha, beta = self.positive
        h = change_s / alpha - change_xi / beta - self.primal
        da: Any = np.linalg.solve(self.matrix, (self.theta * h) @ self.samples.Z - self.dual)
        d_alpha = self.theta * (h - self.samples.margins(da))
        return da, np.array(
            [(change_s - s * d_alpha) / alpha, (change_xi + xi * d_alpha) / beta, d_alpha, -d_alpha]
        )


def _reach(positive: Floats, moves: Floats) -> float:
    """The longest step, up to 1, that keeps everything positive."""
    return 1 / max(1.0, -(moves / positive).min())
