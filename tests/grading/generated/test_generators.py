"""The generators are the grader's yardstick, so they are held to published answers themselves."""

import ast
import json

import numpy as np
import pytest
from ruamel.yaml import YAML

from tests.grading.generated import algorithms, answers, programs
from tests.textbook import ROOT, dhs5, lab


def samples(first, second):
    return algorithms.normalise(dhs5(first)[0], dhs5(second)[0])


@pytest.mark.parametrize(
    ("Z", "update", "weights", "updates"),
    [
        (samples(1, 2), "batch", (34, -30.4, 34.1), 23),
        (samples(2, 3), "batch", (-19, 41.4, -48.6), 16),
        (algorithms.normalise([(0, 0), (0, 1)], [(1, 0), (1, 1)]), "single", (1, -2, 0), 5),
    ],
)
def test_perceptron(Z, update, weights, updates):
    path, finished = algorithms.perceptron(Z, np.zeros(3), update=update)
    assert (path[-1], len(path) - 1, finished) == (pytest.approx(weights), updates, True)


@pytest.mark.parametrize(("order", "updates"), [("cyclic", 33), ("restart", 40), ("interleaved", 21)])
def test_single_sample_orders(order, updates):
    assert len(algorithms.perceptron(samples(1, 2), np.zeros(3), order=order)[0]) - 1 == updates


def test_the_labs_listing():
    Z = algorithms.normalise(*np.split(lab()[0], 2))
    path, _ = algorithms.perceptron(Z, np.ones(3), 0.1, "batch", rescale="growing")
    assert path[-1] == pytest.approx((11.13631223, 16.54537451, -11.45570304))


def test_closed_forms():
    assert algorithms.mse(samples(1, 2)) == pytest.approx((0.7826412336, -0.3339192160, 0.2878569349))
    first = np.array([(4, 1), (2, 4), (2, 3), (3, 6), (4, 4)])
    w = algorithms.fisher(first, np.array([(9, 10), (6, 8), (9, 5), (8, 7), (10, 8)]))[1:]
    assert w / np.linalg.norm(w) == pytest.approx((-0.9196, -0.3930), abs=1e-4)


def test_ho_kashyap():
    path, _ = algorithms.ho_kashyap(samples(2, 4), b0=0.5)
    assert (path[-1], len(path) - 1) == (pytest.approx((2.00378384, 0.28705303, 0.25648999)), 1291)


def test_linear_machine():
    path, _ = algorithms.linear_machine([np.array([point]) for point in [(0, 0), (1, 1), (-1, 1)]])
    assert path[-1].tolist() == [[0, 0, -2], [-2, 2, 0], [-2, -2, 0]]


def everything(seed):
    tasks = answers.assignments(seed)
    return [
        made for task in tasks for kind in answers.KINDS for made in answers.hand_ins(task, kind, 2, seed)
    ]


def test_answers_follow_the_seed():
    texts = [[made.text for made in everything(seed)] for seed in (0, 0, 1)]
    assert texts[0] == texts[1] != texts[2]
    assert all("weights" in YAML(typ="safe").load(text)["task"] for text in texts[0])


def test_programs_follow_the_seed_and_parse():
    made = programs.generate()
    assert made == programs.generate() != programs.generate(seed=1)
    assert (len(made.files), len(made.planted)) == (200, 20)
    assert not made.short & {student for pair in made.planted for student in pair}
    for name, text in made.files.items():
        if name.endswith(".ipynb"):
            text = "\n".join("".join(cell["source"]) for cell in json.loads(text)["cells"][2:])
        if not name.endswith(".m"):
            ast.parse(text, name)


def test_every_script_is_labelled():
    folder = ROOT / "tests" / "grading" / "scripts"
    expected = YAML(typ="safe").load(folder / "expected.yaml")
    scripts = {path.name.removesuffix(".txt") for path in folder.iterdir() if path.suffix in (".txt", ".m")}
    assert scripts == set(expected)
    for label in expected.values():
        assert set(label["tasks"]) <= set(YAML(typ="safe").load(folder / label["assignment"])["tasks"])
