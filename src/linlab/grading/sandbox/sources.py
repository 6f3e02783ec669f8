"""A hand-in's programs as text."""

import json
import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import PurePosixPath

from linlab.grading.sandbox.results import Files
from linlab.support.files import decode

CELL = "# %% cell"
MOST_CODE = 1_000_000
"""Characters in all of a hand-in's programs. Of a notebook only the code counts."""
MOST_CALLS = (6, 24)
"""A function without a loop, or with one, that is called more often than this holds no final result."""
FEW = 8
"""A place that a main program passes more often than this marks a step, not a result."""
_PASTED_MAGIC = re.compile(r"^(%matplotlib|%config|%load_ext|%autoreload|%%time|!pip)\b", re.M)
_LINE_MAGIC = re.compile(r"^([ \t]*)(?:%time[ \t]+(?=\S)|(%%?[a-zA-Z]\w+(?:[ \t]|$)|![ \t]*[a-zA-Z]))", re.M)


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_submit(name: str) -> bool:
    """A copy of the handout's, for which the grader's own stands in."""
    return PurePosixPath(name).name.lower() in ("submit.py", "submit.m")


def is_program(name: str) -> bool:
    litter = any(part.startswith((".", "/", "__MACOSX")) for part in PurePosixPath(name).parts)
    return suffix(name) in (".py", ".ipynb", ".m") and not litter and not is_submit(name)


def sources(files: Files) -> dict[str, str]:
    """The text of each program that there is room for, outermost first.

    A notebook becomes a script; a corrupt one is empty.
    """
    texts, room = {}, MOST_CODE
    for name in sorted(filter(is_program, files), key=lambda name: (name.count("/"), name)):
        if len(text := _source(name, files[name])) <= room:
            texts[name] = text
            room -= len(text)
    return texts


def seed_of(sources: Mapping[str, str]) -> int:
    """Fixed for a hand-in. One seed for all would give a whole class the same random start."""
    return zlib.crc32("".join(sources.values()).encode())


def users(names: Mapping[str, Iterable[str]]) -> Mapping[str, set[str]]:
    """From the names that each file uses, the files that use any name."""
    files = defaultdict(set)
    for file, used in names.items():
        for name in used:
            files[name].add(file)
    return files


def _source(name: str, content: bytes) -> str:
    text = _decoded(content).removeprefix("\ufeff")
    if suffix(name) == ".ipynb":
        text = _notebook_as_script(text)
    elif suffix(name) == ".py":
        text = _PASTED_MAGIC.sub(r"# \1", text)
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _decoded(content: bytes) -> str:
    """A program may hold too few Chinese characters for their encoding to be detected."""
    for encoding in () if b"\0" in content else ("utf-8", "gb2312"):
        with suppress(UnicodeDecodeError):
            return content.decode(encoding)
    return decode(content)


def _notebook_as_script(text: str) -> str:
    try:
        cells = ["".join(cell["source"]) for cell in json.loads(text)["cells"] if cell["cell_type"] == "code"]
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    script = "".join(f"{CELL} {n}\n{_without_magics(cell).rstrip()}\n" for n, cell in enumerate(cells, 1))
    return script.encode(errors="replace").decode()  # JSON can spell half a character


def _without_magics(cell: str) -> str:
    cell = re.sub(r"^%pylab\b.*", "from pylab import *", cell, flags=re.M)
    return _LINE_MAGIC.sub(lambda magic: f"{magic[1]}pass  # {magic[2]}" if magic[2] else magic[1], cell)
