"""Class lists as people keep them: a registry's workbook, a platform's export, or one number a line."""

import re
from pathlib import Path

from linlab.grading.intake.people import Person
from linlab.readers.grid import Grid, is_workbook, load, read_grid
from linlab.support.errors import InputError

# Headings without spaces or punctuation, the likeliest first.
NUMBER = (
    *("sisuserid", "sis用户id", "studentnumber", "studentno", "studentid", "idnumber", "学号", "學號"),
    *("学号工号", "学生学号", "学工号", "matriculationnumber", "matrikelnummer", "sid", "id", "userid"),
)
LOGIN = (
    "sisloginid",
    "username",
    "login",
    "netid",
    "用户名",
    "账号",
    "email",
    "emailaddress",
    "电子邮件地址",
    "邮箱",
)
NAME = ("name", "fullname", "studentname", "姓名", "学生姓名", "全名", "名字")
NAME_PARTS = ("姓", "姓氏", "名", "firstname", "givenname", "lastname", "surname", "familyname")
EITHER = ("student", "students", "学生")
ALIAS = ("alias", "别名", "canvasid", "moodleid", "participantid", "platformid")
HEADINGS = {*NUMBER, *LOGIN, *NAME, *NAME_PARTS, *EITHER}

REMARK = re.compile(r"(?i)^(#|```|total\b|合计|总计|共\s*\d|\d+ students)|[:：](\s|$)|^[\u4e00-\u9fff]+[:：]")
ONE_WORD = re.compile(r"[!-~]+")
WORD = r"[A-Za-zÀ-ž'.-]+"
SPACED_CELL = re.compile(rf"{WORD}(?: {WORD})*(?!\S)|\S+")
CANVAS_COLUMN = re.compile(r"(.*\S)\s*\(\d+\)")
MOODLE_ID = re.compile(r"(?:Participant|参与者|參與者|Teilnehmer\S*|Participante|Deelnemer)\s*(\d+)")


