"""Made-up answers files whose truth is known, written without sight of the grader.

for assignment in assignments(seed):
    made = hand_ins(assignment, "mistake", 20, seed)
    assignment_file, submissions = assignment.write(folder / assignment.name, made)
"""

import json
import random
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

import numpy as np

from tests.grading.generated.algorithms import separates
from tests.grading.generated.assignments import TASK, assignments, run

__all__ = ["KINDS", "HandIn", "assignments", "hand_ins"]

KINDS = ("right", "mistake", "made-up")
PATIENCE = 300  # updates after which a mistaken run is given up
LAB_EDITS = [((3, 0, (-3.0, 6.0)), (3, 2, (2.9, 8.0))), ((3, 2, (2.9, 8.0)),), ((3, 2, (1.0, 6.5)),)]
ROUNDINGS = {
    "4 decimals": lambda value: f"{value:.4f}",
    "4 decimals, no padding": lambda value: repr(round(value, 4)),
    "4 digits": lambda value: repr(float(f"{value:.4g}")),
}


@dataclass(frozen=True)
class HandIn:
    student: str
    kind: str
    text: str  # the answers file
    mistake: str | None  # the one that was made
    names: frozenset  # every diagnosis that is true of the result
    how: dict  # conventions and details, for reading a failure


def hand_ins(assignment, kind, count, seed=0):
    """`count` hand-ins of one of KINDS, or none where the task admits no such hand-in."""
    rng = random.Random(f"{seed} {assignment.name} {kind}")
    draw = {"right": _right, "mistake": _mistaken, "made-up": _made_up}[kind]
    made = []
    for _ in range(100 * count if _admits(assignment, kind) else 0):
        if drawn := draw(assignment, rng):
            made.append(HandIn(f"{kind}-{len(made):04}", kind, *drawn))
        if len(made) == count:
            break
    return made


def _admits(task, kind):
    if kind == "made-up":
        return task.separable and "init" in task.settings
    if kind == "mistake":
        return len(_mistakes(task)) > 1  # a class of nothing but NaN would flatter the grader
    return not _needs_edits(task) or "allow_edits" in task.extras


def _needs_edits(task):
    return task.method == "perceptron" and not task.separable


# Conventions


def _paths(task):
    """The conventions that can change more than the scale of the result."""
    choices = {} if task.method == "linear-machine" else {"flip": [False, True]}
    if task.settings.get("update") == "single" and "order" not in task.settings:
        choices["order"] = ["cyclic", "restart", "interleaved"]
    if task.method == "fisher" and "threshold" not in task.settings:
        choices["threshold"] = ["midpoint", "weighted", "prior"]
    return [dict(zip(choices, values, strict=True)) for values in product(*choices.values())]


def _way(task, rng):
    way = dict(rng.choice(_paths(task)))
    if task.method == "ho-kashyap":
        own = [(0.5, 1, 0.001), (0.9, 0.1, 0.01), (0.1, 1, 0.1), (0.8, 2, 1e-4)]
        if not task.fixed:
            way |= zip(["rate", "b0", "tolerance"], rng.choice(own), strict=True)
        return way
    if rng.random() < 0.2:
        way["float32"] = True
    if task.method in ("fisher", "mse"):
        return way | ({"ridge": rng.choice([1e-8, 1e-6, 1e-4])} if rng.random() < 0.3 else {})
    init = task.settings.get("init")
    if init is None:
        way["init"] = tuple(round(rng.gauss(0, 1), 4) for _ in range(task.size))
    if (init == "zeros" or "rate" not in task.settings) and rng.random() < 0.3:
        way["rate"] = rng.choice([0.01, 0.1, 0.5, 2])
    if init != "zeros" and rng.random() < 0.3:
        way["strict"] = True
    return way


