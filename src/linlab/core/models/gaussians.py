"""The Bayes rule for Gaussian classes, each with a covariance of its own."""

from dataclasses import dataclass

import numpy as np

from linlab.core.model import Model
from linlab.core.samples import Floats
from linlab.numerics.arrays import blocks


@dataclass(frozen=True, eq=False)
class Gaussians(Model):
    """g_i(x) = c_i − ‖(x − m_i) W_i‖²/2, where W_i W_iᵀ = Σ_i⁻¹ and c_i = ln P_i − ln|Σ_i|/2."""

    means: Floats  # (C, d)
    whiteners: Floats  # (C, d, rank)
    constants: Floats  # (C,)

    def scores(self, X: Floats) -> Floats:
        squares = np.empty((len(self.means), len(X)))
        for block in blocks(*X.shape):
            for i, (mean, whitener) in enumerate(zip(self.means, self.whiteners, strict=True)):
                white = (X[block] - mean) @ whitener
                squares[i, block] = np.einsum("ij,ij->i", white, white)
        return self.constants - squares.T / 2
