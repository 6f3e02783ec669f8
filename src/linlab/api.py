"""The Python interface."""

from collections.abc import Sequence
from typing import Any

from numpy.typing import ArrayLike

from linlab.core.run import Run
from linlab.core.samples import Label, Samples
from linlab.methods import create


def fit(
    method: str, X: ArrayLike, y: ArrayLike, *, classes: Sequence[Label] | None = None, **settings: Any
) -> Run:
    """Train `method` on the rows of X, labelled y. `classes` picks and orders the classes, ω1 first."""
    return create({"method": method, **settings}).fit(Samples.from_labels(X, y, classes))
