"""Saying why a build failed, in words, where Snakemake would show a traceback or nothing."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from linlab.support.errors import InputError

PREFIX = "linlab: "
LOGS = Path("logs")


@cache  # once, however many jobs meet the same cause
def announce(line: str) -> None:
    print(f"{PREFIX}{line}\n", end="", file=sys.stderr, flush=True)


def announce_failure(cause: str, log: Path) -> None:
    lines = cause.splitlines()
    for line in lines:
        announce(line)
    with suppress(OSError), log.open("a", encoding="utf-8", errors="backslashreplace") as stream:
        stream.writelines(f"{PREFIX}{line}\n" for line in lines)


def end_in_words(on_cluster: bool, since: float) -> None:
    """After a failed build. A cluster's job has no terminal, so its cause is read from its log."""
    logs = [log for log in LOGS.rglob("*.log") if log.stat().st_mtime >= since] if on_cluster else []
    for line in (line for log in sorted(logs) for line in log.read_text("utf-8", "replace").splitlines()):
        if line.startswith((PREFIX, "slurmstepd", "srun: fatal")):
            announce(line.removeprefix(PREFIX))
    if on_cluster and not announce.cache_info().currsize:
        announce(
            "The cluster refused a job or ended it early. "
            "Check the account, partition, memory and run time in the profile."
        )
    if announce.cache_info().currsize:
        raise SystemExit(1)  # what Snakemake would add only buries the cause


@contextmanager
def mistakes_in_words() -> Iterator[None]:
    """Around planning in a Snakefile."""
    try:
        yield
    except InputError as error:
        for line in str(error).splitlines():
            announce(line)
        raise SystemExit(2) from None
