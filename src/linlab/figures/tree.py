"""A tree's diagram and, with two features, its partition beside it. ≤ leads left and > right."""

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from linlab.core.geometry import clip, corners
from linlab.core.models.tree import NONE, Tree
from linlab.core.samples import Floats, Samples
from linlab.figures.boundary import draw_boundary
from linlab.figures.canvas import FAINT, INK, axis_name, legend, nothing, panels, shortened, subscript
from linlab.figures.marks import colour
from linlab.figures.subject import Subject

MOST_LEAVES = 10  # a larger tree is cut off at the depth where it outgrows this
MOST_DEPTH = 6


def figure(subject: Subject) -> Figure:
    tree, samples = subject.run.model, subject.samples
    if not isinstance(tree, Tree):
        return nothing()
    in_plane = samples.dimension == 2
    figure, axes = panels(1 + in_plane, height=2.9 if in_plane else 2.5)
    draw_diagram(axes[0], tree, samples)
    if in_plane:
        box = draw_boundary(axes[1], samples, tree)
        for node, cut in cuts(tree, 0, corners(box), _depth_shown(tree)):
            axes[1].plot(*cut.T, color=FAINT, linewidth=0.6, zorder=0.5, gid="cut")
            _mark(axes[1], tree, node, cut[0] + (cut[1] - cut[0]) * 0.35)
        legend(figure)
    return figure


def draw_diagram(ax: Axes, tree: Tree, samples: Samples) -> None:
    places = layout(tree, _depth_shown(tree))
    for node, (x, y) in places.items():
        if tree.is_leaf(node):
            c = int(tree.label[node])
            tint = tuple(0.75 + 0.25 * np.array(to_rgb(colour(c))))
            label, box = f"ω{subscript(c + 1)}", {"boxstyle": "circle,pad=0.25", "fc": tint, "ec": colour(c)}
        elif tree.yes[node] not in places:
            label, box = "…", {"boxstyle": "round", "fc": "white", "ec": FAINT}
        else:
            label, box = _test(tree, node, samples), {"boxstyle": "round", "fc": "white", "ec": INK}
            for child, sign, side in [(tree.yes[node], "≤", -1), (tree.no[node], ">", 1)]:
                edge = np.array([(x, y), places[child]])
                ax.plot(*edge.T, color=FAINT, linewidth=0.9)
                ax.annotate(
                    sign,
                    edge.mean(axis=0),
                    (8 * side, 0),
                    textcoords="offset points",
                    ha="center",
                    va="center",
                    size=8,
                )
        ax.text(x, y, label, ha="center", va="center", size=8.5, bbox={**box, "lw": 0.7}, gid="node")
    xs, ys = np.transpose(list(places.values()))
    ax.set(xlim=(-0.6, xs.max() + 0.6), ylim=(ys.min() - 0.35, 0.35))
    ax.set_axis_off()


def layout(tree: Tree, depth: int) -> dict[int, tuple[float, float]]:
    """Leaves at x = 0, 1, 2 …, each test midway above its two outcomes, and y = −depth."""
    places: dict[int, tuple[float, float]] = {}
    columns = iter(range(len(tree.yes)))

    def place(node: int, level: int) -> float:
        if tree.is_leaf(node) or level == depth:
            x = float(next(columns))
        else:
            x = (place(int(tree.yes[node]), level + 1) + place(int(tree.no[node]), level + 1)) / 2
        places[node] = x, -level
        return x

    place(0, 0)
    return places


def cuts(tree: Tree, node: int, cell: Floats, depth: int) -> Iterator[tuple[int, Floats]]:
    """Each test's line, from wall to wall of the cell that the tests above it leave."""
    if tree.is_leaf(node) or not depth:
        return
    passes = np.array([tree.threshold[node], *-tree.normal(node, 2)])
    inside, cut = clip(cell, passes)
    if len(cut):
        yield node, cut
    yield from cuts(tree, int(tree.yes[node]), inside, depth - 1)
    yield from cuts(tree, int(tree.no[node]), clip(cell, -passes)[0], depth - 1)


def _depth_shown(tree: Tree) -> int:
    return max(depth for depth in range(MOST_DEPTH + 1) if len(layout(tree, depth)) < 2 * MOST_LEAVES)


def _letter(tree: Tree, node: int) -> str:
    """Nodes are stored level by level, so the tests that are shown come first."""
    return chr(ord("A") + np.count_nonzero(tree.yes[:node] != NONE))


def _mark(ax: Axes, tree: Tree, node: int, at: Floats) -> None:
    box = {"boxstyle": "round,pad=0.15", "fc": "white", "ec": FAINT, "lw": 0.5}
    ax.text(at[0], at[1], _letter(tree, node), ha="center", va="center", size=7.5, bbox=box, zorder=2.5)


def _test(tree: Tree, node: int, samples: Samples) -> str:
    names = [shortened(axis_name(name), 14) for name in samples.features]
    if tree.feature[node] != NONE:
        left = names[tree.feature[node]]
    elif samples.dimension == 2:
        w1, w2 = tree.normal(node, 2)
        left = f"{w1:.2g}{names[0]} {'-' if w2 < 0 else '+'} {abs(w2):.2g}{names[1]}".replace("-", "−")
    else:
        left = "w·x"
    threshold = f"{tree.threshold[node]:.3g}".replace("-", "−")
    test = f"{left}{chr(10) if len(left) > 6 else ' '}≤ {threshold}"
    return f"{_letter(tree, node)}: {test}" if samples.dimension == 2 else test
