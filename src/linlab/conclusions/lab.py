"""The conclusions of the perceptron lab, which follows its first variant and compares the rest."""

from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

import numpy as np

from linlab.conclusions.roles import roles
from linlab.store.datasets import StoredData
from linlab.store.runs import StoredRun


class Lab:
    def __init__(self, stored: StoredData, runs: dict[str, StoredRun]) -> None:
        self.run = run = next(iter(runs.values()))
        samples, raw = stored.samples, stored.separability["raw"]
        self.two_classes = len(samples.classes) == 2
        self.in_plane = self.two_classes and samples.dimension == 2
        self.drawn = self.in_plane and run.moves_a_line
        self.side_by_side = list(zip_longest(*(np.flatnonzero(samples.y == c).tolist() for c in (0, 1))))
        self.moved_too_many = 0 < len(raw["removal"] or ()) < len(stored.moves)
        self.rises = int((run.history["criterion"].diff() > 0).sum()) if run.metrics["updates"] else 0

        # For each of two classes, the (row, share) of the samples that average to the same point.
        witness = raw["witness"] or {"rows": [], "coefficients": []}
        terms = list(zip(witness["rows"], witness["coefficients"], strict=True))
        self.averages = [[(row, share) for row, share in terms if samples.y[row] == c] for c in (0, 1)]

        self.converged = [run for run in self.converged_of(runs.values()) if run.method == "perceptron"]
        updates = {run: run.metrics["updates"] for run in self.converged}
        self.fewest, self.most = min(updates.values(), default=0), max(updates.values(), default=0)
        self.quickest = [run for run in updates if updates[run] == self.fewest]
        self.slowest = [run for run in updates if updates[run] == self.most]
        margins = {run: run.metrics["margin"] for run in self.converged if run.metrics["margin"]}
        self.best_margin = max(margins.values(), default=0)
        self.widest = [run for run in margins if margins[run] >= self.best_margin * (1 - 1e-9)]
        self.under_novikoff = [run for run in self.converged if _novikoff_applies(run.settings)]

        rescaled = runs.get(roles({name: run.settings for name, run in runs.items()})["rescaled"] or "")
        self.rescaled = rescaled if rescaled and rescaled.moves_a_line else None

    @staticmethod
    def converged_of(runs: Iterable[StoredRun]) -> list[StoredRun]:
        return [run for run in runs if run.status == "converged"]

    @staticmethod
    def stopped_pockets(runs: Iterable[StoredRun]) -> list[StoredRun]:
        return [run for run in runs if run.settings.get("pocket") and run.status == "step-limit"]

    @staticmethod
    def effect_of_rate(updates: list[int | None]) -> str:
        """From the updates at each rate, where None is a run that did not converge."""
        if None in updates:
            return "none converge" if set(updates) == {None} else "some converge"
        return "same" if len(set(updates)) == 1 else "varies"


def _novikoff_applies(settings: dict[str, Any]) -> bool:
    textbook = (settings["update"], settings["init"], settings["step"]) == ("single", "zeros", "fixed")
    return textbook and not (settings["margin"] or settings["rescale"] or settings["features"])
