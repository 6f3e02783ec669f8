"""Binary decision trees: grown until each leaf holds one class, or written out by hand."""

import re
from collections import deque
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, NamedTuple

import numpy as np
from pydantic import Discriminator, Field, Tag, field_validator

from linlab.core.method import Method
from linlab.core.models.tree import NONE, Tree, along
from linlab.core.run import Run, Status
from linlab.core.samples import Floats, Indices, Samples
from linlab.numerics.arrays import blocks
from linlab.numerics.kernels import fastest
from linlab.numerics.scatter import group_sums
from linlab.support.errors import Inapplicable, InputError, suggest
from linlab.support.settings import Settings

TEST = re.compile(r"\s*(.+?)\s*(?:<=|≤)\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*")

Outcome = Annotated[
    Annotated["Branch", Tag("branch")] | Annotated[bool | int | float | str, Tag("class")],
    Discriminator(lambda given: "branch" if isinstance(given, dict | Settings) else "class"),
]


class Branch(Settings):
    """`{if: x2 <= 5, then: …, else: …}`, where each outcome is a class or another branch."""

    test: str = Field(alias="if")
    yes: Outcome = Field(alias="then")
    no: Outcome = Field(alias="else")

    @field_validator("test")
    @classmethod
    def _is_a_test(cls, test: str) -> str:
        if not TEST.fullmatch(test):
            raise InputError(f"'{test}' should be a feature, <= and a number, as in 'x2 <= 5'.")
        return test


class Test(NamedTuple):
    """x[feature] ≤ threshold or, given a normal, normal·x ≤ threshold."""

    feature: int
    threshold: float
    normal: Floats | None = None

    def passes(self, X: Floats, rows: Indices) -> Any:
        return (
            X[rows, self.feature] if self.normal is None else along(self.normal, X[rows])
        ) <= self.threshold


NO_TEST = Test(NONE, 0.0)


@dataclass(slots=True)
class Node:
    counts: Indices
    label: int
    test: Test = NO_TEST
    yes: int = NONE  # `no` is the node after it


