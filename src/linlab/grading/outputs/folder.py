"""What an assignment's output folder holds, and keeping it current."""

from collections.abc import Collection, Mapping
from pathlib import Path

from linlab.support.files import write_file

GRADES = "grades.csv"
WORKBOOK = "grades.xlsx"
CLASS_PAGE = "class.html"
SIMILARITY = "similarity.csv"
FEEDBACK = "feedback/{}.html"
UPLOAD = "upload/{}.csv"
GRADESCOPE = "gradescope/{}/results.json"
HANDOUTS = "handouts"
KEY_PAGE = "key.html"
KEY_TABLE = "key.csv"

CLASS = "records/class.json"
HAND_INS = "records/handins"
MARKED = "records/marked/{}.json"
PART = "records/part-{}.json"
GRADEBOOK = "records/gradebook.json"
SEEN = "records/overrides-seen.json"


def refresh(folder: Path, pattern: str, files: Mapping[str, str]) -> None:
    """Make the files that fit `pattern` be these. One that has not changed keeps its date."""
    for name, text in files.items():
        path = folder / pattern.format(name)
        if not path.is_file() or path.read_bytes() != text.encode():
            write_file(path, text)
    prune(folder, pattern, files)


def prune(folder: Path, pattern: str, current: Collection[str]) -> None:
    kept = {folder / pattern.format(name) for name in current}
    for path in set(folder.glob(pattern.format("*"))) - kept:
        path.unlink()
        if "{}/" in pattern and not any(path.parent.iterdir()):
            path.parent.rmdir()
