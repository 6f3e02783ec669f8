"""The teacher's decisions and comments. linlab reads this file and never writes it."""

from hashlib import sha256
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, NonNegativeFloat, model_validator

from linlab.grading.assignment import Assignment
from linlab.grading.intake.students import Student
from linlab.grading.mistakes import MISTAKES
from linlab.support.errors import InputError, suggest
from linlab.support.files import read_record, read_text, write_record
from linlab.support.settings import Settings, parse_yaml

FORMAT = 1
NO_HAND_IN = "none"


def _lone(key: str) -> BeforeValidator:
    """`batch: 6` is short for `batch: {score: 6}`."""
    return BeforeValidator(lambda given: {key: given} if isinstance(given, str) else given)


class Entry(Settings):
    comment: str = ""
    """Goes into the feedback."""

    @model_validator(mode="before")
    @classmethod
    def _blank_is_unset(cls, given: Any) -> Any:
        return (
            {key: value for key, value in given.items() if value != ""} if isinstance(given, dict) else given
        )


class ForTask(Entry):
    score: NonNegativeFloat | None = None


class ForStudent(Entry):
    score: NonNegativeFloat | None = None
    accept: bool = False
    """The provisional score stands."""
    adjust: float = 0
    """Points added or, for a late hand-in say, taken off."""
    tasks: dict[str, Annotated[ForTask, _lone("score")]] = Field(default_factory=dict)
    handin: str | None = None
    """The fingerprint of the hand-in that this was decided on."""


class ForDiagnosis(Entry):
    deduction: NonNegativeFloat | None = None
    """Points lost to it in a task, in place of the usual."""


class Overrides(Settings):
    format: int = FORMAT
    students: dict[str, Annotated[ForStudent, _lone("score")]] = Field(default_factory=dict)
    diagnoses: dict[str, Annotated[ForDiagnosis, _lone("comment")]] = Field(default_factory=dict)

    @classmethod
    def load(cls, path: Path, assignment: Assignment) -> Self:
        given = parse_yaml(read_text(path), path, as_text=True) or {}  # as numbers, 007 and 7 would be one
        if isinstance(given, dict):
            given = {key: value for key, value in given.items() if value != ""}
            if str(given.get("format", "")).isdigit() and int(given["format"]) > FORMAT:
                raise InputError(f"{path} was written for a newer linlab. Upgrade linlab to open it.")
        overrides = cls.parse(given, path)
        for name in overrides.diagnoses.keys() - MISTAKES.keys():
            raise InputError(f"{path}: diagnoses: there is no '{name}'. {suggest(name, MISTAKES)}")
        for student, entry in overrides.students.items():
            _check(entry, assignment, f"{path}: students.{student}")
        return overrides

    def by_student(self, students: list[Student]) -> tuple[dict[str, ForStudent], list[str]]:
        """Entries by `student`, and warnings. A platform's id will do too, so a roster can be added later."""
        known = {s.platform_id: s.student for s in students} | {s.number: s.student for s in students}
        known |= {s.student: s.student for s in students}
        entries: dict[str, ForStudent] = {}
        warnings = []
        for name, entry in self.students.items():
            if name not in known:
                hint = suggest(name, known) if len(known) < 10 else "Copy the name from grades.csv."
                warnings.append(f"The override for '{name}' was not used: there is no such student. {hint}")
            elif entries.setdefault(known[name], entry) is not entry:
                raise InputError(f"The overrides name {known[name]} twice, once as '{name}'. Keep one entry.")
        return entries, warnings


def _check(entry: ForStudent, assignment: Assignment, where: str) -> None:
    scores = [(where, entry.score, assignment.max_score)]
    for name, task in entry.tasks.items():
        if name not in assignment.tasks:
            raise InputError(f"{where}.tasks: there is no task '{name}'. {suggest(name, assignment.tasks)}")
        scores.append((f"{where}.tasks.{name}", task.score, assignment.tasks[name].points))
    for key, score, most in scores:
        if score is not None and score > most + 1e-9:
            raise InputError(
                f"{key}.score: {score:g} is more than the {most:g} possible. A bonus is `adjust`."
            )


def outdated(entries: dict[str, ForStudent], students: list[Student], memory: Path) -> set[str]:
    """The students whose hand-in has changed since their entry was written.

    An entry without `handin` is about the hand-in of the grading before it appeared, which is the one the
    teacher had seen. `memory` keeps that for as long as the entry stays as it is.
    """
    seen = read_record(memory) if memory.exists() else {"hand_ins": {}, "entries": {}}
    now = {student.student: student.handin for student in students}
    changed = set()
    for student, entry in entries.items():
        wording = sha256(entry.model_dump_json().encode()).hexdigest()[:16]
        if seen["entries"].get(student, [""])[0] != wording:
            seen["entries"][student] = [wording, seen["hand_ins"].get(student) or now[student]]
        if (entry.handin or seen["entries"][student][1] or NO_HAND_IN) != (now[student] or NO_HAND_IN):
            changed.add(student)
    write_record(memory, {"hand_ins": now, "entries": dict(sorted(seen["entries"].items()))})
    return changed
