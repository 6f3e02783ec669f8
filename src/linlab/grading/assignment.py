"""An assignment as the teacher writes it. Loading one reads no data and writes nothing."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, PositiveFloat, PrivateAttr, field_validator, model_validator

from linlab.core.method import Method
from linlab.grading.mistakes import MISTAKES
from linlab.methods import create
from linlab.readers.source import Source
from linlab.support.errors import InputError, suggest
from linlab.support.settings import Settings, read_yaml

FORMAT = 1
Item = Literal["iterations", "history", "init", "rate", "separable", "edits"]


def _share(value: Any) -> Any:
    if isinstance(value, str) and value.strip().endswith("%"):
        return float(value.strip()[:-1]) / 100
    if isinstance(value, int | float) and value > 1:
        raise InputError(f"is a share of the task's points, such as 0.2 or 20%; found {value}.")
    return value


Share = Annotated[float, Field(ge=0, le=1), BeforeValidator(_share)]


class PerStudent(Settings):
    """Data drawn for each student from their id and the course secret."""

    samples: Annotated[int, Field(ge=4, le=200)] = 10
    """In each class."""
    dimension: Annotated[int, Field(ge=1, le=20)] = 2
    classes: Annotated[int, Field(ge=2, le=8)] = 2
    separable: bool = True

    @model_validator(mode="after")
    def _can_overlap(self) -> Self:
        if not self.separable and self.samples <= self.dimension:
            raise InputError("classes that are not separable need more samples than dimensions.")
        return self


class Personal(Settings):
    per_student: PerStudent


class Shares(Settings):
    """How a task's points are divided. `conclusion` and `reporting` come off the top, where required."""

    validity: Share = 0.4
    algorithm: Share = 0.6
    conclusion: Share = 0.2
    reporting: Share = 0.1

    @model_validator(mode="after")
    def _add_up(self) -> Self:
        if abs(self.validity + self.algorithm - 1) > 1e-9:
            raise InputError("validity and algorithm must add up to 100%. Give both.")
        if self.conclusion + self.reporting > 1:
            raise InputError("conclusion and reporting add up to more than 100%.")
        return self


class Task(Settings):
    dataset: str
    method: str
    settings: dict[str, Any] = Field(default_factory=dict)
    """A setting left out is the student's choice."""
    points: PositiveFloat
    text: str = ""
    """The teacher's own words for the handout."""
    function: Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$")] | None = None
    """`function(X, y)` returns the weights; it is also run on unseen data."""
    require: tuple[Item, ...] = ()
    """Optional items of an answer that count."""
    allow_edits: bool = False
    """Moving samples is free, if declared."""
    classify: tuple[tuple[float, ...], ...] = ()
    """For a model without weights: the points whose `predictions` are asked. Unset: handouts pick some."""

    @field_validator("require", mode="before")
    @classmethod
    def _listed(cls, given: Any) -> Any:
        items = [given] if isinstance(given, str) else given
        return [item for item in items if item != "weights"] if isinstance(items, list) else items

    @model_validator(mode="after")
    def _method_exists(self) -> Self:
        self.reference_method()
        return self

    def reference_method(self) -> Method:
        """The method with the course's defaults for the settings left out."""
        return create({**self.settings, "method": self.method})


class Assignment(Settings):
    format: int = FORMAT
    title: str
    language: Literal["en", "zh"] = "en"
    """Of handouts and feedback."""
    example: bool = False
    """A demonstration: its answers may be published."""
    closed: bool = False
    """No longer open for hand-ins: its answers may be published."""
    secret: str | None = None
    """An example's published stand-in for the course secret."""
    time_limit: Annotated[float, Field(gt=0, le=600)] = 5.0
    """Seconds of CPU for one script, or one call of a function."""
    shares: Shares = Shares()
    deductions: dict[str, Share] = Field(default_factory=dict)
    """By mistake, as a share of the task's points."""
    datasets: Annotated[dict[str, Source | Personal], Field(min_length=1)]
    tasks: Annotated[dict[str, Task], Field(min_length=1)]

    _path: Path = PrivateAttr(Path("assignment.yaml"))

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.of(read_yaml(path), path)

    @classmethod
    def of(cls, given: Any, path: Path) -> Self:
        if isinstance(given, Mapping):
            if isinstance(given.get("format"), int) and given["format"] > FORMAT:
                raise InputError(f"{path} was written for a newer linlab. Upgrade linlab to open it.")
            if isinstance(datasets := given.get("datasets"), Mapping):
                parsed = {
                    name: _dataset(entry, f"{path}: datasets.{name}") for name, entry in datasets.items()
                }
                given = {**given, "datasets": parsed}
        assignment = cls.parse(given, path)
        assignment._path = path.absolute()
        return assignment

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        for name, task in self.tasks.items():
            if task.dataset not in self.datasets:
                hint = suggest(task.dataset, self.datasets)
                raise InputError(f"tasks.{name}.dataset: there is no data set '{task.dataset}'. {hint}")
        for name in self.deductions:
            if name not in MISTAKES:
                raise InputError(f"deductions: there is no mistake '{name}'. {suggest(name, MISTAKES)}")
        if self.secret and not self.example:
            raise InputError(
                "only an `example` may hold its secret. Remove `secret`; the course has its own."
            )
        return self

    @property
    def path(self) -> Path:
        return self._path

    @property
    def folder(self) -> Path:
        """What its paths are relative to."""
        return self._path.parent

    @property
    def max_score(self) -> float:
        return sum(task.points for task in self.tasks.values())

    @property
    def used_datasets(self) -> list[str]:
        return list(dict.fromkeys(task.dataset for task in self.tasks.values()))

    @property
    def has_function(self) -> bool:
        return any(task.function for task in self.tasks.values())

    @property
    def draws(self) -> bool:
        """Whether it needs data that must be secret: each student's own, or unseen data."""
        return self.personal or self.has_function

    @property
    def personal(self) -> bool:
        """Whether any task has data per student."""
        return any(isinstance(self.datasets[task.dataset], Personal) for task in self.tasks.values())

    @property
    def is_open(self) -> bool:
        """Whether its answers must still be kept from students."""
        return not (self.closed or self.example)

    def data_files(self) -> list[Path]:
        sources = [source for source in self.datasets.values() if isinstance(source, Source)]
        return sorted(
            {Path(os.path.normpath(self.folder / file)) for source in sources for file in source.files()}
        )


def _dataset(entry: Any, where: str) -> Source | Personal:
    """Parsed apart, so that a complaint is about the kind of data set that was meant."""
    kind = Personal if isinstance(entry, Mapping) and "per_student" in entry else Source
    return kind.parse(entry, where)
