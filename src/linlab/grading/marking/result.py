"""What a hand-in has to show for one task, before it is turned into marks."""

from dataclasses import dataclass, replace
from typing import Self

from linlab.grading.diagnosis.case import Case
from linlab.grading.diagnosis.explanation import Explanation
from linlab.grading.diagnosis.search import explain
from linlab.grading.diagnosis.trial import Fault
from linlab.grading.evidence.answers.answer import Answer
from linlab.grading.marked import Convention
from linlab.grading.sandbox import Execution
from linlab.support.wording import Text, say

NO_SOLUTION = Convention(
    name="no-solution",
    text=say("No weights, since none separate the classes.", "样本不可分，因此未给出权向量。"),
)


@dataclass(frozen=True, eq=False)
class Result:
    answer: Answer | None = None
    found: Explanation | None = None
    """None where there is no result to explain."""
    faults: tuple[Fault, ...] = ()
    """Beside those of `found`."""
    unproven: Text | None = None
    """Why the algorithm earns nothing, whatever the result."""
    doubts: tuple[Text, ...] = ()
    """For the teacher, who must then review it."""
    remarks: tuple[Text, ...] = ()
    by_program: bool = False
    not_run: bool = False

    @classmethod
    def of(cls, case: Case, answer: Answer) -> Self:
        if answer.weights if case.shape else answer.predictions:
            return cls(answer, explain(case, answer))
        open_ended = case.endless and case.verdict_may_answer
        if answer.separable is False and open_ended and not case.separable and not answer.problems:
            return cls(answer, Explanation(case, conventions=(NO_SOLUTION,)))
        return cls(answer)

    @property
    def is_clean(self) -> bool:
        return bool(self.found and not self.found.faults)

    def in_doubt(self, why: Text) -> Self:
        return replace(self, doubts=(*self.doubts, why))

    def after(self, execution: Execution) -> Self:
        """With what went wrong in this run, if anything did."""
        outcome = execution.outcome
        file = outcome.file or execution.file
        if outcome.status == "finished":
            return self
        if outcome.status == "not-run":
            why = say(
                f"The program could not be run to its end here. {outcome.message['en']}",
                f"程序未能在评分环境中运行完毕。{outcome.message['zh']}",
            )
            return replace(self.in_doubt(why), not_run=True, remarks=(*self.remarks, why))
        en, zh = (
            (f"{file}, line {outcome.line}", f"{file} 第 {outcome.line} 行") if outcome.line else (file, file)
        )
        name = "no-stop" if outcome.status in ("time-limit", "output-limit") else "crashed"
        what = say(f"{en}: {outcome.message['en']}", f"{zh}：{outcome.message['zh']}")
        return replace(self, faults=(*self.faults, Fault(name, what)))
