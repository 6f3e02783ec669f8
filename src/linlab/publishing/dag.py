"""The public part of the workflow, laid out in columns for an SVG."""

from dataclasses import dataclass

from linlab.publishing.listing import Listing

ROW, COLUMN, BOX = 26, 290, 190  # pixels


@dataclass(frozen=True)
class Node:
    label: str
    x: float
    y: float


@dataclass(frozen=True)
class Graph:
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
    width: int
    height: int
    box: int = BOX


def lay_out(listing: Listing) -> Graph:
    """A box per data set, per train rule and per report. A line into a train rule is one job."""
    columns = [
        {("data", name): f"ingest, analyse: {name}" for name in listing.datasets},
        {("train", variant): f"train_{variant}" for _, variant in listing.runs},
        {("report", r.name): f"draw ×{r.figures}, render: {r.name}" for r in listing.reports},
        {("site", ""): "publish"},
    ]
    height = ROW * max(map(len, columns))
    nodes = {
        key: Node(label, 1 + i * COLUMN, round((j + 0.5) * height / len(column), 1))
        for i, column in enumerate(columns)
        for j, (key, label) in enumerate(column.items())
    }
    links = [(("data", dataset), ("train", variant)) for dataset, variant in listing.runs]
    for report in listing.reports:
        links += [(("train", variant), ("report", report.name)) for _, variant in report.runs]
        links.append((("report", report.name), ("site", "")))
    edges = [(nodes[start], nodes[end]) for start, end in dict.fromkeys(links)]
    return Graph(list(nodes.values()), edges, 3 * COLUMN + BOX + 2, height)
