"""Seeded data sets that stand in for the lecture's pictures."""

from typing import Annotated, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from linlab.core.features import Seed
from linlab.core.samples import Floats, Indices, Samples
from linlab.support.errors import InputError
from linlab.support.settings import Settings

DECIMALS = 3  # rounding hides the last digits, in which maths libraries differ
TILT = np.array([[1.2, 0.7], [0.0, 0.7]])  # Gaussian noise times this has the covariance TILTᵀ·TILT

Count = Annotated[int, Field(gt=0, le=2_000_000)]


class Generator(Settings):
    """The same settings give the same samples on every machine."""

    kind: Literal["gaussians", "xor", "clusters", "interval", "ring"]
    """The shape of the classes."""
    samples: Count | Annotated[tuple[Count, ...], Field(min_length=2)] = 200
    """How many in all, shared equally; or a list with a count for each class."""
    classes: Annotated[int, Field(ge=2, le=100)] = 2
    """More than two only for `gaussians` and `clusters`."""
    spread: Annotated[float, Field(gt=0, le=1000)] = 1.0
    """A factor on the noise: larger makes the classes overlap more."""
    seed: Seed = 0
    """For the noise."""

    @model_validator(mode="after")
    def _possible(self) -> Self:
        if self.classes > 2 and self.kind not in {"gaussians", "clusters"}:
            raise InputError(
                f"'{self.kind}' has two classes. Remove 'classes', or use gaussians or clusters."
            )
        if not isinstance(self.samples, int) and len(self.samples) != self.classes:
            raise InputError(f"'samples' lists {len(self.samples)} counts, but 'classes' is {self.classes}.")
        if isinstance(self.samples, int) and self.samples < self.classes:
            raise InputError(f"{self.samples} samples cannot fill {self.classes} classes.")
        return self

    def samples_drawn(self) -> Samples:
        """The classes take turns, so file order is a fair order to train in."""
        if isinstance(self.samples, int):
            turn, y = np.divmod(np.arange(self.samples), self.classes)
        else:
            turn, y = np.nonzero(np.arange(max(self.samples))[:, None] < self.samples)
        X = self._points(y, turn, np.random.RandomState(self.seed))
        return Samples.from_labels(X.round(DECIMALS) + 0.0, y + 1)

    def gaussians(self) -> tuple[Floats, Floats]:
        """The true means (C, 2) and covariance of the kind `gaussians`."""
        means = _circle(np.arange(self.classes) / self.classes + 1 / 4) * 0.6 * self.classes
        return means, self.spread**2 * TILT.T @ TILT

    def _points(self, y: Indices, turn: Indices, random: np.random.RandomState) -> Floats:
        noise = self.spread * random.standard_normal((len(y), 2))
        match self.kind:
            case "gaussians":
                return self.gaussians()[0][y] + noise @ TILT
            case "xor":
                return _circle((2 * turn + y) / 4 + 1 / 8) * np.sqrt(8) + 0.6 * noise
            case "clusters":
                places = 3 * self.classes
                return _circle((turn * self.classes + y) / places) * 2 * self.classes + 0.6 * noise
            case "interval":
                side, along = 1 - 2 * (turn % 2), random.random_sample(len(y))
                return (1 + side * (1.5 * along + 2 * y) + 0.05 * noise[:, 0])[:, None]
            case "ring":
                return _circle(random.random_sample(len(y))) * 3.5 * y[:, None] + 0.6 * noise


def _circle(turns: Floats) -> Floats:
    angles = 2 * np.pi * (turns % 1)
    return np.column_stack([np.cos(angles), np.sin(angles)])
