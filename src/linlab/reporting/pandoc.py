"""Finding pandoc."""

import os
import shutil
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path


@cache
def find_pandoc() -> str | None:
    """The environment's own pandoc (conda-forge's), else the one that pip installs with linlab."""
    bundle = find_spec("pypandoc")
    folders = [Path(sys.prefix) / "bin", *([Path(bundle.origin or "").parent / "files"] if bundle else [])]
    return shutil.which("pandoc", path=os.pathsep.join(map(str, [*folders, *os.get_exec_path()])))
