"""From the marked hand-ins to grades, feedback and the class page. All are replaced together, or none."""

from contextlib import nullcontext
from pathlib import Path

import numpy as np

from linlab.grading.gradescope.results import results_json
from linlab.grading.intake.sheet import read_sheet
from linlab.grading.intake.students import Class
from linlab.grading.issuing.cases import Cases
from linlab.grading.issuing.handout import handout
from linlab.grading.issuing.issue import Issue
from linlab.grading.issuing.places import Places
from linlab.grading.marked import Marked
from linlab.grading.outputs import changed_marks, folder, uploads
from linlab.grading.outputs.class_page import MOST_SHOWN, class_page, similarity_table
from linlab.grading.outputs.gradebook import Grade, Gradebook, decide, shared_typos
from linlab.grading.outputs.overrides import ForStudent, Overrides
from linlab.grading.outputs.pages import feedback
from linlab.grading.outputs.seen import Seen
from linlab.grading.outputs.tables import grade_table, to_csv, to_xlsx
from linlab.grading.sandbox import is_program, sources
from linlab.grading.similarity import Work, similar_pairs
from linlab.pipeline.job import Job
from linlab.pipeline.receipts import leave_receipt, tell
from linlab.support.files import decode, shown_path

PLAIN_TEXT = (".yaml", ".yml", ".json", ".csv", ".txt", ".md")
RARE_MISTAKES = {"unexplained", "data-typo"}
Files = dict[str, str | bytes]


def export(job: Job, file: str, out: str, overrides: str | None, sheet: str | None) -> None:
    results, places = Path(out), Places.of(Path(file))
    cases = Cases(Issue.load(results / folder.ISSUE, Path(file)))
    decided = Overrides.load(Path(overrides), cases.assignment) if overrides else Overrides()
    last = Gradebook.load(results / folder.GRADEBOOK) if (results / folder.GRADEBOOK).exists() else None
    lasts = places.issued.exists() and not cases.assignment.example
    lasting = places.decisions(Path(overrides) if overrides else None)
    with places.locked() if lasts else nullcontext():
        seen = Seen.load(results / folder.SEEN).with_lasting(Seen.load(lasting))
        if last and last.grades and not seen.points:
            seen.points = {task.marked.task: task.marked.points for task in last.grades[0].tasks}
        seen.points = seen.points or Seen.load(places.decisions(None)).points
        book = _gradebook(results, cases, decided, seen)
        files = _marks(book, cases, sheet) | _comparison(results, book, cases)
        table = grade_table(book, list(cases.assignment.tasks))
        files |= {
            folder.GRADES: to_csv(table),
            folder.WORKBOOK: to_xlsx(table),
            folder.GRADEBOOK: book.stored(),
        }
        pages = [name for name in files if name.endswith(".html")]
        if changes := changed_marks.changed_marks(results, table):
            files[folder.CHANGES] = to_csv([changed_marks.COLUMNS, *changes])
        written = folder.own(results, "marks")
        written.replace(files.items(), about=places.name, may_be_edited={folder.WORKBOOK, *pages})
        for path in [results / folder.SEEN, *([lasting] if lasts else [])]:
            seen.save(path)
    for slug in {g.who.slug for g in (last.grades if last else ())} - {g.who.slug for g in book.grades}:
        (results / folder.MARKED.format(slug)).unlink(missing_ok=True)

    grades, page = (shown_path(results / name) for name in (folder.GRADES, folder.CLASS_PAGE))
    tell(book.summary(), *changed_marks.in_words(changes))
    tell(f"The marks are in {grades}; the review queue is in {page}.")
    leave_receipt(job.outputs[0], places, written.digests)


def _gradebook(out: Path, cases: Cases, decided: Overrides, seen: Seen) -> Gradebook:
    assignment, found = cases.assignment, Class.load(out / folder.CLASS)
    names, unused = decided.names_of(found.students)
    groups = {name: seen.by_task(name, entry, assignment) for name, entry in decided.diagnoses.items()}
    grades = []
    for who in found.students:
        marked = Marked.load(out / folder.MARKED.format(who.slug))
        entry, outdated = ForStudent(), False
        if (name := names.get(who.student)) is not None:
            outdated = seen.is_outdated(name, decided.students[name], who)
            entry = seen.with_scales(name, decided.students[name], assignment)
        grades.append(decide(who, marked, entry, groups, outdated))
    seen.after_grading(found.students, assignment)
    return Gradebook(
        title=assignment.title,
        max_score=assignment.max_score,
        grades=grades,
        comments={name: entry.comment for name, entry in decided.diagnoses.items() if entry.comment},
        notes=found.warnings + unused + shared_typos(grades),
    )


def _marks(book: Gradebook, cases: Cases, sheet: str | None) -> Files:
    """For the platform and for each student."""
    language, files = cases.assignment.language, Files()
    if sheet:
        exported = read_sheet(Path(sheet), book.title)
        filled, notes = uploads.filled_sheet(exported, book, language)
        files[folder.UPLOAD.format(exported.platform.lower())] = filled
        book.notes += notes
    for grade in (grade for grade in book.grades if grade.has_feedback):
        files[folder.FEEDBACK.format(grade.who.slug)] = feedback(grade, book, cases.samples, language)
        files[folder.GRADESCOPE.format(grade.who.slug)] = results_json(grade, language)
    return files


def _comparison(out: Path, book: Gradebook, cases: Cases) -> Files:
    works, texts = dict[object, Work](), {}
    for grade in book.grades:
        files = {name: out / folder.HAND_INS / grade.who.slug / name for name in grade.who.files}
        programs = sources({name: path.read_bytes() for name, path in files.items() if is_program(name)})
        plain = {name: _start_of(path) for name, path in files.items() if name.lower().endswith(PLAIN_TEXT)}
        works.setdefault(
            (grade.who.group, grade.who.group or grade.who.student), _work(grade, programs)
        )  # one for a team
        texts[grade.who.student] = programs | plain
    given = "\n".join(task.text for task in cases.assignment.tasks.values())  # it may hold code to start from
    starters = (
        handout(cases, book.grades[0].who.number).files if any(w.sources for w in works.values()) else {}
    )
    pairs = similar_pairs(
        list(works.values()),
        handout={"given.py": given, "given.m": given}
        | {name: text for name, text in starters.items() if is_program(name)},
    )
    return {
        folder.CLASS_PAGE: class_page(book, pairs, texts, cases.samples, cases.assignment.language),
        folder.SIMILARITY: to_csv(similarity_table(pairs)),
    }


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
