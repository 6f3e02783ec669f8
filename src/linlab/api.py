"""The Python interface."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from linlab.core.run import Run
from linlab.core.samples import Floats, Label, Samples
from linlab.methods import create
from linlab.support.errors import InputError
from linlab.support.plugins import Function

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

    from linlab.analysis.separability import Separability

MOST_COPIED = 100_000  # numbers; a copy of more would take longer than some trainings


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class PlottableRun(Run):
    """A run that can draw itself. It shares a large X with its caller, and reads it again on demand."""

    glimpse: Floats  # of X, as it was in training

    @cached_property
    def errors(self) -> int | None:
        self._require_unchanged()
        return super().errors

    @cached_property
    def history(self) -> "pd.DataFrame":
        self._require_unchanged()
        return super().history

    def _require_unchanged(self) -> None:
        if not np.array_equal(self.glimpse, self.samples.glimpse()):
            raise InputError("X has been changed since training. Train on X.copy(), or change a copy.")

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the samples and the decision boundary, on `ax` or on new axes, and return those."""
        from linlab.figures.boundary import draw_boundary
        from linlab.figures.canvas import notebook_axes

        if self.model is None:
            raise InputError(f"This run has nothing to plot. {self.reason}")
        self._require_unchanged()
        ax = notebook_axes() if ax is None else ax
        draw_boundary(ax, self.samples, self.model)
        return ax


def fit(
    method: str | Function,
    X: ArrayLike,
    y: ArrayLike,
    *,
    classes: Sequence[Label] | None = None,
    **settings: Any,
) -> PlottableRun:
    """Train a method, or a function of your own, on the rows of X, labelled y.

    `classes` picks and orders the classes, ω1 first.
    """
    trainer, samples = create({"method": method, **settings}), Samples.from_labels(X, y, classes)
    if samples.X.size <= MOST_COPIED:
        samples = replace(samples, X=samples.X.copy())
    run = trainer.fit(samples)
    fields = {name: getattr(run, name) for name in Run.__dataclass_fields__}
    return PlottableRun(**fields, glimpse=samples.glimpse())


def separability(X: ArrayLike, y: ArrayLike, classes: Sequence[Label] | None = None) -> "Separability":
    """Whether a hyperplane (for several classes, a linear machine) separates the samples, with evidence."""
    from linlab.analysis.separability import analyse

    return analyse(Samples.from_labels(X, y, classes))
