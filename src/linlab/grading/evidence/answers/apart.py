"""Call a library where a small file cannot make it fill the memory, spin or crash the grader."""

import faulthandler
import mmap
import os
import pickle
import sys
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from linlab.support.errors import InputError

T = TypeVar("T")
MEMORY, SECONDS = 200_000_000, 5
GAVE_UP = f"it is damaged, or takes over {MEMORY // 1_000_000} MB or {SECONDS} seconds to unpack"


def apart(read: Callable[[], T]) -> T:
    """What `read` returns, or its InputError, from a child process. Only Linux enforces the limits."""
    if sys.platform != "linux":
        return read()
    receiving, sending = os.pipe()
    with os.fdopen(receiving, "rb") as results:
        with os.fdopen(sending, "wb") as stream:
            if not (child := os.fork()):
                try:
                    _limit()
                    pickle.dump(_outcome(read), stream)
                    stream.flush()
                    os._exit(0)
                finally:
                    os._exit(1)
        sent = results.read()
    outcome = InputError(GAVE_UP) if os.waitpid(child, 0)[1] else pickle.loads(sent)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def _outcome(read: Callable[[], T]) -> T | InputError:
    try:
        return read()
    except InputError as error:
        return error


def _limit() -> None:
    import resource

    held = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
    wanted = {resource.RLIMIT_AS: held + MEMORY, resource.RLIMIT_CPU: SECONDS, resource.RLIMIT_CORE: 0}
    for kind, most in wanted.items():
        most = min({most, *resource.getrlimit(kind)} - {resource.RLIM_INFINITY})  # a cluster may allow less
        resource.setrlimit(kind, (most, most))
    faulthandler.disable()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a library's last words are not for the teacher
