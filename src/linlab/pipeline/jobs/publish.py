"""The site, once nothing on it gives away private data or an open assignment's answer."""

from pathlib import Path
from typing import Any

from linlab.grading.answer_key import answered_task
from linlab.grading.assignment import Assignment
from linlab.pipeline.job import Job
from linlab.publishing.listing import Listing
from linlab.publishing.site import write_site
from linlab.store import paths
from linlab.store.datasets import StoredData
from linlab.store.runs import StoredRun
from linlab.support.errors import InputError
from linlab.support.files import write_record


def publish(job: Job, listing: dict[str, Any], assignments: dict[str, str]) -> None:
    public = Listing.model_validate(listing)
    refusals = [*_private_data(public), *_answer_keys(public, assignments)]
    if refusals:
        raise InputError("\n".join(f"Not published: {refusal}" for refusal in refusals))
    write_site(public, Path(paths.SITE))
    write_record(Path(paths.PUBLISHED), listing)


def _private_data(public: Listing) -> list[str]:
    return [
        f"the report '{report.name}' shows the data set '{dataset}', which is not public. "
        "Add `public: true` to the data set, or remove it from the report."
        for report in public.reports
        for dataset in report.datasets
        if dataset not in public.datasets
    ]


def _answer_keys(public: Listing, assignments: dict[str, str]) -> list[str]:
    refusals = []
    data = {name: StoredData.load(name) for name in public.datasets}
    for name, file in assignments.items():
        assignment = Assignment.load(Path(file))
        for report in public.reports:
            for dataset, variant in (run for run in report.runs if run[0] in data):
                settings = StoredRun(dataset, variant).metrics["settings"]
                if task := answered_task(assignment, data[dataset].samples, settings):
                    refusals.append(
                        f"in the report '{report.name}', the run {dataset}/{variant} answers the task "
                        f"'{task}' of the assignment '{name}'. Once it is over, add `closed: true` to {file}."
                    )
    return refusals
