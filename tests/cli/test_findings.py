"""The sentences of the report on one data set follow from the data, in both languages."""

import numpy as np
import pandas as pd
import pytest

from linlab.core.samples import Samples
from linlab.figures.decisions import _best_pair
from tests.course import markdown_of, prose

RANDOM = np.random.RandomState(0)


@pytest.fixture
def sentences(tmp_path):
    def compose(frame, **variants):
        frame.to_csv(tmp_path / "a.csv", index=False)
        report = {"template": "data", "title": "A", "datasets": ["a"], "variants": list(variants)}
        dataset = {"path": "a.csv", "evaluate": {"folds": 4, "repeats": 1}}
        config = {"datasets": {"a": dataset}, "variants": variants, "reports": {"r": report}}
        texts = markdown_of(tmp_path, config)
        return [prose(texts[lang]) for lang in ("en", "zh")]

    return compose


def test_a_class_between_two_others(sentences):
    y = np.repeat([0, 1, 2], 40)
    frame = pd.DataFrame({"a": 10 * y + RANDOM.rand(120), "b": RANDOM.rand(120), "still": 7, "label": y})
    en, zh = sentences(
        frame, rest={"method": "one-vs-rest", "base": "fisher"}, mean={"method": "nearest-mean"}
    )
    assert "still is the same in every sample" in en
    assert "其中 still 在所有样本上取值相同" in zh
    assert "cut off each of the classes 0 and 2 from all the others" in en
    assert "分开的类别是“0”、“2”。" in zh
    assert "rest leaves 33.3% of the held-out samples undecided" in en
    assert "mean gets none of them wrong" in en


def test_a_ring_needs_a_nonlinear_rule(sentences):
    angle, y = RANDOM.uniform(0, 2 * np.pi, 200), np.arange(200) % 2
    radius = 1 + 4 * y + RANDOM.rand(200)
    frame = pd.DataFrame({"a": radius * np.cos(angle), "b": radius * np.sin(angle), "label": y})
    en, zh = sentences(
        frame, fisher={"method": "fisher"}, curved={"method": "gaussian-bayes", "covariance": "separate"}
    )
    assert "The linear rules tried here fall short" in en
    assert "线性判别函数不够用" in zh
    assert "the same in every sample" not in en


def test_the_pair_of_features_shown_is_the_best_that_can_be_seen():
    y = np.arange(60) % 2
    noise = RANDOM.randn(3, 60)
    X = np.column_stack([y, noise[0], noise[1] + 2 * y, np.full(60, 7), noise[2] + 9 * y])
    assert _best_pair(Samples.from_labels(X, y)).features == ("x5", "x3")
