import re

import numpy as np
import pytest

from benchmarks.similarity import works_of
from linlab.grading.similarity import Work, similar_pairs
from linlab.grading.similarity.code import WINDOW, winnowed
from tests.grading.generated.programs import generate

TEXTBOOK = """
import numpy as np
def train(X, y, rate=1.0):
    Z = np.hstack([np.ones((len(X), 1)), X]) * y[:, None]
    a = np.zeros(Z.shape[1])
    for k in range(1000):
        wrong = Z[Z @ a <= 0]
        if len(wrong) == 0:
            break
        a = a + rate * wrong.sum(axis=0)
    return a, k
"""
TABLE = f"data = {np.random.default_rng(0).normal(size=(200, 2)).round(1).tolist()}\n"


def flagged(works, handout=None):
    return {(pair.student_a, pair.student_b) for pair in similar_pairs(works, handout)}


@pytest.fixture(scope="module")
def made():
    return generate(size=200, copies=20, seed=2000)


def long_program(made, suffix):
    return max((text for name, text in made.files.items() if name.endswith(suffix)), key=len)


def test_planted_copies_in_a_class_of_200(made):
    found = flagged(works_of(made), made.handout)
    assert len(found & set(made.planted)) >= 0.9 * len(made.planted)
    assert len(found - set(made.planted)) <= 5


@pytest.mark.parametrize("size", [3, 6, 10])
def test_small_classes(size):
    small = generate(size, 1, seed=2000 + size)
    assert flagged(works_of(small), small.handout) == set(small.planted)


@pytest.mark.parametrize(("suffix", "comment"), [(".py", "#"), (".m", "%")])
def test_passages_point_at_the_copied_lines(made, suffix, comment):
    text = long_program(made, suffix)
    copy = f"{comment} my own work\n" * 100 + text
    (pair,) = similar_pairs([Work("b", {f"b{suffix}": copy}), Work("a", {f"a{suffix}": text})])
    (evidence,) = pair.evidence
    assert (pair.student_a, evidence.share) == ("a", 1)
    assert all((b.first, b.last) == (a.first + 100, a.last + 100) for a, b in evidence.passages)
    assert sum(a.last - a.first + 1 for a, _ in evidence.passages) > 0.8 * len(text.splitlines())


def test_what_is_no_evidence(made):
    def class_of(text, size):
        return [Work(str(n), {"a.py": text}) for n in range(size)]

    given = long_program(made, ".py")
    assert not flagged(class_of(TEXTBOOK + TABLE, 2))
    assert not flagged(class_of(given + TEXTBOOK, 2), {"starter.py": given})
    assert not flagged(class_of(given, 8))
    assert not flagged([*class_of("", 2), Work("x"), Work("y", {"a.m": "'\x00"})])


def test_a_ring_of_renamed_copies(made):
    text = long_program(made, ".py")
    ring = [Work(f"r{n}", {"a.py": re.sub(r"\b([wXyak])\b", rf"\1_{n}", text)}) for n in range(6)]
    others = [Work(f"s{n}", {"a.py": TEXTBOOK}) for n in range(10)]
    assert len(flagged(ring + others)) == 15


def test_only_a_rare_wrong_answer_counts():
    answers = [[3.14159, -27.1828, 1.41421], [3.142, -27.18, 1.414], [3.2, -27.1, 1.4], [1, 2]]
    answers += [[13, -10.2, 11.3]] * 6 + [[0, 0, 0], [1, 1, 1], [float("nan")] * 3] * 2
    (pair,) = similar_pairs(Work(f"{n:02}", wrong_answers={"batch": a}) for n, a in enumerate(answers))
    assert (pair.student_a, pair.student_b, pair.evidence[0].kind) == ("00", "01", "wrong-answer")


@pytest.mark.parametrize(
    ("start", "evidence"),
    [
        ([0.7312, 0.1186, 0.4409], True),
        ([0.1, 0.5, -0.25], False),
        ([1, 1, 1], False),
        (np.random.RandomState(42).rand(3).round(4).tolist(), False),
        ((0.01 * np.random.default_rng(0).normal(size=3)).tolist(), False),
        ([0.8147, 0.9058, 0.1270], False),  # MATLAB's first numbers after every start
    ],
)
def test_the_same_random_start(start, evidence):
    assert bool(flagged([Work(name, random_starts={"batch": start}) for name in "ab"])) == evidence


def test_winnowing_selects_what_copydetect_does():
    from copydetect.utils import winnow

    hashes = np.random.default_rng(0).permutation(1000)
    theirs, start = set(winnow(hashes, WINDOW)[0].tolist()), set(hashes[: WINDOW - 1].tolist())
    assert winnowed(hashes.tolist()) - start == theirs - start  # it counts the first, partial windows too
