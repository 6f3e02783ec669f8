"""One job, as a worker runs it."""

import json
import os
import threading
import time
import traceback
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

from linlab.support.errors import InputError


@dataclass(frozen=True)
class Job:
    """The rule's files: all of them in order, and the named ones by name."""

    inputs: list[Path]
    outputs: list[Path]
    named: dict[str, Path]


def execute(job: Job, spec: str, log: Path) -> str | None:
    """Call the function that the spec names, with its settings. Returns the cause of a failure, in words."""
    order = json.loads(spec)
    module, _, function = order["job"].rpartition(".")
    started = time.perf_counter()
    with log.open("w", encoding="utf-8") as stream, redirect_stdout(stream), redirect_stderr(stream):
        print(order["job"], json.dumps(order["settings"], ensure_ascii=False))
        try:
            getattr(import_module(f"linlab.pipeline.jobs.{module}"), function)(job, **order["settings"])
        except InputError as error:
            print(error)
            return str(error)
        except Exception as error:
            traceback.print_exc()
            cause = getattr(error, "strerror", None) or f"{type(error).__name__}: {error}"
            return f"Could not make {job.outputs[0]}: {cause}. The details are in {log}."
        print(f"done in {time.perf_counter() - started:.3f} s")
    return None


def end_with_parent(parent: int) -> None:
    """A build that is killed cannot stop its workers, so each watches for that itself."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
