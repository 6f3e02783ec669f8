"""A plugin's method is reported like a built-in one, but for its code."""

import pytest

from tests.course import make_course, markdown_of, prose

PLUGIN = """\
import numpy as np
import linlab

def normalised(X, y):
    return np.c_[np.ones(len(X)), X] * y[:, None]

@linlab.method("halving")
def halving(X, y):
    Z = normalised(X, y)
    yield (a := np.zeros(Z.shape[1]))
    while (wrong := Z @ a <= 0).any():
        yield (a := a + Z[wrong].sum(axis=0) / 2)

@linlab.method("closed")
def closed(X, y):
    return normalised(X, y).mean(axis=0)

@linlab.method("stuck")
def stuck(X, y):
    while len(X):
        pass
    yield

@linlab.method("means", multiclass=True)
def means(X, y):
    a = np.zeros((y.max() + 1, X.shape[1] + 1))
    yield a
    for x, c in zip(X, y):
        a[c] += np.r_[1, x]
        yield a
"""


@pytest.mark.parametrize(
    ("classes", "first", "sentence"),
    [
        ([1, 2], {"method": "halving"}, "The variant first came to its end after 23 updates."),
        (
            [1, 3],
            {"method": "halving", "max_epochs": 5},
            "first did not finish (step limit) after 5 updates.",
        ),
        ([1, 2, 3], {"method": "means"}, "that of the linear machine, which this method need not minimise"),
        ([1, 2], {"method": "closed"}, "The variant batch converged after 23 updates"),
        ([1, 2], {"method": "stuck", "max_seconds": 0.01}, "| first | step limit |"),
    ],
)
def test_the_data_report(tmp_path, classes, first, sentence):
    (make_course(tmp_path) / "extensions.py").write_text(PLUGIN)
    config = {
        "plugins": ["extensions.py"],
        "datasets": {"d": {"path": "data/dhs5.csv", "classes": classes, "evaluate": {"split": 0.5}}},
        "variants": {"first": first, "batch": {"method": "perceptron", "update": "batch", "max_epochs": 50}},
        "reports": {
            "r": {"template": "data", "title": "T", "datasets": ["d"], "variants": ["first", "batch"]}
        },
    }
    en, zh = map(prose, markdown_of(tmp_path, config, draw=True).values())
    assert sentence in en
    assert f"{first['method']}. A method that this course adds." in en and "本课程添加的方法" in zh
    assert ("comes from a plugin" in en) == (first["method"] != "closed") and "normalised(X" not in en
