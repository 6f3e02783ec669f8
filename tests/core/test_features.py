import numpy as np
import pytest
from numpy.testing import assert_allclose

import linlab
from tests.methods.cases import blobs, xor
from tests.textbook import dhs5, groups


def test_standardising_reports_in_the_units_of_the_data():
    X, y = dhs5(1, 2)
    X = X * [1000, 0.01] + [5, 70]
    standard = (X - X.mean(axis=0)) / X.std(axis=0)
    run, by_hand = (
        linlab.fit("perceptron", X, y, features="standardise"),
        linlab.fit("perceptron", standard, y),
    )
    for ours, theirs in [(run.weights, by_hand.weights), (run.trace.weights(), by_hand.trace.weights())]:
        assert_allclose(
            ours[..., 1:] @ X.T + ours[..., :1], theirs[..., 1:] @ standard.T + theirs[..., :1], atol=1e-8
        )
    assert_allclose(run.history[["criterion", "errors"]], by_hand.history[["criterion", "errors"]], atol=1e-8)
    assert_allclose(run.samples.X, X)


@pytest.mark.parametrize(
    "method", ["perceptron", "relaxation", "lms", "linear-machine", "piecewise", "pairwise"]
)
def test_standardising_rescues_descent_on_offset_data(method):
    X, y = blobs()
    run = linlab.fit(method, X + 1e9, y, features="standardize")
    assert (run.status, run.errors) == ("converged", 0)


def test_a_class_inside_an_interval_needs_the_square():
    X, y = groups([[-3], [-2], [2], [3]], [[-1], [0], [1]])
    run = linlab.fit("perceptron", X, y, features={"polynomial": 2})
    assert (run.status, run.weights, run.details["mapped_features"]) == ("converged", None, ["x1", "x1^2"])
    assert list(np.polyval(run.details["mapped_weights"][::-1], X[:, 0]) > 0) == list(y == 1)
    assert list(run.predict([-9, 0.5, 9])) == [1, 2, 1]


def test_an_rbf_network_solves_xor():
    assert linlab.fit("mse", *xor(), features={"rbf": {"centers": 4}}).errors == 0
    X, y = groups([(0, 0), (1, 1)], [(0, 1), (1, 0)])
    run = linlab.fit("mse", X, y, features={"rbf": {"centers": [[1, 1], [0, 0]], "width": 0.5**0.5}})
    assert_allclose(run.model.transform(X), np.exp(-np.array([[2, 0], [0, 2], [1, 1], [1, 1]])))
    assert_allclose(run.model.g(X), [1, 1, -1, -1])


def test_a_map_that_would_explode_is_refused():
    run = linlab.fit("fisher", *blobs(d=784), features={"polynomial": 3})
    assert (run.status, "80,931,144 features" in run.reason) == ("not-applicable", True)
    X, y = blobs()
    assert "overflowed" in linlab.fit("mse", X * 1e20, y, features={"polynomial": 20}).reason


@pytest.mark.parametrize(
    ("features", "message"),
    [
        ("standarize", "Did you mean 'standardize'"),
        ({"rbf": {"centres": 3}}, "Did you mean 'centers'"),
        ({"standardize": True, "polynomial": 2}, "one map per entry"),
        ([{"polynomial": 0}], "features.1.polynomial: should be greater than 0"),
    ],
)
def test_mistakes_in_the_setting_are_named(features, message):
    with pytest.raises(linlab.InputError, match=message):
        linlab.fit("fisher", *blobs(), features=features)
