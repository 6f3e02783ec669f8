"""A grade as Gradescope takes it."""

from typing import Any

from linlab.grading.outputs.gradebook import PROVISIONAL, Grade, TaskGrade
from linlab.support.files import to_json
from linlab.support.wording import say

NO_SCORE = say(
    "This hand-in has no score yet. Hand it in again, or see your teacher.",
    "这份提交暂无分数。请重新提交，或联系老师。",
)


def results_json(grade: Grade, language: str) -> str:
    """Students may hand in many times, so what tells right from wrong is hidden until marks are out."""
    output = "\n".join(filter(None, [grade.comment, *(text[language] for text in grade.marked.remarks)]))
    if grade.score is None:
        return without_score(output, language)
    tests = [_test(task, language) for task in grade.tasks]
    if grade.status == "review":
        tests.insert(0, {"name": PROVISIONAL[language], "status": "failed", "visibility": "after_published"})
    return to_json({"score": grade.score, "output": output, "output_format": "text", "tests": tests}) + "\n"


def without_score(reason: str, language: str) -> str:
    """Gradescope takes no result without points, so one failed test says that they are no mark."""
    test = {"name": NO_SCORE[language], "score": 0, "status": "failed", "visibility": "visible"}
    return to_json({"output": reason, "output_format": "text", "tests": [test]}) + "\n"


def _test(task: TaskGrade, language: str) -> dict[str, Any]:
    marked = task.marked
    texts = [mark.reason for mark in marked.marks] + [convention.text for convention in marked.conventions]
    texts += [text for found in marked.diagnoses for text in (found.text, found.fix)] + marked.remarks
    texts = [] if task.decided else texts
    return {
        "name": marked.task,
        "score": task.score,
        "max_score": marked.points,
        "status": "passed" if task.score >= marked.points - 1e-9 else "failed",
        "output": "\n".join(dict.fromkeys([*(text[language] for text in texts), *task.comments])),
        "output_format": "text",
        "visibility": "after_published",
    }
