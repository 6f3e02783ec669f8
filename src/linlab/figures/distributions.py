"""How each class is distributed on the features that best tell the classes apart."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from linlab.core.samples import Floats, Samples
from linlab.core.scatter import group_sums
from linlab.figures.canvas import INK, axis_name, nothing, panels, shortened, subscript
from linlab.figures.marks import MOST_LEGEND_CLASSES, colour
from linlab.figures.subject import Subject

MOST_FEATURES = 6


def figure(subject: Subject) -> Figure:
    """A box for each class, under η²: the share of the feature's variance that lies between the classes."""
    samples = subject.samples
    if samples.dimension <= 2:  # the scatter shows it all
        return nothing()
    shares = explained_shares(samples)
    best = np.argsort(-shares, kind="stable")[:MOST_FEATURES]
    shown = min(len(samples.classes), MOST_LEGEND_CLASSES)
    figure, axes = panels(len(best), 2 if len(best) == 4 else 3, height=0.85 + 0.2 * shown)
    for ax, j in zip(axes, best, strict=True):
        _boxes(ax, [samples.X[samples.y == c, j] for c in range(shown)])
        ax.set_title(f"{shortened(axis_name(samples.features[j]), 20)}\nη² = {shares[j]:.2f}")
    return figure


def explained_shares(samples: Samples) -> Floats:
    centred = samples.X - samples.X.mean(axis=0)
    between = (group_sums(centred, samples.y, len(samples.classes)) ** 2 / samples.counts[:, None]).sum(
        axis=0
    )
    total = np.einsum("ij,ij->j", centred, centred)
    return np.divide(between, total, out=np.zeros_like(total), where=np.ptp(samples.X, axis=0) > 0)


def _boxes(ax: Axes, classes: list[Floats]) -> None:
    for c, values in enumerate(classes):
        low, first, median, third, high = np.percentile(values, [0, 25, 50, 75, 100])
        ax.plot([low, high], [c, c], color=colour(c), linewidth=0.8)
        ax.plot([first, third], [c, c], color=colour(c), linewidth=7, solid_capstyle="butt")
        ax.plot(median, c, "|", color=INK, markersize=9)
    ax.set_yticks(range(len(classes)), [f"ω{subscript(c + 1)}" for c in range(len(classes))])
    ax.set_ylim(len(classes) - 0.4, -0.6)
    ax.locator_params(axis="x", nbins=4)
