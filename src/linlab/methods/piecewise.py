"""A piecewise linear machine, g_i = max over k of g_ik, trained by error correction."""

from functools import partial
from typing import Literal

import numpy as np
from pydantic import PositiveFloat

from linlab.core.features import Seed
from linlab.core.method import Method, PerClass, per_class
from linlab.core.models.pieces import Pieces
from linlab.core.run import Run
from linlab.core.samples import Samples
from linlab.core.trace import Trace
from linlab.methods.linear_machine import corrections, judge
from linlab.training.runner import Epochs, descend, epoch_limit, pocketed


class Piecewise(Method):
    """Unless the true class's best piece wins, add the sample to it and subtract it from the best rival."""

    name = "piecewise"

    pieces: PerClass = 2
    """Linear pieces in each class: one number for all, or a list."""
    rate: PositiveFloat = 1.0
    """The step ρ."""
    order: Literal["cyclic", "shuffle"] = "cyclic"
    """As in the file, or shuffled for each pass."""
    pocket: bool = False
    """If it does not converge, return the weights that made the fewest errors."""
    max_epochs: Epochs = None
    """Most passes. Unset: 1,000, and fewer on large data."""
    seed: Seed = 0
    """For the small starting weights, and for `shuffle`."""

    def train(self, samples: Samples) -> Run:
        owners = np.repeat(np.arange(len(samples.classes)), per_class("pieces", self.pieces, samples))
        start = np.random.RandomState(self.seed).uniform(-0.01, 0.01, (len(owners), samples.dimension + 1))
        trace = Trace(start, samples, partial(judge, samples, owners))
        passes = partial(corrections, start, samples, owners, self.rate, False, self.order, self.seed)
        model = partial(Pieces, owners=owners)
        run = descend(trace, passes, epoch_limit(self.max_epochs, samples, usual=1000), model=model)
        return pocketed(run, model) if self.pocket else run
