"""Whether a run gives away the answer to a task."""

from collections.abc import Mapping
from typing import Any

from linlab.core.samples import Samples
from linlab.grading.assignment import Assignment
from linlab.grading.marking.cases import read_dataset
from linlab.readers.source import Source


def answered_task(assignment: Assignment, samples: Samples, spec: Mapping[str, Any]) -> str | None:
    """The first task of an open assignment with this method and these samples.

    Settings are not compared: another rate gives a multiple of the answer, and any solution earns validity.
    """
    if not assignment.is_open:
        return None
    for name, task in assignment.tasks.items():
        source = assignment.datasets[task.dataset]
        if isinstance(source, Source) and task.method in _methods(spec):
            ours, theirs = _classes(read_dataset(assignment, task.dataset, source)[0]), _classes(samples)
            if ours == theirs or (spec["method"] == "pairwise" and ours <= theirs):
                return name
    return None


def _methods(spec: Mapping[str, Any]) -> set[str]:
    base = spec.get("base")
    return {spec["method"], *(_methods(base) if isinstance(base, Mapping) else [base] if base else [])}


def _classes(samples: Samples) -> set[frozenset[tuple[float, ...]]]:
    """Whatever the classes are called, and in whatever order they and their samples stand."""
    return {frozenset(map(tuple, samples.X[samples.y == i].tolist())) for i in range(len(samples.classes))}