def _write(task, rng, path, way, declare=(), separable=None):
    """The answers file for a run, its weights as shown (bias first), and how it was written."""
    rounding = rng.choice(list(ROUNDINGS))
    layouts = ["first", "last"] * 3 + (["apart"] if path.ndim == 2 else [])
    layout, unit, transposed = rng.choice(layouts), rng.random() < 0.25, path.ndim == 3 and rng.random() < 0.4

    def text(values):
        if np.ndim(values):
            return "[" + ", ".join(map(text, values)) + "]"
        return ".nan" if np.isnan(values) else ROUNDINGS[rounding](float(values))

    def arrange(weights):
        weights = np.roll(weights, -1, axis=-1) if layout == "last" else np.asarray(weights)
        return weights.T if transposed else weights

    final = path[-1] / np.linalg.norm(path[-1]) if unit and path[-1].any() else path[-1]
    items = {"weights": text(arrange(final))}
    if layout == "apart":
        items = {"weights": text(final[1:]), "bias": text(final[0])}
    required = task.extras.get("require", [])
    if task.method not in ("fisher", "mse") and ("iterations" in required or rng.random() < 0.5):
        items["iterations"] = len(path) - 1 + rng.choice([0, 0, 1, 1, 2])
    if 1 < len(path) < 40 and not unit and layout != "apart" and rng.random() < 0.2:
        items["history"] = text([arrange(weights) for weights in path[rng.choice([0, 1]) :]])
    if "init" in declare and "init" in way and layout != "apart":
        items["init"] = way["init"] if isinstance(way["init"], str) else text(arrange(way["init"]))
    if "rate" in declare and "rate" in way:
        items["rate"] = way["rate"]
    if "edits" in declare:
        moves = [{"from": task.table[c][row].tolist(), "to": to} for c, row, to in way["changes"]]
        items["edits"] = json.dumps(moves)
    if "separable" in required:
        items["separable"] = json.dumps(task.separable if separable is None else separable)
    shown = np.array([float(ROUNDINGS[rounding](float(value))) for value in final.flat]).reshape(final.shape)
    how = way | {"bias": layout, "unit": unit, "transposed": transposed, "rounding": rounding}
    return f"{TASK}:\n" + "".join(f"  {key}: {value}\n" for key, value in items.items()), shown, how


def _right(task, rng):
    way, declare = _way(task, rng), rng.choice([(), ("init", "rate")])
    if _needs_edits(task):
        way["changes"], declare = rng.choice(LAB_EDITS), ("edits",)
    path, finished = run(task, **way)
    text, _, how = _write(task, rng, path, way, declare)
    return (text, None, frozenset(), how) if finished else None


# Mistakes


@cache
def _slips(task):
    """Mistake -> the ways of making it by running the task differently."""
    if not task.fixed or not task.separable:
        return {}
    slips, settings = {}, task.settings
    if len(task.classes) == 2 and len(task.table) > 2:
        others = [pair for pair in combinations(task.table, 2) if pair != task.classes]
        slips["wrong-classes"] = [{"classes": pair} for pair in others]
    if task.method in ("perceptron", "mse"):
        slips["class-not-negated"] = [{"negate": False}]
    if task.method in ("perceptron", "linear-machine"):
        slips["frozen-bias"] = [{"frozen": True, "cap": 100}]
    if task.method != "perceptron":
        return slips
    if settings["update"] == "batch":
        slips["single-for-batch"] = [{"update": "single", "order": order} for order in ("cyclic", "restart")]
        slips["rescaled-in-loop"] = [{"rescale": "unit"}, {"rescale": "growing"}]
    else:
        slips["batch-for-single"] = [{"update": "batch"}]
        slips["rescaled-in-loop"] = [{"rescale": "unit"}]
    slips["wrong-start"] = [{"init": init} for init in ("zeros", "ones") if init != settings["init"]]
    if settings["init"] == "zeros":
        slips["zero-vector"] = [{"strict": True}]
    else:
        slips["wrong-rate"] = [{"rate": rate} for rate in (0.01, 0.1, 0.5, 1) if rate != settings["rate"]]
    return slips


def _attempt(task, way):
    """The path of a mistaken run, or None if the student would have seen it fail to end."""
    patience = {"cap": PATIENCE} if task.method in ("perceptron", "linear-machine") else {}
    path, finished = run(task, **patience | way)
    return path if finished or "frozen" in way else None


def _unfinished(task, path, way):
    """The numbers of updates after which errors are left."""
    sign = -1 if way.get("flip") else 1
    return [k for k in range(1, min(len(path) - 1, PATIENCE)) if not separates(sign * path[k], task.groups)]


@cache
def _results(task):
    """Mistake (None for the right answer) -> every result that it can give."""
    results = {}
    for way in _paths(task):
        path, _ = run(task, **way)
        results.setdefault(None, []).append(path[-1])
        if task.method == "perceptron" and task.settings["init"] != "zeros":
            results[None].append(run(task, **way, strict=True)[0][-1])
        results.setdefault("stopped-early", []).extend(path[_unfinished(task, path, way)])
        for name, slips in _slips(task).items():
            paths = [_attempt(task, way | slip) for slip in slips]
            results.setdefault(name, []).extend(path[-1] for path in paths if path is not None)
    return {name: np.array(found) for name, found in results.items() if found}


