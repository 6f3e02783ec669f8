"""The linear machine, trained by error correction (Duda, Hart and Stork, 5.12.2)."""

from collections.abc import Iterator
from functools import partial
from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from linlab.core.features import Seed
from linlab.core.method import Method
from linlab.core.model import Machine
from linlab.core.run import Run
from linlab.core.samples import Floats, Indices, Samples
from linlab.core.trace import Corrections, Trace
from linlab.numerics.kernels import add_sample, discriminant, fastest
from linlab.support.errors import Inapplicable
from linlab.training.runner import Epochs, Order, Pass, descend, epoch_limit, pocketed, visiting_orders


class LinearMachine(Method):
    """The perceptron for several classes: a discriminant each, and the largest wins."""

    name = "linear-machine"

    rivals: Literal["all", "best"] = "all"
    """Subtract a wrong sample from every class that ties or beats its own, or from the best of them."""
    rate: PositiveFloat = 1.0
    """The step ρ."""
    init: Literal["zeros", "ones"] | tuple[tuple[float, ...], ...] = "zeros"
    """The start: zeros, ones, or a list for each class with the bias first."""
    order: Order = "cyclic"
    """Carry on after an update, restart from the first sample, or shuffle each pass."""
    pocket: bool = False
    """If it does not converge, return the weights that made the fewest errors."""
    max_epochs: Epochs = None
    """Most passes. Unset: 1,000 (50,000 with `restart`), and fewer on large data."""
    seed: Seed = 0
    """For `shuffle`."""

    def train(self, samples: Samples) -> Run:
        owners = np.arange(len(samples.classes))
        trace = Trace(self.start(samples), samples, partial(judge, samples, owners))
        rule = (self.rate, self.rivals == "all", self.order, self.seed)
        passes = partial(corrections, trace.start, samples, owners, *rule)
        limit = epoch_limit(self.max_epochs, samples, usual=50_000 if self.order == "restart" else 1000)
        run = descend(trace, passes, limit, model=Machine)
        return pocketed(run, Machine) if self.pocket else run

    def start(self, samples: Samples) -> Floats:
        C, size = len(samples.classes), samples.dimension + 1
        if isinstance(self.init, str):
            return np.full((C, size), float(self.init == "ones"))
        if [len(row) for row in self.init] != [size] * C:
            raise Inapplicable(f"init needs {C} lists of {size} weights for this data, the bias first.")
        return np.array(self.init)


def corrections(
    A: Floats, samples: Samples, owners: Indices, rate: float, all_rivals: bool, order: Order, seed: int
) -> Iterator[Pass]:
    """Passes over weights (K, d + 1), whose row k is a discriminant of class owners[k]."""
    for epoch, visits in enumerate(visiting_orders(order, len(samples), seed), start=1):
        before, A = A, A.copy()
        loop = fastest(reward_and_punish, samples.X.size * len(A))
        rows, moves = loop(A, owners, samples.X, samples.y, visits, rate, all_rivals, order == "restart")
        yield Pass(A, Corrections(epoch, before, samples, rows, moves, rate))


def reward_and_punish(
    A: Floats,
    owners: Indices,
    X: Floats,
    y: Indices,
    order: Indices,
    rate: float,
    all_rivals: bool,
    restart: bool,
) -> tuple[Indices, Indices]:
    """One pass, changing A in place. Returns each update's row, and +1, −1 or 0 for each discriminant."""
    rows, moves, made = np.empty(len(order), np.int32), np.empty((len(order), len(A)), np.int8), 0
    g = np.empty(len(A))
    for i in order:
        own, rival, g_own, g_rival, true_class = 0, 0, -np.inf, -np.inf, y[i]
        for k in range(len(A)):
            g[k] = discriminant(A[k], X, i)
            # Selections, not branches: the processor cannot guess which class comes next.
            mine = g[k] if owners[k] == true_class else -np.inf
            theirs = -np.inf if owners[k] == true_class else g[k]
            own, g_own = (k, mine) if mine > g_own else (own, g_own)
            rival, g_rival = (k, theirs) if theirs > g_rival else (rival, g_rival)
        if g_own > g_rival:
            continue
        for k in range(len(A)):
            punished = (k == rival) | (all_rivals & (g[k] >= g_own))
            moves[made, k] = move = 1 if k == own else -1 if punished else 0
            if move:
                add_sample(A[k], move * rate, X, i)
        rows[made] = i
        made += 1
        if restart:
            break
    return rows[:made].copy(), moves[:made].copy()


def judge(samples: Samples, owners: Indices, weights: Floats) -> tuple[Floats, Indices]:
    """By how much, in all, the best rivals beat the true classes; and how many tie or beat them."""
    g = weights[..., 1:] @ samples.X.T + weights[..., :1]
    own = owners[:, None] == samples.y
    lead = np.where(own, g, -np.inf).max(axis=-2) - np.where(own, -np.inf, g).max(axis=-2)
    return np.maximum(-lead, 0).sum(axis=-1), (~(lead > 0)).sum(axis=-1)
