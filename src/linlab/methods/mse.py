"""Minimum squared error: a = Z⁺b minimises J_s = ‖Za − b‖² (Duda, Hart and Stork, 5.8)."""

from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from linlab.core.method import Method
from linlab.core.model import Hyperplane, Machine
from linlab.core.run import Run
from linlab.core.samples import Floats, Samples
from linlab.numerics.scatter import Moments
from linlab.support.errors import Inapplicable

Targets = Literal["ones", "fisher"] | tuple[PositiveFloat, ...]


class MinimumSquaredError(Method):
    """Solve Za = b in least squares; with more than two classes, fit one-hot targets."""

    name = "mse"

    targets: Targets = "ones"
    """b: all ones; N/N_i, which gives Fisher's direction; or a number for each sample."""

    def train(self, samples: Samples) -> Run:
        if len(samples.classes) == 2:
            a = least_squares(samples, self.targets, np.array([[1.0, -1.0]]))[0]
            return Run(samples, Hyperplane(a), "converged", "Solved in closed form.")
        weights = least_squares(samples, self.targets, np.eye(len(samples.classes)))
        return Run(samples, Machine(weights), "converged", "Solved in closed form.")


def class_targets(targets: Literal["ones", "fisher"], samples: Samples) -> Floats:
    return len(samples) / samples.counts if targets == "fisher" else np.ones(len(samples.classes))


def target_vector(targets: Targets, samples: Samples) -> Floats:
    """b."""
    if isinstance(targets, str):
        return class_targets(targets, samples)[samples.y]
    if len(targets) != len(samples):
        raise Inapplicable(f"targets has {len(targets)} numbers; this data has {len(samples)} samples.")
    return np.array(targets)


def least_squares(samples: Samples, targets: Targets, codes: Floats) -> Floats:
    """For each row of `codes` (K, C), the a whose a·y comes nearest to t = b·code[class].

    About the mean m, the normal equations are S w = Σ t (x − m) and w0 = mean(t) − w·m.
    """
    moments = Moments(samples)
    if isinstance(targets, str):  # b is the same throughout a class, so the class means hold the sums
        totals = codes * class_targets(targets, samples) * samples.counts
        moment = totals @ moments.deviations
    else:
        totals = codes[:, samples.y] * target_vector(targets, samples)
        moment = np.sum([totals[:, block] @ moments.centred(block) for block in moments.blocks()], axis=0)
    w = moments.scatter(within=False).solve(moment)
    return np.column_stack([totals.sum(axis=1) / len(samples) - w @ moments.mean, w])
