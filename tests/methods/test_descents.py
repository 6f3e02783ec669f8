"""LMS, relaxation, Ho-Kashyap and the widest margin."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import linlab
from tests.methods.cases import blobs, normalised, separable, skewed, xor
from tests.textbook import dhs5, groups


@pytest.mark.parametrize("targets", ["ones", "fisher"])
@pytest.mark.parametrize(("update", "nearness"), [("batch", 1e-5), ("single", 0.06)])
def test_descent_reaches_the_pseudo_inverse(update, nearness, targets):
    run = linlab.fit("lms", *dhs5(1, 2), update=update, targets=targets)
    assert run.status == "converged"
    assert_allclose(run.weights, linlab.fit("mse", *dhs5(1, 2), targets=targets).weights, atol=nearness)


@pytest.mark.parametrize("step", ["fixed", "1/k"])
@pytest.mark.parametrize("update", ["single", "batch"])
def test_lms_follows_its_formula(update, step):
    Z, path = normalised(*dhs5(1, 2)), [np.zeros(3)]
    for rows in 3 * ([Z] if update == "batch" else list(Z[:, None])):
        rho = 0.001 / (len(path) if step == "1/k" else 1)
        path.append(path[-1] - rho * rows.T @ (rows @ path[-1] - 1))
    run = linlab.fit("lms", *dhs5(1, 2), update=update, step=step, rate=0.001, max_epochs=3)
    assert_allclose(run.trace.weights(), path, atol=1e-15)
    assert_allclose(run.history["criterion"], ((np.array(path) @ Z.T - 1) ** 2).sum(axis=1))


@pytest.mark.parametrize("method", ["lms", "relaxation"])
@pytest.mark.parametrize("update", ["single", "batch"])
@pytest.mark.parametrize(
    ("scale", "offset"), [(1, 0), (1e4, 0), (1e9, 0), (1, 1e9), ([1e-6, 1, 1e3, 1e6], 170)]
)
def test_no_default_rate_diverges(method, update, scale, offset):
    X, y = skewed(1, N=40)
    run = linlab.fit(method, X * scale + offset, y, update=update, max_epochs=100)
    assert run.status in {"converged", "step-limit"}
    assert np.abs(run.model.g(X * scale + offset)).max() < 100


@pytest.mark.parametrize("update", ["single", "batch"])
def test_a_large_rate_is_reported_and_a_crawl_is_not_convergence(update):
    X, y = dhs5(1, 2)
    assert linlab.fit("lms", X, y, update=update, rate=1).status == "diverged"
    assert linlab.fit("lms", X + 1e9, y, update=update, max_epochs=50).status == "step-limit"


def test_batch_relaxation_follows_its_formula():
    Z, a = normalised(*dhs5(1, 2)), np.zeros(3)
    for _ in range(20):
        a = a + 0.1 * sum((2 - a @ z) * z / (z @ z) for z in Z if 2 - a @ z > 0.001)
    run = linlab.fit("relaxation", *dhs5(1, 2), update="batch", rate=0.1, margin=2, max_epochs=20)
    assert_allclose(run.weights, a)


def test_relaxation_does_not_take_zero_weights_for_a_solution():
    assert linlab.fit("relaxation", *dhs5(1, 2), margin=0).status == "not-applicable"


@pytest.mark.parametrize("seed", range(5))
def test_converged_means_the_margin_is_met(seed):
    X, y = separable(seed, gap=0.5)
    for method, settings in [
        ("relaxation", {}),
        ("relaxation", {"update": "batch"}),
        ("ho-kashyap", {}),
        ("max-margin", {}),
    ]:
        run = linlab.fit(method, X, y, **settings)
        assert run.status == "converged"
        assert (normalised(X, y) @ run.weights).min() >= 0.999


def test_ho_kashyaps_criterion_never_rises():
    criterion = linlab.fit("ho-kashyap", *dhs5(1, 2)).history["criterion"]
    assert criterion.is_monotonic_decreasing
    assert criterion.iloc[-1] <= 20 * 0.001**2 < criterion.iloc[0]


@pytest.mark.parametrize("method", ["ho-kashyap", "max-margin"])
def test_overlap_is_called_not_separable(method):
    for data in (xor(), groups([(0, 0), (1, 1)], [(0, 1), (1, 0)]), blobs(distance=1), skewed(2)):
        run = linlab.fit(method, *data)
        assert (run.status, run.errors > 0) == ("not-separable", True)


@pytest.mark.parametrize("gap", [1e-3, 1e-7, 1e-11])
def test_thinly_separable_data_is_never_condemned(gap):
    X, y = groups([[-100], [-1], [0]], [[gap], [1], [2]])
    assert linlab.fit("ho-kashyap", X, y, max_epochs=1000).status != "not-separable"
    assert linlab.fit("max-margin", X, y).details["margin"] == pytest.approx(gap / 2, rel=1e-3)


def test_a_verdict_on_a_map_or_a_member_is_not_laid_on_separable_data():
    in_a_row = groups([[0], [1]], [[3], [4]], [[6], [7]])
    assert linlab.separability(*in_a_row).separable
    run = linlab.fit("one-vs-rest", *in_a_row, base="ho-kashyap")
    assert (run.status, run.details["members"][1]["status"]) == ("step-limit", "not-separable")
    folded = linlab.fit("max-margin", *groups([[-1]], [[1]]), features={"rbf": {"centers": [[0]]}})
    assert folded.status == "step-limit"


def test_the_widest_margin_names_its_support():
    run = linlab.fit("max-margin", *groups([(3, 3), (4, 3)], [(1, 1)]))
    assert_allclose(run.weights, (-2, 0.5, 0.5))
    assert run.details == {"margin": pytest.approx(2**0.5), "support": [0, 2]}
