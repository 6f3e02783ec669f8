"""Error on samples that training did not see."""

from collections.abc import Iterator
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from linlab.core.features import Seed
from linlab.core.method import Method
from linlab.core.model import UNDECIDED, Model
from linlab.core.run import Run
from linlab.core.samples import Floats, Indices, Samples
from linlab.support.errors import InputError
from linlab.support.settings import Settings


class Evaluation(Settings):
    """Repeated stratified cross-validation, or one stratified split."""

    folds: Annotated[int, Field(ge=2, le=1000)] = 5
    """Parts that are held out in turn; fewer if there are fewer samples."""
    repeats: Annotated[int, Field(ge=1, le=100)] = 3
    """Times that the samples are dealt into folds afresh."""
    split: Annotated[float, Field(gt=0, lt=1)] | None = None
    """Hold out this share of each class once, instead of cross-validating."""
    seed: Seed = 0
    """For the dealing."""

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if self.split and (self.folds, self.repeats) != (5, 3):
            raise InputError("give either 'split', or 'folds' and 'repeats', not both.")
        return self

    def held_out_rows(self, samples: Samples) -> Iterator[Indices]:
        """Each fold's rows. They depend on the labels and the seed alone, so all methods share them.

        Every class stays in every training set: the only sample of a class is never held out.
        """
        random = np.random.RandomState(self.seed)
        for _ in range(1 if self.split else self.repeats):
            shuffled = random.permutation(len(samples))
            by_class = shuffled[np.argsort(samples.y[shuffled], kind="stable")]
            classes = [rows for rows in np.split(by_class, samples.counts.cumsum()[:-1]) if len(rows) > 1]
            if not classes:
                return
            if self.split:
                sizes = [np.clip(round(self.split * len(rows)), 1, len(rows) - 1) for rows in classes]
                yield np.concatenate([rows[:size] for rows, size in zip(classes, sizes, strict=True)])
            else:
                dealt = np.concatenate(classes)
                yield from (dealt[fold :: self.folds] for fold in range(min(self.folds, len(dealt))))

    def estimate(self, method: Method, samples: Samples) -> dict[str, Any] | None:
        """Train afresh without each fold, feature maps included. None if no fold can be trained."""
        tables, untrained = [], 0
        for rows in self.held_out_rows(samples):
            training = np.ones(len(samples), bool)
            training[rows] = False
            model = method.fit(samples.subset(training)).model
            untrained += model is None
            tables.append(confusion(model, samples.X[rows], samples.y[rows], len(samples.classes)))
        if untrained == len(tables):
            return None
        if self.split:
            return _summary("split", tables)
        return _summary("cross-validation", tables, self.repeats, untrained)


def on_test_samples(run: Run, test: Samples) -> dict[str, Any]:
    """Classes are matched by label, since a test file may lack some or order them differently."""
    trained = run.samples
    if test.dimension != trained.dimension:
        raise InputError(
            f"The test samples have {test.dimension} features, and the training samples {trained.dimension}."
        )
    position = np.zeros(len(test.classes), np.intp)
    for present in np.flatnonzero(test.counts):
        try:
            position[present] = trained.index_of(test.classes[present])
        except InputError as error:
            raise InputError(f"The test samples have a class that training lacks. {error}") from None
    return _summary("test", [confusion(run.model, test.X, position[test.y], len(trained.classes))])


def confusion(model: Model | None, X: Floats, y: Indices, classes: int) -> NDArray[np.intp]:
    """(C, C + 1) counts: a row per true class, a column per decision, and a last one for undecided."""
    with np.errstate(all="ignore"):  # a diverged model is judged like any other
        decided = model.decide(X) if model else np.full(len(X), UNDECIDED)
    columns = np.where(decided == UNDECIDED, classes, decided)
    cells = y.astype(np.intp) * (classes + 1) + columns
    return np.bincount(cells, minlength=classes * (classes + 1)).reshape(classes, -1)


def errors_in(table: NDArray[np.intp]) -> int:
    return int(table.sum() - table.trace())


def _summary(
    kind: str, tables: list[NDArray[np.intp]], repeats: int = 1, untrained: int = 0
) -> dict[str, Any]:
    """`confusion` and `undecided` add up all repeats; `samples` counts each tested sample once."""
    total = np.sum(tables, axis=0)
    rates = [errors_in(table) / table.sum() for table in tables]
    return {
        "kind": kind,
        "error_rate": errors_in(total) / int(total.sum()),
        "spread": float(np.std(rates, ddof=1)) if len(rates) > 1 else None,
        "folds": len(tables) // repeats,
        "repeats": repeats,
        "samples": int(total.sum()) // repeats,
        "undecided": int(total[:, -1].sum()),
        "confusion": total.tolist(),
        "untrained": untrained,
    }
