"""Votes, the linear machine, pieces and trees."""

import numpy as np
import pytest

import linlab
from linlab.methods import create
from tests.methods.cases import blobs, separable, skewed, xor
from tests.textbook import dhs5, groups

GRID = np.mgrid[-10:10:0.37, -10:10:0.37].reshape(2, -1).T
LECTURE_TREE = {
    "if": "x2 <= 5",
    "then": {"if": "x1 ≤ 2", "then": 1, "else": {"if": "x2<=2", "then": 2, "else": 3}},
    "else": {"if": "x3 <= 4", "then": "2", "else": 3},
}


@pytest.mark.parametrize("eliminate", [False, True])
def test_one_against_the_rest_decides_only_a_single_claim(eliminate):
    X, y = dhs5()
    claims = [linlab.fit("mse", X, y == i).predict(GRID) for i in range(1, 5 - eliminate)]
    claimants = [np.flatnonzero(row) + 1 for row in np.transpose(claims)]
    unclaimed = 4 if eliminate else None
    expected = [unclaimed if len(c) == 0 else c[0] if len(c) == 1 else None for c in claimants]
    run = linlab.fit("one-vs-rest", X, y, base="mse", eliminate=eliminate)
    assert list(run.predict(GRID)) == expected
    assert None in expected
    assert run.errors == (run.predict(X) != y).sum()


def test_pairwise_decides_only_a_class_that_beats_all():
    X, y = dhs5()
    duels = [linlab.fit("fisher", X, y, classes=[i, j]).predict(GRID) for j in range(5) for i in range(1, j)]
    expected = [next((c for c in range(1, 5) if (row == c).sum() == 3), None) for row in np.transpose(duels)]
    assert list(linlab.fit("pairwise", X, y, base="fisher").predict(GRID)) == expected
    assert None in expected


def test_a_vote_ends_as_its_worst_member():
    run = linlab.fit("pairwise", *dhs5(), base={"method": "perceptron", "update": "batch", "max_epochs": 500})
    assert run.status == "step-limit"
    assert run.reason.startswith("5 of 6 two-class problems converged. 1 | 3:")
    assert run.history.groupby("member")["update"].max()["1 | 2"] == 23
    assert linlab.fit("pairwise", *dhs5(), base={"method": "lms", "init": [1]}).status == "not-applicable"


def test_nested_methods_are_listed_and_checked():
    method = create({"method": "pairwise", "base": {"method": "one-vs-rest", "base": "fisher"}})
    assert [part.name for part in method.parts()] == ["pairwise", "one-vs-rest", "fisher"]
    with pytest.raises(linlab.InputError, match=r"base: unknown method 'fishr'. Did you mean 'fisher'"):
        create({"method": "pairwise", "base": "fishr"})


def corrected_by_hand(A, owners, X, y, all_rivals, epochs):
    A, path = A.copy(), [A]
    for point, label in epochs * list(zip(np.column_stack([np.ones(len(X)), X]), y - 1, strict=True)):
        g = A @ point
        own = max(np.flatnonzero(owners == label), key=g.__getitem__)
        if rivals := [k for k in np.flatnonzero(owners != label) if g[k] >= g[own]]:
            A[own] += point
            A[rivals if all_rivals else max(rivals, key=g.__getitem__)] -= point
            path.append(A.copy())
    return path


@pytest.mark.parametrize("seed", range(4))
def test_corrections_follow_the_textbook(seed):
    X, y = np.random.RandomState(seed).randint(-3, 4, (12, 2 + seed)), np.arange(12) % 4 + 1
    for method, settings, owners in [
        ("linear-machine", {"rivals": "all"}, [0, 1, 2, 3]),
        ("linear-machine", {"rivals": "best"}, [0, 1, 2, 3]),
        ("piecewise", {"pieces": [2, 1, 3, 1]}, [0, 0, 1, 2, 2, 2, 3]),
    ]:
        trace = linlab.fit(method, X, y, **settings, max_epochs=8).trace
        expected = corrected_by_hand(trace.start, np.array(owners), X, y, "all" in settings.values(), 8)
        np.testing.assert_array_equal(trace.weights(), expected)


def test_a_linear_machine_leaves_nothing_undecided_and_can_pocket():
    run = linlab.fit("linear-machine", *dhs5(), max_epochs=100, pocket=True)
    assert set(run.predict(GRID)) == {1, 2, 3, 4}
    assert run.errors <= run.history["errors"].min() < run.history["errors"].iloc[-1]


@pytest.mark.parametrize("seed", range(5))
def test_pieces_solve_what_a_line_cannot(seed):
    run = linlab.fit("piecewise", *xor(), seed=seed)
    assert (run.status, run.errors) == ("converged", 0)


@pytest.mark.parametrize("tests", ["axis", "linear"])
@pytest.mark.parametrize("seed", range(3))
def test_a_grown_tree_has_pure_leaves(tests, seed):
    for X, y in (
        skewed(seed, classes=3),
        groups([(0, 0), (1, 1)], [(0, 1), (1, 0)]),
        blobs(d=40, distance=0),
    ):
        run = linlab.fit("tree", X, y, tests=tests)
        tree = run.model
        assert (run.status, run.errors) == ("converged", 0)
        reached = np.bincount(tree.leaves(X), minlength=len(tree.yes))
        assert list(reached) == list(tree.counts.max(axis=1) * (tree.yes < 0))
        assert run.details["leaves"] == np.count_nonzero(reached)


def test_linear_tests_need_fewer_leaves_on_a_slanted_boundary():
    X, y = separable(1, N=200, gap=0.4)
    axis, linear = (linlab.fit("tree", X, y, tests=tests).details["leaves"] for tests in ("axis", "linear"))
    assert linear == 2 < axis


def test_a_tree_says_why_its_leaves_are_mixed():
    assert linlab.fit("tree", *skewed(0), max_depth=2).status == "step-limit"
    assert linlab.fit("tree", [0, 0, 1], [1, 2, 2]).status == "not-separable"
    assert linlab.fit("tree", [1, np.nextafter(1, 2), np.nextafter(1, 0)], [1, 2, 3]).errors == 0


def test_the_lectures_tree_as_written():
    X = [(2, 5, 0), (3, 2, 0), (3, 3, 0), (0, 6, 4), (0, 6, 5)]
    run = linlab.fit("tree", X, [1, 2, 3, 2, 1], root=LECTURE_TREE)
    assert list(run.predict(X)) == [1, 2, 3, 2, 3]
    assert (run.errors, run.details) == (1, {"leaves": 5, "depth": 3})
    method = create({"method": "tree", "root": LECTURE_TREE})
    assert create(method.spec()) == method


def test_mistakes_in_a_written_tree_are_named():
    assert "'x3', which is no feature" in linlab.fit("tree", *dhs5(), root=LECTURE_TREE).reason
    assert "no class '7'" in linlab.fit("tree", *dhs5(), root={"if": "x1 <= 0", "then": 1, "else": 7}).reason
    with pytest.raises(linlab.InputError, match=r"root\.if: 'x1 > 0' should be"):
        create({"method": "tree", "root": {"if": "x1 > 0", "then": 1, "else": 2}})
