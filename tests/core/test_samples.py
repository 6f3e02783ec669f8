import numpy as np
import pandas as pd
import pytest

from linlab import InputError
from linlab.core.samples import Samples


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ([-1, 1], (1, -1)),
        ([0, 1], (1, 0)),
        ([2, 1], (1, 2)),
        ([False, True], (True, False)),
        (["0", "1"], ("1", "0")),
        ([0, 1, 2], (0, 1, 2)),
        (["w10", "w2", "W1"], ("W1", "w2", "w10")),
    ],
)
@pytest.mark.parametrize("container", [list, np.array, pd.Series])
def test_the_order_of_classes(labels, classes, container):
    samples = Samples.from_labels(np.arange(len(labels)), container(labels))
    assert samples.classes == classes
    assert [samples.classes[i] for i in samples.y] == labels


@pytest.mark.parametrize("count", [2, 16, 300])
def test_a_rare_label_is_not_missed(count):
    labels = np.random.RandomState(0).randint(2, 2 + count, 5000)
    labels[1] = 1000
    samples = Samples.from_labels(np.zeros(5000), labels)
    np.testing.assert_array_equal(np.array(samples.classes)[samples.y], labels)
    np.testing.assert_array_equal(samples.counts, np.unique(labels, return_counts=True)[1])


@pytest.mark.parametrize(
    ("X", "y", "message"),
    [
        ([1, 2], [1, None], "missing label"),
        ([1, 2, 3], np.array([1, 2, np.nan]), "missing label"),
        ([1, 2], [1, 2, 1], "one label for each of the 2"),
        ([["a"], ["b"]], [1, 2], "real numbers"),
        ([[1, 2], [3]], [1, 2], "real numbers"),
        ([1j, 2], [1, 2], "real numbers"),
        ([], [], "a row per sample"),
    ],
)
def test_bad_arrays_are_refused(X, y, message):
    with pytest.raises(InputError, match=message):
        Samples.from_labels(X, y)
