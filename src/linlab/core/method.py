"""The base of every method."""

from abc import abstractmethod
from typing import Any, ClassVar

import numpy as np

from linlab.core.run import Run
from linlab.core.samples import Samples
from linlab.support.settings import Settings


class Inapplicable(Exception):
    """Raised in `train` when the method or its settings do not fit the data; `fit` makes it a result."""


class Method(Settings):
    """A way to train a classifier. Its fields are its settings."""

    name: ClassVar[str]
    two_classes_only: ClassVar[bool] = False

    @abstractmethod
    def train(self, samples: Samples) -> Run:
        """The algorithm itself. Callers use `fit`."""

    def fit(self, samples: Samples) -> Run:
        try:
            if self.two_classes_only and len(samples.classes) > 2:
                raise Inapplicable(
                    f"{self.name} separates two classes, and the data has {len(samples.classes)}. "
                    "Pick two, or use it as the base of one-vs-rest or pairwise."
                )
            with np.errstate(all="ignore"):  # overflow is reported as the status "diverged"
                return self.train(samples)
        except Inapplicable as reason:
            return Run(samples, None, "not-applicable", str(reason))

    def spec(self) -> dict[str, Any]:
        """The name and every setting, as plain data from which `linlab.methods.create` rebuilds it."""
        return {"method": self.name, **self.model_dump(mode="json", serialize_as_any=True)}

    def parts(self) -> list["Method"]:
        """This method and those that it trains in turn: whose code a run depends on."""
        nested = [value for _, value in self if isinstance(value, Method)]
        return [self, *(part for method in nested for part in method.parts())]
