"""Marking hand-ins, one after another, with every replay shared between them."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from linlab.grading import sandbox
from linlab.grading.diagnosis.case import Case
from linlab.grading.evidence.answers.files import Answers, is_answers_file, read_answers
from linlab.grading.evidence.output import Output
from linlab.grading.issuing.cases import Cases
from linlab.grading.issuing.issue import Issue
from linlab.grading.issuing.public import as_csv, data_file
from linlab.grading.marked import Marked, MarkedTask, Status
from linlab.grading.marking.findings import arrays_in
from linlab.grading.marking.functions import function_results
from linlab.grading.marking.marks import marked_task
from linlab.grading.marking.other_data import keep_for_settling
from linlab.grading.marking.result import Result
from linlab.grading.marking.scripts import script_results
from linlab.support.files import decode
from linlab.support.wording import Text, say

FOR_PEOPLE = {
    ".pdf",
    ".doc",
    ".docx",
    ".odt",
    ".wps",
    ".ppt",
    ".pptx",
    ".png",
    ".jpg",
    ".jpeg",
    ".gif",
    ".bmp",
    ".svg",
    ".fig",
}
UNFILLED = say("The answers file is not filled in.", "答案文件没有填写。")
MOST_PROGRAM_BYTES = 20_000_000  # with the data files beside it


class Marker:
    def __init__(self, issue: Issue) -> None:
        self.assignment = issue.assignment
        self.cases = Cases(issue)
        self.limits = sandbox.Limits(seconds=self.assignment.time_limit)

    def mark(self, student: str, files: dict[str, Path]) -> Marked:
        """`files` are the hand-in's, by relative name."""
        marked = Marked(student=student, status="missing", score=None, max_score=self.assignment.max_score)
        if not files:
            return marked
        cases = {task: self.cases.of(task, student) for task in self.assignment.tasks}
        with np.errstate(all="ignore"):  # students' numbers may be of any size
            return self._marked(marked, files, cases)

    def _marked(self, marked: Marked, files: dict[str, Path], cases: dict[str, Case]) -> Marked:
        answers = read_answers(files, cases)
        results = self._results(cases, answers, _program_files(files))
        for task, case in cases.items():
            marked.tasks.append(marked_task(task, self.assignment, case, results[task]))
            if self.cases.is_personal(task):
                keep_for_settling(marked.tasks[-1], results[task].answer)
        marked.remarks = answers.unreadable + answers.remarks
        marked.not_run = any(result.not_run for result in results.values())
        marked.status, marked.teacher = _status(marked.tasks, answers, files)
        if marked.status in ("graded", "review"):
            marked.score = round(sum(task.score for task in marked.tasks), 4)
        elif marked.status == "unreadable" and not marked.remarks:
            marked.remarks = marked.teacher
        return marked

    def _results(self, cases: dict[str, Case], answers: Answers, files: sandbox.Files) -> dict[str, Result]:
        """A task's function comes first, then the answers file. Scripts are run for what is left in need."""
        stated = answers.by_task
        called = {
            t: case
            for t, case in cases.items()
            if case.task.function and sandbox.defines(files, case.task.function)
        }
        results = function_results(files, called, self.cases.unseen, stated, self.limits) if called else {}
        rest = {task: case for task, case in cases.items() if task not in called}
        for task, case in rest.items():
            results[task] = Result.of(case, stated[task]) if task in stated else Result()
            if task in answers.conflicts:
                one, other = stated[task].source, answers.conflicts[task]
                results[task] = results[task].in_doubt(
                    say(f"{one} and {other} disagree.", f"{one} 与 {other} 不一致。")
                )
        if files and not all(results[task].is_clean for task in rest):
            results |= self._with_scripts(cases, {task: results[task] for task in rest}, files)
        return {
            task: result if task in called else _without_function(result, cases[task], bool(files))
            for task, result in results.items()
        }

    def _with_scripts(
        self, cases: dict[str, Case], stated: dict[str, Result], files: sandbox.Files
    ) -> dict[str, Result]:
        given = {
            data_file(self.assignment, c.task.dataset): as_csv(c.samples).encode() for c in cases.values()
        }
        executions = list(
            map(Output.of_script, sandbox.run_scripts(files, self.limits, given | self.cases.issue.files))
        )
        if not executions:
            return {}
        answered = {task for task in cases if task not in stated or stated[task].found}
        found = script_results(executions, cases, answered) if len(answered) < len(cases) else {}
        shown = tuple(array for execution in executions for array in arrays_in(execution))
        results = {}
        for task, result in stated.items():
            if (
                result.found and result.answer and not result.is_clean
            ):  # the script may show the data behind it
                results[task] = replace(
                    Result.of(cases[task], replace(result.answer, shown=shown)), doubts=result.doubts
                )
            elif not result.found:
                results[task] = _completed(found[task], result, cases[task])
        return results


