"""What a trained model decides, a panel per variant."""

from dataclasses import dataclass

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from linlab.core.model import Model
from linlab.core.samples import Floats, Indices, Samples
from linlab.figures.canvas import legend, panels, shortened, style
from linlab.figures.marks import ring
from linlab.figures.regions import draw_regions
from linlab.figures.scatter import draw_scatter
from linlab.figures.subject import Subject
from linlab.numerics.geometry import Box


def figure(subject: Subject, columns: int = 2) -> Figure:
    figure, axes = panels(len(subject.runs), columns)
    for ax, run in zip(axes, subject.runs, strict=True):
        draw_boundary(ax, subject.samples, run.model)
        if len(axes) > 1:
            ax.set_title(shortened(run.variant, 30))
            ax.label_outer()
    legend(figure)
    return figure


def draw_boundary(ax: Axes, samples: Samples, model: Model | None) -> Box:
    """Regions, with the misclassified samples ringed. A projection of more than two features gets
    the rings alone: no line in it is the boundary."""
    with style():
        at, box = draw_scatter(ax, samples)
        if model:
            if samples.dimension <= 2:
                draw_regions(ax, model if samples.dimension == 2 else _Upright(model), box)
            ring(ax, at[model.decide(samples.X) != samples.y])
    return box


@dataclass(frozen=True)
class _Upright(Model):
    """A model of one feature, seen in the plane as upright bands."""

    inner: Model

    def scores(self, X: Floats) -> Floats:
        return self.inner.scores(X[:, :1])

    def decide(self, X: Floats) -> Indices:
        return self.inner.decide(X[:, :1])
