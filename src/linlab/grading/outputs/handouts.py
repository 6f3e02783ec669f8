"""What students are given, a folder each, and the key that the teacher keeps."""

import shutil
from pathlib import Path

from linlab.grading.handout import Solution, handout, key
from linlab.grading.intake.people import Person
from linlab.grading.intake.students import slugs
from linlab.grading.marking import Marker
from linlab.grading.outputs import folder
from linlab.grading.outputs.pages import render
from linlab.grading.outputs.tables import Cell, to_csv
from linlab.grading.wording import shown
from linlab.support.files import write_file

PAGE = "handout.html"
EVERYONE = "everyone"
KEY_COLUMNS = ["student", "name", "task", "answer", "status", "updates", "epochs", "errors", "separable"]


def write_handouts(marker: Marker, title: str, language: str, people: list[Person], out: Path) -> None:
    """With no `people`, one handout serves everyone."""
    names = slugs([person.id for person in people])
    rows = []
    copies: dict[str, Person | None] = dict(zip(names, people, strict=True)) or {EVERYONE: None}
    for stale in (out / folder.HANDOUTS).glob(f"*/{PAGE}"):
        shutil.rmtree(stale.parent)
    for name, person in copies.items():
        number = person.id if person else None
        whose = [person.id, person.name if person.number else ""] if person else [EVERYONE, ""]
        given = handout(marker, number)
        page = render(PAGE, language, handout=given, whose=person and " ".join(whose).strip())
        for file, text in {**given.files, PAGE: page}.items():
            write_file(out / folder.HANDOUTS / name / file, text)
        rows += [[*whose, *_cells(solution)] for solution in key(marker, number)]
    write_file(out / folder.KEY_TABLE, to_csv([KEY_COLUMNS, *rows]))
    write_file(out / folder.KEY_PAGE, render("key.html", language, title=title, rows=rows))


def _cells(solution: Solution) -> list[Cell]:
    predictions = ", ".join(map(str, solution.predictions or []))
    answer = predictions if solution.weights is None else shown(solution.weights)
    counts = [solution.updates, solution.epochs, solution.errors]
    return [solution.task, answer, solution.status, *counts, "yes" if solution.separable else "no"]