def files_in(folder: Path | None) -> dict[str, Path]:
    """By relative name. A lone file is a hand-in too."""
    if folder and folder.is_file():
        return {folder.name: folder}
    paths = sorted(folder.rglob("*")) if folder and folder.is_dir() else []
    named = {
        path.relative_to(folder or "").as_posix(): path
        for path in paths
        if path.is_file() and not path.is_symlink()
    }
    return {name: path for name, path in named.items() if "/." not in f"/{name}"}


def _program_files(files: dict[str, Path]) -> dict[str, bytes]:
    """The programs and, smallest first, what they may read. Nothing where there is no program."""
    kept, room = {}, MOST_PROGRAM_BYTES
    if any(map(sandbox.is_program, files)):
        for name in sorted(
            files, key=lambda name: (not sandbox.is_program(name), files[name].stat().st_size, name)
        ):
            if (
                files[name].suffix.lower() not in FOR_PEOPLE
                and (room := room - files[name].stat().st_size) >= 0
            ):
                kept[name] = files[name].read_bytes()
    return {name: data for name, data in kept.items() if not (sandbox.is_program(name) and _is_binary(data))}


def _is_binary(data: bytes) -> bool:
    return b"\0" in data and "\0" in decode(data)


def _completed(script: Result, stated: Result, case: Case) -> Result:
    """A script's result, with the conclusion and edits of an answers file that gives no weights."""
    if not stated.answer:
        return script
    if not script.answer:
        return replace(script, answer=stated.answer)
    separable = script.answer.separable if stated.answer.separable is None else stated.answer.separable
    answer = replace(script.answer, separable=separable, edits=stated.answer.edits)
    return replace(
        script, answer=answer, found=Result.of(case, answer).found if answer.edits else script.found
    )


def _without_function(result: Result, case: Case, has_program: bool) -> Result:
    if not case.task.function or not result.found:
        return result
    name = case.task.function
    why = say(
        f"The task asks for a function {name}(X, y), and none was found.",
        f"本题要求提供函数 {name}(X, y)，但没有找到。",
    )
    return replace(result.in_doubt(why) if has_program else result, unproven=why)


def _status(tasks: list[MarkedTask], answers: Answers, files: dict[str, Path]) -> tuple[Status, list[Text]]:
    """Of the whole hand-in, and what the teacher should know of it."""
    states = {task.status for task in tasks}
    lost = answers.unreadable + [
        remark for task in tasks if task.status == "unreadable" for remark in task.remarks
    ]
    if states & {"graded", "review"}:
        hidden = (
            lost + answers.remarks if states & {"missing", "unreadable"} else []
        )  # a result may be there, unread
        return "review" if "review" in states or hidden else "graded", hidden
    if answers.blank and not lost:
        return "review", [UNFILLED]
    read = [name for name, path in files.items() if sandbox.is_program(name) or is_answers_file(path)]
    if (
        any(
            path.stat().st_size
            for name, path in files.items()
            if name not in read or path.suffix.lower() == ".txt"
        )
        and not lost
    ):
        return "review", [
            say(
                "It holds no answers file and no program that can be run: mark it by eye.",
                "没有答案文件或可运行的程序，请人工评阅。",
            )
        ]
    return "unreadable", lost or [
        say("No file holds an answer or a program that can be read.", "没有可读取的答案或程序。")
    ]
