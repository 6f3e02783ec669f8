"""Decision regions together with what they are built from, in panels (a), (b) … a panel per variant."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from linlab.core.geometry import Box, clip, corners
from linlab.core.model import Hyperplane, Model, nearest_weights
from linlab.core.models.mapped import Mapped, RadialBasis
from linlab.core.models.pieces import Pieces, Prototypes
from linlab.core.models.votes import PairVote, RestVote
from linlab.core.samples import Floats, Indices
from linlab.figures.boundary import draw_boundary
from linlab.figures.canvas import FAINT, INK, legend, panels
from linlab.figures.marks import colour, draw_line
from linlab.figures.subject import Subject

GUIDE = {"color": FAINT, "linestyle": "--", "linewidth": 0.8, "zorder": 0.5}


def figure(subject: Subject, columns: int = 2) -> Figure:
    figure, axes = panels(len(subject.runs), columns, height=2.6 if columns == 2 else 1.9)
    for ax, run in zip(axes, subject.runs, strict=True):
        box = draw_boundary(ax, subject.samples, run.model)
        if run.model and subject.samples.dimension == 2:
            draw_parts(ax, run.model, box)
        if "support" in run.metrics["details"] and isinstance(run.model, Hyperplane):
            for edge in (-1, 1):
                draw_line(ax, run.model.weights + edge * np.eye(3)[0], box, **GUIDE)
        ax.label_outer()
    letter(axes)
    legend(figure)
    return figure


def letter(axes: list[Axes]) -> None:
    if len(axes) > 1:
        for number, ax in enumerate(axes):
            ax.set_title(f"({chr(ord('a') + number)})")


def draw_parts(ax: Axes, model: Model, box: Box) -> None:
    match model:
        case RestVote(members) | PairVote(members):
            for member in members:
                if isinstance(member, Hyperplane):
                    draw_line(ax, member.weights, box, **GUIDE)
        case Pieces(weights):
            _draw_cells(ax, weights, box)
        case Prototypes(points, owners):
            if len(points) == 2:
                ax.plot(*points.T, **GUIDE)
            else:
                _draw_cells(ax, nearest_weights(points), box)
            _draw_prototypes(ax, points, owners)
        case Mapped((RadialBasis(centers),)):
            ax.plot(*centers.T, "+", color=INK, markersize=9, mew=1.5, zorder=5)


def _draw_cells(ax: Axes, weights: Floats, box: Box) -> None:
    """Where each linear piece is the largest."""
    cells = []
    for own in weights:
        cell = corners(box)
        for rival in weights:
            cell, _ = clip(cell, own - rival)
        if len(cell):
            cells.append(np.vstack([cell, cell[0]]))
    # Neighbours share an edge, and two dashed lines on one edge would fill each other's gaps.
    ax.add_collection(LineCollection(cells, color=FAINT, linewidth=0.4, zorder=0.5), autolim=False)


def _draw_prototypes(ax: Axes, points: Floats, owners: Indices) -> None:
    for c in np.unique(owners).tolist():
        ax.plot(*points[owners == c].T, "*", color=colour(c), mec=INK, mew=0.7, markersize=13, zorder=5)
