"""Class lists as people keep them: a registry's workbook, a platform's export, or one number a line."""

import re
from contextlib import suppress
from pathlib import Path

from linlab.grading.intake.columns import HEADINGS, people_in
from linlab.grading.intake.people import Person, key
from linlab.grading.intake.sheet import exported_cells
from linlab.readers.grid import Grid, is_workbook, load, read_grid
from linlab.support.errors import InputError

WORD = r"[A-Za-zÀ-ž'.-]+"
SPACED_CELL = re.compile(rf"{WORD}(?: {WORD})*(?!\S)|\S+")


def read_roster(path: Path) -> list[Person]:
    seen: dict[str, Person] = {}
    for person in _exported(path) or people_in(_typed_cells(path), path)[1].values():
        if (other := seen.setdefault(person.id, person)).name != person.name:
            raise InputError(
                f"{path}: '{person.id}' stands for both '{other.name}' and '{person.name}'. "
                "Give each student a number of their own, in a column headed `student`."
            )
    if not seen:
        raise InputError(f"{path}: no students are listed. Give a row each, under the headings student,name.")
    return list(seen.values())


def _exported(path: Path) -> list[Person]:
    """Empty unless the file is as a platform wrote it."""
    with suppress(InputError):
        return [person for person in people_in(exported_cells(path), path)[1].values() if person.platform]
    return []


def _typed_cells(path: Path) -> Grid:
    """Where only spaces part the cells, the words of `Ann Smith` are still one name."""
    grid, data = read_grid(path), load(path)
    if is_workbook(data) or any(mark in data for mark in (b",", b";", b"\t")):
        return grid
    return [row if set(map(key, row)) <= HEADINGS else SPACED_CELL.findall(" ".join(row)) for row in grid]
