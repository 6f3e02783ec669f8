"""What goes into a run and what comes back: plain data, the same on every run."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from linlab.core.samples import Floats

Files = Mapping[str, bytes]
"""Contents by relative name, with / between folders."""

Status = Literal["finished", "crashed", "time-limit", "memory-limit", "output-limit", "not-run"]
Kind = Literal["vector", "count", "number", "history", "table"]
Hint = Literal["weights", "bias", "start", "iterations", "errors", "rate", "data", ""]


@dataclass(frozen=True)
class Limits:
    """For one script, or one call of a function."""

    seconds: float = 5.0
    """Of CPU. Starting up and importing libraries are free."""
    memory: int = 1 << 30
    output: int = 16 << 20
    """Bytes printed, and the size of any one file."""
    disk: int = 64 << 20


@dataclass(frozen=True)
class Call:
    function: str
    X: Floats
    y: Floats


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str = ""
    """The error, or the reason for `not-run`."""
    file: str = ""
    line: int | None = None
    """Of the error, or of the loop that did not end. A notebook's lines are those of `sources`."""


@dataclass(frozen=True, eq=False)
class Finding:
    """Numbers that a program left in a variable, printed or returned."""

    kind: Kind
    """`count` is a whole number from 0 up. `table` is any matrix that does not look like a history."""
    values: Floats
    """Shape () for a count or number, (n,) for a vector, (rows, n) otherwise. May hold NaN."""
    name: str
    """`w`, `model.w`, `b, w` for a bias joined to its weights; if printed, the words before it."""
    origin: Literal["variable", "printed", "returned"]
    hint: Hint = ""
    """What the name suggests."""
    scope: str = ""
    """`train#2` for the second call of train, "" for the top level; if printed, the heading above."""
    line: int | None = None
    """Of `Execution.printed`."""
    texts: tuple[str, ...] = ()
    """Each number as printed, row by row; empty where the values are exact."""


@dataclass(frozen=True)
class Claim:
    """A printed statement that the data is, or is not, linearly separable."""

    separable: bool
    text: str
    line: int
    scope: str = ""


@dataclass(frozen=True)
class Execution:
    """One script's run, or one call of a function."""

    file: str
    outcome: Outcome
    printed: str = ""
    findings: tuple[Finding, ...] = ()
    """Variables in the order their scopes ended, then what was printed, top to bottom."""
    claims: tuple[Claim, ...] = ()
