"""Criteria that several methods share. Each takes k stacked weights, and gives J and the errors of each."""

import numpy as np

from linlab.core.samples import Floats, Indices, Samples


def wrong_side(margins: Floats) -> Indices:
    """How many samples lie on the wrong side of the boundary or on it."""
    return (~(margins > 0)).sum(axis=-1)


def perceptron_criterion(samples: Samples, weights: Floats, margin: float = 0.0) -> tuple[Floats, Indices]:
    """J_p = Σ (b − a·z) over the samples with a·z ≤ b."""
    margins = samples.margins(weights)
    return np.maximum(margin - margins, 0).sum(axis=-1), wrong_side(margins)


def machine_criterion(
    samples: Samples, weights: Floats, owners: Indices | None = None
) -> tuple[Floats, Indices]:
    """By how much, in all, the best rivals beat the true classes. Discriminant k is of class owners[k]."""
    g = weights[..., 1:] @ samples.X.T + weights[..., :1]
    own = (np.arange(weights.shape[-2]) if owners is None else owners)[:, None] == samples.y
    lead = np.where(own, g, -np.inf).max(axis=-2) - np.where(own, -np.inf, g).max(axis=-2)
    return np.maximum(-lead, 0).sum(axis=-1), wrong_side(lead)
