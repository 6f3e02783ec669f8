"""The part of the plan that publishes: the list of what is current and public."""

from pathlib import Path
from typing import Any

from linlab.pipeline.grading_plan import GradingPlan
from linlab.pipeline.plan import Wildcards, run_files
from linlab.pipeline.report_plan import ReportPlan, data_files
from linlab.pipeline.specs import spec
from linlab.store import paths
from linlab.support.shipped import PACKAGE


class SitePlan:
    def __init__(self, report_plan: ReportPlan, grading_plan: GradingPlan) -> None:
        self.report_plan, self.grading_plan = report_plan, grading_plan
        self.config, self.file = report_plan.plan.config, report_plan.plan.file
        self.datasets = [name for name, entry in self.config.datasets.items() if entry.public]
        self.reports = [name for name, entry in self.config.reports.items() if entry.public]

    def inputs(self, wildcards: Wildcards) -> list[str]:
        still_open = [a for a in self.grading_plan.assignments.values() if a.is_open]
        return [
            *data_files(self.datasets, analysed=False),
            *run_files([run for name in self.reports for run in self.report_plan.runs(name)]),
            *self.report_plan.files(*self.reports),
            *(file for name in self.reports for file in self.report_plan.figure_files(name, ".png")),
            *map(str, sorted((PACKAGE / "publishing" / "pages").iterdir())),
            *map(str, self.grading_plan.files.values()),
            *(str(file) for assignment in still_open for file in assignment.data_files()),
        ]

    def outputs(self) -> list[str]:
        """Snakemake deletes a job's outputs before it runs. So that a failure leaves the last site whole,
        the site's files count as outputs only while they are missing."""
        landmarks = [f"{paths.SITE}/{name}" for name in ("index.html", "manifest.json")]
        return [paths.PUBLISHED, *(file for file in landmarks if not Path(file).exists())]

    def spec(self, wildcards: Wildcards) -> str:
        listing = {
            "course": self.config.course,
            "datasets": self.datasets,
            "reports": [*map(self._report, self.reports)],
        }
        assignments = {name: str(file) for name, file in self.grading_plan.files.items()}
        return spec("publish.publish", listing=listing, assignments=assignments)

    def outcome(self) -> str:
        if self.datasets or self.reports:
            return f"The site is in {paths.SITE}/; open index.html."
        return (
            f"Nothing is marked public, so {paths.SITE}/ is empty. To publish a report, "
            f"add `public: true` to it and to each of its data sets in {self.file}."
        )

    def _report(self, name: str) -> dict[str, Any]:
        entry, outline = self.config.reports[name], self.report_plan.outlines[name]
        return {
            "name": name,
            **entry.model_dump(include={"title", "languages", "formats", "datasets"}),
            "runs": self.report_plan.runs(name),
            "figures": len(outline.figures),
            "preview": outline.preview or next(iter(outline.figures), None),
        }
