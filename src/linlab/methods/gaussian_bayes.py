"""The Bayes rule for Gaussian classes, with estimated means and covariances (Duda, Hart and Stork, 2.6)."""

from functools import partial
from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from linlab.core.method import Method
from linlab.core.model import linear_model, nearest_weights
from linlab.core.models.gaussians import Gaussians
from linlab.core.run import Run
from linlab.core.samples import Floats, Samples
from linlab.methods.fisher import RIDGE, degrees_of_freedom, log_priors
from linlab.numerics.scatter import Moments

FLAT = 1e-12  # a covariance whose variances span more than this ratio is singular


class GaussianBayes(Method):
    """The yardstick: the best rule there is, if the classes are Gaussian."""

    name = "gaussian-bayes"

    covariance: Literal["shared", "separate"] = "shared"
    """One pooled covariance, for a linear boundary; or one for each class, for a quadratic one."""
    priors: tuple[PositiveFloat, ...] | None = None
    """P_i for each class, in order. Unset: the classes' shares of the samples."""

    def train(self, samples: Samples) -> Run:
        rule = linear_rule if self.covariance == "shared" else quadratic_rule
        return rule(samples, Moments(samples), log_priors(self.priors, samples))


def linear_rule(samples: Samples, moments: Moments, ln_P: Floats) -> Run:
    """g_i = m_iᵀΣ⁻¹x − m_iᵀΣ⁻¹m_i/2 + ln P_i, with Σ = S_w/(N − C)."""
    solve = partial(moments.scatter(within=True).solve, ridge=RIDGE)
    weights = degrees_of_freedom(samples) * nearest_weights(moments.means, solve)
    weights[:, 0] += ln_P
    return Run(samples, linear_model(weights), "converged", "Solved in closed form.")


def quadratic_rule(samples: Samples, moments: Moments, ln_P: Floats) -> Run:
    """g_i = −(x − m_i)ᵀΣ_i⁻¹(x − m_i)/2 − ln|Σ_i|/2 + ln P_i, with Σ_i = S_i/(N_i − 1)."""
    # Whitening first drops constant and repeated features, and makes the rest alike in size.
    W = moments.scatter(within=False).whitener * np.sqrt(len(samples))
    S = np.zeros((len(samples.classes), W.shape[1], W.shape[1]))
    for block in moments.blocks():
        white = moments.centred(block, within=True) @ W
        for i in np.unique(samples.y[block]):
            own = white[samples.y[block] == i]
            S[i] += own.T @ own

    # A flat class has no density. It borrows one sample's worth of the pooled covariance.
    spreads = np.linalg.eigvalsh(S)
    flat = spreads.min(axis=1, initial=np.inf) <= FLAT * spreads.max(axis=1, initial=FLAT)
    S[flat] += S.sum(axis=0) / degrees_of_freedom(samples) + RIDGE * np.eye(W.shape[1])
    variances, axes = np.linalg.eigh(S / (samples.counts - 1 + flat)[:, None, None])

    whiteners = W @ axes / np.sqrt(variances)[:, None]
    model = Gaussians(moments.means, whiteners, ln_P - np.log(variances).sum(axis=1) / 2)
    names = ", ".join(str(samples.classes[i]) for i in np.flatnonzero(flat))
    note = f" A singular covariance borrows from the pooled one: class {names}." if names else ""
    return Run(samples, model, "converged", "Solved in closed form." + note)
