"""What a student may learn before handing in: whether the work is readable, complete and valid."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from linlab.grading.assignment import Assignment
from linlab.grading.marked import MarkedTask, Text
from linlab.grading.marking import Marker
from linlab.grading.wording import say
from linlab.support.errors import InputError

# The rest of the diagnoses concern the algorithm, which is the teacher's to mark.
TOLD = {"crashed", "no-stop", "not-finite", "zero-vector", "data-typo", "data-edited"}


class Checked(NamedTuple):
    lines: list[str]
    ready: bool


def self_check(assignment: Assignment, submission: Path) -> Checked:
    if assignment.personal:
        raise InputError(
            f"{assignment.path} gives each student their own data. Use the assignment.yaml of a handout."
        )
    if not submission.exists():
        raise InputError(f"{submission}: no such file or folder.")
    language = assignment.language
    marked = Marker(assignment, secret="self-check").mark("", submission)
    if not marked.tasks or (marked.teacher and all(task.status == "missing" for task in marked.tasks)):
        why = [text[language] for text in marked.remarks or marked.teacher] or ["It holds no files."]
        raise InputError(f"{submission}: {' '.join(why)}")
    lines, ready = [remark[language] for remark in marked.remarks], not marked.remarks
    for task in marked.tasks:
        problems = list(dict.fromkeys(text[language] for text in _problems(task)))
        ready &= not problems
        verdict = (
            say("not ready", "尚有问题")
            if problems
            else say("readable, complete and valid", "可读取、完整且有效")
        )
        lines += [f"{task.task}: {verdict[language]}", *(f"  - {problem}" for problem in problems)]
    closing = say(
        "Whether a result follows the algorithm, and whether a conclusion is right, is not told here.",
        "此处不告知结果是否符合算法、结论是否正确。",
    )
    return Checked([*lines, closing[language]], ready)


def _problems(marked: MarkedTask) -> Iterator[Text]:
    yield from marked.gaps
    for diagnosis in marked.diagnoses:
        if diagnosis.name in TOLD:
            yield diagnosis.text
    for mark in marked.marks:
        if mark.name == "validity" and mark.earned < mark.possible:
            yield mark.reason
