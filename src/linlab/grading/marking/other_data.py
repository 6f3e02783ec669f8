"""The one diagnosis that takes the whole class: a result that fits someone else's data."""

from linlab.grading.diagnosis.comparison import Comparison
from linlab.grading.evidence.answers.answer import Answer
from linlab.grading.evidence.answers.written import Written
from linlab.grading.issuing.cases import Cases
from linlab.grading.marked import Diagnosis, Marked, MarkedTask
from linlab.grading.mistakes import MISTAKES
from linlab.support.wording import say

GUESSES = {"unexplained", "data-typo"}  # an exact fit to other data is a simpler explanation than these
NOT_YOURS = say(
    "This result does not come from your data. A teacher will look at it.",
    "此结果并非来自你的数据，将由教师复核。",
)


def keep_for_settling(task: MarkedTask, answer: Answer | None) -> None:
    suspect = GUESSES & {diagnosis.name for diagnosis in task.diagnoses}
    if suspect and answer and answer.weights and task.handed_in and task.errors is not None:
        task.teacher.unexplained = {
            "weights": answer.weights.values.tolist(),
            "bias_apart": answer.bias_apart,
        }


def settled(marked: Marked, students: list[str], cases: Cases) -> Marked:
    if not any(task.teacher.unexplained for task in marked.tasks):
        return marked
    marked = marked.model_copy(deep=True)
    for task in marked.tasks:
        if kept := task.teacher.unexplained:
            answer = Answer("", Written.from_values(kept["weights"]), kept["bias_apart"])
            fits = [
                (found.hit.angle, other)
                for other in students
                if other != marked.student
                and (found := Comparison(cases.of(task.task, other), answer).usual())
                and found.hit
            ]
            own = Comparison(cases.of(task.task, marked.student), answer)
            if fits and not own.usual():
                _blame(task, min(fits)[1], cases)
                marked.status, marked.score = "review", round(sum(each.score for each in marked.tasks), 4)
    return marked


def _blame(task: MarkedTask, owner: str, cases: Cases) -> None:
    mistake = MISTAKES["other-data"]
    mark = next(mark for mark in task.marks if mark.name == "algorithm")
    deduction = min(
        mark.possible, cases.assignment.deductions.get("other-data", mistake.deduction) * task.points
    )
    mark.earned, mark.reason = round(mark.possible - deduction, 6), NOT_YOURS
    others = [diagnosis for diagnosis in task.diagnoses if diagnosis.name not in GUESSES]
    task.diagnoses = [
        Diagnosis(name="other-data", text=NOT_YOURS, fix=mistake.fix, deduction=deduction),
        *others,
    ]
    task.status, task.score = "review", round(sum(each.earned for each in task.marks), 4)
    task.teacher.other_student = owner
    task.teacher.notes = [
        say(f"It is the right result for the data of {owner}.", f"这是 {owner} 的数据的正确结果。")
    ]
