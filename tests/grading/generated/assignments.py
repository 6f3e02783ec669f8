"""Seeded assignments of one task each, and the run of that task in a given student's way."""

import json
from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np

from tests.grading.generated import algorithms
from tests.textbook import dhs5

TASK = "task"


@dataclass(eq=False)
class Assignment:
    name: str
    table: dict  # label -> samples; may hold more classes than the task uses
    classes: tuple
    method: str
    settings: dict
    extras: dict = field(default_factory=dict)  # further keys of the task
    separable: bool = True

    @property
    def groups(self):
        return [self.table[label] for label in self.classes]

    @property
    def size(self):
        return self.groups[0].shape[1] + 1

    @property
    def fixed(self):
        """Whether the settings determine the run, leaving the student only conventions."""
        needed = {"perceptron": "init", "ho-kashyap": "tolerance"}.get(self.method)
        return needed is None or needed in self.settings

    def write(self, folder, hand_ins=()):
        """Write data.csv, assignment.yaml and submissions/<student>/answers.yaml; return the last two."""
        submissions = folder / "submissions"
        submissions.mkdir(parents=True)
        rows = [[*(f"x{j}" for j in range(1, self.size)), "class"]]
        rows += [[*x, label] for label, group in self.table.items() for x in group.tolist()]
        (folder / "data.csv").write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
        task = {"dataset": "data", "method": self.method, "settings": self.settings, "points": 10}
        content = {
            "title": self.name,
            "datasets": {"data": {"path": "data.csv", "classes": self.classes}},
            "tasks": {TASK: task | self.extras},
        }
        (folder / "assignment.yaml").write_text(json.dumps(content, indent=2))
        for hand_in in hand_ins:
            (submissions / hand_in.student).mkdir()
            (submissions / hand_in.student / "answers.yaml").write_text(hand_in.text)
        return folder / "assignment.yaml", submissions


def seeded_table(rng, features, sizes):
    """Classes on a 0.1 grid, separated with a gap by a hidden linear machine that favours no origin."""
    while True:
        X = rng.uniform(-9, 9, (300, features)).round(1)
        directions = rng.normal(size=(features, len(sizes)))
        scores = (X - rng.uniform(-3, 3, features)) @ (directions / np.linalg.norm(directions, axis=0))
        ranked = np.sort(scores, axis=1)
        labels = np.where(ranked[:, -1] - ranked[:, -2] > 0.8, scores.argmax(axis=1), -1)
        table = {c + 1: X[labels == c][:size] for c, size in enumerate(sizes)}
        if [len(group) for group in table.values()] == list(sizes):
            return table


def assignments(seed=0):
    rng = np.random.default_rng(seed)
    book = {label: dhs5(label)[0] for label in (1, 2, 3, 4)}
    two, three, four = (seeded_table(rng, d, (n, n)) for d, n in [(2, 10), (3, 12), (4, 15)])
    uneven = seeded_table(rng, 3, (9, 16))
    pair, lab = (1, 2), {"update": "batch", "rate": 0.1, "init": "ones"}
    conclude = {"require": ["separable"]}

    def rule(update, rate, init, **more):
        return "perceptron", {"update": update, "rate": rate, "init": init, **more}

    def machine(rivals):
        return "linear-machine", {"rivals": rivals, "rate": 1, "init": "zeros"}

    def start(size):
        return rng.choice([-3, -2, -1, 1, 2, 3], size).tolist()

    specs = [
        (book, pair, *rule("batch", 1, "zeros"), {"require": ["iterations"]}),
        (book, (2, 3), *rule("batch", 1, "zeros")),
        (book, pair, *rule("single", 1, "zeros")),
        (book, (3, 4), *rule("single", 0.5, "ones", order="cyclic")),
        (book, pair, *rule("batch", 0.1, "ones"), conclude),
        (book, (1, 4), *rule("single", 0.1, start(3))),
        (book, (2, 3), "perceptron", {"update": "single"}),
        (book, (1, 3), "perceptron", lab, {}, False),
        (book, (1, 3), "perceptron", lab, {"allow_edits": True}, False),
        (two, pair, *rule("batch", 0.5, start(3))),
        (two, pair, *rule("single", 0.1, "ones")),
        (three, pair, *rule("batch", 0.01, "zeros")),
        (three, pair, *rule("single", 2, start(4))),
        (four, pair, *rule("batch", 0.1, "ones")),
        (four, pair, *rule("single", 1, "zeros")),
        (four, pair, "perceptron", {"update": "batch", "rate": 1}),
        (book, (2, 3), "fisher", {"threshold": "midpoint"}),
        (uneven, pair, "fisher", {"threshold": "prior"}),
        (uneven, pair, "fisher", {}),
        (book, pair, "mse", {"targets": "ones"}),
        (four, pair, "mse", {"targets": "ones"}),
        (book, (2, 4), "ho-kashyap", {"rate": 0.5, "b0": 0.5, "tolerance": 0.001}, conclude),
        (book, pair, "ho-kashyap", {}, conclude),
        (book, (1, 3), "ho-kashyap", {}, conclude, False),
        (seeded_table(rng, 2, (8, 8, 8)), (1, 2, 3), *machine("all")),
        (seeded_table(rng, 4, (8, 8, 8, 8)), (1, 2, 3, 4), *machine("best")),
    ]
    return [Assignment(f"{number:02}-{spec[2]}", *spec) for number, spec in enumerate(specs)]


def run(assignment, **way):
    """The path and whether it finished, with `way` overriding the task's settings.

    Besides the algorithms' own switches: `flip` (the second class is positive), `classes`, `float32`,
    `negate=False`, and `changes`, a tuple of (label, row, the sample as the student has it).
    """
    return _run(assignment, tuple(sorted(way.items())))


@lru_cache(maxsize=20_000)
def _run(assignment, way):
    options = assignment.settings | dict(way)
    table = {label: group.copy() for label, group in assignment.table.items()}
    for label, row, sample in options.pop("changes", ()):
        table[label][row] = sample
    dtype = np.float32 if options.pop("float32", False) else float
    groups = [table[label].astype(dtype) for label in options.pop("classes", assignment.classes)]
    init, flip = options.pop("init", "zeros"), options.pop("flip", False)
    if assignment.method == "linear-machine":
        return algorithms.linear_machine(groups, **options)
    if assignment.method == "fisher":
        return algorithms.fisher(*(groups[::-1] if flip else groups), **options)[None], True
    Z = algorithms.normalise(*groups).astype(dtype) * (-1 if flip else 1)
    if not options.pop("negate", True):
        Z = algorithms.augment(np.vstack(groups))
    if assignment.method == "mse":
        return algorithms.mse(Z, options.get("ridge", 0))[None], True
    if assignment.method == "ho-kashyap":
        return algorithms.ho_kashyap(Z, **options)
    start = np.full(assignment.size, float(init == "ones")) if isinstance(init, str) else init
    return algorithms.perceptron(Z, start, **options)
