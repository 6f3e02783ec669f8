"""The Python interface."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from linlab.core.run import Run
from linlab.core.samples import Label, Samples
from linlab.methods import create
from linlab.support.errors import InputError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from linlab.analysis.separability import Separability


class PlottableRun(Run):
    """A run that can draw itself."""

    def plot(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the samples and the decision boundary, on `ax` or on new axes, and return those."""
        from linlab.figures.boundary import draw_boundary
        from linlab.figures.canvas import notebook_axes

        if self.model is None:
            raise InputError(f"This run has nothing to plot. {self.reason}")
        ax = notebook_axes() if ax is None else ax
        draw_boundary(ax, self.samples, self.model)
        return ax


def fit(
    method: str, X: ArrayLike, y: ArrayLike, *, classes: Sequence[Label] | None = None, **settings: Any
) -> PlottableRun:
    """Train `method` on the rows of X, labelled y. `classes` picks and orders the classes, ω1 first."""
    run = create({"method": method, **settings}).fit(Samples.from_labels(X, y, classes))
    return PlottableRun(**{name: getattr(run, name) for name in Run.__dataclass_fields__})


def separability(X: ArrayLike, y: ArrayLike, classes: Sequence[Label] | None = None) -> "Separability":
    """Whether a hyperplane (for several classes, a linear machine) separates the samples, with evidence."""
    from linlab.analysis.separability import analyse

    return analyse(Samples.from_labels(X, y, classes))
