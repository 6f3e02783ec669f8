"""Can a linear rule classify these samples without error? The verdict, with evidence either way."""

from dataclasses import asdict, dataclass
from itertools import combinations
from typing import Any

import numpy as np

from linlab.analysis.machine import machine_separates, separating_machine
from linlab.analysis.metrics import plain
from linlab.analysis.removal import fewest_to_remove
from linlab.core.samples import Floats, Indices, Label, Samples
from linlab.core.separation import Verdict, decide, widest_margin, widest_through_origin

MOST_CLASSES_LISTED = 100


@dataclass(frozen=True, eq=False)
class Witness:
    """A point in the convex hulls of two classes, which no hyperplane can put on both of its sides."""

    rows: tuple[int, ...]
    coefficients: Floats  # one per row; those of each class sum to 1
    point: Floats
    classes: tuple[Label, ...]


@dataclass(frozen=True)
class Pair:
    classes: tuple[Label, Label]
    separable: bool


@dataclass(frozen=True, eq=False, repr=False)
class Separability:
    """Rows count from 0. More than two classes are `separable` if a linear machine separates them."""

    separable: bool
    classes: tuple[Label, ...]
    samples: int
    weights: Floats | None = None  # the widest hyperplane, or a (C, d + 1) machine
    margin: float | None = None  # γ, the widest margin of Z through the origin
    radius: float | None = None  # R = max ‖z‖
    novikoff_bound: float | None = None  # (R/γ)²: most single-sample updates from a zero start
    geometric_margin: float | None = None  # from the widest hyperplane to the nearest sample
    witness: Witness | None = None
    removal: tuple[int, ...] | None = None  # the fewest rows whose removal separates two classes
    removal_exact: bool = False  # otherwise fewer might do
    removal_unique: bool | None = None  # whether no other set of that size does; None if unknown
    pairs: tuple[Pair, ...] = ()
    against_rest: tuple[bool, ...] = ()  # one per class

    def __bool__(self) -> bool:
        return self.separable

    def record(self) -> dict[str, Any]:
        return plain(asdict(self))

    def __repr__(self) -> str:
        verdict = "linearly separable" if self.separable else "not linearly separable"
        lines = [f"{self.samples} samples in {len(self.classes)} classes: {verdict}"]
        if self.margin is not None and self.weights is not None:
            lines += [
                f"widest hyperplane: {_listed(self.weights)}, margin {self.geometric_margin:.6g}",
                f"Novikoff's bound: {self.novikoff_bound:.6g} (R = {self.radius:.6g}, γ = {self.margin:.6g})",
            ]
        if self.witness:
            lines.append(f"hulls meet at {_listed(self.witness.point)}: rows {_listed(self.witness.rows)}")
        if self.removal:
            kind = "an upper bound" if not self.removal_exact else "the fewest possible"
            kind += ", and the only such choice" if self.removal_unique else ""
            lines.append(f"separable without {len(self.removal)} ({kind}): rows {_listed(self.removal)}")
        if self.pairs:
            lines += [
                f"separable pairs: {sum(pair.separable for pair in self.pairs)} of {len(self.pairs)}",
                f"classes separable from the rest: {sum(self.against_rest)} of {len(self.classes)}",
            ]
        return "\n  ".join(lines)


def analyse(samples: Samples) -> Separability:
    facts = _two_classes(samples) if len(samples.classes) == 2 else _several_classes(samples)
    return Separability(facts.get("weights") is not None, samples.classes, len(samples), **facts)


def _two_classes(samples: Samples) -> dict[str, Any]:
    radius = float(np.sqrt(1 + np.einsum("ij,ij->i", samples.X, samples.X).max()))
    verdict = decide(samples)
    if verdict.weights is None:
        removal = fewest_to_remove(samples)
        return {
            "radius": radius,
            "witness": _witness(samples, verdict, np.arange(len(samples))),
            "removal": removal.rows,
            "removal_exact": removal.exact,
            "removal_unique": removal.unique,
        }
    widest, through_origin = widest_margin(samples, verdict), widest_through_origin(samples, verdict)
    assert widest and through_origin
    ratio = radius / through_origin.margin
    return {
        "weights": widest.weights,
        "margin": through_origin.margin,
        "radius": radius,
        "novikoff_bound": ratio * ratio,
        "geometric_margin": widest.margin,
        "removal": (),
        "removal_exact": True,
        "removal_unique": True,
    }


def _several_classes(samples: Samples) -> dict[str, Any]:
    """A machine separates every pair, and hyperplanes that each cut off one class make a machine."""
    count = len(samples.classes)
    members = [np.flatnonzero(samples.y == i) for i in range(count)]
    pairs, entangled, witness = [], set(), None
    for i, j in combinations(range(count), 2):
        rows = np.concatenate([members[i], members[j]])
        names = samples.classes[i], samples.classes[j]
        pair = Samples(samples.X[rows], (samples.y[rows] == j).astype(np.intp), names, samples.features)
        verdict = decide(pair)
        pairs.append(Pair(names, verdict.weights is not None))
        if verdict.weights is None:
            witness = witness or _witness(pair, verdict, rows)
            entangled |= {i, j}
            if count > MOST_CLASSES_LISTED:
                return {"witness": witness}
    if count > MOST_CLASSES_LISTED:
        return {"weights": separating_machine(samples)}

    cuts = [None if i in entangled else _against_rest(samples, i) for i in range(count)]
    against_rest = tuple(cut is not None for cut in cuts)
    weights = np.array(cuts) if all(against_rest) else None
    if not witness and (weights is None or not machine_separates(weights, samples)):
        weights = separating_machine(samples)
    return {"weights": weights, "witness": witness, "pairs": tuple(pairs), "against_rest": against_rest}


def _against_rest(samples: Samples, i: int) -> Floats | None:
    return decide(
        Samples(samples.X, (samples.y != i).astype(np.intp), ("one", "rest"), samples.features)
    ).weights


def _witness(pair: Samples, verdict: Verdict, rows: Indices) -> Witness:
    """`rows` are the places of `pair`'s samples in the whole data set."""
    order = np.argsort(rows[verdict.support])
    support, shares = verdict.support[order], verdict.coefficients[order]
    y = pair.y[support]
    coefficients = shares / np.bincount(y, shares)[y]
    point = coefficients @ pair.X[support] / 2
    return Witness(tuple(rows[support].tolist()), coefficients, point, pair.classes)


def _listed(values: Floats | tuple[int, ...], most: int = 8) -> str:
    shown = [str(value) if isinstance(value, int) else f"{value:.6g}" for value in values[:most]]
    return f"({', '.join(shown)}{', …' if len(values) > most else ''})"
