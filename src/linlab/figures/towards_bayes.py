"""MSE beside the Bayes discriminant, and the gaps as N grows. Needs the study `towards_bayes`."""

from matplotlib.figure import Figure

from linlab.figures.canvas import COLOURS, FAINT, INK, legend, log_scale, panels
from linlab.figures.construction import letter
from linlab.figures.subject import Subject


def figure(subject: Subject) -> Figure:
    found = subject.findings
    figure, (shape, gaps) = panels(2)
    profile = found["profile"]
    shape.plot(profile["t"], profile["bayes"], color=INK, label="g₀")
    shape.plot(profile["t"], profile["best"], color=COLOURS[2], linewidth=3, alpha=0.5, label="g*")
    shape.plot(profile["t"], profile["fitted"], color=INK, linestyle=":", label="g")
    shape.set_xticks([-1, 1], ["μ₂", "μ₁"])

    sizes = [row["samples"] for row in found["rows"]]
    for key, label, look in [("to_bayes", "E(g − g₀)²", "o-"), ("to_best", "E(g − g*)²", "s-")]:
        gaps.plot(sizes, [row[key] for row in found["rows"]], look, markersize=4, label=label)
    gaps.axhline(found["floor"], color=FAINT, linestyle="--", zorder=1, label="E(g* − g₀)²")
    log_scale(gaps.xaxis)
    log_scale(gaps.yaxis)
    gaps.set_xlabel("N")
    for ax in (shape, gaps):
        ax.grid(linewidth=0.3)
    letter([shape, gaps])
    legend(figure, columns=6)
    return figure
