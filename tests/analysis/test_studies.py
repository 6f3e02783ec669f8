import numpy as np
import pytest

from linlab.analysis.studies import distance, fisher_criterion, same_boundary, towards_bayes, undecided
from linlab.core.samples import Samples, augment
from linlab.methods import create
from linlab.readers.generated import Generator
from linlab.support.errors import InputError
from tests.textbook import UNIT_SQUARE, dhs5, groups

MSE, FISHER = create({"method": "mse"}), create({"method": "fisher"})


def test_distances_to_a_vertical_line():
    found = distance.study(Samples.from_labels(*UNIT_SQUARE), [create({"method": "perceptron"})])
    assert found["angle"] == 90
    assert [(row["r"], row["measured"]) for row in found["examples"]] == [(0.5, 0.5), (-0.5, 0.5)]


def test_the_search_finds_the_published_fisher_direction():
    data = groups([(4, 1), (2, 4), (2, 3), (3, 6), (4, 4)], [(9, 10), (6, 8), (9, 5), (8, 7), (10, 8)])
    found = fisher_criterion.study(Samples.from_labels(*data), [FISHER])
    assert found["searched"]["angle"] == pytest.approx(np.degrees(np.arctan2(0.3930, 0.9196)), abs=0.1)
    assert found["fisher"]["J"] >= found["searched"]["J"] > found["means"]["J"]


def test_a_different_line_is_not_called_the_same():
    methods = [FISHER, MSE, create({"method": "nearest-mean"})]
    rows = same_boundary.study(Samples.from_labels(*dhs5(1, 2)), methods)["rows"]
    assert [row["same_direction"] for row in rows] == [True, True, False]


def test_the_integrals_agree_with_sampling():
    from scipy.stats import multivariate_normal

    found = towards_bayes.study(None, [MSE], sizes=[100], repeats=1)
    generator = Generator(kind="gaussians", samples=200_000)
    drawn, (means, covariance) = generator.samples_drawn(), generator.gaussians()
    p1, p2 = (multivariate_normal(mean, covariance).pdf(drawn.X) for mean in means)
    residual = np.linalg.lstsq(augment(drawn.X), (p1 - p2) / (p1 + p2))[1][0]
    assert found["floor"] == pytest.approx(residual / len(drawn), rel=0.02)
    assert found["bayes_error"] == pytest.approx(np.mean((p1 < p2) != drawn.y), abs=0.002)


def test_undecided_area_and_convexity():
    corners = Samples.from_labels(*groups([(1, -1)], [(-1, 1)], [(-1, -1)]))
    base = {"method": "max-margin"}
    (row,) = undecided.study(corners, [create({"method": "one-vs-rest", "base": base, "eliminate": True})])[
        "rows"
    ]
    assert row == {"undecided": pytest.approx(0.25, abs=0.01), "convex": True}  # the fourth quadrant
    xor = Generator(kind="xor").samples_drawn()
    assert undecided.study(xor, [create({"method": "tree"})])["rows"] == [{"undecided": 0, "convex": False}]


@pytest.mark.parametrize("module", [distance, fisher_criterion, same_boundary])
def test_a_study_of_two_classes_refuses_four(module):
    with pytest.raises(InputError, match="The study"):
        module.study(Samples.from_labels(*dhs5()), [FISHER])
