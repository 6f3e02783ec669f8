"""Mistakes that are recognised by making them.

To add one, write a function under `@mistake` that turns a right trial into wrong ones. The search tries
them in the order of this file, each with all the conventions.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, islice

import numpy as np

from linlab.core.samples import Floats, Samples
from linlab.core.trace import Segment
from linlab.grading.diagnosis.conventions import NEVER_CHOSEN, alternatives, arrangements, is_free
from linlab.grading.diagnosis.tampering import Tampered, UnitAfterPass, not_negated
from linlab.grading.diagnosis.trial import Brief, Trial
from linlab.grading.mistakes.catalogue import mistake
from linlab.support.wording import Text, say, shown

Wrong = Iterator[tuple[Trial, Text]]
MOST_OTHER_PAIRS = 45
LARGE = 2.0**40


@mistake(
    "single-for-batch",
    0.3,
    say("Single-sample rule instead of batch", "用单样本修正代替了批量修正"),
    say(
        "Sum all the wrong samples first, then update once per pass.",
        "先对所有错分样本求和，每轮只更新一次。",
    ),
)
def single_for_batch(trial: Trial, brief: Brief) -> Wrong:
    if "update" in brief.fixed and trial.setting("update") == "batch":
        text = say("The weights were updated after each sample.", "每遇到一个样本就更新了一次权向量。")
        yield trial.set(update="single"), text


@mistake(
    "batch-for-single",
    0.3,
    say("Batch rule instead of single-sample", "用批量修正代替了单样本修正"),
    say(
        "Update at each wrong sample, before you test the next.",
        "每遇到一个错分样本就立即更新，再检查下一个。",
    ),
)
def batch_for_single(trial: Trial, brief: Brief) -> Wrong:
    if "update" in brief.fixed and trial.setting("update") == "single":
        text = say("The weights were updated once per pass, by a sum.", "每轮只用样本之和更新了一次权向量。")
        yield trial.set(update="batch"), text


@mistake(
    "wrong-start",
    0.1,
    say("Another start", "初始权向量不符"),
    say(
        "Start from the weights that the task gives, bias first.",
        "请从题目给定的初始权向量（偏置在前）开始。",
    ),
)
def wrong_start(trial: Trial, brief: Brief) -> Wrong:
    start = trial.start
    if "init" in brief.fixed and start is not None and start.ndim == 1:
        others = alternatives(trial.method, "init")
        if trial.method.two_classes_only:
            axes = np.eye(len(start))
            vectors = [np.roll(start, 1), axes[0], axes[1], axes[-1], np.full(len(start), 0.5)]
            others += [tuple(vector) for vector in vectors if (vector != start).any()]
        for other in others:
            yield trial.set(init=other), started_from(trial.set(init=other))


def started_from(trial: Trial) -> Text:
    start = shown(trial.start if trial.start is not None else [])
    return say(f"The run started from {start}.", f"初始权向量取成了 {start}。")


@mistake(
    "wrong-rate",
    0.1,
    say("Another rate", "步长不符"),
    say("Multiply each correction by the task's rate, and nothing else.", "每次修正只应乘以题目给定的步长。"),
)
def wrong_rate(trial: Trial, brief: Brief) -> Wrong:
    if "rate" not in brief.fixed:
        return
    perceptron = trial.method.name == "perceptron"
    if not (perceptron and trial.symmetric and not trial.setting("margin")):  # else it changes only the scale
        for rate in [*alternatives(trial.method, "rate"), (trial.setting("rate") or 1) / len(trial.samples)]:
            yield trial.set(rate=rate), stepped_by(rate)
    if trial.setting("step") == "fixed":
        yield trial.set(step="1/k"), say("The step shrank as ρ/k.", "步长按 ρ/k 递减了。")
    if perceptron and trial.setting("update") == "batch":
        text = say("The wrong samples were averaged, not summed.", "对错分样本取了平均而不是求和。")
        yield trial.run_by(Tampered, tamper=_averaged), text


def stepped_by(rate: float) -> Text:
    return say(f"The rate was {shown(rate)}.", f"步长取成了 {shown(rate)}。")


def _averaged(before: Floats, after: Floats, made: Segment) -> Floats:
    return before + (after - before) / len(made.corrected(0))


@mistake(
    "rescaled-in-loop",
    0.2,
    say("Weights rescaled inside the loop", "在循环内对权向量归一化"),
    say(
        "Normalise a copy for drawing, or a once the loop has ended.",
        "绘图时对副本归一化，或在循环结束后再归一化。",
    ),
)
def rescaled_in_loop(trial: Trial, brief: Brief) -> Wrong:
    if trial.setting("rescale") is False:
        listing = say(
            "After pass k, a was set to k·a/‖a‖. That feeds the next pass, so it changes the algorithm.",
            "第 k 轮后把 a 置为 k·a/‖a‖。该值又进入下一轮，因而改变了算法。",
        )
        unit = say(
            "a was set to a/‖a‖ inside the loop, which changes the size of every later step.",
            "循环内把 a 置为 a/‖a‖，改变了之后每一步的相对大小。",
        )
        yield trial.set(rescale=True), listing
        yield trial.run_by(Tampered, tamper=_unit), unit
        if trial.setting("update") == "single":
            yield trial.run_by(UnitAfterPass), unit
        for both, text in scalar_sum(trial.set(rescale=True), brief):  # the lab's listing, as MATLAB runs it
            yield both.at_fault("scalar-sum", text), listing


def _unit(before: Floats, after: Floats, made: Segment) -> Floats:
    return after / (np.linalg.norm(after) or 1)


@mistake(
    "scalar-sum",
    0.1,
    say("A lone sample summed to a number", "单个错分样本被求和成了标量"),
    say("Name the dimension to sum over: sum(M, 2).", "求和时指明维度：sum(M, 2)。"),
)
def scalar_sum(trial: Trial, brief: Brief) -> Wrong:
    if trial.method.name == "perceptron" and trial.setting("update") == "batch":
        text = say(
            "Where one sample was wrong, the sum of its components was added to every weight.",
            "只有一个错分样本时，把它各分量之和加到了每个权值上。",
        )
        yield trial.run_by(Tampered, tamper=_summed_if_alone), text


def _summed_if_alone(before: Floats, after: Floats, made: Segment) -> Floats:
    return before + (after - before).sum() if len(made.corrected(0)) == 1 else after


@mistake(
    "wrong-setting",
    0.1,
    say("Another setting", "参数设置不符"),
    say("Use the settings that the task gives.", "请使用题目给定的参数。"),
)
def wrong_setting(trial: Trial, brief: Brief) -> Wrong:
    for name in sorted(brief.fixed - NEVER_CHOSEN - {"update", "init", "rate"}):
        for value in alternatives(trial.method, name):
            text = str(value).lower()
            yield trial.set(**{name: value}), say(f"{name} was {text}.", f"{name} 取成了 {text}。")
    if trial.setting("order") and not is_free("order", brief):
        for arranged in arrangements(trial, interleave=True):
            if any(convention.name == "interleaved" for convention in arranged.conventions):
                yield trial.on(arranged.samples), arranged.conventions[-1].text


@mistake(
    "wrong-classes",
    0.2,
    say("Other classes", "用错了类别"),
    say("Check which classes of the table the task names.", "请核对题目要求的是表中哪几类。"),
)
def wrong_classes(trial: Trial, brief: Brief) -> Wrong:
    others = combinations(brief.table.classes, len(trial.samples.classes))
    for classes in islice(others, MOST_OTHER_PAIRS):
        if set(classes) != set(trial.samples.classes):
            names = [str(label) for label in classes]
            text = say(
                f"The result is that for classes {' and '.join(names)}.",
                f"这是类别 {' 和 '.join(names)} 的结果。",
            )
            yield trial.on(brief.table.select(classes)), text


@mistake(
    "class-not-negated",
    0.4,
    say("Second class not negated", "第二类样本未取反"),
    say(
        "For the second class use z = −(1, x): the 1 changes sign too.",
        "第二类样本应取 z = −(1, x)，其中的 1 也要变号。",
    ),
)
def class_not_negated(trial: Trial, brief: Brief) -> Wrong:
    whole = say("The samples of both classes were used with the same sign.", "两类样本使用了相同的符号。")
    if trial.method.name in ("mse", "ho-kashyap") and len(trial.samples.classes) == 2:
        yield (
            replace(trial, alter=lambda a: 0 * a + np.eye(a.shape[-1])[0]),
            whole,
        )  # g = 1 fits every target exactly
    elif trial.method.name in ("perceptron", "relaxation"):
        yield replace(trial, prepare=partial(not_negated, (1, 1))), whole
        partly = say(
            "The features were negated, but not the 1 beside them.", "只对特征取了反，增广的 1 没有取反。"
        )
        for factors in ((1, -1), (-1, 1)):
            yield replace(trial, prepare=partial(not_negated, factors)), partly


@mistake(
    "frozen-bias",
    0.3,
    say("The bias never changes", "偏置没有更新"),
    say(
        "Put a 1 before each sample, and update all weights together.",
        "给每个样本增广一个 1，并同时更新全部权值。",
    ),
)
def frozen_bias(trial: Trial, brief: Brief) -> Wrong:
    s = trial.samples
    text = say(
        "Only the normal was trained; the bias stayed as it began.", "只训练了法向量，偏置一直是初始值。"
    )
    if trial.method.name == "perceptron":
        yield trial.run_by(Tampered, tamper=lambda before, after, _: np.append(before[0], after[1:])), text
    elif trial.method.name == "linear-machine" and trial.setting("init") == "zeros":
        # In units this large, the 1 beside each sample moves the bias by next to nothing.
        large = replace(trial, prepare=lambda s: replace(s, X=s.X * LARGE), alter=_from_large_units)
        yield large.set(rate=trial.setting("rate") / LARGE**2), text
    elif trial.method.name == "mse" and len(s.classes) == 2 and trial.setting("targets") == "ones":
        # With each sample's mirror image in the other class, the best bias is zero.
        yield trial.on(Samples(np.vstack([s.X, -s.X]), np.append(s.y, 1 - s.y), s.classes, s.features)), text


def _from_large_units(A: Floats) -> Floats:
    return A * np.append(0, np.full(A.shape[-1] - 1, LARGE))
