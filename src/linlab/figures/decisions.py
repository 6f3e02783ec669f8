"""What the variants decide, in as many panels as the data makes worth seeing."""

from dataclasses import replace

from matplotlib.figure import Figure

from linlab.figures import boundary
from linlab.figures.canvas import nothing
from linlab.figures.subject import Subject


def figure(subject: Subject) -> Figure:
    """One or two features: every variant's regions. More: the mistakes of the one that generalises best."""
    runs = [run for run in subject.runs if run.model]
    if runs and subject.samples.dimension > 2:
        runs = [min(runs, key=lambda run: (run.metrics["held_out"] or {"error_rate": 2})["error_rate"])]
    if not runs:
        return nothing()
    return boundary.figure(
        replace(subject, variants=[run.variant for run in runs]), 2 if len(runs) <= 4 else 3
    )
