"""The conclusions of the lecture report: the verdict on each claim, and where nonlinear rules pay."""

from collections.abc import Collection, Iterable
from typing import Any

from linlab.conclusions.ranking import clearly_better, rank
from linlab.store.datasets import StoredData
from linlab.store.runs import StoredRun

Runs = dict[str, dict[str, StoredRun]]


class Lecture:
    """`order` lists variants as the closing tables do. `asides` are the data sets and variants left out."""

    def __init__(
        self,
        data: dict[str, StoredData],
        runs: Runs,
        studies: dict[str, Any],
        order: Iterable[str],
        asides: Collection[str],
    ) -> None:
        self.metrics = {d: {v: run.metrics for v, run in trained.items()} for d, trained in runs.items()}
        self.holds = _claims(data, self.metrics, studies)
        self.confirmed = sum(self.holds.values())

        pair = runs["dhs5-12"]
        self.perceptron_is_steady = pair["perceptron"].history["errors"].is_monotonic_decreasing
        descent, tree = pair["batch-descent"], pair["tree"].metrics
        self.descent_left_a_solution = (
            self.holds["miss"] and descent.metrics["errors"] and descent.history["errors"].min() == 0
        )
        self.tree_errs_more = tree["held_out"] and tree["held_out"]["error_rate"] > tree["error_rate"]

        ran = [variant for trained in runs.values() for variant in trained]
        self.datasets = [name for name in data if name not in asides]
        self.variants = [name for name in dict.fromkeys([*order, *ran]) if name in ran and name not in asides]
        self.contests = {}  # by data set: the best linear run, and the best nonlinear one
        for name in self.datasets:
            ranking = rank(runs[name][variant] for variant in self.variants if variant in runs[name])
            if ranking and ranking.best_linear and ranking.nonlinear:
                self.contests[name] = ranking.best_linear, ranking.nonlinear[0]
        self.gained = [
            name for name, (linear, other) in self.contests.items() if clearly_better(other, linear)
        ]
        self.no_gain = [name for name in self.contests if name not in self.gained]


def _claims(data: dict[str, StoredData], metrics: dict[str, Any], studies: dict[str, Any]) -> dict[str, bool]:
    """Whether each claim holds, in the order in which they are numbered."""
    separable = {name: bool(stored.separability["separable"]) for name, stored in data.items()}
    pair, clusters = metrics["dhs5-12"], metrics["clusters"]
    distance, directions, bayes = studies["distance"], studies["directions"], studies["towards-bayes"]
    fewest, most = bayes["rows"][0], bayes["rows"][-1]
    *voting, machine = studies["undecided"]["rows"]

    def same_line(study: str) -> bool:
        second = studies[study]["rows"][1]
        return bool(second["same_direction"] and second["same_threshold"])

    def converged(variant: str) -> bool:
        return bool(pair[variant]["status"] == "converged")

    return {
        "normal": abs(distance["angle"] - 90) < 1e-6 and distance["largest_difference"] < 1e-6,
        "mapping": not separable["interval"] and metrics["interval"]["quadratic"]["errors"] == 0,
        "direction": directions["fisher"]["J"] >= directions["searched"]["J"] * (1 - 1e-9),
        "gaussian": same_line("bayes-fisher"),
        "converges": separable["dhs5-12"] and converged("perceptron") and pair["perceptron"]["errors"] == 0,
        "descent": converged("batch-descent") and converged("widrow-hoff"),
        "fisher": same_line("mse-fisher"),
        "bayes": most["to_best"] < fewest["to_best"] / 10 and most["to_bayes"] < 1.05 * bayes["floor"],
        "miss": separable["dhs5-12"] and bool(pair["mse"]["errors"]),
        "undecided": all(row["undecided"] for row in voting)
        and not machine["undecided"]
        and machine["convex"],
        "pieces": not separable["clusters"]
        and 0 in (clusters["subclass-means"]["errors"], clusters["piecewise"]["errors"]),
    }
