"""Warm worker processes. Starting Python and importing matplotlib takes longer than most jobs do."""

import os
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from linlab.pipeline.job import Job, end_with_parent, execute
from linlab.support.errors import InputError

MOST_WORKERS = 8  # each holds a few hundred megabytes, and more would spend their time starting
PREFIX = "linlab: "

# One BLAS thread: jobs already run side by side, and the bits must not depend on the number of cores.
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


class Workers:
    """Workers start on demand. With mode "fresh" each job gets a new one."""

    def __init__(self, mode: str) -> None:
        if mode not in ("warm", "fresh"):
            raise InputError(f"--config workers={mode}: choose warm or fresh.")
        self.warm = mode == "warm"
        self.idle: list[Any] = []
        self.places = threading.Semaphore(MOST_WORKERS)

    def call(self, input: Any, output: Any, params: Any, log: Any) -> None:
        """Run a rule's job. `params.spec` says which function, and with what settings."""
        from loky.process_executor import BrokenProcessPool
        from snakemake_interface_common.exceptions import WorkflowError

        named = {key: Path(file) for key, file in [*input.items(), *output.items()] if isinstance(file, str)}
        job = Job([Path(file) for file in input], [Path(file) for file in output], named)
        try:
            with self._worker() as worker:
                failure = worker.submit(execute, job, str(params.spec), Path(log[0])).result()
        except BrokenProcessPool:
            failure = f"Could not make {output[0]}: its worker was killed, perhaps for lack of memory."
        except OSError as error:
            failure = f"Could not make {output[0]}: {error.strerror}."
        if failure:
            announce(failure)
            raise WorkflowError(failure)

    @contextmanager
    def _worker(self) -> Iterator[Any]:
        from loky import ProcessPoolExecutor

        with self.places:
            try:
                worker = self.idle.pop()
            except IndexError:
                # A pool of one each, so that a killed worker fails its own job only.
                worker = ProcessPoolExecutor(
                    1, initializer=end_with_parent, initargs=(os.getpid(),), env=ONE_THREAD
                )
            yield worker
            if self.warm:
                self.idle.append(worker)
            else:
                worker.shutdown()

    def stop(self) -> None:
        while self.idle:
            self.idle.pop().shutdown(kill_workers=True)


def announce(message: str) -> None:
    print("".join(f"{PREFIX}{line}\n" for line in message.splitlines()), end="", file=sys.stderr, flush=True)


@contextmanager
def mistakes_in_words() -> Iterator[None]:
    """Around planning in a Snakefile, where Snakemake would bury the message in a traceback."""
    try:
        yield
    except InputError as error:
        announce(str(error))
        raise SystemExit(2) from None