def _fits(shown, rounding, results):
    """Whether a multiple of one of the results, bias first or last, is `shown` to its last digit."""
    if not shown.any():
        return not all(result.any() for result in results)
    exponent = np.floor(np.log10(np.maximum(abs(shown), 1e-9)))
    slack = (10 ** (exponent - 3) if rounding == "4 digits" else 1e-4) + 2e-6 * abs(shown).max()
    results = np.concatenate([np.roll(results, shift, axis=-1) for shift in (0, 1, -1)])
    results = np.where(results == 0, 1e-30, results)
    scales = np.array([(shown - slack) / results, (shown + slack) / results]).reshape(2, len(results), -1)
    return bool((scales.min(axis=0).max(axis=1) <= scales.max(axis=0).min(axis=1)).any())


def _typo(task, rng):
    """One character of one cell lost, added or changed."""
    label = rng.choice(task.classes)
    row, column = rng.randrange(len(task.table[label])), rng.randrange(task.size - 1)
    sample = task.table[label][row].tolist()
    cell, digit = f"{sample[column]:.1f}", rng.choice("123456789")
    slips = [cell.lstrip("-")] * 2 + [cell + digit, cell[:-1] + digit, cell[:-3] + digit + cell[-2:]]
    sample[column] = float(rng.choice(slips))
    return {"changes": ((label, row, tuple(sample)),)}


def _mistakes(task):
    if _needs_edits(task):
        return ["not-finite"] + ([] if "allow_edits" in task.extras else ["data-edited"] * 5)
    names = list(_slips(task))
    if "separable" in task.extras.get("require", []):
        names.append("wrong-conclusion")
    if task.fixed and task.method != "ho-kashyap":
        names += ["data-typo"] * 2
    if task.fixed and "stopped-early" in _results(task):
        names.append("stopped-early")
    return [*names * 3, "not-finite"]


def _mistaken(task, rng):
    name, way = rng.choice(_mistakes(task)), _way(task, rng)
    if name == "not-finite":
        shape = (len(task.classes), task.size) if task.method == "linear-machine" else (task.size,)
        text, _, how = _write(task, rng, np.full((1, *shape), np.nan), {})
        return text, name, frozenset([name]), how
    if name != "stopped-early" and task.settings.get("init") == "zeros":
        way.pop("rate", None)  # under some mistakes another rate is no longer a change of scale
    if name == "wrong-start":
        way.pop("strict", None)  # from zeros that would be a second mistake
    if name in _slips(task):
        way |= rng.choice(_slips(task)[name])
    elif name == "data-typo":
        way |= _typo(task, rng)
    elif name == "data-edited":
        way["changes"] = rng.choice(LAB_EDITS)
    if (path := _attempt(task, way)) is None:
        return None
    if name == "stopped-early":
        if not (stops := _unfinished(task, path, way)):
            return None
        path = path[: rng.choice(stops) + 1]
    declare = ("edits",) if name == "data-edited" else rng.choice([(), ("init", "rate")])
    conclusion = task.separable != (name == "wrong-conclusion")
    text, shown, how = _write(task, rng, path, way, declare, conclusion)
    if name in ("wrong-conclusion", "data-edited"):
        return text, name, frozenset([name]), how
    names = {other for other, results in _results(task).items() if _fits(shown, how["rounding"], results)}
    return None if None in names else (text, name, frozenset(names | {name}), how)


# Made-up vectors


def _made_up(task, rng):
    """A vector that separates the classes, near or far from a right answer, and that no known run gives."""
    way = rng.choice(_paths(task))
    path, _ = run(task, **way)
    noise = np.reshape([rng.gauss(0, 1) for _ in path[-1].flat], path[-1].shape)
    weights = path[-1] + rng.choice([0.01, 0.05, 0.2, 0.5]) * abs(path[-1]).max() * noise
    weights = (weights * rng.choice([1, 1, 0.3, 4])).round(rng.choice([0, 1, 1, 2, 4]))
    text, shown, how = _write(task, rng, np.array([*path[:-1], weights]), way)
    if not separates(-shown if way.get("flip") else shown, task.groups):
        return None
    known = np.concatenate(list(_results(task).values())).reshape(-1, shown.size)
    known = known[known.any(axis=1)]
    cosines = known @ shown.ravel() / np.linalg.norm(known, axis=1) / np.linalg.norm(shown)
    return (text, None, frozenset(["unexplained"]), how) if abs(cosines).max() < np.cos(0.003) else None
