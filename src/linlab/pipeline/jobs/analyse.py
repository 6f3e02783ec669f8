"""Separability of a data set, and the studies that reports ask for."""

from importlib import import_module
from typing import Any

from linlab.analysis import separability
from linlab.methods import create
from linlab.pipeline.job import Job
from linlab.store.datasets import StoredData
from linlab.support.files import write_record


def analyse(job: Job, name: str) -> None:
    data = StoredData.load(name)
    record = separability.analyse(data.samples).record()
    if data.moves:
        record["raw"] = separability.analyse(data.raw).record()
    write_record(job.outputs[0], record)


def study(
    job: Job, module: str, dataset: str | None, methods: list[dict[str, Any]], options: dict[str, Any]
) -> None:
    samples = StoredData.load(dataset).samples if dataset else None
    found = import_module(module).study(samples, [create(method) for method in methods], **options)
    write_record(job.outputs[0], found)
