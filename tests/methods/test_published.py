"""Answers printed in the book, in course notes or in homework. The perceptron's are in its own file."""

import numpy as np
from numpy.testing import assert_allclose

import linlab
from tests.textbook import UNIT_SQUARE, dhs5, groups, table


def test_mse_on_the_books_example():
    run = linlab.fit("mse", *groups([(1, 2), (2, 0)], [(3, 1), (2, 3)]))
    assert_allclose(run.weights, (11 / 3, -4 / 3, -2 / 3))


def test_mse_misses_a_separating_line():
    run = linlab.fit("mse", *dhs5(1, 2))
    assert_allclose(run.weights, (0.7826412336, -0.3339192160, 0.2878569349), atol=1e-10)
    assert (run.status, run.errors) == ("converged", 1)


def test_ho_kashyap():
    run = linlab.fit("ho-kashyap", *dhs5(2, 4), b0=0.5, rate=0.5, tolerance=0.001)
    assert (run.status, run.updates) == ("converged", 1291)
    assert_allclose(run.weights, (2.00378384, 0.28705303, 0.25648999), atol=1e-8)


def test_ho_kashyap_on_all_six_pairs():
    runs = {(i, j): linlab.fit("ho-kashyap", *dhs5(i, j)) for i in range(1, 4) for j in range(i + 1, 5)}
    assert runs.pop((1, 3)).status == "not-separable"
    assert {(run.status, run.errors) for run in runs.values()} == {("converged", 0)}
    assert max(run.updates for run in runs.values()) == 9062


def test_single_relaxation():
    run = linlab.fit("relaxation", *dhs5(1, 2), margin=1, tolerance=1e-5, order="restart")
    assert (run.status, run.updates) == ("converged", 21_795)
    assert_allclose(run.weights, (2.8618651845, -1.8326541643, 2.0185743316), atol=1e-9)


def test_batch_relaxation_diverges_at_rate_1_only():
    assert linlab.fit("relaxation", *dhs5(1, 2), update="batch", rate=1).status == "diverged"
    assert linlab.fit("relaxation", *dhs5(1, 2), update="batch").status == "converged"


def test_fisher_direction():
    data = groups([(4, 1), (2, 4), (2, 3), (3, 6), (4, 4)], [(9, 10), (6, 8), (9, 5), (8, 7), (10, 8)])
    run = linlab.fit("fisher", *data)
    assert_allclose(run.weights[1:] / np.linalg.norm(run.weights[1:]), (-0.9196, -0.3930), atol=1e-4)
    assert_allclose(run.details["direction"], (-0.9196, -0.3930), atol=1e-4)


def test_fisher_errors():
    assert linlab.fit("fisher", *table("dhs3", 2, 3)).errors == 4


def test_fisher_keeps_the_direction_without_scatter():
    run = linlab.fit("fisher", *UNIT_SQUARE)
    assert (run.errors, "singular" in run.reason) == (0, True)


def test_linear_machine():
    run = linlab.fit("linear-machine", *groups([(0, 0)], [(1, 1)], [(-1, 1)]), rivals="all")
    assert run.weights.tolist() == [[0, 0, -2], [-2, 2, 0], [-2, -2, 0]]


def test_only_the_fourth_class_is_separable_from_the_rest():
    members = linlab.fit("one-vs-rest", *dhs5(), base="max-margin").details["members"]
    assert [member["status"] for member in members] == ["not-separable"] * 3 + ["converged"]
