"""The declared edits, as arrows from where each sample was."""

import numpy as np
from matplotlib.figure import Figure

from linlab.figures.canvas import legend, nothing, panels, plane
from linlab.figures.marks import MARKERS, arrow, colour, draw_samples
from linlab.figures.subject import Subject


def figure(subject: Subject) -> Figure:
    samples, moves = subject.samples, subject.data.moves
    if samples.dimension != 2 or not moves:
        return nothing()
    figure, (ax,) = panels()
    plane(ax, np.vstack([samples.X, [move.before for move in moves]]), samples.features)
    draw_samples(ax, samples)
    for move in moves:
        c = samples.y[move.row]
        ax.plot(*move.before, marker=MARKERS[c % len(MARKERS)], color=colour(c), fillstyle="none")
        arrow(ax, move.before, move.after, gap=5)
        ax.annotate(str(move.row + 1), move.before, (7, -9), textcoords="offset points", fontsize=8.5)
    legend(figure)
    return figure
