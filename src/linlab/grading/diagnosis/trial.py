"""One way in which a student may have worked, and what comes of it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from linlab.core.method import Method
from linlab.core.model import Model
from linlab.core.run import Run
from linlab.core.samples import Floats, Indices, Samples, augment
from linlab.core.trace import Forgotten
from linlab.grading.marked import Convention
from linlab.numerics.arrays import blocks
from linlab.support.wording import Text

NEAR_TIE = 1e-6


class Fault(NamedTuple):
    """A mistake by name, and what exactly went wrong."""

    name: str
    text: Text


class Brief(NamedTuple):
    """What the task says, beyond its method and samples."""

    fixed: frozenset[str]
    """The settings that are not the student's choice."""
    table: Samples
    """All classes of the data set."""


@dataclass(frozen=True, eq=False)
class Trial:
    method: Method
    samples: Samples
    sign: int = 1
    """−1 where the student took ω2 as positive. The method still runs in the course's convention."""
    conventions: tuple[Convention, ...] = ()
    faults: tuple[Fault, ...] = ()
    prepare: Callable[[Samples], Samples] | None = None
    """Applied to the samples, once they are in order."""
    alter: Callable[[Floats], Floats] | None = None
    """Applied to the weights that result, one set or a stack."""
    slip: tuple[tuple[int, int], float] | None = None
    """The cell of the task's table that these samples have wrong, and its value."""

    def setting(self, name: str) -> Any:
        """None where the method has no such setting."""
        return getattr(self.method, name, None)

    def set(self, **settings: Any) -> Self:
        return replace(self, method=self.method.model_copy(update=settings))

    def run_by(self, kind: type[Method], **settings: Any) -> Self:
        """With the same settings, but a subclass of the method."""
        return replace(self, method=kind.model_construct(**dict(self.method) | settings))

    def on(self, samples: Samples) -> Self:
        return replace(self, samples=samples)

    def by(self, name: str, text: Text) -> Self:
        return replace(self, conventions=(*self.conventions, Convention(name=name, text=text)))

    def at_fault(self, name: str, text: Text) -> Self:
        return replace(self, faults=(*self.faults, Fault(name, text)))

    @property
    def start(self) -> Floats | None:
        init = self.setting("init")
        if init is None or init == "random":
            return None
        size = self.samples.dimension + 1
        return np.full(size, float(init == "ones")) if isinstance(init, str) else np.array(init)

    @property
    def symmetric(self) -> bool:
        """Whether taking the other class as positive only negates the result."""
        return self.setting("init") in (None, "zeros")


@dataclass(frozen=True, eq=False)
class Path:
    """The start, and the weights after each update (after checkpoints, in a long run on large data)."""

    weights: Floats
    updates: Indices
    epochs: Indices
    errors: Indices

    @classmethod
    def of(cls, run: Run) -> "Path | None":
        if not (trace := run.trace) or run.weights is None:
            return None
        updates = trace.checkpoints()
        weights = trace.weights(updates)
        epochs = np.array([0, *(segment.epoch for segment in trace.segments)])
        return cls(
            weights, updates, epochs[np.searchsorted(trace.epoch_ends(), updates)], trace.judged(weights)[1]
        )

    @property
    def ends_epoch(self) -> NDArray[np.bool_]:
        return np.diff(self.epochs, append=-1) != 0


@dataclass(frozen=True, eq=False)
class Replay:
    """What is kept of a run."""

    weights: Floats | None
    model: Model | None
    status: str
    updates: int
    epochs: int
    last_visit: int
    """How many samples a cyclic scan had visited at its last update."""
    path: Path | None

    @classmethod
    def of(cls, run: Run, path: bool = True) -> Self:
        visit = 0
        if path and run.trace and run.updates and not isinstance(last := run.trace.segments[-1], Forgotten):
            visit = (
                (last.epoch - 1) * len(run.samples) + 1 + int(last.corrected(len(last) - 1).max(initial=0))
            )
        kept = Path.of(run) if path else None
        return cls(weights_of(run), run.model, run.status, run.updates, run.epochs, visit, kept)

    @property
    def finished(self) -> bool:
        return self.status in ("converged", "not-separable")

    def has_near_tie(self, samples: Samples) -> bool:
        """Whether some sample lay so near a boundary that rounding could have changed the path."""
        if self.path is None:
            return False
        normals = self.path.weights
        if normals.ndim == 3:  # a linear machine's boundaries are the differences of its rows
            first, second = np.triu_indices(normals.shape[1], 1)
            normals = (normals[:, first] - normals[:, second]).reshape(-1, normals.shape[2])
        reach = np.abs(normals).max()
        normals, Y = normals[normals.any(axis=1)], augment(samples.X)  # all zeros tie exactly, anywhere
        return any(
            (np.abs(normals[block] @ Y.T) < NEAR_TIE * reach * np.abs(Y).max(axis=1)).any()
            for block in blocks(len(normals), len(Y))
        )


def weights_of(run: Run) -> Floats | None:
    """A model's weights; for one-vs-rest and pairwise, a row for each member."""
    members = [member["weights"] for member in run.details.get("members", ())]
    return np.array(members) if members and None not in members else run.weights
