"""Fisher's J against the angle of the projection. Needs the study `fisher_criterion`."""

from matplotlib.figure import Figure

from linlab.figures.canvas import INK, legend, panels
from linlab.figures.subject import Subject


def figure(subject: Subject) -> Figure:
    found = subject.findings
    figure, (ax,) = panels(height=2.4)
    ax.plot(found["curve"]["angle"], found["curve"]["J"])
    for name, label, fill in [("fisher", "w", INK), ("means", "m₁ − m₂", "white")]:
        ax.plot(found[name]["angle"], found[name]["J"], "o", color=INK, mfc=fill, label=label)
    ticks = range(0, 181, 30)
    ax.set_xticks(ticks, [f"{tick}°" for tick in ticks])
    ax.set(xlim=(0, 180), ylabel="J")
    ax.grid(linewidth=0.3)
    legend(figure)
    return figure
