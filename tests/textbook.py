"""The textbook's tables, read without linlab's reader."""

from pathlib import Path

import numpy as np

ROOT = Path(__file__).parent.parent


def table(name, *classes):
    """X and y for these classes of a file in data/, class after class."""
    rows = np.loadtxt(ROOT / "data" / f"{name}.csv", delimiter=",", skiprows=1)
    if classes:
        rows = np.concatenate([rows[rows[:, -1] == label] for label in classes])
    return rows[:, :-1], rows[:, -1].astype(int)


def dhs5(*classes):
    return table("dhs5", *classes)


def lab(moves=2):
    """The lab's two classes with none, one or both of its samples moved."""
    X, y = dhs5(1, 3)
    for row, to in [(12, (2.9, 8)), (10, (-3.0, 6))][:moves]:
        X[row] = to
    return X, y


def groups(*classes):
    """X and y from a list of points per class, labelled 1, 2 …"""
    X = np.array([point for points in classes for point in points], dtype=float)
    return X, np.repeat(np.arange(len(classes)) + 1, [len(points) for points in classes])


UNIT_SQUARE = groups([(0, 0), (0, 1)], [(1, 0), (1, 1)])