class DecisionTree(Method):
    """Break the problem into simple tests, each chosen for the purest split (Gini)."""

    name = "tree"

    tests: Literal["axis", "linear"] = "axis"
    """Test one feature at each node; or also try Fisher's directions, and take the best."""
    max_depth: Annotated[int, Field(gt=0, le=1000)] = 100
    """Most tests on the way to a leaf."""
    root: Branch | None = None
    """A tree to use as written, instead of growing one: `{if: x2 <= 5, then: …, else: …}`."""

    def train(self, samples: Samples) -> Run:
        nodes: list[Node] = []
        status: Status = "converged"
        reason = "The tree is used as written." if self.root else "Every leaf holds one class."
        waiting: deque[tuple[Indices, int, Any]] = deque([(np.arange(len(samples)), 0, self.root)])
        while waiting:
            rows, depth, written = waiting.popleft()
            counts = np.bincount(samples.y[rows], minlength=len(samples.classes))
            nodes.append(node := Node(counts, int(counts.argmax())))
            outcomes: tuple[Any, Any] = (None, None)
            if isinstance(written, Branch):
                node.test, outcomes = written_test(written, samples), (written.yes, written.no)
            elif written is not None:
                node.label = written_class(written, samples)
                continue
            elif counts[node.label] == len(rows):
                continue
            elif depth == self.max_depth:
                status, reason = "step-limit", f"Some leaves at depth {depth} still hold several classes."
                continue
            elif test := self.best_test(samples, rows, counts):
                node.test = test
            else:
                status, reason = "not-separable", "Some samples are identical but differ in class."
                continue
            node.yes, passed = len(nodes) + len(waiting), node.test.passes(samples.X, rows)
            waiting += [(rows[passed], depth + 1, outcomes[0]), (rows[~passed], depth + 1, outcomes[1])]
        details = {"leaves": (len(nodes) + 1) // 2, "depth": depth}
        return Run(samples, as_model(nodes, samples.dimension), status, reason, details=details)

    def best_test(self, samples: Samples, rows: Indices, counts: Indices) -> Test | None:
        """The test that leaves the purest halves, or None if the samples are identical."""
        y, best, most = samples.y[rows], None, 0.0
        for block in blocks(samples.dimension, 4 * len(rows)):
            purity, j, threshold = best_cut(samples.X[rows, block].T, y, counts)
            if purity > most:
                best, most = Test(block.start + j, threshold), purity
        if best and self.tests == "linear" and most < len(rows):
            X = samples.X[rows]
            normals = fisher_directions(X, y, counts)
            purity, j, threshold = best_cut(np.array([along(w, X) for w in normals]), y, counts)
            if purity > most:
                best = Test(NONE, threshold, normals[j])
        return best


def fisher_directions(X: Floats, y: Indices, counts: Indices) -> Floats:
    """For each class present, the unit direction that best parts it from the others (as MSE finds it)."""
    X = X - X[0]
    X -= X.mean(axis=0)
    scale = np.maximum(X.max(axis=0), -X.min(axis=0))
    scale[scale == 0] = 1
    X /= scale
    present = np.flatnonzero(counts)
    sums = group_sums(X, y, len(counts))[present[:1] if len(present) == 2 else present]
    if len(X) > X.shape[1]:
        w = np.linalg.solve(X.T @ X + 1e-9 * len(X) * np.eye(X.shape[1]), sums.T).T
    else:  # the same ridge solution from the smaller, dual system
        members = (y[:, None] == present[: len(sums)]) - counts[present[: len(sums)]] / len(X)
        w = np.linalg.solve(X @ X.T + 1e-9 * X.shape[1] * np.eye(len(X)), members).T @ X
    w /= scale
    return np.nan_to_num(w / np.linalg.norm(w, axis=1, keepdims=True))


def best_cut(values: Floats, y: Indices, counts: Indices) -> tuple[float, int, float]:
    """Over the rows of `values`: the greatest purity of a cut, its row and its threshold."""
    values = np.ascontiguousarray(values)
    return fastest(scan_cuts, 4 * values.size)(values, values.argsort(axis=1), y, counts)


def scan_cuts(values: Floats, orders: Indices, y: Indices, counts: Indices) -> tuple[float, int, float]:
    """Purity is Σ n_c²/n summed over both halves; it is N less N times their Gini impurity."""
    most, row, threshold, N = 0.0, 0, 0.0, len(y)
    for j in range(len(values)):
        left = np.zeros_like(counts)
        left_squares, right_squares = 0, (counts * counts).sum()
        for n in range(1, N):
            c = y[orders[j, n - 1]]
            left_squares += 2 * left[c] + 1
            right_squares -= 2 * (counts[c] - left[c]) - 1
            left[c] += 1
            purity = left_squares / n + right_squares / (N - n)
            if purity > most:
                low, high = values[j, orders[j, n - 1]], values[j, orders[j, n]]
                if low < high:
                    middle = low / 2 + high / 2
                    most, row, threshold = purity, j, middle if middle < high else low
    return most, row, threshold


def written_test(branch: Branch, samples: Samples) -> Test:
    """The feature goes by its name, or by x1, x2 …"""
    name, threshold = TEST.findall(branch.test)[0]
    columns = {f"x{j + 1}": j for j in range(samples.dimension)}
    columns |= {feature: j for j, feature in enumerate(samples.features)}
    if name not in columns:
        raise Inapplicable(f"The tree tests '{name}', which is no feature. {suggest(name, samples.features)}")
    return Test(columns[name], float(threshold))


def written_class(label: Any, samples: Samples) -> int:
    try:
        return samples.index_of(label)
    except InputError as error:
        raise Inapplicable(f"The tree names a class that the data lacks. {error}") from None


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
