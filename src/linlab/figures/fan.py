"""The write-up's figure: ray k is the normal after update k, drawn longer as k grows."""

import numpy as np
from matplotlib.figure import Figure

from linlab.core.thinning import evenly
from linlab.figures.canvas import legend, nothing, panels, plane
from linlab.figures.marks import arrow, draw_line, draw_samples
from linlab.figures.steps import MOST_STEPS, step_colours
from linlab.figures.subject import Subject


def figure(subject: Subject) -> Figure:
    samples, run = subject.samples, subject.run
    if subject.samples.dimension != 2 or not run.moves_a_line:
        return nothing()
    figure, (ax,) = panels()
    left, right, bottom, top = box = plane(ax, samples.X, samples.features, equal=True)
    room = min(-left, right, -bottom, top)
    centred = room < 0.25 * (top - bottom)  # the origin is out of sight, or at the edge
    hub = np.array([left + right, bottom + top]) / 2 if centred else np.zeros(2)
    longest = 0.95 * ((top - bottom) / 2 if centred else room)
    colours, numbers = step_colours(ax, run), run.history["update"].to_numpy()
    for row in evenly(len(numbers), MOST_STEPS)[::-1]:
        w, k = run.path[row, 1:], numbers[row]
        if w.any():
            tip = hub + w / np.hypot(*w) * longest * (0.2 + 0.8 * (k + 1) / (numbers[-1] + 1))
            ax.plot(*np.array([hub, tip]).T, color=colours.to_rgba(k), linewidth=1.1, zorder=2)
            if k == numbers[-1]:
                arrow(ax, hub, tip, colours.to_rgba(k), width=1.5)
    draw_samples(ax, samples)
    draw_line(ax, np.array(run.metrics["weights"]), box, linewidth=1.8, label="g(x) = 0")
    legend(figure)
    return figure
