"""The class: everyone who handed in or should have, each with their files unpacked."""

import re
import shutil
from collections import Counter
from dataclasses import replace
from hashlib import sha256
from pathlib import Path
from typing import Self

from linlab.grading.intake.download import Download
from linlab.grading.intake.entries import MOST_BYTES, MOST_FILES, Unreadable, unpack
from linlab.grading.intake.people import Person, identify
from linlab.grading.intake.platforms import HandIn
from linlab.grading.intake.sheet import Sheet
from linlab.grading.marked import Record, Text
from linlab.support.errors import InputError
from linlab.support.files import read_record, write_record

FAULTS = {
    "empty": ("The hand-in is empty.", "提交内容为空。"),
    "corrupt": ("{} is damaged and cannot be opened.", "{} 已损坏，无法打开。"),
    "encrypted": ("{} is locked with a password.", "{} 设有密码。"),
    "escapes": ("The archive names a path outside itself: {}.", "压缩包中的路径指向包外：{}。"),
    "link": ("{} is a link or a device, not a file.", "{} 是链接或设备，不是文件。"),
    "other-archive": ("{} is not packed as an ordinary zip.", "{} 不是普通的 zip 压缩格式。"),
    "twice": ("There are two different files named {}.", "有两个不同的文件都叫 {}。"),
    "too-deep": ("{} is nested too deep, or its name is too long.", "{} 嵌套过深或名称过长。"),
    "too-large": (
        f"The hand-in unpacks to over {MOST_BYTES >> 20} MB.",
        f"解压后超过 {MOST_BYTES >> 20} MB。",
    ),
    "too-many": (f"The hand-in holds over {MOST_FILES:,} files.", f"文件数超过 {MOST_FILES} 个。"),
}


class Student(Record):
    student: str
    name: str = ""
    number: str
    """The id that their handout was made for."""
    platform_id: str = ""
    slug: str = ""
    """Their name in paths."""
    listed: bool = True
    """False for a hand-in that fits nobody on the roster."""
    sheet_row: int | None = None
    late: bool = False
    handin: str = ""
    """A fingerprint of the files; empty where nothing was handed in."""
    files: tuple[str, ...] = ()
    replaced: tuple[str, ...] = ()
    fault: Text | None = None
    """Why the hand-in could not be opened."""


class Class(Record):
    platform: str
    students: list[Student]
    warnings: list[str]

    def save(self, path: Path) -> None:
        write_record(path, self.model_dump())

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.model_validate(read_record(path))


def gather(download: Download, roster: list[Person], sheet: Sheet | None, folder: Path) -> Class:
    """Match the hand-ins with the lists, and unpack each into `folder`/<slug>."""
    students = _enrolled(download, roster, sheet)
    _name_apart(students)
    for student, hand_in in zip(students, download.hand_ins, strict=False):
        _store(student, hand_in, folder / student.slug)
    kept = {student.slug for student in students if student.files}
    for stale in folder.glob("*"):
        if stale.is_dir() and stale.name not in kept:
            shutil.rmtree(stale)
    return Class(
        platform=download.platform,
        students=sorted(students, key=lambda student: student.student),
        warnings=download.warnings,
    )


