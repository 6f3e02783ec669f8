"""The error rates, on generated classes whose truth is known."""

import pytest

from tests.grading.generated.answers import assignments
from tests.grading.rates import is_missed, marked_class


def check_rates(tasks, folder, count, seed):
    marked = [pair for task in tasks for pair in marked_class(task, folder, count, seed)]
    missed = [hand_in for hand_in, result in marked if is_missed(hand_in, result)]
    assert [hand_in for hand_in in missed if hand_in.kind != "mistake"] == []
    assert len(missed) <= 0.05 * sum(hand_in.kind == "mistake" for hand_in, _ in marked)


def test_no_right_answer_loses_marks(tmp_path):
    tasks = [assignments(1)[index] for index in (0, 2, 3, 8, 17, 20, 23, 24)]
    marked = [pair for task in tasks for pair in marked_class(task, tmp_path, 12, 1, ["right"])]
    assert len(marked) > 80
    assert [hand_in for hand_in, result in marked if is_missed(hand_in, result)] == []


def test_mistakes_are_named_and_made_up_vectors_caught(tmp_path):
    check_rates([assignments(1)[index] for index in (1, 19)], tmp_path, 20, 1)


@pytest.mark.slow
def test_every_kind_of_task(tmp_path):
    check_rates(assignments(2), tmp_path, 40, 2)
