"""The file that Canvas or Moodle exported, which takes the marks back."""

import re
from dataclasses import dataclass
from pathlib import Path

from linlab.grading.intake.people import Person
from linlab.grading.intake.roster import CANVAS_COLUMN, key, people_in
from linlab.readers.cells import to_number
from linlab.readers.grid import Grid, read_grid
from linlab.support.errors import InputError

MOODLE_GRADE = ("grade", "成绩", "评分", "成績")
MOODLE_COMMENTS = ("feedbackcomments", "反馈评语", "反馈意见", "评语", "回饋意見")


@dataclass(frozen=True)
class Sheet:
    platform: str
    grid: Grid
    top: int
    """The header's row."""
    people: dict[int, Person]
    """By row."""
    grade: int
    """The column that takes the marks."""
    out_of: float | None
    decimal: str = "."
    comments: int | None = None


def read_sheet(path: Path, title: str) -> Sheet:
    grid = read_grid(path)
    top, people = people_in(grid, path)
    platform = next((person.platform for person in people.values()), "")
    if not platform or top < 0:
        raise InputError(
            f"{path} is neither Canvas's gradebook export nor Moodle's grading worksheet. "
            "Give the file as it was downloaded; a plain class list goes under `roster`."
        )
    grid = [row + [""] * (len(grid[top]) - len(row)) for row in grid]
    if platform == "Moodle":
        grade, out_of = _moodle_columns(grid[top], [grid[i] for i in people], path)
        comments = _moodle_comments(grid[top], grade)
    else:
        grade, comments = _canvas_column(grid[top], [grid[i] for i in people], title, path), None
        above = [row[grade] for row in grid[top + 1 : min(people)]]  # the Points Possible row
        out_of = next((cell for cell in above if _points(cell) is not None), "")
    return Sheet(platform, grid, top, people, grade, _points(out_of), "," if "," in out_of else ".", comments)


def _points(cell: str) -> float | None:
    return to_number(cell, "," if re.fullmatch(r"\d+,\d\d?", cell) else ".")


def _canvas_column(header: list[str], rows: Grid, title: str, path: Path) -> int:
    """The assignment's own column: by its title, or else the only one, if that holds no marks yet."""
    titles = {j: found[1] for j, cell in enumerate(header) if (found := CANVAS_COLUMN.fullmatch(cell))}
    within = re.compile(rf"(?<![a-z\d]){re.escape(title.casefold())}(?![a-z\d])")
    for fitting in (
        [j for j, name in titles.items() if key(name) == key(title)],
        [j for j, name in titles.items() if within.search(name.casefold())],
        [j for j in titles if len(titles) == 1 and not any(row[j] for row in rows)],
    ):
        if len(fitting) == 1:
            return fitting[0]
    if not titles:
        raise InputError(
            f"{path} has no assignment's column. Create the assignment in Canvas and export again."
        )
    raise InputError(
        f"{path}: cannot tell which column is for '{title}': {', '.join(header[j] for j in titles)}. "
        "Give the assignment the title that it has in Canvas."
    )


def _moodle_columns(header: list[str], rows: Grid, path: Path) -> tuple[int, str]:
    """The grade's column, and the maximum. In any language that is next to it, and the same all down."""
    maxima = [
        j
        for j, cell in enumerate(rows[0])
        if j > 2 and _points(cell) and len({row[j] for row in rows}) == 1 and not key(header[j]).isdigit()
    ]
    named = [j for j, cell in enumerate(header) if key(cell) in MOODLE_GRADE]
    if {"scale", "等级", "量表"} & set(map(key, header)) or not (named or maxima):
        raise InputError(f"{path} takes no marks in points. In Moodle, set the grade type to Point.")
    grade = named[0] if named else maxima[-1] - 1
    return grade, rows[0][grade + 1] if grade + 1 in maxima else ""


def _moodle_comments(header: list[str], grade: int) -> int | None:
    """By name, or else what follows `Last modified (grade)`."""
    named = [j for j, cell in enumerate(header) if key(cell) in MOODLE_COMMENTS]
    dates = [j for j, cell in enumerate(header) if j > grade and cell.endswith((")", "）"))]
    following = [j + 1 for j in dates[-1:] if j + 1 < len(header)]
    return next(iter(named + following), None)
