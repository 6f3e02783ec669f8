import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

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
