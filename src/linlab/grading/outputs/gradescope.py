"""A grade as Gradescope takes it."""

from typing import Any

from linlab.grading.outputs.gradebook import PROVISIONAL, Grade, TaskGrade
from linlab.support.files import to_json


def results_json(grade: Grade, language: str) -> str:
    """results.json. Without a score it holds only the reason, since no score is not a zero."""
    remarks = [text[language] for text in grade.marked.remarks]
    provisional = [PROVISIONAL[language]] if grade.status == "review" else []
    output = "\n".join(filter(None, [*provisional, grade.comment, *remarks]))
    results: dict[str, Any] = {"output": output, "output_format": "text"}
    if grade.score is not None:
        results |= {"score": grade.score, "tests": [_test(task, language) for task in grade.tasks]}
    return to_json(results) + "\n"


def _test(task: TaskGrade, language: str) -> dict[str, Any]:
    marked = task.marked
    texts = [mark.reason for mark in marked.marks] + [convention.text for convention in marked.conventions]
    texts += [text for found in marked.diagnoses for text in (found.text, found.fix)] + marked.remarks
    return {
        "name": marked.task,
        "score": task.score,
        "max_score": marked.points,
        "status": "passed" if task.score >= marked.points - 1e-9 else "failed",
        "output": "\n".join(dict.fromkeys([*(text[language] for text in texts), *task.comments])),
        "output_format": "text",
        "visibility": "after_published",
    }
