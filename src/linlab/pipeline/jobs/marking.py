"""Collecting a class's hand-ins, and marking those that have changed."""

import traceback
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any, ClassVar
from zlib import crc32

from linlab.grading.assignment import Assignment
from linlab.grading.intake.download import open_download
from linlab.grading.intake.roster import read_roster
from linlab.grading.intake.sheet import read_sheet
from linlab.grading.intake.students import Class, Student
from linlab.grading.intake.unpacking import gather
from linlab.grading.marked import Marked, MarkedTask, Status
from linlab.grading.marking import Marker
from linlab.grading.outputs import folder
from linlab.grading.programs import is_program, stop_wardens
from linlab.grading.secret import course_secret, uses_course_secret
from linlab.grading.wording import say
from linlab.pipeline.job import Job
from linlab.support.files import read_bytes, read_record, write_record

SMALLEST_SHARE = 30  # students; each worker makes its own replays, which takes as long as marking that many


@dataclass(frozen=True)
class Source:
    """The assignment that a job works on."""

    file: str
    out: str
    code: str

    markers: ClassVar[dict[str, Marker]] = {}

    @cached_property
    def assignment(self) -> Assignment:
        return Assignment.load(Path(self.file))

    @cached_property
    def secret(self) -> str:
        private = uses_course_secret(self.assignment)
        return course_secret(self.assignment) if private else self.assignment.secret or ""

    @cached_property
    def key(self) -> str:
        """A digest of all that a mark depends on, apart from the hand-in."""
        rules = self.assignment.model_dump_json(exclude={"title", "language", "closed"})
        data = [sha256(read_bytes(file)).hexdigest() for file in self.assignment.data_files()]
        return sha256(repr([rules, data, self.secret, self.code]).encode()).hexdigest()

    @property
    def marker(self) -> Marker:
        """One per worker, since it holds the data and every replay so far."""
        if (key := self.key + self.assignment.language + self.assignment.title) not in self.markers:
            self.markers[key] = Marker(self.assignment, self.secret)
        return self.markers[key]

    def path(self, *parts: str) -> Path:
        return Path(self.out, *parts)


def collect(
    job: Job, source: dict[str, Any], submissions: str, roster: str | None, sheet: str | None
) -> None:
    work = Source(**source)
    work.marker  # noqa: B018 (a fault in the assignment is reported once, before anything is unpacked)
    people = read_roster(Path(roster)) if roster else []
    exported = read_sheet(Path(sheet), work.assignment.title) if sheet else None
    with open_download(Path(submissions)) as download:
        found = gather(download, people, exported, work.path(folder.HAND_INS))
    if work.assignment.personal and not people:
        found.warnings.append(
            "There is no roster, so hand-ins must bear the ids that the handouts were made for."
        )
    found.save(job.outputs[0])


def mark(job: Job, source: dict[str, Any], part: int, parts: int) -> None:
    work = Source(**source)
    everyone = Class.load(job.inputs[0]).students
    shares = min(parts, 1 + len(everyone) // SMALLEST_SHARE)
    students = [s for s in everyone if _share(s, work.assignment) % shares == part]
    digests = {}
    for student in students:
        record = work.path(folder.MARKED.format(student.slug))
        facts = [work.key, student.student, student.number, student.handin, student.fault]
        key = sha256(repr(facts).encode()).hexdigest()[:16]
        if not record.exists() or read_record(record)["key"] != key:
            print("marking", student.student)
            marked = _mark(work, student)
            write_record(record, {"key": "" if marked.not_run else key, **marked.model_dump()})
        digests[student.student] = sha256(record.read_bytes()).hexdigest()[:16]
    stop_wardens()
    write_record(job.outputs[0], {"marked": digests})


def _share(student: Student, assignment: Assignment) -> int:
    """Answers on shared data stay together, so that their replays, the main cost, are made once."""
    return crc32(student.slug.encode()) if assignment.personal or any(map(is_program, student.files)) else 0


def _mark(work: Source, student: Student) -> Marked:
    if not student.files:
        blank = _unmarked(work.assignment, student, "unreadable" if student.fault else "missing")
        return blank.model_copy(update={"remarks": [student.fault] if student.fault else []})
    marker = work.marker
    try:
        marked = marker.mark(student.number, work.path(folder.HAND_INS, student.slug))
    except Exception as error:  # no hand-in stops the batch, even by finding a fault in linlab
        traceback.print_exc()
        cause = type(error).__name__
        reason = say(f"linlab failed on this hand-in ({cause}).", f"linlab 处理这份提交时出错（{cause}）。")
        blank = _unmarked(work.assignment, student, "review")
        return blank.model_copy(update={"score": 0.0, "teacher": [reason], "not_run": True})
    return marked.model_copy(
        update={"tasks": marked.tasks or _unmarked(work.assignment, student, marked.status).tasks}
    )


def _unmarked(assignment: Assignment, student: Student, status: Status) -> Marked:
    tasks = [
        MarkedTask(task=name, status=status, score=0, points=task.points)
        for name, task in assignment.tasks.items()
    ]
    return Marked(
        student=student.number, status=status, score=None, max_score=assignment.max_score, tasks=tasks
    )
