"""Stand in for the student's own computer, so that a script runs unchanged and the same way every time."""

import builtins
import datetime
import io
import logging
import mimetypes
import os
import random
import re
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import numpy.lib._datasource
import numpy.random

from .blank import Blank, Finder


class _Datetime(datetime.datetime):
    @classmethod
    def now(cls, tz: datetime.tzinfo | None = None) -> "_Datetime":
        return cls.fromtimestamp(time.time(), tz)


STOPPED_DATETIME = SimpleNamespace(**vars(datetime) | {"datetime": _Datetime})
"""For the student's code alone: libraries written in C need the real class."""


def seed(number: int) -> None:
    """Also what generators made without a seed will draw theirs from."""
    entropy = random.Random(number)
    os.urandom = random._urandom = entropy.randbytes  # type: ignore[attr-defined]
    reseed = random._inst.seed
    random.seed = lambda a=None, version=2: reseed(number if a is None else a, version)
    random.seed(number)
    np.random.seed(number)


class Desktop:
    def __init__(self, home: Path) -> None:
        self.files = {path.name.lower(): str(path) for path in sorted(home.rglob("*"), reverse=True)}
        self.questions, self.now = 0, 1e9
        sys.meta_path.insert(0, Finder())
        sys.modules["linlab"] = None  # type: ignore[assignment]
        warnings.showwarning = lambda *_, **__: None
        tempfile.tempdir = str(home)
        mimetypes.knownfiles.clear()  # openpyxl would read them, from /etc
        logging.raiseExceptions = False
        vars(builtins).update(input=self.input, exit=sys.exit, quit=sys.exit, display=_display)
        vars(builtins).update(get_ipython=Blank())
        vars(time).update(
            dict.fromkeys(("time", "perf_counter", "process_time"), self.tick), sleep=self.sleep
        )
        vars(time).update(time_ns=lambda: int(self.tick() * 1e9))
        # NumPy 2 dropped these, and many students still have NumPy 1.
        vars(np).update(mat=np.asmatrix, float=float, int=int, float_=np.float64, row_stack=np.vstack)
        vars(np).update(Inf=np.inf, NaN=np.nan, alltrue=np.all, product=np.prod, round_=np.round)
        np.__all__ += ["mat", "row_stack", "Inf", "NaN"]
        builtins.open = io.open = self.finding_files(_open_leniently(io.open))
        vars(numpy.lib._datasource).update(open=self.finding_files(numpy.lib._datasource.open))
        vars(os).update(chdir=_unless_missing(os.chdir), makedirs=_unless_missing(os.makedirs))
        vars(os).update(chmod=_idle_within(home, os.chmod), utime=_idle_within(home, os.utime))

    def input(self, prompt: object = "") -> str:
        self.questions += 1
        if self.questions > 20:
            raise EOFError("nobody is at the keyboard")
        print(prompt)
        return ""

    def tick(self) -> float:
        self.now += 0.001
        return self.now

    def sleep(self, seconds: float) -> None:
        self.now += seconds

    def finding_files(self, opener: Callable[..., Any]) -> Callable[..., Any]:
        """D:\\lab\\dhs.csv means the dhs.csv that is here; a file saved to such a folder lands here."""

        def open_here(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
            try:
                return opener(file, mode, *arguments, **keywords)
            except (FileNotFoundError, PermissionError) as error:
                name = re.split(r"[\\/]", str(file))[-1]
                if "r" in mode and name.lower() in self.files:
                    return opener(self.files[name.lower()], mode, *arguments, **keywords)
                if "r" not in mode and isinstance(error, FileNotFoundError):
                    return opener(name, mode, *arguments, **keywords)
                raise

        return open_here


def _open_leniently(opener: Callable[..., Any]) -> Callable[..., Any]:
    """A data file in the default encoding of the student's system may not be UTF-8."""

    def open_text(file: Any, mode: str = "r", *arguments: Any, **keywords: Any) -> Any:
        if "b" not in mode and not arguments:
            keywords.setdefault("errors", "replace")
        return opener(file, mode, *arguments, **keywords)

    return open_text


def _unless_missing(action: Callable[..., None]) -> Callable[..., None]:
    def act(path: Any, *arguments: Any, **keywords: Any) -> None:
        try:
            action(path, *arguments, **keywords)
        except (FileNotFoundError, PermissionError):
            if os.path.exists(path):  # noqa: PTH110
                raise

    return act


def _idle_within(home: Path, action: Callable[..., None]) -> Callable[..., None]:
    """Modes and dates cannot be set anywhere, yet copying a file or saving a spreadsheet tries to."""

    def act(path: Any, *arguments: Any, **keywords: Any) -> None:
        if not Path(str(path)).resolve().is_relative_to(home):
            action(path, *arguments, **keywords)

    return act


def _display(*values: object) -> None:
    for value in values:
        if value is not None:
            print(repr(value))
