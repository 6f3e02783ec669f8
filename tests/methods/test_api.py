import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure
from scipy.sparse import csr_array

import linlab
from tests.methods.cases import SPECS, blobs, capped, named
from tests.textbook import UNIT_SQUARE, dhs5


def test_a_run_reads_as_a_summary():
    assert str(linlab.fit("perceptron", *UNIT_SQUARE)).splitlines() == [
        "status   converged. Pass 4 found no wrong sample.",
        "data     4 samples, 2 features",
        "classes  ω1 = 1, ω2 = 2",
        "updates  5 in 4 epochs",
        "errors   0 of 4 training samples",
        "weights  [1, -2, 0] (bias first)",
    ]


def test_classes_pick_and_order():
    forward, backward = (linlab.fit("mse", *dhs5(), classes=order) for order in ([1, 2], [2, 1]))
    assert (backward.classes, len(backward.samples)) == ([2, 1], 20)
    np.testing.assert_allclose(backward.weights, -forward.weights)
    assert linlab.separability(*dhs5(), classes=[1, 2]).separable
    assert not linlab.separability(*dhs5(), classes=[1, 3]).separable


def test_a_data_frame_lends_its_column_names():
    X = pd.DataFrame({"身高 (cm)": [160, 180], "weight": [50, 70]})
    run = linlab.fit(
        "tree", X, pd.Series(["f", "m"]), root={"if": "身高 (cm) <= 170", "then": "f", "else": "m"}
    )
    assert list(run.predict(X)) == ["f", "m"] == list(run.predict(X[["weight", "身高 (cm)"]]))


def test_identifiers_are_not_taken_for_classes():
    run = linlab.fit("fisher", np.arange(20_000), np.arange(20_000))
    assert (run.status, "20,000 classes" in run.reason) == ("not-applicable", True)


def test_infinity_is_refused_even_where_its_weight_is_zero():
    run = linlab.fit("perceptron", *UNIT_SQUARE)
    with pytest.raises(linlab.InputError, match="row 1, column 2"):
        run.predict([[0, np.inf]])


def test_a_run_that_does_not_apply_neither_predicts_nor_plots():
    run = linlab.fit("perceptron", *dhs5())
    for refused in (run.plot, lambda: run.predict([[0, 0]])):
        with pytest.raises(linlab.InputError, match="separates two classes"):
            refused()


def test_plot_draws_the_boundary_on_the_given_axes():
    run, ax = linlab.fit("mse", *dhs5(1, 2)), Figure().add_subplot()
    assert run.plot(ax) is ax
    corners = [patch.get_path().vertices[:-1] for patch in ax.patches]
    assert [np.isclose(run.model.g(points), 0).sum() for points in corners] == [2, 2]


@pytest.mark.slow
@pytest.mark.parametrize("d", [1, 2, 4])
@pytest.mark.parametrize("spec", SPECS, ids=named)
def test_every_run_plots_itself(spec, d):
    X, y = blobs(d=d)
    assert linlab.fit(X=X, y=y, **capped(spec)).plot().has_data()
    pyplot.close()


@pytest.mark.parametrize("method", ["perceptron", "fisher", "linear-machine", "pairwise"])
def test_a_run_survives_changes_to_its_input_and_its_weights(method):
    X, y = (np.array(part, dtype=float) for part in UNIT_SQUARE)
    run, untouched = linlab.fit(method, X, y), linlab.fit(method, *UNIT_SQUARE)
    X *= -3
    y[:] = 0
    if (weights := run.weights) is not None:
        weights *= -1
    assert run.errors == 0
    numbers = [each.history.select_dtypes("number") for each in (run, untouched)]
    pd.testing.assert_frame_equal(*numbers)


def test_a_large_input_that_changed_is_not_read_again():
    X = np.random.RandomState(0).randn(2000, 60)
    run = linlab.fit("mse", X, X[:, 0] > 0)
    X[:, 3] *= 2
    for lazy in ("errors", "history"):
        with pytest.raises(linlab.InputError, match="changed since training"):
            getattr(run, lazy)


@pytest.mark.parametrize(
    "labels",
    [
        pd.Series([(1, 2), (1, 2), (3, 4), (3, 4)]),
        np.array(["2020", "2020", "2021", "2021"], dtype="datetime64[ns]"),
        [10**400, 10**400, 3, 3],
    ],
)
def test_unusual_labels_come_back_as_given(labels):
    assert list(linlab.fit("perceptron", UNIT_SQUARE[0], labels).predict(UNIT_SQUARE[0])) == list(labels)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"X": np.ma.masked_equal(UNIT_SQUARE[0], 1)}, "row 2, column 2"),
        ({"X": np.array(["2020", "NaT", "2021", "2022"], dtype="datetime64[D]")}, "datetime"),
        ({"X": [10**400, 1, 2, 3]}, "real numbers"),
        ({"X": csr_array(UNIT_SQUARE[0])}, "toarray"),
        ({"y": np.ma.masked_equal([1, 1, 2, 3], 3)}, "missing label"),
        ({"y": pd.Series([[1], [1], [2], [2]])}, "one number or text"),
        ({"classes": 1}, "list of labels"),
    ],
)
def test_input_that_cannot_be_meant_is_refused(changes, message):
    with pytest.raises(linlab.InputError, match=message):
        linlab.fit("mse", **{"X": UNIT_SQUARE[0], "y": UNIT_SQUARE[1], **changes})


def test_named_features_are_never_taken_for_each_other():
    run = linlab.fit("perceptron", pd.DataFrame(UNIT_SQUARE[0], columns=["a", "b"]), UNIT_SQUARE[1])
    assert list(run.predict(pd.Series({"b": 0, "a": 1}))) == [2]
    with pytest.raises(linlab.InputError, match="has the columns"):
        run.predict(pd.DataFrame({"b": [0], "c": [1]}))
