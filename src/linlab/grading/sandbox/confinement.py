"""The grader's side of confinement: lay out a scratch folder, have a warden run it, read what is left."""

import atexit
import json
import os
import re
import site
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

from linlab.grading.sandbox.endings import MACHINE, CannotRun
from linlab.grading.sandbox.results import Files, Limits

HERE = Path(__file__).resolve().parent
ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
SYSTEM = (
    "/lib",
    "/lib64",
    "/usr/lib",
    "/usr/lib64",
    "/etc/ld.so.cache",
    "/dev/urandom",
    "/usr/share/zoneinfo",
)
START = (
    "import sys; sys.path += sys.argv[1:]; import guest.warden as warden; sys.path.pop();"
    "sys.dont_write_bytecode = True; warden.serve()"
)


@dataclass(frozen=True)
class Job:
    files: Files
    folder: str
    """Where among the files it starts."""
    steps: int = 1
    """How many times the clock may start afresh."""
    preload: tuple[str, ...] = ()
    command: tuple[str, ...] = ()
    """Empty for Python, which is already running."""
    readable: tuple[Path, ...] = ()
    environment: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Remains:
    """All of it is the program's own word, but for `reached` and `code`."""

    printed: bytes
    records: bytes
    reached: str
    code: int


class Warden:
    def __init__(self) -> None:
        environment = {
            "PYTHONHASHSEED": "0",
            "PYTHONUTF8": "1",
            "TMPDIR": tempfile.gettempdir(),
            **ONE_THREAD,
        }
        environment["MALLOC_ARENA_MAX"] = "1"  # or each thread reserves 64 MB of the memory limit
        environment |= {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        self.process = subprocess.Popen(
            # -S leaves out .pth files, and with them any editable install.
            [sys.executable, "-S", "-P", "-c", START, *map(str, _package_folders()), str(HERE)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            cwd="/",
            start_new_session=True,  # so that it outlives Ctrl-C long enough to clean up
        )
        self.scratch = Path(self._answer())

    def _answer(self) -> Any:
        assert self.process.stdout
        if line := self.process.stdout.readline():
            return json.loads(line)
        self.stop()
        raise CannotRun(MACHINE["confinement"])

    def _ask(self, order: object) -> Any:
        assert self.process.stdin
        with suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), json.dumps(order).encode() + b"\n")
        return self._answer()

    def run(self, job: Job, limits: Limits) -> Remains:
        _lay_out(job.files, self.scratch / "home")
        (self.scratch / "folder").write_bytes(os.fsencode(job.folder))
        streams = [self.scratch / "printed", self.scratch / "records"]
        for stream in streams:
            stream.touch()
        readable, hidden = _readable_and_hidden(job.readable, Path.cwd())
        ending = self._ask(
            asdict(limits)
            | {"disk": limits.disk + sum(map(len, job.files.values()))}
            | {key: getattr(job, key) for key in ("steps", "preload", "command")}
            | {"readable": readable, "hidden": hidden, "environment": {**ONE_THREAD, **job.environment}}
        )
        printed, records = (stream.read_bytes() for stream in streams)
        self._ask(None)
        return Remains(printed, records, **ending)

    def stop(self) -> None:
        self.process.communicate()


_idle: list[Warden] = []


def run_confined(job: Job, limits: Limits) -> Remains:
    try:
        warden = _idle.pop()
    except IndexError:
        warden = Warden()
    if warden.process.poll() is not None:
        warden = Warden()
    try:
        remains = warden.run(job, limits)
    except BaseException:
        warden.stop()
        raise
    _idle.append(warden)
    return remains


@atexit.register
def stop_wardens() -> None:
    """End the warm processes. The next run starts another."""
    while _idle:
        _idle.pop().stop()


def _disown_wardens() -> None:
    """A fork of the grader must neither use its parent's wardens nor keep their input open."""
    while _idle:
        if stream := _idle.pop().process.stdin:
            stream.close()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_wardens)


def _lay_out(files: Files, home: Path) -> None:
    for name, content in files.items():
        path = PurePosixPath(name)
        if not path.is_absolute() and ".." not in path.parts:
            with suppress(OSError, ValueError):  # a name that no file here can have
                (home / path).parent.mkdir(parents=True, exist_ok=True)
                (home / path).write_bytes(content)


@cache
def _package_folders() -> list[Path]:
    """Where libraries are installed; not the rest of sys.path, which may hold the course folder."""
    folders = [entry for entry in sys.path if entry.endswith("-packages")] + site.getsitepackages()
    return [Path(folder).resolve() for folder in dict.fromkeys(folders) if Path(folder).is_dir()]


@cache
def _readable_and_hidden(extra: tuple[Path, ...], course: Path) -> tuple[list[str], list[str]]:
    python: list[str | Path] = [
        sysconfig.get_path("stdlib"),
        Path(sys.base_prefix, "lib"),
        *_package_folders(),
    ]
    roots = {Path(root).resolve() for root in (*SYSTEM, *python, *extra)}
    installs = (root.glob(f"{folder}*linlab*") for root in roots for folder in ("", "python*/*-packages/"))
    private = {HERE.parents[1], *(path.resolve() for found in installs for path in found)}
    private |= {course, Path(tempfile.gettempdir()).resolve()} - roots
    return sorted(map(str, roots)), sorted(map(str, private))


def without_machine(text: str) -> str:
    """Take out what differs from run to run: paths of this machine, addresses, the time of day."""
    scratch = re.escape(str(Path(tempfile.gettempdir()).resolve())) + r"/linlab-\w{8}(?:/home)?(/)?"
    text = re.sub(scratch, lambda path: "" if path[1] else ".", text)
    for folder in (*_package_folders(), sysconfig.get_path("stdlib"), HERE):
        text = text.replace(f"{folder}/", "")
    text = re.sub(r"(?<= at )0x[0-9a-f]{6,}", "…", text)
    return re.sub(r"(\d{4}-\d\d-\d\d[ T])?\b\d\d?:\d\d:\d\d([.,]\d+)?", "(time)", text)
