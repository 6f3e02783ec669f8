import numpy as np
import pytest

from linlab.analysis.separability import analyse
from linlab.core.samples import Samples
from linlab.readers.generated import Generator
from linlab.support.errors import InputError
from tests.textbook import ROOT


@pytest.mark.parametrize("kind", ["gaussians", "xor", "clusters", "interval", "ring"])
def test_the_seed_fixes_the_samples(kind):
    first, again, other = (Generator(kind=kind, samples=61, seed=seed).samples_drawn() for seed in (1, 1, 2))
    assert np.array_equal(first.X, again.X) and not np.array_equal(first.X, other.X)
    assert first.classes == (1, 2) and first.counts.tolist() == [31, 30]


def test_classes_can_differ_in_size():
    assert Generator(kind="gaussians", samples=(9, 2)).samples_drawn().counts.tolist() == [9, 2]


def test_gaussians_have_the_stated_means_and_covariance():
    generator = Generator(kind="gaussians", samples=60_000, classes=3, spread=0.5)
    drawn, (means, covariance) = generator.samples_drawn(), generator.gaussians()
    for i, mean in enumerate(means):
        assert drawn.X[drawn.y == i].mean(axis=0) == pytest.approx(mean, abs=0.02)
        assert np.cov(drawn.X[drawn.y == i].T) == pytest.approx(covariance, abs=0.02)


@pytest.mark.parametrize("kind", ["xor", "interval", "ring"])
def test_these_need_a_second_degree_term(kind):
    drawn = Generator(kind=kind, samples=60, spread=0.5).samples_drawn()
    products = (drawn.X[:, :, None] * drawn.X[:, None]).reshape(len(drawn), -1)
    assert not analyse(drawn).separable
    assert analyse(Samples.from_labels(np.column_stack([drawn.X, products]), drawn.y)).separable


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"kind": "xor", "classes": 3}, "has two classes"),
        ({"kind": "clusters", "classes": 5, "samples": 4}, "cannot fill"),
        ({"kind": "gaussians", "samples": [5, 5, 5]}, "lists 3 counts"),
        ({"kind": "spiral"}, "gaussians"),
    ],
)
def test_impossible_requests_are_explained(given, message):
    with pytest.raises(InputError, match=message):
        Generator.parse(given, "generate")


def test_iris_has_fishers_own_values():
    from sklearn.datasets import load_iris

    table = np.loadtxt(ROOT / "data" / "iris.csv", delimiter=",", skiprows=1, usecols=range(4))
    assert np.array_equal(table, load_iris().data)