def key(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


def read_roster(path: Path) -> list[Person]:
    people = list(dict.fromkeys(people_in(_cells(path), path)[1].values()))
    seen: dict[str, Person] = {}
    for person in people:
        if (other := seen.setdefault(person.id, person)).name != person.name:
            raise InputError(
                f"{path}: '{person.id}' stands for both '{other.name}' and '{person.name}'. "
                "Give each student a number of their own, in a column headed `student`."
            )
    if not seen:
        raise InputError(f"{path}: no students are listed. Give a row each, under the headings student,name.")
    return list(seen.values())


def _cells(path: Path) -> Grid:
    """Where only spaces part the cells, the words of `Ann Smith` are still one name."""
    grid, data = read_grid(path), load(path)
    if is_workbook(data) or any(mark in data for mark in (b",", b";", b"\t")):
        return grid
    return [row if set(map(key, row)) <= HEADINGS else SPACED_CELL.findall(" ".join(row)) for row in grid]


def people_in(grid: Grid, path: Path) -> tuple[int, dict[int, Person]]:
    """The header's row (−1 if there is none), and the people by row."""
    width = max(map(len, grid), default=0)
    grid = [row + [""] * (width - len(row)) for row in grid]
    top = _header_row(grid)
    header = grid[top] if top >= 0 else [""] * width
    rows = {i: row for i, row in enumerate(grid) if i > top and any(row) and row != header}
    if not rows:
        return top, {}
    columns = _Columns(header, list(rows.values()))
    people = {i: columns.person(row) for i, row in rows.items()}
    for i, person in people.items():
        if re.fullmatch(r"\d[.,]\d+E\+\d+", person.number, re.IGNORECASE):
            raise InputError(
                f"{path}, row {i + 1}: a spreadsheet has rounded the student number to {person.number}. "
                "Format that column as text, enter the numbers again, and save."
            )
    return top, columns.without_remarks(people)


def _header_row(grid: Grid) -> int:
    """The row with most known headings; else one without digits that stands on a row with some."""
    known = [sum(key(cell) in HEADINGS for cell in row) for row in grid[:30]]
    if any(known):
        return known.index(max(known))
    filled = [i for i, row in enumerate(grid[:30]) if sum(map(bool, row)) > 1]
    digits = [bool(re.search(r"\d", "".join(grid[i]))) for i in filled]
    return filled[0] if len(digits) > 1 and not digits[0] and all(digits[1:]) else -1


class _Columns:
    """Which column holds what."""

    def __init__(self, header: list[str], rows: Grid) -> None:
        keys = [key(cell) for cell in header]
        cells = [[cell for cell in column if cell] for column in zip(*rows, strict=True)]

        def headed(*headings: str) -> list[int]:
            return [j for name in headings for j, found in enumerate(keys) if found == name and cells[j]]

        self.platform, self.platform_column = _platform(header, keys, cells)
        numbers = [j for j in headed(*NUMBER) if j != self.platform_column]
        self.names = headed(*NAME)[:1] or headed(*NAME_PARTS)
        if (
            self.platform and not self.names
        ):  # the name follows Moodle's identifier, and is Canvas's `Student`
            self.names = headed(*EITHER)[:1] or [j for j in [self.platform_column + 1] if j < len(keys)]
        either = [j for j in headed(*EITHER) if j not in self.names]
        if not numbers and not self.platform:
            spare = [j for j in range(len(keys)) if j not in self.names + headed(*ALIAS)]
            numbered = _likeliest_numbers([j for j in spare if j not in headed(*LOGIN)], cells)
            plain = [j for j in either if self.names or all(map(ONE_WORD.fullmatch, cells[j]))]
            numbers = plain or numbered or headed(*LOGIN)
        if not self.names:
            wordy = [j for j, found in enumerate(cells) if found and not _numbered(found)]
            self.names = [j for j in either + wordy if j not in numbers + headed(*LOGIN, *ALIAS)][:1]
        self.number = numbers[:1]
        self.aliases = [j for j in headed(*LOGIN, *ALIAS) if j not in self.number]

    def person(self, row: list[str]) -> Person:
        number = row[self.number[0]].lstrip("'") if self.number else ""
        found = re.search(r"(\d+)(\.0)?$", row[self.platform_column]) if self.platform else None
        return Person(
            re.sub(r'^="(.*)"$|^(\d+)\.0$', r"\1\2", number),  # two ways that spreadsheets write one
            " ".join(row[j] for j in self.names if row[j]),
            self.platform,
            found[1] if found else "",
            tuple(row[j] for j in self.aliases if row[j]),
        )

    def without_remarks(self, people: dict[int, Person]) -> dict[int, Person]:
        """Titles, totals and `Points Possible` lack what the students' rows have."""
        if self.platform:
            return {i: person for i, person in people.items() if person.platform_id}
        if not self.number:
            return {i: person for i, person in people.items() if person.name}
        return {
            i: person for i, person in people.items() if person.number and not REMARK.search(person.number)
        }


def _platform(header: list[str], keys: list[str], cells: Grid) -> tuple[str, int]:
    """Whose export this is, and the column of that platform's own ids."""
    canvas = {"section", "sisuserid", "sisloginid"} & set(keys) or any(map(CANVAS_COLUMN.fullmatch, header))
    if "id" in keys and canvas and {*EITHER, "lastname"} & set(keys):
        return "Canvas", keys.index("id")
    for j, found in enumerate(cells):
        if 2 * sum(bool(MOODLE_ID.fullmatch(cell)) for cell in found) > len(found):
            return "Moodle", j
    if len(keys) > 5 and cells[0] and all(re.fullmatch(r"\D+ \d+", cell) for cell in cells[0]):
        return "Moodle", 0  # a worksheet in some other language
    return "", -1


def _numbered(cells: list[str]) -> bool:
    return 2 * sum(bool(re.fullmatch(r"[!-~]*\d[!-~]*", cell)) for cell in cells) > len(cells)


def _likeliest_numbers(columns: list[int], cells: Grid) -> list[int]:
    """The first column of distinct numbers that does not just count the rows."""
    numbered = [j for j in columns if _numbered(cells[j]) and len(set(cells[j])) > len(cells[j]) / 2]
    return sorted(numbered, key=lambda j: cells[j][-1] == str(len(cells[j])))[:1]
