"""One feature under a polynomial of degree 2: (a) g(x) over the samples, (b) a line in the (x, x²) plane."""

from itertools import pairwise

import numpy as np
from matplotlib.figure import Figure

from linlab.core.model import Hyperplane
from linlab.core.models.mapped import Mapped, Monomials
from linlab.figures.canvas import FAINT, INK, legend, panels
from linlab.figures.construction import letter
from linlab.figures.marks import colour, draw_samples
from linlab.figures.regions import draw_regions
from linlab.figures.subject import Subject
from linlab.numerics.geometry import bounding_box
from linlab.support.errors import InputError


def figure(subject: Subject) -> Figure:
    samples = subject.samples
    match subject.run.model:
        case Mapped((Monomials(2),), Hyperplane() as line) as model if samples.dimension == 1:
            mapped = model.transform(samples.X)
        case _:
            raise InputError("The figure 'mapping' needs one feature, and a line on {polynomial: 2} alone.")
    figure, (before, after) = panels(2)
    box = bounding_box(mapped)
    x = np.linspace(*box[:2], 200)

    before.plot(x, model.g(x[:, None]), color=INK)
    before.axhline(0, color=FAINT, linewidth=0.6)
    roots = np.roots(line.weights[::-1])
    cuts = np.clip([box[0], *np.sort(roots[np.isreal(roots)].real), box[1]], *box[:2])
    for left, right in pairwise(cuts):
        decided = int(model.decide(np.array([[(left + right) / 2]]))[0])
        before.axvspan(left, right, color=colour(decided), alpha=0.13, linewidth=0)
    draw_samples(before, samples, mapped * [1, 0])
    before.set(xlim=box[:2], xlabel="x", ylabel="g(x)")

    after.plot(x, x**2, color=FAINT, linewidth=0.6)
    draw_regions(after, line, box)
    draw_samples(after, samples, mapped)
    after.set(xlim=box[:2], ylim=box[2:], xlabel="x", ylabel="x²")
    letter([before, after])
    legend(figure)
    return figure
