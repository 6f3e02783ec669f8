"""A job's one parameter: its own settings and a digest of its code, as sorted JSON.

Snakemake reruns a job when this text changes. It would not notice an edit to imported code.
"""

import json
import re
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from linlab.support.shipped import PACKAGE

IMPORT = re.compile(rb"^\s*from (linlab[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)


def spec(job: str, code: Iterable[str] = (), stamps: Iterable[int] = (), **settings: Any) -> str:
    """`job` is "module.function" under pipeline/jobs; `code` names modules that it loads by name;
    `stamps` stand for inputs that Snakemake cannot track."""
    digest = code_digest(f"linlab.pipeline.jobs.{job.rpartition('.')[0]}", *sorted(set(code)))
    digest += "".join(f"+{stamp}" for stamp in stamps)
    return json.dumps({"job": job, "code": digest, "settings": settings}, sort_keys=True)


@cache
def code_digest(*modules: str) -> str:
    """Covers these modules and every linlab module that they import, directly or not."""
    reached, waiting = set(modules), list(modules)
    while waiting:
        found = _read(waiting.pop())[1] - reached
        reached |= found
        waiting += found
    return sha256(b"".join(_read(module)[0] for module in sorted(reached))).hexdigest()[:16]


def source_file(module: str) -> Path | None:
    base = PACKAGE.parent.joinpath(*module.split("."))
    return next((file for file in (base.with_suffix(".py"), base / "__init__.py") if file.is_file()), None)


@cache
def _read(module: str) -> tuple[bytes, frozenset[str]]:
    """A module's digest and imports. A pattern, since parsing every file would slow each start."""
    file = source_file(module)
    if file is None:
        return b"", frozenset()
    source = file.read_bytes()
    imported = set()
    for package, names in IMPORT.findall(source):
        imported.add(package.decode())
        if (PACKAGE.parent / package.decode().replace(".", "/")).is_dir():
            imported |= {f"{package.decode()}.{name}" for name in re.findall(r"\w+", names.decode())}
    return sha256(source).digest(), frozenset(imported)
