"""A hand-in's programs as text."""

import json
import re
import zlib
from collections.abc import Mapping
from pathlib import PurePosixPath

from linlab.grading.programs.results import Files
from linlab.support.files import decode

CELL = "# %% cell"
MOST_CALLS = (6, 24)
"""A function without a loop, or with one, that is called more often than this holds no final result."""
_LINE_MAGIC = re.compile(r"^([ \t]*)(?:%time[ \t]+(?=\S)|(%%?[a-zA-Z]\w+(?:[ \t]|$)|![ \t]*[a-zA-Z]))", re.M)


def suffix(name: str) -> str:
    return PurePosixPath(name).suffix.lower()


def is_program(name: str) -> bool:
    litter = any(part.startswith((".", "/", "__MACOSX")) for part in PurePosixPath(name).parts)
    return suffix(name) in (".py", ".ipynb", ".m") and not litter


def sources(files: Files) -> dict[str, str]:
    """The text of each program, outermost first. A notebook becomes a script; a corrupt one is empty."""
    names = sorted(filter(is_program, files), key=lambda name: (name.count("/"), name))
    return {name: _source(name, files[name]) for name in names}


def seed_of(sources: Mapping[str, str]) -> int:
    """Fixed for a hand-in. One seed for all would give a whole class the same random start."""
    return zlib.crc32("".join(sources.values()).encode())


def _source(name: str, content: bytes) -> str:
    text = decode(content).removeprefix("\ufeff")
    return re.sub(r"\r\n?", "\n", _notebook_as_script(text) if suffix(name) == ".ipynb" else text)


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
