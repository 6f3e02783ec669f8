"""The perceptron rule for several classes."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from linlab.core.samples import Floats
from linlab.grading.diagnosis.families.family import Family
from linlab.grading.diagnosis.families.perceptron import FROZEN, ONE_CLASS
from linlab.grading.diagnosis.way import Way

LARGE = 2.0**40


class Machine(Family):
    called = r"machine|kesler|multi|多类"
    corrects_errors = seeks_no_errors = True

    def conventions(self, way: Way) -> Iterator[Way]:
        if way.setting("rivals") == "best" and (start := way.start) is not None:
            for lean in (1e-12, -1e-12):
                rows = np.broadcast_to(start, (len(way.samples.classes), start.shape[-1])).copy()
                rows[:, 0] += lean * np.arange(len(rows))
                yield way.set(init=tuple(map(tuple, rows))).by("ties-to-one-class", ONE_CLASS)
        yield from super().conventions(way)

    def mistakes(self, way: Way) -> Iterator[Way]:
        yield from super().mistakes(way)
        if way.symmetric:  # in units this large, the 1 beside each sample moves the bias by next to nothing
            large = replace(way, prepare=lambda s: replace(s, X=s.X * LARGE), alter=_from_large_units)
            yield large.set(rate=way.setting("rate") / LARGE**2).at_fault("frozen-bias", FROZEN)

    def rate_only_scales(self, way: Way) -> bool:
        return way.symmetric


def _from_large_units(A: Floats) -> Floats:
    return A * np.append(0, np.full(A.shape[-1] - 1, LARGE))
