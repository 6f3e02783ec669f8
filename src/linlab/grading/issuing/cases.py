"""Each task on its data: as issued, or drawn now and added to the issue."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import count, takewhile

from linlab.core.samples import Samples
from linlab.grading.assignment import Personal
from linlab.grading.diagnosis.case import Case
from linlab.grading.issuing.issue import Issue
from linlab.grading.issuing.personal import PersonalData
from linlab.grading.issuing.unseen import unseen_cases
from linlab.methods import create
from linlab.support.errors import InputError
from linlab.support.files import shown_path

KEPT_STUDENTS = 1000


class Cases:
    def __init__(self, issue: Issue) -> None:
        self.issue, self.assignment = issue, issue.assignment
        self._case = lru_cache(KEPT_STUDENTS * len(self.assignment.tasks))(self._checked)
        self._drawer = cache(self._personal_data)
        self.unseen = cache(self._unseen)

    def of(self, task: str, student: str | None) -> Case:
        return self._case(task, student or "" if self.is_personal(task) else "")

    def is_personal(self, task: str) -> bool:
        return isinstance(self.assignment.datasets[self.assignment.tasks[task].dataset], Personal)

    def samples(self, task: str, student: str | None) -> Samples:
        dataset, sets = self.assignment.tasks[task].dataset, self.issue.sets
        if not self.is_personal(task):
            return sets["shared", dataset, ""]
        if (key := ("own", dataset, student or "")) not in sets:
            with self._about(f"datasets.{dataset}"):
                sets[key] = self._drawer(dataset).samples(student or "")
        return sets[key]

    def prepare(self, students: list[str]) -> None:
        """Draw all that marking these students needs. A fault in the assignment shows here, and only once."""
        for name, task in self.assignment.tasks.items():
            for student in students:
                self.samples(name, student)
            case = self.of(name, next(iter(students), None))
            for own in task.own_mistakes:
                case.mistakes(own)
            if task.function:
                self.unseen(name)

    def _personal_data(self, name: str) -> PersonalData:
        dataset = self.assignment.datasets[name]
        assert isinstance(dataset, Personal) and self.issue.seed
        methods = list(map(create, self.issue.balanced_for[name]))
        return PersonalData(name, dataset.per_student, methods, self.issue.seed)

    def _unseen(self, name: str) -> list[Case]:
        """The same for every student."""
        sets = self.issue.sets
        if stored := list(takewhile(bool, (sets.get(("unseen", name, str(n))) for n in count()))):
            return [Case(self.assignment.tasks[name], samples) for samples in stored if samples]
        case = self.of(name, None)
        with self._about(f"tasks.{name}"):
            drawn = unseen_cases(case, (self.issue.seed, "unseen", name))
        sets |= {("unseen", name, str(n)): case.samples for n, case in enumerate(drawn)}
        return drawn

    def _checked(self, name: str, student: str) -> Case:
        task = self.assignment.tasks[name]
        samples = self.samples(name, student)
        with self._about(f"tasks.{name}"):
            case = Case(task, samples, self.issue.sets.get(("table", task.dataset, "")))
            if case.reference.status in ("not-applicable", "diverged"):
                raise InputError(case.whole.fit(case.samples).reason)
            if any(len(point) != case.samples.dimension for point in task.classify):
                raise InputError(f"classify: each point needs {samples.dimension} numbers, one per feature.")
        return case

    @contextmanager
    def _about(self, key: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{shown_path(self.assignment.path)}: {key}: {error}") from None
