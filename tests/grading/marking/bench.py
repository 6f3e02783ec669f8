"""Assignments over the textbook's table, and hand-ins for them."""

import json
import tempfile
from functools import cache
from pathlib import Path

from linlab.grading.assignment import Assignment
from linlab.grading.issuing.issue import Issue
from linlab.grading.issuing.points import choose_points
from linlab.grading.marking.marker import Marker
from tests.textbook import ROOT

BATCH = {"update": "batch", "rate": 1, "init": "zeros"}
LAB = {"update": "batch", "rate": 0.1, "init": "ones"}
TRAIN = """
import numpy as np

def train(X, y):
    Z = np.c_[np.ones(len(X)), X] * y[:, None]
    a = np.zeros(Z.shape[1])
    for _ in range(100):
        a += Z[Z @ a <= 0].sum(axis=0)
    return a
"""


def textbook(*classes, table="dhs5"):
    return {"path": str(ROOT / "data" / f"{table}.csv"), "classes": list(classes)}


def content(dataset=None, top=None, **task):
    task = {"dataset": "data", "method": "perceptron", "settings": BATCH, "points": 10} | task
    return {"title": "Lab", "datasets": {"data": dataset or textbook(1, 2)}, "tasks": {"batch": task}} | (
        top or {}
    )


def load(given, folder):
    (folder / "assignment.yaml").write_text(json.dumps(given))
    return Assignment.load(folder / "assignment.yaml")


def marker(dataset=None, top=None, secret="test", **task):
    """One task, `batch`. Equal assignments share their replays between tests."""
    return _marker(json.dumps(content(dataset, top, **task)), secret)


@cache
def _marker(text, secret):
    with tempfile.TemporaryDirectory() as folder:
        assignment = load(json.loads(text), Path(folder))
        return marker_of(assignment, secret)


def marker_of(assignment, seed="test"):
    """As it would be handed out."""
    issue = Issue.of(assignment, seed)
    choose_points(issue, list(assignment.tasks), [])
    return Marker(issue)


def files_in(path):
    """Of a folder, or a lone file."""
    files = sorted(filter(Path.is_file, path.rglob("*")))
    return {file.relative_to(path).as_posix(): file for file in files} or {path.name: path}


def mark(marker, files, student="ann"):
    """`files` by name, or else the text of answers.yaml."""
    with tempfile.TemporaryDirectory() as folder:
        for name, data in (files if isinstance(files, dict) else {"answers.yaml": files}).items():
            Path(folder, name).write_bytes(data.encode() if isinstance(data, str) else data)
        return marker.mark(student, files_in(Path(folder)))


def answer(marker, weights, **items):
    weights = weights.tolist() if hasattr(weights, "tolist") else weights
    return mark(marker, json.dumps({"batch": {"weights": weights, **items}}))


def outcome(marked):
    return marked.status, marked.score, marked.diagnoses


def conventions(marked):
    return {convention.name for task in marked.tasks for convention in task.conventions}
