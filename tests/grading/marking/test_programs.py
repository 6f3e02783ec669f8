import pytest

from tests.grading.marking.bench import BATCH, LAB, TRAIN, answer, mark, marker, outcome, textbook
from tests.grading.rates import EXPECTED, is_as_expected, marked_script
from tests.grading.sandbox.hand_ins import needs_octave
from tests.textbook import dhs5

MARKERS = {}


def with_function(**task):
    return marker(function="train", top={"time_limit": 0.3}, **task)


def test_a_function_alone_earns_everything_and_an_answers_file_only_validity():
    asking = with_function(require=["iterations", "separable"])
    assert outcome(mark(asking, {"a.py": TRAIN.replace("return a", "return a, 23")})) == ("graded", 10, [])
    for returned in ("return a", "return a, 999"):
        assert outcome(mark(asking, {"a.py": TRAIN.replace("return a", returned)})) == ("review", 9, [])
    assert outcome(answer(with_function(), [34, -30.4, 34.1])) == ("graded", 4, [])


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("def train(X, y): return [34, -30.4, 34.1]", ("review", 4, ["unexplained"])),
        ("def train(X, y): pass", ("review", 0, [])),
        ("def train(X, y): return 1 / 0", ("review", 0, ["crashed"])),
        ("def train(X, y):\n    while True: pass", ("review", 0, ["no-stop"])),
        (TRAIN.replace("<=", "<"), ("graded", 0, ["zero-vector"])),
        (TRAIN.replace("np.zeros", "np.ones"), ("graded", 9, ["wrong-start"])),
        (TRAIN.replace("return a", "return -a[1:], -a[0]"), ("graded", 10, [])),
    ],
    ids=range(7),
)
def test_functions(source, expected):
    assert outcome(mark(with_function(), {"a.py": source})) == expected


def test_a_function_on_overlapping_classes_gets_overlapping_unseen_data():
    lab = with_function(dataset=textbook(1, 3), settings=LAB)
    source = TRAIN.replace("np.zeros", "np.ones").replace("a += ", "a += 0.1 * ")
    assert outcome(mark(lab, {"a.py": source})) == ("graded", 10, [])
    assert [case.separable for case in lab.cases.unseen("batch")] == [False, False]


SHUFFLING = """
import numpy as np

def train(X, y):
    Z = np.c_[np.ones(len(X)), X] * y[:, None]
    path = [np.zeros(3)]
    while len(wrong := Z[Z @ path[-1] <= 0]):
        path.append(path[-1] + wrong[np.random.randint(len(wrong))])
    return path[-1]
"""


@pytest.mark.slow
def test_an_order_of_ones_own_counts_where_it_can_be_checked():
    single = BATCH | {"update": "single"}
    assert outcome(mark(with_function(settings=single), {"a.py": SHUFFLING})) == ("graded", 10, [])
    script = SHUFFLING.replace("return path[-1]", "print(np.array(path)); return path[-1]")
    X, y = dhs5(1, 2)
    script += f"w = train(np.array({X.tolist()}), np.array({(3 - 2 * y).tolist()}))"
    assert outcome(mark(marker(settings=single), {"a.py": script})) == ("graded", 10, [])


def test_nothing_of_the_unseen_data_comes_back():
    source = "def train(X, y):\n    if X[0, 0] != 0.1: raise ValueError(X)\n    return [34, -30.4, 34.1]"
    marked = mark(with_function(), {"a.py": source})
    assert outcome(marked) == ("review", 4, ["crashed"])
    assert "ValueError" not in marked.model_dump_json()


@pytest.mark.slow
def test_a_script_shows_the_typo_behind_an_answers_file():
    X, y = dhs5(1, 2)
    X[3], X[14, 1] = (20, 27), 1.09
    script = f"{TRAIN}\nX = np.array({X.tolist()})\nw = train(X, np.array({(3 - 2 * y).tolist()}))\nprint(w)"
    alone = mark(marker(), {"a.py": script})
    both = mark(marker(), {"a.py": script, "answers.yaml": f"batch: {alone.tasks[0].weights}"})
    assert outcome(alone) == outcome(both) == ("graded", 9.5, ["data-typo"])
    assert "20 for 2 in class 1, sample 4, x1" in both.tasks[0].diagnoses[0].text["en"]


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[needs_octave] * name.endswith(".m")) for name in EXPECTED]
)
def test_scripts_written_without_sight_of_the_grader(name, tmp_path):
    marked = marked_script(name, tmp_path, MARKERS)
    assert is_as_expected(name, marked), (outcome(marked), EXPECTED[name])
