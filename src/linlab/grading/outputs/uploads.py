"""Marks in the form that each platform takes back."""

from html import escape
from typing import Any

from linlab.grading.intake.sheet import Sheet
from linlab.grading.outputs import folder
from linlab.grading.outputs.gradebook import Grade, Gradebook, TaskGrade
from linlab.grading.outputs.tables import inert, number, plain_csv
from linlab.readers.notes import count
from linlab.support.files import to_json

PROVISIONAL = {
    "en": "This score is provisional: a teacher will look at it.",
    "zh": "此分数为暂定，老师将会复核。",
}


def filled_sheet(sheet: Sheet, book: Gradebook, language: str) -> tuple[str, list[str]]:
    """The exported file with the settled marks in it, and what to tell the teacher about it."""
    grid = [list(row) for row in sheet.grid]
    scale = sheet.out_of / book.max_score if sheet.out_of else 1
    filled = 0
    for grade in book.grades:
        if grade.status == "graded" and grade.score is not None and grade.who.sheet_row is not None:
            row = grid[grade.who.sheet_row]
            row[sheet.grade] = number(grade.score * scale, 2).replace(".", sheet.decimal)
            if sheet.comments is not None and (lines := _comments(grade, language)):
                row[sheet.comments] = inert("<br>".join(escape(line, quote=False) for line in lines))
            filled += 1
    notes = [
        f"{folder.UPLOAD.format(sheet.platform.lower())}: {count(filled, 'mark')} filled in under "
        f"'{grid[sheet.top][sheet.grade]}'"
        + (f", scaled from {book.max_score:g} to {sheet.out_of:g} points" if scale != 1 else "")
        + f"; {len(sheet.people) - filled} left untouched (review, missing or unreadable)."
    ]
    if absent := [g.who.student for g in book.grades if g.score is not None and g.who.sheet_row is None]:
        notes.append(f"Not found on the {sheet.platform} sheet, so not filled in: {', '.join(absent)}.")
    return plain_csv(row for row in grid[sheet.top :] if any(row)), notes


def _comments(grade: Grade, language: str) -> list[str]:
    lines = [grade.comment] if grade.comment else []
    for task in grade.tasks:
        sure = task.marked.diagnoses if task.marked.status == "graded" else []  # the teacher settled the rest
        said = [found.text[language] for found in sure] + task.comments
        lines += [f"{task.marked.task}: {line}" for line in said]
    return lines


def gradescope(grade: Grade, language: str) -> str:
    """results.json. Without a score it holds only the reason, since no score is not a zero."""
    remarks = [text[language] for text in grade.marked.remarks]
    provisional = [PROVISIONAL[language]] if grade.status == "review" else []
    output = "\n".join(filter(None, [*provisional, grade.comment, *remarks]))
    results: dict[str, Any] = {"output": output, "output_format": "text"}
    if grade.score is not None:
        results |= {"score": grade.score, "tests": [_test(task, language) for task in grade.tasks]}
    return to_json(results) + "\n"


def _test(task: TaskGrade, language: str) -> dict[str, Any]:
    marked = task.marked
    texts = [mark.reason for mark in marked.marks] + [convention.text for convention in marked.conventions]
    texts += [text for found in marked.diagnoses for text in (found.text, found.fix)] + marked.remarks
    return {
        "name": marked.task,
        "score": task.score,
        "max_score": marked.points,
        "status": "passed" if task.score >= marked.points - 1e-9 else "failed",
        "output": "\n".join(dict.fromkeys([*(text[language] for text in texts), *task.comments])),
        "output_format": "text",
        "visibility": "after_published",
    }
