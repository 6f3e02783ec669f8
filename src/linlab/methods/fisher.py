"""Fisher's discriminant: maximise J(w) = wᵀS_b w / wᵀS_w w (Duda, Hart and Stork, 3.8.2 and 3.8.3)."""

from functools import partial
from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from linlab.core.method import Method
from linlab.core.model import Hyperplane, Machine, nearest_weights
from linlab.core.run import Run
from linlab.core.samples import Floats, Samples
from linlab.numerics.scatter import Moments
from linlab.support.errors import Inapplicable

# Where S_w is singular, the direction without scatter may be the very one that separates, and a
# pseudo-inverse would drop it. It gets this scatter instead, on standardised features.
RIDGE = 1e-8


class Fisher(Method):
    """Project onto the direction that best parts the class means, relative to the scatter."""

    name = "fisher"

    threshold: Literal["prior", "midpoint", "weighted"] = "prior"
    """Where to cut the projection. With more than two classes, only `prior` moves the cuts."""
    priors: tuple[PositiveFloat, ...] | None = None
    """P_i for each class, in order. Unset: the classes' shares of the samples."""

    def train(self, samples: Samples) -> Run:
        moments = Moments(samples)
        S_w = moments.scatter(within=True)
        solve = partial(S_w.solve, ridge=RIDGE)
        prior_terms = log_priors(self.priors, samples) / degrees_of_freedom(samples)
        reason = "Solved in closed form" + (
            ", with a tiny ridge since S_w is singular." if S_w.singular else "."
        )

        if len(samples.classes) > 2:
            weights = nearest_weights(moments.means, solve)
            weights[:, 0] += prior_terms if self.threshold == "prior" else 0
            return Run(samples, Machine(weights), "converged", reason)

        difference = moments.deviations[0] - moments.deviations[1]
        w = solve(difference)
        M = moments.means @ w
        thresholds = {
            "midpoint": float(M.mean()),
            "weighted": float(samples.counts @ M / len(samples)),
            "prior": float(M.mean() - (prior_terms[0] - prior_terms[1])),
        }
        details = {
            "thresholds": thresholds,
            "projected_means": M.tolist(),
            "direction": (w / (np.linalg.norm(w) or 1)).tolist(),
            "J": float(w @ difference),
        }
        if not w.any():
            reason = "The class means coincide, so no direction parts them."
        model = Hyperplane(np.concatenate([[-thresholds[self.threshold]], w]))
        return Run(samples, model, "converged", reason, details=details)


def log_priors(priors: tuple[float, ...] | None, samples: Samples) -> Floats:
    """ln P_i."""
    shares = np.array(samples.counts if priors is None else priors, dtype=float)
    if len(shares) != len(samples.classes):
        raise Inapplicable(f"priors has {len(shares)} numbers; this data has {len(samples.classes)} classes.")
    return np.log(shares / shares.sum())


def degrees_of_freedom(samples: Samples) -> int:
    """N − C, by which S_w exceeds the pooled covariance."""
    return max(len(samples) - len(samples.classes), 1)
