"""Saying why a build failed, in words, where Snakemake would show a traceback or nothing."""

import errno
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from linlab.support.errors import InputError

PREFIX = "linlab: "
LOGS = Path("logs")
BUSY = "Another build is running in this folder. Wait for it to end, then build again."

# What to say in place of an error of Snakemake's that holds these words.
IN_WORDS = {
    **{
        cause: f"{cause}. Make room, then build again."
        for cause in map(os.strerror, (errno.ENOSPC, errno.EDQUOT, errno.EFBIG))
    },
    "Directory cannot be locked": BUSY,
    "in _read_locks": "Braces in this folder's path stop this. Rename it, or use a plain 'linlab run'.",
}


class JobFailed(Exception):
    """Fails a job whose cause has been announced."""


@cache  # once, however many jobs meet the same cause
def announce(line: str) -> None:
    print(f"{PREFIX}{line}\n", end="", file=sys.stderr, flush=True)


def failed(cause: str, log: Path) -> JobFailed:
    lines = cause.splitlines()
    for line in lines:
        announce(line)
    with suppress(OSError), log.open("a", encoding="utf-8", errors="backslashreplace") as stream:
        stream.writelines(f"{PREFIX}{line}\n" for line in lines)
    return JobFailed()


def announce_logged(since: float) -> None:
    """A job on a cluster has no terminal, so the build reads its cause from the log."""
    for log in sorted(log for log in LOGS.rglob("*.log") if log.stat().st_mtime >= since):
        for line in log.read_text("utf-8", "replace").splitlines():
            if line.startswith((PREFIX, "slurmstepd", "srun: fatal")):
                announce(line.removeprefix(PREFIX))
    if not announce.cache_info().currsize:
        announce(
            "The cluster refused a job or ended it early. "
            "Check the account, partition, memory and run time in the profile."
        )


@contextmanager
def mistakes_in_words() -> Iterator[None]:
    """Around planning in a Snakefile."""
    try:
        yield
    except InputError as error:
        for line in str(error).splitlines():
            announce(line)
        raise SystemExit(2) from None


def hide_tracebacks(logger: logging.Logger) -> None:
    """Keep Snakemake from printing one for a job that gave its cause, or for a cause that is known here."""

    def worth_showing(record: logging.LogRecord) -> bool:
        if record.levelno < logging.ERROR:
            return True
        for sign, words in IN_WORDS.items():
            if sign in str(record.msg):
                announce(words)
                return False
        return JobFailed.__name__ not in str(record.msg)

    logger.addFilter(worth_showing)
    logging.raiseExceptions = False  # else each line that Snakemake's log file cannot take prints one
