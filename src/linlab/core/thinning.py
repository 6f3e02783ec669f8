"""Showing a part of something long."""

import numpy as np

from linlab.core.samples import Indices


def evenly(count: int, most: int) -> Indices:
    """At most `most` of `count` positions, the first and last among them."""
    return np.unique(np.linspace(0, count - 1, min(count, most)).round().astype(int))
