"""Each variant's error: on held-out samples (a dot, with its spread) and in training (a cross)."""

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from linlab.conclusions.ranking import rank
from linlab.figures.canvas import COLOURS, FAINT, nothing, panels, shortened
from linlab.figures.subject import Subject


def figure(subject: Subject) -> Figure:
    """The dashed line is the error of always answering the largest class."""
    if not (ranking := rank(subject.runs)):
        return nothing()
    runs = ranking.runs
    figure, (ax,) = panels(height=0.6 + 0.27 * len(runs))
    for row, run in enumerate(runs):
        held = run.metrics["held_out"]
        ax.errorbar(
            held["error_rate"], row, xerr=held["spread"], fmt="o", color=COLOURS[0], capsize=3, linewidth=1
        )
        ax.plot(run.metrics["error_rate"], row, "x", color=COLOURS[1], zorder=3)
    ax.axvline(ranking.error_of_guessing(subject.samples), color=FAINT, linestyle="--", linewidth=1)
    ax.set_yticks(range(len(runs)), [shortened(run.variant) for run in runs])
    ax.set(ylim=(len(runs) - 0.5, -0.5), xlim=(-0.02 * ax.get_xlim()[1], None))
    ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0 if ax.get_xlim()[1] > 0.1 else 1))
    ax.locator_params(axis="x", nbins=7, steps=[1, 2, 5, 10])
    ax.grid(axis="x", linewidth=0.3)
    return figure
