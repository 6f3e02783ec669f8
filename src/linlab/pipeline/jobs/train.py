"""One variant on one data set."""

from typing import Any

from linlab.analysis.evaluation import Evaluation
from linlab.analysis.metrics import measure
from linlab.methods import create
from linlab.pipeline.job import Job
from linlab.store.datasets import StoredData
from linlab.store.runs import StoredRun


def train(
    job: Job, dataset: str, variant: str, method: dict[str, Any], evaluate: dict[str, Any] | None
) -> None:
    data, trainer = StoredData.load(dataset), create(method)
    run = trainer.fit(data.samples)
    print(f"{run.status}: {run.reason}")
    evaluation = None if evaluate is None else Evaluation.model_validate(evaluate)
    StoredRun(dataset, variant).save(run, measure(trainer, run, evaluation, data.test))
