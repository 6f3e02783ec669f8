"""Each task's data, read or drawn once."""

from functools import cache, lru_cache

from linlab.core.samples import Samples
from linlab.grading.assignment import Assignment, Personal
from linlab.grading.data.personal import PersonalData
from linlab.grading.data.unseen import unseen_cases
from linlab.grading.replay.case import Case
from linlab.readers import read
from linlab.readers.source import Source
from linlab.support.errors import InputError

KEPT_STUDENTS = 1000


class Cases:
    def __init__(self, assignment: Assignment, secret: str) -> None:
        self.assignment, self.secret = assignment, secret
        self._personal: dict[str, PersonalData] = {}
        self._shared: dict[str, Case] = {}
        for name in dict.fromkeys(task.dataset for task in assignment.tasks.values()):
            dataset = assignment.datasets[name]
            tasks = {key: task for key, task in assignment.tasks.items() if task.dataset == name}
            if isinstance(dataset, Personal):
                self._personal[name] = PersonalData(name, dataset.per_student, list(tasks.values()), secret)
            else:
                samples, table = read_dataset(assignment, name, dataset)
                self._shared |= {
                    key: self._checked(key, Case(task, samples, table)) for key, task in tasks.items()
                }
        kept = lru_cache(KEPT_STUDENTS * len(assignment.tasks))
        self._own_samples = kept(lambda dataset, student: self._personal[dataset].samples(student))
        self._own = kept(self._own_case)
        self.unseen = cache(self._unseen)

    def of(self, task: str, student: str | None) -> Case:
        return self._shared.get(task) or self._own(task, student or "")

    def is_personal(self, task: str) -> bool:
        return task not in self._shared

    def _own_case(self, name: str, student: str) -> Case:
        task = self.assignment.tasks[name]
        return self._checked(name, Case(task, self._own_samples(task.dataset, student)))

    def _unseen(self, task: str) -> list[Case]:
        """The same for every student."""
        return unseen_cases(self.of(task, None), (self.secret, "unseen", task))

    def _checked(self, name: str, case: Case) -> Case:
        where, d = f"{self.assignment.path}: tasks.{name}", case.samples.dimension
        if any(len(point) != d for point in case.task.classify):
            raise InputError(f"{where}.classify: each point needs {d} numbers, one per feature.")
        if case.reference.status in ("not-applicable", "diverged"):
            raise InputError(f"{where}: {case.whole.fit(case.samples).reason}")
        return case


def read_dataset(assignment: Assignment, name: str, source: Source) -> tuple[Samples, Samples]:
    """The task's samples, and those of all classes in the file."""
    try:
        samples = read(source, assignment.folder).samples
        return samples, read(
            source.model_copy(update={"classes": []}), assignment.folder
        ).samples if source.classes else samples
    except InputError as error:
        raise InputError(f"{assignment.path}: datasets.{name}: {error}") from None
