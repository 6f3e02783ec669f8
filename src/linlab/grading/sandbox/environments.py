"""The Python that programs run in: linlab's own, or one that an assignment names."""

import json
import site
import subprocess
import sys
import sysconfig
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from linlab.support.errors import InputError

OLDEST = [3, 8]
_ASK = (
    "import json, sys, sysconfig; print('\\n' + json.dumps([sys.version_info[:2], "
    "sysconfig.get_path('stdlib'), getattr(sys, 'base_prefix', ''), sys.path]))"
)


@dataclass(frozen=True)
class Interpreter:
    executable: str
    standard_library: Path
    prefix: Path
    packages: tuple[Path, ...]
    """Where libraries are installed; not the rest of sys.path, which may hold the course folder."""


@cache
def interpreter_of(environment: Path | None) -> Interpreter:
    """`environment` is a venv, a conda prefix, or the interpreter of either."""
    if environment is None:
        executable, library, prefix = sys.executable, sysconfig.get_path("stdlib"), sys.base_prefix
        path = sys.path + site.getsitepackages()
    else:
        executable = _executable_in(environment)
        library, prefix, path = _ask(executable)
    folders = (
        Path(entry).resolve() for entry in path if entry.endswith("-packages") and Path(entry).is_dir()
    )
    return Interpreter(executable, Path(library), Path(prefix), tuple(dict.fromkeys(folders)))


def _executable_in(environment: Path) -> str:
    """Not resolved: a venv's interpreter is a link to one that lacks its libraries."""
    given = environment.expanduser().absolute()
    for inside in ("", "bin/python", "bin/python3", "Scripts/python.exe", "python.exe"):
        if (given / inside).is_file():
            return str(given / inside)
    cause = "has no bin/python" if given.exists() else "does not exist"
    raise InputError(
        f"The environment {environment} {cause}. Name a venv, a conda prefix or its interpreter."
    )


def _ask(executable: str) -> tuple[str, str, list[str]]:
    try:
        command = [executable, "-E", "-s", "-c", _ASK]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, cwd="/", timeout=60)
        version, library, prefix, path = json.loads(done.stdout.rstrip().rpartition(b"\n")[2])
    except (OSError, ValueError, TypeError, subprocess.TimeoutExpired) as error:
        cause = error.strerror if isinstance(error, OSError) else "it does not answer as Python does"
        raise InputError(f"{executable} cannot be used ({cause}). Make the environment anew.") from None
    if version < OLDEST:
        found, needed = (f"{major}.{minor}" for major, minor in (version, OLDEST))
        raise InputError(f"{executable} is Python {found}. Name an environment with {needed} or later.")
    return library, prefix, path
