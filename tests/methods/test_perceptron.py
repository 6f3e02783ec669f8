import numpy as np
import pytest

import linlab
from tests.textbook import UNIT_SQUARE, dhs5, groups, lab

CUBE = groups([(0, 0, 0), (1, 0, 0), (1, 0, 1), (1, 1, 0)], [(0, 0, 1), (0, 1, 1), (0, 1, 0), (1, 1, 1)])
LAB = {"init": "ones", "rate": 0.1}
BATCH = {"update": "batch"}


@pytest.mark.parametrize(
    ("data", "settings", "weights", "updates", "epochs"),
    [
        (lab(), {**LAB, **BATCH, "rescale": True}, (11.13631223, 16.54537451, -11.45570304), 22, 23),
        (lab(), {**LAB, **BATCH}, (2.6, 3.31, -2.4), 10, 11),
        (lab(), LAB, (1.4, 1.19, -0.79), 10, 4),
        (lab(moves=1), {**LAB, **BATCH}, (3.4, 4.07, -2.76), 29, 30),
        (UNIT_SQUARE, {}, (1, -2, 0), 5, 4),
        (CUBE, {}, (1, 2, -2, -2), 11, 5),
        (groups([(1, 4), (2, 3)], [(4, 1), (3, 2)]), {**BATCH, "init": [0, 0, 1]}, (0, -4, 5), 2, 3),
        (dhs5(1, 2), BATCH, (34, -30.4, 34.1), 23, 24),
        (dhs5(2, 3), BATCH, (-19, 41.4, -48.6), 16, 17),
    ],
)
def test_published_answers(data, settings, weights, updates, epochs):
    run = linlab.fit("perceptron", *data, **settings)
    assert (run.status, run.updates, run.epochs, run.errors) == ("converged", updates, epochs, 0)
    np.testing.assert_allclose(run.weights, weights, atol=1e-8)
    assert list(run.history["update"]) == list(range(updates + 1))
