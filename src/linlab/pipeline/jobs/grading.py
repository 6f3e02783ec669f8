"""From the marked hand-ins to grades, feedback and the class page; and the handouts."""

from pathlib import Path
from typing import Any

import numpy as np

from linlab.grading.intake.roster import read_roster
from linlab.grading.intake.sheet import read_sheet
from linlab.grading.intake.students import Class
from linlab.grading.marked import Marked
from linlab.grading.outputs import folder, uploads
from linlab.grading.outputs.class_page import MOST_SHOWN, class_page, similarity_table
from linlab.grading.outputs.gradebook import Grade, Gradebook, decide
from linlab.grading.outputs.gradescope import results_json
from linlab.grading.outputs.handouts import write_handouts
from linlab.grading.outputs.overrides import ForStudent, Overrides, outdated
from linlab.grading.outputs.pages import feedback
from linlab.grading.outputs.tables import grade_table, to_csv, to_xlsx
from linlab.grading.programs import is_program, sources
from linlab.grading.similarity import Work, similar_pairs
from linlab.pipeline.job import Job
from linlab.pipeline.jobs.marking import Source
from linlab.support.errors import InputError
from linlab.support.files import decode, write_file

PLAIN_TEXT = (".yaml", ".yml", ".json", ".csv", ".txt", ".md")
RARE_MISTAKES = {"unexplained", "data-typo"}


def export(job: Job, source: dict[str, Any], overrides: str | None, sheet: str | None) -> None:
    work = Source(**source)
    out, language = work.path(), work.assignment.language
    book = _gradebook(work, overrides)
    graded = {grade.who.slug: grade for grade in book.grades if grade.has_feedback}

    filled = {}
    if sheet:
        exported = read_sheet(Path(sheet), book.title)
        filled[exported.platform.lower()], notes = uploads.filled_sheet(exported, book, language)
        book.notes += notes
    folder.refresh(out, folder.UPLOAD, filled)

    pages = {slug: feedback(grade, book, work.marker.samples, language) for slug, grade in graded.items()}
    folder.refresh(out, folder.FEEDBACK, pages)
    results = {slug: results_json(grade, language) for slug, grade in graded.items()}
    folder.refresh(out, folder.GRADESCOPE, results)

    table = grade_table(book, list(work.assignment.tasks))
    write_file(job.named["grades"], to_csv(table))
    write_file(job.named["workbook"], to_xlsx(table))
    book.save(job.named["gradebook"])


def _gradebook(work: Source, overrides: str | None) -> Gradebook:
    assignment, found = work.assignment, Class.load(work.path(folder.CLASS))
    students = found.students
    folder.prune(work.path(), folder.MARKED, [student.slug for student in students])
    marked = [Marked.load(work.path(folder.MARKED.format(student.slug))) for student in students]
    marked = work.marker.settle(marked, [student.number for student in students])

    decided = Overrides.load(Path(overrides), assignment) if overrides else Overrides()
    entries, unused = decided.by_student(students)
    changed = outdated(entries, students, work.path(folder.SEEN))
    return Gradebook(
        title=assignment.title,
        max_score=assignment.max_score,
        grades=[
            decide(
                who, own, entries.get(who.student, ForStudent()), decided.diagnoses, who.student in changed
            )
            for who, own in zip(students, marked, strict=True)
        ],
        comments={name: entry.comment for name, entry in decided.diagnoses.items() if entry.comment},
        notes=found.warnings + unused,
    )


def compare(job: Job, source: dict[str, Any]) -> None:
    work = Source(**source)
    book = Gradebook.load(work.path(folder.GRADEBOOK))
    works, texts = [], {}
    for grade in book.grades:
        files = {name: work.path(folder.HAND_INS, grade.who.slug, name) for name in grade.who.files}
        programs = sources({name: path.read_bytes() for name, path in files.items() if is_program(name)})
        plain = {name: _start_of(path) for name, path in files.items() if name.lower().endswith(PLAIN_TEXT)}
        works.append(_work(grade, programs))
        texts[grade.who.student] = programs | plain
    given = "\n".join(task.text for task in work.assignment.tasks.values())  # it may hold code to start from
    pairs = similar_pairs(works, handout={"given.py": given, "given.m": given})
    page = class_page(book, pairs, texts, work.marker.samples, work.assignment.language)
    write_file(job.named["page"], page)
    write_file(job.named["similarity"], to_csv(similarity_table(pairs)))


def _start_of(path: Path) -> str:
    with path.open("rb") as stream:
        return decode(stream.read(MOST_SHOWN // 4))


def _work(grade: Grade, programs: dict[str, str]) -> Work:
    tasks = grade.marked.tasks
    return Work(
        grade.who.student,
        sources=programs,
        wrong_answers={
            task.task: np.ravel(task.weights).tolist()
            for task in tasks
            if task.weights and RARE_MISTAKES & {found.name for found in task.diagnoses}
        },
        random_starts={task.task: task.start for task in tasks if task.start},
    )


def hand_out(job: Job, source: dict[str, Any], roster: str | None) -> None:
    work = Source(**source)
    assignment = work.assignment
    if assignment.personal and not roster:
        raise InputError(f"{work.file} gives each student their own data, so handouts need a roster.")
    people = read_roster(Path(roster)) if roster and assignment.personal else []
    write_handouts(work.marker, assignment.title, assignment.language, people, work.path())
