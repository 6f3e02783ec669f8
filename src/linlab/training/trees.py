"""A tree while it grows: its nodes, the search for their tests, and the model that they become."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from linlab.core.models.tree import NONE, Tree, along
from linlab.core.samples import Floats, Indices, Samples
from linlab.numerics.arrays import blocks
from linlab.numerics.cuts import best_cut, fisher_directions

NO_ROWS = np.empty(0, np.intp)


class Test(NamedTuple):
    """x[feature] ≤ threshold or, given a normal, normal·x ≤ threshold."""

    feature: int
    threshold: float
    normal: Floats | None = None

    def passes(self, X: Floats, rows: Indices) -> Any:
        return (
            X[rows, self.feature] if self.normal is None else along(self.normal, X[rows])
        ) <= self.threshold


class Node:
    """A leaf, labelled with the commonest class of its samples, until it is split."""

    test, yes = Test(NONE, 0.0), NONE  # `no` is the node after `yes`

    def __init__(self, samples: Samples, rows: Indices, depth: int = 0) -> None:
        self.samples, self.rows, self.depth = samples, rows, depth
        self.counts = np.bincount(samples.y[rows], minlength=len(samples.classes))
        self.label = int(self.counts.argmax())
        self.mixed = self.counts[self.label] < len(rows)

    def split(self, test: Test, position: int) -> list["Node"]:
        """The nodes of the samples that pass and that fail, which the tree holds from `position` on."""
        self.test, self.yes, passed = test, position, test.passes(self.samples.X, self.rows)
        halves, self.rows = (self.rows[passed], self.rows[~passed]), NO_ROWS
        return [Node(self.samples, rows, self.depth + 1) for rows in halves]


def best_test(samples: Samples, node: Node, linear: bool) -> Test | None:
    """The test that leaves the purest halves, or None if the samples are identical."""
    rows, counts, y, best, most = node.rows, node.counts, samples.y[node.rows], None, 0.0
    for block in blocks(samples.dimension, 4 * len(rows)):
        purity, j, threshold = best_cut(samples.X[rows, block].T, y, counts)
        if purity > most:
            best, most = Test(block.start + j, threshold), purity
    if best and linear and most < len(rows):
        X = samples.X[rows]
        normals = fisher_directions(X, y, counts)
        purity, j, threshold = best_cut(np.array([along(w, X) for w in normals]), y, counts)
        if purity > most:
            best = Test(NONE, threshold, normals[j])
    return best


def as_model(nodes: list[Node], dimension: int) -> Tree:
    yes = np.array([node.yes for node in nodes])
    tree = Tree(
        feature=np.array([node.test.feature for node in nodes]),
        threshold=np.array([node.test.threshold for node in nodes]),
        normals=None,
        yes=yes,
        no=np.where(yes == NONE, NONE, yes + 1),
        label=np.array([node.label for node in nodes]),
        counts=np.array([node.counts for node in nodes]),
    )
    if all(node.test.normal is None for node in nodes):
        return tree
    normals = [
        tree.normal(n, dimension) if node.test.normal is None else node.test.normal
        for n, node in enumerate(nodes)
    ]
    return replace(tree, normals=np.array(normals))
