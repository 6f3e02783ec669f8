"""A line, its normal w, and the signed distance r = g/‖w‖ of two samples. Needs the study `distance`."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from linlab.core.model import Hyperplane
from linlab.core.samples import Floats
from linlab.figures.canvas import INK, legend, panels, plane
from linlab.figures.marks import arrow, draw_samples
from linlab.figures.regions import draw_regions
from linlab.figures.subject import Subject
from linlab.numerics.geometry import segment


def figure(subject: Subject) -> Figure:
    figure, (ax,) = panels()
    a, examples = np.array(subject.findings["weights"]), subject.findings["examples"]
    feet = [example["foot"] for example in examples]
    box = plane(ax, np.vstack([subject.samples.X, feet]), subject.samples.features, equal=True)
    draw_regions(ax, Hyperplane(a), box)
    draw_samples(ax, subject.samples)

    normal, size = a[1:] / np.linalg.norm(a[1:]), box[3] - box[2]
    along = np.array([normal[1], -normal[0]])
    root = segment(a, box).mean(axis=0)
    arrow(ax, root, root + 0.3 * size * normal, width=1.6)
    _right_angle(ax, root, 0.03 * size * normal, 0.03 * size * along)
    ax.text(*(root + 0.34 * size * normal), "w", ha="center", va="center", fontsize=12)

    for example in examples:
        x, foot, side = np.array(example["x"]), np.array(example["foot"]), np.sign(example["r"])
        ax.plot(*np.transpose([foot, x]), color=INK, linestyle="--", linewidth=0.9, gid="distance")
        _right_angle(ax, foot, 0.02 * size * side * normal, 0.02 * size * along)
        label, beyond = f"r = {example['r']:.2f}".replace("-", "−"), 8 * side * normal
        align = {"ha": "left" if beyond[0] > 0 else "right", "va": "bottom" if beyond[1] > 0 else "top"}
        ax.annotate(label, tuple(x), tuple(beyond / 2), textcoords="offset points", **align)
    legend(figure)
    return figure


def _right_angle(ax: Axes, corner: Floats, first: Floats, second: Floats) -> None:
    ax.plot(*(corner + np.array([first, first + second, second])).T, color=INK, linewidth=0.7)
