"""Marks in the form that each platform takes back."""

from html import escape

from linlab.grading.intake.sheet import Sheet
from linlab.grading.outputs import folder
from linlab.grading.outputs.gradebook import Grade, Gradebook
from linlab.grading.outputs.tables import inert, number, plain_csv
from linlab.readers.notes import count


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
