"""The one test for features that slow a descent down."""

import numpy as np

from linlab.numerics.arrays import Floats, evenly_spaced

ENOUGH_ROWS = 2000


def badly_scaled(X: Floats) -> bool:
    """Whether spreads differ widely, are far from the bias's 1, or are dwarfed by the means."""
    some = X[evenly_spaced(len(X), ENOUGH_ROWS)]
    varied = some[:, (some != some[0]).any(axis=0)]
    spread, offset = varied.std(axis=0), np.abs(varied.mean(axis=0))
    return bool(
        spread.size
        and (spread.max() > min(5 * spread.min(), 20) or spread.min() < 0.1 or (offset > 3 * spread).any())
    )
