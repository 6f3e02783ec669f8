"""One small data set, to be written in many ways."""

import numpy as np

X = np.random.RandomState(0).uniform(-9, 9, (24, 3)).round(2)
LABELS = ["cat", "dog"] * 12
NUMBERS = [1, 2] * 12
HEADER = ["height", "width", "depth", "kind"]


def rows(labels=LABELS):
    return [[*map(str, x), str(label)] for x, label in zip(X, labels, strict=True)]


def text(table, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in table)


def numbered(table, first=1):
    return [[i, *row] for i, row in enumerate(table, first)]


def labels_of(samples):
    return [samples.classes[i] for i in samples.y]


def assert_same(reading, labels=LABELS):
    np.testing.assert_array_equal(reading.samples.X, X)
    assert labels_of(reading.samples) == labels
    assert reading.dropped_rows == 0


def said(reading):
    return "\n".join(note["en"] for note in reading.notes)
