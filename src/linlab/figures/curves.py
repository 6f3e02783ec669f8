"""The criterion J and the number of wrong samples E against the update k, a curve per variant."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from linlab.core.samples import Indices
from linlab.figures.canvas import legend, log_scale, nothing, panels, shortened
from linlab.figures.subject import Subject
from linlab.numerics.arrays import evenly_spaced

MOST_POINTS = 400
DASHES = ("-", "--", ":", "-.")


def figure(subject: Subject, log: bool = False) -> Figure:
    """`log` puts the criterion on a logarithmic axis, and both against k + 1 on another."""
    runs = [
        run for run in subject.runs if "criterion" in run.history and run.history["criterion"].notna().any()
    ]
    if not runs:
        return nothing()
    figure, axes = panels(2, height=2.7)
    for ax, column, symbol in zip(axes, ("criterion", "errors"), ("J", "E"), strict=True):
        for run, dashes in zip(runs, cycle(DASHES)):
            shown = run.history.iloc[_thinned(len(run.history), log)]
            look = {"marker": "." if len(shown) < 60 else "", "linewidth": 1.3 if len(shown) < 60 else 0.8}
            label = f" {shortened(run.variant)}"  # the space keeps a name like _a in the legend
            ax.plot(shown["update"] + log, shown[column], linestyle=dashes, label=label, **look)
        ax.set(xlabel="k + 1" if log else "k", ylabel=symbol)
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        ax.grid(linewidth=0.3)
        if log:
            log_scale(ax.xaxis)
    axes[1].yaxis.set_major_locator(MaxNLocator(6, integer=True))
    criteria = np.concatenate([run.history["criterion"] for run in runs])
    if log and criteria.max() > 100 * criteria.min(initial=np.inf, where=criteria > 0):
        log_scale(axes[0].yaxis)
    if len(runs) > 1:
        legend(figure)
    return figure


def _thinned(count: int, log: bool) -> Indices:
    if log and count > MOST_POINTS:
        return np.unique(np.geomspace(1, count, MOST_POINTS).round().astype(int)) - 1
    return evenly_spaced(count, MOST_POINTS)
