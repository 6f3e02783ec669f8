"""A data set's entry in the config."""

from typing import Self

from pydantic import model_validator

from linlab.analysis.evaluation import Evaluation
from linlab.readers.edits import Edit
from linlab.readers.generated import Generator
from linlab.readers.source import Source
from linlab.support.errors import InputError


class Dataset(Source):
    generate: Generator | None = None
    edits: tuple[Edit, ...] = ()
    evaluate: Evaluation | None = None
    public: bool = False

    @model_validator(mode="after")
    def _has_one_origin(self) -> Self:
        if bool(self.generate) == bool(self.path):
            raise InputError("needs either 'path' (a data file) or 'generate'.")
        return self
