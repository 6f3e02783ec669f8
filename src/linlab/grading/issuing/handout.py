"""What a student is given, and the teacher's key. A handout holds no answer, secret or seed."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from linlab.core.model import UNDECIDED
from linlab.core.samples import Samples
from linlab.grading.assignment import FORMAT, Assignment
from linlab.grading.diagnosis.case import Case
from linlab.grading.diagnosis.choices import NEVER_CHOSEN
from linlab.grading.issuing import kit
from linlab.grading.issuing.cases import Cases
from linlab.grading.issuing.public import as_csv, data_file, header
from linlab.grading.marked import Weights
from linlab.methods import plugins_of
from linlab.support.wording import Text, joined, say, shown

HINTS = {
    "predictions": say("a class for each point, in order", "按顺序给出每个点的类别"),
    "iterations": say("a whole number", "整数"),
    "history": say("the weights after each update, a list each", "每次更新后的权向量，各写成一个列表"),
    "init": say("the weights that you started from, if you chose any", "初始权向量（如有）"),
    "b0": say("the b that you started from: one number for all, or a list", "初始的 b：一个数，或一个列表"),
    "margin": say("the margin that you used", "所用的余量"),
    "step": say("fixed, or 1/k if the rate shrinks", "fixed；若步长递减则为 1/k"),
    "rate": say("the step that you used", "所用的步长"),
    "separable": say("true or false", "true 或 false"),
    "edits": say(
        "samples that you moved, if any: [{from: [x, y], to: [x, y]}]",
        "若移动了样本：[{from: [x, y], to: [x, y]}]",
    ),
}


@dataclass(frozen=True)
class Sheet:
    name: str
    points: float
    text: str
    instructions: list[Text]
    data_file: str
    samples: Samples
    result: str
    """The first item: weights or predictions."""


@dataclass(frozen=True)
class Handout:
    title: str
    tasks: list[Sheet]
    files: dict[str, str]
    asks_for_function: bool


@dataclass(frozen=True)
class Solution:
    task: str
    weights: Weights | None
    predictions: list[str] | None
    status: str
    updates: int
    epochs: int
    errors: int
    separable: bool


def handout(issued: Cases, student: str | None) -> Handout:
    assignment = issued.assignment
    cases = {name: issued.of(name, student) for name in assignment.tasks}
    sheets = [
        Sheet(
            name,
            task.points,
            task.text,
            list(_instructions(cases[name])),
            data_file(assignment, task.dataset),
            cases[name].samples,
            next(iter(_items(cases[name]))),
        )
        for name, task in assignment.tasks.items()
    ]
    files = {"assignment.yaml": _public(assignment, cases), "answers.yaml": _template(assignment, cases)}
    files |= kit.files(
        [_for_kit(assignment, name, case) for name, case in cases.items()], assignment.language
    )
    files |= {sheet.data_file: as_csv(sheet.samples) for sheet in sheets}
    return Handout(assignment.title, sheets, files, assignment.has_function)


def key(issued: Cases, student: str | None) -> list[Solution]:
    return [_solution(name, issued.of(name, student)) for name in issued.assignment.tasks]


def _solution(name: str, case: Case) -> Solution:
    run, weights, predictions = case.reference, None, None
    if case.shape and run.weights is not None:
        weights = run.weights.tolist()
    elif run.model:
        decided = run.model.decide(case.points)
        predictions = ["undecided" if i == UNDECIDED else str(case.samples.classes[i]) for i in decided]
    return Solution(
        name, weights, predictions, run.status, run.updates, run.epochs, case.reference_errors, case.separable
    )


def _instructions(case: Case) -> Iterator[Text]:
    task, classes = case.task, case.samples.classes
    settings = ", ".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)}".replace('"', "")
        for name, value in task.settings.items()
    )
    en, zh = (f", with {settings}", f"，其中 {settings}") if settings else ("", "")
    method = say(f"Method: {task.method}{en}.", f"方法：{task.method}{zh}。")
    chosen = say("Any other setting is your choice.", "其余参数自选。")
    yield joined([method, chosen]) if case.free - NEVER_CHOSEN - {"max_epochs"} else method
    if len(classes) == 2:
        yield say(
            f"ω1 is class {classes[0]}, and ω2 is class {classes[1]}.",
            f"ω1 为类别 {classes[0]}，ω2 为类别 {classes[1]}。",
        )
    items = _items(case)
    en = "; ".join(f"{item} ({hint['en']})" for item, hint in items.items())
    zh = "；".join(f"{item}（{hint['zh']}）" for item, hint in items.items())
    yield say(f"Hand in: {en}.", f"提交：{zh}。")
    if case.family.corrects_errors and case.is_free("order") and case.plain.setting("update") != "batch":
        yield say(
            "If you visit the samples in a random order, hand in history too: the weights at each step.",
            "若按随机顺序访问样本，请同时提交 history（每次更新后的权向量）。",
        )
    if task.classify:
        points = shown(task.classify)[1:-1]
        yield say(f"The points to classify: {points}.", f"待分类的点：{points}。")
    if task.function:
        yield _about_function(task.function, next(iter(items)), len(classes))


def _about_function(name: str, result: str, classes: int) -> Text:
    en, zh = ("+1 and −1", "+1 和 −1") if classes == 2 else (f"1 to {classes}", f"1 到 {classes}")
    return say(
        f"Hand in a program with a function {name}(X, y) that returns the {result}. X has a row per sample "
        f"and no column of ones; y holds {en}. It is also run on data that you have not seen.",
        f"请提交含函数 {name}(X, y) 的程序，返回 {result}。X 每行一个样本，不含全 1 列；"
        f"y 的取值为 {zh}。该函数还会在未公开的数据上运行。",
    )


def _items(case: Case) -> dict[str, Text]:
    """What an answer to this task holds, each with a hint."""
    task, shape = case.task, case.shape
    if not shape:
        items = {"predictions": HINTS["predictions"]}
    elif len(shape) == 1:
        items = {"weights": say(f"{shape[0]} numbers, the bias first", f"{shape[0]} 个数，偏置在前")}
    else:
        rows, size = shape
        items = {
            "weights": say(
                f"{rows} lists of {size} numbers, the bias first", f"{rows} 个列表，各 {size} 个数，偏置在前"
            )
        }
    asked = (*task.require, *(case.family.asked() if shape else ()), *["edits"] * task.allow_edits)
    return items | {item: HINTS[item] for item in asked}


def _for_kit(assignment: Assignment, name: str, case: Case) -> kit.KitTask:
    items = {item: hint[assignment.language] for item, hint in _items(case).items()}
    file, classes = data_file(assignment, case.task.dataset), list(map(str, case.samples.classes))
    return kit.KitTask(name, file, classes, items, case.task.function)


def _template(assignment: Assignment, cases: dict[str, Case]) -> str:
    lines = [
        say(
            "# Write each value after its colon, to four digits or more.",
            "# 请在冒号后填写，至少保留四位有效数字。",
        )[assignment.language]
    ]
    for name, case in cases.items():
        lines.append(
            f"{name if name.replace('-', '_').isidentifier() else json.dumps(name, ensure_ascii=False)}:"
        )
        lines += [f"  {item}:   # {hint[assignment.language]}" for item, hint in _items(case).items()]
    return "\n".join(lines) + "\n"


def _public(assignment: Assignment, cases: dict[str, Case]) -> str:
    """The assignment over the handout's own files, which does not say whether drawn data is separable."""
    from ruamel.yaml import YAML

    datasets: dict[str, Any] = {}
    for case in cases.values():
        *features, label = header(case.samples)
        datasets[case.task.dataset] = {
            "path": data_file(assignment, case.task.dataset),
            "label": label,
            "keep": features,
            "header": True,
            "classes": [str(name) for name in case.samples.classes],
        }
    kept = assignment.model_dump(
        mode="json", include={"title", "language", "time_limit", "tasks"}, exclude_defaults=True
    )
    if withheld := [name for name, case in cases.items() if plugins_of(case.whole)]:
        kept["withheld"] = withheld
        for name in withheld:
            kept["tasks"][name] |= _stand_in(cases[name])
    text = io.StringIO()
    YAML().dump({"format": FORMAT, **kept, "datasets": datasets}, text)
    return text.getvalue()


def _stand_in(case: Case) -> dict[str, Any]:
    """A plugin holds the solution. In its place goes a method whose weights have the same shape."""
    method = "mse" if case.core.two_classes_only else "linear-machine"
    if case.core is case.whole:
        return {"method": method, "settings": {}}
    return {"settings": {**case.task.settings, "base": method}}
