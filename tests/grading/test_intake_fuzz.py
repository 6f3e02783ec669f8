"""Seeded damage to names, zips and tables: each is read or refused with a reason, and spares the others."""

import random
from contextlib import suppress

import pytest

from linlab.grading.intake.download import open_download
from linlab.grading.intake.entries import Unreadable, unpack
from linlab.grading.intake.roster import read_roster
from linlab.grading.intake.sheet import read_sheet
from linlab.grading.intake.students import enrolled
from linlab.support.errors import InputError
from tests.grading.downloads import CANVAS_SHEET, MOODLE_SHEET, ROSTER, zipped

ROUNDS = 150
PIECES = [
    *(piece.encode() for piece in "_-./\\,;\t\n\r\"' (=0a张，é²٣\ufeff\0"),
    *(
        b"\xff",
        b"\xed\xa0\x80",
        b"\xd5\xc5",
        b"..",
        b"_1_",
        b"-1",
        b"a/",
        b"a ",
        b".a",
        b"1:",
        b".zip",
        b"_LATE",
    ),
    *(b"_7_assignsubmission_file", b"Participant 1", b"1E+9", b"name", b" (41)"),
]
DOWNLOADS = {
    "Canvas": (b"smithann_101_1_", b"liwei_102_2_a.py", "102", CANVAS_SHEET),
    "Moodle": (
        b"Ann Smith_11_assignsubmission_file/",
        b"Wei Li_12_assignsubmission_file/a.py",
        "12",
        MOODLE_SHEET,
    ),
    "folders": (b"0023000001/", b"0023000002/a.py", "102", CANVAS_SHEET),
}


def noise(rng):
    """Now and then long enough that quadratic work would stall the test."""
    return b"".join(rng.choice(PIECES) * rng.choice([1] * 12 + [40, 2500]) for _ in range(rng.randint(1, 5)))[
        :60_000
    ]


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(data) + 1)
        data = data[:at] + rng.choice([noise(rng), b""]) + data[at + rng.choice([0, 0, 1, 30]) :]
    return data


def taken_in(path, roster, sheet):
    """Each student who handed in, with their files if those can be opened."""
    with open_download(path) as download:
        students = enrolled(download, roster, sheet)
        assert len({student.slug.casefold() for student in students}) == len(students)
        for student, hand_in in zip(students, download.hand_ins, strict=False):
            with suppress(Unreadable):
                student.files = tuple(unpack(hand_in.entries))
            assert not any({"", ".", ".."} & set(name.split("/")) for name in student.files)
            student.model_dump_json().encode()  # fails on a lone surrogate
    return students


@pytest.mark.parametrize("platform", DOWNLOADS)
def test_no_name_that_a_student_gives_a_file_touches_another_student(tmp_path, platform):
    prefix, other, platform_id, text = DOWNLOADS[platform]
    (tmp_path / "sheet").write_bytes(text.encode())
    sheet, rng = read_sheet(tmp_path / "sheet", "Perceptron lab"), random.Random(0)
    for _ in range(ROUNDS):
        name = noise(rng).replace(b"\0", b"") + b"x"
        if platform == "Canvas":
            name = name.replace(b"/", b"_").replace(b"\\", b"_")  # as Canvas does
        files = {prefix + name: "x", prefix + b"in.zip": zipped({noise(rng) + b"x": "x"}), other: "x"}
        (tmp_path / "in.zip").write_bytes(zipped(files))
        students = taken_in(tmp_path / "in.zip", [], sheet)
        assert [student.files for student in students if student.platform_id == platform_id] == [("a.py",)]


def test_any_download_is_read_or_refused(tmp_path):
    (tmp_path / "roster").write_bytes(ROSTER.encode())
    roster, rng, read = read_roster(tmp_path / "roster"), random.Random(1), 0
    names = [name for _, name, _, _ in DOWNLOADS.values()] + [b"001-a.zip", b"anon_x_1_a.py"]
    for _ in range(3 * ROUNDS):
        name = rng.choice(names)
        data = zipped({damaged(name, rng)[:60_000] + b"x" * rng.randint(0, 1) or b"x": "x" for _ in range(2)})
        (tmp_path / "in.zip").write_bytes(damaged(data, rng) if rng.random() < 0.3 else data)
        with suppress(InputError):
            read += bool(taken_in(tmp_path / "in.zip", roster, None))
    assert read > ROUNDS


@pytest.mark.parametrize("text", [ROSTER, CANVAS_SHEET, MOODLE_SHEET], ids=["roster", "Canvas", "Moodle"])
def test_any_table_is_read_or_refused(tmp_path, text):
    path, rng, read = tmp_path / "table", random.Random(2), 0
    for _ in range(ROUNDS):
        path.write_bytes(damaged(text.encode(), rng))
        with suppress(InputError):
            read += all(person.id.encode() for person in read_roster(path))
        with suppress(InputError):
            sheet = read_sheet(path, "Perceptron lab")
            assert sheet.rows.keys() == sheet.people.keys()
            assert {len(row) for row in sheet.rows.values()} == {len(sheet.header)}
            assert sheet.platform == "Moodle" or "(41)" in sheet.header[sheet.grade]
    assert read > ROUNDS / 3