def _enrolled(download: Download, roster: list[Person], sheet: Sheet | None) -> list[Student]:
    """Those who handed in, in the download's order, and then the missing."""
    on_sheet = sheet.people if sheet else {}
    claims = [_claim(hand_in, download.platform) for hand_in in download.hand_ins]
    # A sheet knows both the platform's id and the student number, so it leads from a hand-in to the roster.
    rows = _rows(claims, on_sheet)
    claims = [_joined(claim, on_sheet[rows[i]]) if i in rows else claim for i, claim in enumerate(claims)]
    places = identify(claims, roster)
    students = []
    for i, (hand_in, claim) in enumerate(zip(download.hand_ins, claims, strict=True)):
        known = roster[places[i]] if i in places else None
        number = known.id if known else claim.number or hand_in.student
        renamed = known and download.platform in {"Canvas", "Moodle"}
        listed_name = known.name if known else on_sheet[rows[i]].name if i in rows else ""
        students.append(
            Student(
                student=number if renamed else hand_in.student,
                name=listed_name or hand_in.name,
                number=number,
                platform_id=claim.platform_id,
                listed=bool(known) or not roster,
            )
        )
        claims[i] = _joined(claim, known) if known else claim
    if roster:
        absent = [roster[j] for j in sorted(set(range(len(roster))) - set(places.values()))]
    else:
        absent = [on_sheet[row] for row in sorted(on_sheet.keys() - rows.values())]
    for person in absent:
        own_ids = not roster and download.platform == person.platform
        student = person.platform_id if own_ids else person.id
        students.append(Student(student=student, name=person.name, number=person.id))
    rows = _rows(claims + absent, on_sheet)
    for i, row in rows.items():
        students[i].sheet_row, students[i].platform_id = row, on_sheet[row].platform_id
    if sheet and claims and min(rows, default=len(claims)) >= len(claims):
        raise InputError(
            f"Nobody who handed in is on the {sheet.platform} sheet. Is it this assignment's? "
            "Folders must be named by student number, login or full name."
        )
    return students


def _claim(hand_in: HandIn, platform: str) -> Person:
    if platform == "Chaoxing":
        return Person(hand_in.student, hand_in.name)
    if platform:
        return Person("", hand_in.name, platform, hand_in.student)
    return Person("", hand_in.student, aliases=(hand_in.student,))


def _rows(claims: list[Person], on_sheet: dict[int, Person]) -> dict[int, int]:
    rows = list(on_sheet)
    return {i: rows[j] for i, j in identify(claims, list(on_sheet.values())).items()}


def _joined(claim: Person, listed: Person) -> Person:
    platform = listed if listed.platform_id and not claim.platform_id else claim
    return replace(
        platform,
        number=listed.number or claim.number,
        name=listed.name or claim.name,
        aliases=claim.aliases + listed.aliases,
    )


def slugs(names: list[str]) -> list[str]:
    """File names that stay legible in any script, and differ even on a disk that ignores letter case."""
    safe = ["_".join(re.findall(r"\w[\w-]*", name))[:50] for name in names]
    count = Counter(map(str.casefold, safe))
    return [
        name if name == part and count[part.casefold()] == 1 else f"{part}_{_digest(name.encode())[:6]}"
        for name, part in zip(names, safe, strict=True)
    ]


def _name_apart(students: list[Student]) -> None:
    """A platform's id for one person may be the roster's number for another."""
    taken = set()
    for student in sorted(students, key=lambda student: not student.listed):
        while student.student in taken:
            student.student += f"-{student.name or 2}"
        taken.add(student.student)
    for student, slug in zip(students, slugs([student.student for student in students]), strict=True):
        student.slug = slug


def _store(student: Student, hand_in: HandIn, folder: Path) -> None:
    student.late, student.replaced = hand_in.late, tuple(hand_in.replaced)
    try:
        files = unpack(hand_in.entries)
    except Unreadable as unreadable:
        fault, file = unreadable.args
        student.fault = {"en": FAULTS[fault][0].format(file), "zh": FAULTS[fault][1].format(file)}
        student.handin = _digest(repr(sorted((entry.path, entry.size) for entry in hand_in.entries)).encode())
        return
    student.files, student.handin = tuple(files), _fingerprint(files)
    held = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
    if held.keys() == files.keys() and all(held[name].read_bytes() == files[name] for name in files):
        return
    shutil.rmtree(folder, ignore_errors=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)


def _fingerprint(files: dict[str, bytes]) -> str:
    return _digest(repr([(name, _digest(data)) for name, data in files.items()]).encode())


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:16]
