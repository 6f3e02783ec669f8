"""The ways of working that are all right: the student's own choices, and the conventions of other books."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any, Literal, get_args, get_origin

import numpy as np

from linlab.core.method import Method
from linlab.core.samples import Floats, Samples, augment
from linlab.grading.diagnosis.trial import Brief, Trial
from linlab.methods import lookup
from linlab.support.errors import InputError
from linlab.support.wording import say, shown

NUMBERS = {
    "rate": (
        1,
        0.1,
        0.01,
        0.5,
        0.001,
        0.2,
        0.05,
        2,
        0.25,
        0.3,
        0.4,
        0.6,
        0.7,
        0.8,
        0.9,
        1.5,
        0.02,
        0.005,
        5,
        10,
    ),
    "margin": (0, 1, 0.1, 0.5),
    "penalty": (1, 10, 100),
}
USUAL_RATES = 4
RARE = {"step", "margin", "pocket", "penalty"}
NEVER_CHOSEN = {"rescale", "features"}  # they make it another algorithm
RIDGES = (1e-8, 1e-7, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1)
TINY_RIDGE = 0.02  # the most that it may move the weights, as a share of their length
ROUNDINGS = 16
WORDS = {
    "zero": "zeros",
    "one": "ones",
    "singlesample": "single",
    "single-sample": "single",
    "online": "single",
}


def alternatives(method: Method, name: str) -> list[Any]:
    """The other values that people give this setting, as far as a replay can guess them."""
    annotation = type(method).model_fields[name].annotation
    kinds = [annotation, *get_args(annotation)]
    words = [word for kind in kinds if get_origin(kind) is Literal for word in get_args(kind)]
    values = (False, True) if annotation is bool else NUMBERS.get(name, words)
    guessable = [value for value in values if value not in ("shuffle", "random", getattr(method, name))]
    return [value for value in guessable if validated(method, {name: value})]


def validated(method: Method, settings: Mapping[str, Any]) -> dict[str, Any]:
    """Those of `settings` that the method has and accepts, as it would hold them."""
    valid = {}
    for name in settings.keys() & type(method).model_fields.keys():
        value = WORDS.get(settings[name], settings[name])
        try:
            valid[name] = getattr(lookup(method.name).parse({name: value}, name), name)
        except InputError:
            continue
    return dict(sorted(valid.items()))


def is_free(name: str, brief: Brief) -> bool:
    """A rate that is set is a fixed increment, so it settles `step` too."""
    return name not in brief.fixed | NEVER_CHOSEN and not (name == "step" and "rate" in brief.fixed)


def chosen(trial: Trial, settings: Mapping[str, Any]) -> Trial:
    for name, value in settings.items():
        if value != trial.setting(name):
            text = str(value).lower() if isinstance(value, str | bool) else shown(value)
            choice = say(f"Your choice of {name}: {text}.", f"自选的 {name}：{text}。")
            trial = trial.set(**{name: value}).by(f"own-{name.replace('_', '-')}", choice)
    return trial


def choices(trial: Trial, brief: Brief) -> tuple[list[Trial], list[dict[str, Any]]]:
    """Every combination of the usual choices; and the rare ones, to be tried one at a time."""
    usual, rare = {}, list[dict[str, Any]]()
    for name in type(trial.method).model_fields:
        if is_free(name, brief) and name != "order":
            values = alternatives(trial.method, name)
            cut = 0 if name in RARE else USUAL_RATES - 1 if name == "rate" else len(values)
            usual[name] = [trial.setting(name), *values[:cut]]
            rare += [{name: value} for value in values[cut:]]
    return [chosen(trial, dict(zip(usual, values, strict=True))) for values in product(*usual.values())], rare


def spread(trials: Iterable[Trial], brief: Brief) -> list[Trial]:
    """Each trial in every order of samples and with either class positive; the simplest first."""
    found = [signed for trial in trials for ordered in _orders(trial, brief) for signed in _signs(ordered)]
    return sorted(found, key=lambda trial: len(trial.conventions))


def flipped(trial: Trial) -> Trial:
    text = say("The second class is the positive one.", "以第二类为正类。")
    return replace(trial, sign=-1).by("second-class-positive", text)


def _signs(trial: Trial) -> Iterator[Trial]:
    """A symmetric trial needs no second run: it is matched with either sign."""
    yield trial
    start = trial.start
    if not trial.symmetric and start is not None and trial.method.two_classes_only:
        yield flipped(trial.set(init=tuple(-start)))


def _orders(trial: Trial, brief: Brief) -> Iterator[Trial]:
    if trial.setting("order") is None or trial.setting("update") == "batch":
        yield trial
        return
    free = "order" not in brief.fixed
    scans = [trial]
    if free and "restart" in alternatives(trial.method, "order"):
        text = say("The scan restarts after each update.", "每次更新后从第一个样本重新扫描。")
        scans.append(trial.set(order="restart").by("restart", text))
    for scan in scans:
        yield from arrangements(scan, interleave=free)


def arrangements(trial: Trial, interleave: bool) -> Iterator[Trial]:
    y = trial.samples.y
    rank = np.empty(len(y), int)
    rank[np.argsort(y, kind="stable")] = np.concatenate([np.arange(count) for count in trial.samples.counts])
    options = [("class-by-class", [y], say("The samples are visited class by class.", "逐类访问样本。"))]
    if interleave:
        options.append(("interleaved", [y, rank], say("The classes take turns.", "各类样本交替访问。")))
    if len(trial.samples.classes) == 2:
        second_first = say("The second class is visited first.", "先访问第二类样本。")
        options.append(("second-class-first", [-y], second_first))
        if interleave:
            turns = say("The classes take turns, the second first.", "两类样本交替访问，第二类在先。")
            options.append(("interleaved", [-y, rank], turns))
    yield trial
    seen = [list(range(len(y)))]
    for name, keys, text in options:
        if (rows := np.lexsort(keys).tolist()) not in seen:
            seen.append(rows)
            yield trial.on(trial.samples.subset(np.array(rows))).by(name, text)


def variants(trial: Trial, brief: Brief) -> Iterator[Trial]:
    """Small differences in how the same algorithm is written."""
    yield from _ties(trial)
    yield from _ridges(trial)
    if "max_epochs" in brief.fixed and (limit := trial.setting("max_epochs")):
        text = say("The passes are counted from another number.", "轮数的起始计数不同。")
        for other in {max(1, limit - 1), limit + 1}:
            yield trial.set(max_epochs=other).by("counting", text)


def _ties(trial: Trial) -> Iterator[Trial]:
    start, margin = trial.start, trial.setting("margin")
    one_class = say("A sample on the boundary counts for one class.", "恰在分界面上的样本判给其中一类。")
    if trial.method.name == "perceptron" and start is not None:
        if start.any() or margin:
            text = say(
                "A sample is wrong only where a·z < 0, not at 0.", "仅当 a·z < 0（不含等号）时视为错分。"
            )
            yield trial.set(margin=np.nextafter(margin, -1)).by("strict-test", text)
            yield trial.set(margin=margin - 1e-10).by("strict-test", text)  # as exact arithmetic has it
        for lean in (1e-12, -1e-12) if not margin else ():
            leaning = trial.set(init=(start[0] + lean, *start[1:])).by("ties-to-one-class", one_class)
            yield from [leaning, flipped(leaning)] if trial.symmetric else [leaning]
    if trial.setting("rivals") == "best" and start is not None:
        for lean in (1e-12, -1e-12):
            rows = np.broadcast_to(start, (len(trial.samples.classes), start.shape[-1])).copy()
            rows[:, 0] += lean * np.arange(len(rows))
            yield trial.set(init=tuple(map(tuple, rows))).by("ties-to-one-class", one_class)


def roundings(trial: Trial) -> Iterator[Trial]:
    """For a tie that floating point may settle either way: the samples, moved by next to nothing."""
    X = trial.samples.X
    start = trial.start
    numbers = np.concatenate([X.ravel(), [] if start is None else start.ravel(), [trial.setting("rate")]])
    if (numbers * 1024 % 1).any():  # else the arithmetic is exact, and so is the tie
        text = say("Rounding settled a tie the other way.", "舍入误差使某次恰好相等的比较倒向另一边。")
        for seed in range(ROUNDINGS):
            moved = X + 1e-11 * np.abs(X).max() * np.random.RandomState(seed).uniform(-1, 1, X.shape)
            yield trial.on(replace(trial.samples, X=moved)).by("tie", text)


def _ridges(trial: Trial) -> Iterator[Trial]:
    samples = trial.samples
    fisher = trial.method.name == "fisher" and len(samples.classes) == 2
    if (fisher or trial.method.name == "mse") and not trial.method.features:
        solve = partial(_fisher_ridge, trial) if fisher else partial(_mse_ridge, samples)
        text = say("A tiny ridge was added before inverting.", "求逆前加了很小的正则项。")
        # A ridge on the covariance is a larger one on the scatter.
        for ridge, factor in product(RIDGES, (1, len(samples) - 2, len(samples) / 2 - 1)):
            yield replace(trial, alter=partial(_if_tiny, partial(solve, ridge * factor))).by("ridge", text)


def _if_tiny(solve: Callable[[Floats], Floats], a: Floats) -> Floats:
    ridged = solve(a)
    return ridged if np.linalg.norm(ridged - a) <= TINY_RIDGE * np.linalg.norm(a) else a


def _shrunk(gram: Floats, ridge: float, a: Floats) -> Floats:
    """Where G a = c, the solution of (G + λI) a' = c."""
    return np.linalg.lstsq(gram + ridge * np.eye(len(gram)), gram @ a.T)[0].T.astype(float)


def _mse_ridge(samples: Samples, ridge: float, a: Floats) -> Floats:
    Y = augment(samples.X)
    return _shrunk(Y.T @ Y, ridge, a)


def _fisher_ridge(trial: Trial, ridge: float, a: Floats) -> Floats:
    X, y = trial.samples.X, trial.samples.y
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    w = _shrunk((X - means[y]).T @ (X - means[y]), ridge, a[1:])
    cut = (X if trial.setting("threshold") == "weighted" else means).mean(axis=0)
    return np.concatenate([[a[0] + (a[1:] - w) @ cut], w])
