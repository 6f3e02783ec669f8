"""One hand-in after another: evidence, then diagnosis, then score. Replays are shared between them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from linlab.grading import sandbox
from linlab.grading.assignment import Assignment
from linlab.grading.diagnosis.classmates import Classmates
from linlab.grading.diagnosis.diagnose import diagnose
from linlab.grading.evidence.hand_in import Evidence
from linlab.grading.issuing.cases import Cases
from linlab.grading.issuing.issue import Issue
from linlab.grading.issuing.public import as_csv, data_file
from linlab.grading.marked import Marked
from linlab.grading.scoring.hand_in import scored
from linlab.support.wording import say

WHOSE_DATA = say(
    "The data behind this is not known: no handout is on record, or it is a team's work.",
    "无法确定这份提交所用的数据：没有相应的讲义记录，或是小组作业。",
)


class Marker:
    def __init__(self, issue: Issue) -> None:
        self.assignment, self.cases = issue.assignment, Cases(issue)
        self.limits = limits_of(self.assignment)
        self.classmates = Classmates([person.id for person in issue.people], self.cases.of)

    def mark(self, student: str, files: dict[str, Path], data_is_known: bool = True) -> Marked:
        """`files` are the hand-in's, by relative name."""
        assignment = self.assignment
        cases = {task: self.cases.of(task, student) for task in assignment.tasks}
        given = {
            data_file(assignment, case.task.dataset): as_csv(case.samples).encode() for case in cases.values()
        }
        with np.errstate(all="ignore"):  # students' numbers may be of any size
            evidence = Evidence(files, list(cases), given | self.cases.issue.files, self.limits)
            results = diagnose(evidence, cases, self.cases.unseen)
            for task in filter(self.cases.is_personal, cases):
                result = results[task] = self.classmates.traced(task, student, results[task])
                if (
                    result.found and result.found.faults and not data_is_known
                ):  # it may be right for other data
                    results[task] = replace(
                        result.in_doubt(WHOSE_DATA), remarks=(WHOSE_DATA, *result.remarks)
                    )
            return scored(student, assignment, cases, results, evidence)


def limits_of(assignment: Assignment) -> sandbox.Limits:
    named = assignment.environment
    environment = assignment.folder / Path(named).expanduser() if named else None
    return sandbox.Limits(seconds=assignment.time_limit, environment=environment)
