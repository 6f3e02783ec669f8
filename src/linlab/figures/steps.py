"""What the figures of a run's steps share: colour shows the update's number k."""

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.ticker import MaxNLocator

from linlab.store.runs import StoredRun

MOST_STEPS = 40
EARLY_TO_LATE = ListedColormap(colormaps["viridis"](range(225, 0, -1)))  # without the pale yellow


def step_colours(ax: Axes, run: StoredRun) -> ScalarMappable:
    scale = ScalarMappable(Normalize(0, max(run.metrics["updates"], 1)), EARLY_TO_LATE)
    bar = ax.figure.colorbar(
        scale, cax=ax.inset_axes((1.03, 0, 0.035, 1)), ticks=MaxNLocator(5, integer=True)
    )
    bar.ax.set_title("k")
    return scale
