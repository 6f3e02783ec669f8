"""Where a program's loops start from."""

import numpy as np
import pytest

from linlab.grading.sandbox import call_functions, run_scripts
from tests.grading.sandbox.hand_ins import EASY, files, needs_octave

PYTHON = """
    import numpy as np
    def train(X, y):
        w = np.random.rand(3); start = w.copy(); large = np.ones((31, 2))
        for k in range(3):
            for j in range(2):
                w += 1
        while k < 5:
            w += 1; k += 1
        return start
    a = [1, 2]
    for n in range(2000):
        a[0] += 1; train(0, 0)
"""
MATLAB = """
    clear all; a = [1 2];
    for n = 1:30, a(1) = a(1) + 1; train(0, 0); end
    function start = train(X, y) % from a random start
    w = rand(3, 1); start = w; large = ones(31, 2);
    for k = 0:2
        for j = 1:2, w = w + 1; end
    end
    while k < 5, w = w + 1; k = k + 1; end
    end
"""
BOTH = pytest.mark.parametrize(
    "hand_in", [files(main_py=PYTHON), pytest.param(files(main_m=MATLAB), marks=needs_octave)]
)


@BOTH
def test_a_script_shows_the_first_calls_before_each_outermost_loop(hand_in):
    (script,) = run_scripts(hand_in)
    assert script.outcome.status == "finished", script.outcome
    assert list(script.firsts) == ["", *(f"train#{call}" for call in range(1, 9))]
    assert script.firsts[""]["a"].ravel().tolist() == [1, 2]
    first = script.firsts["train#8"]
    assert set(first) == {"X", "y", "w", "start", "w#2", "k", "j"}
    assert np.array_equal(first["w"], first["start"]) and np.allclose(first["w#2"], first["w"] + 6)


@BOTH
def test_each_unseen_call_has_its_own(hand_in):
    for call in call_functions(hand_in, [EASY] * 10, unseen=True):
        (returned,) = call.scopes[""].values()
        assert list(call.firsts) == ["train#1"] and np.array_equal(call.firsts["train#1"]["w"], returned)


def test_attributes_and_globals():
    source = """
        b = 0.5
        class Perceptron:
            def fit(self):
                "Its docstring stays."
                global b
                self.w = [3, 4]
                while b < 9:
                    self.w[0] += 1; b += 1
        Perceptron().fit(); print(Perceptron.fit.__doc__)
    """
    (script,) = run_scripts(files(main_py=source))
    assert {name: v.tolist() for name, v in script.firsts["fit#1"].items()} == {"b": 0.5, "self.w": [3, 4]}
    assert "stays" in script.printed


def test_they_do_not_crowd_out_results():
    loops = "".join(f"v = [{n} + k / 7 for k in range(60)]\nfor k in []: pass\n" for n in range(300))
    (script,) = run_scripts(files(main_py=f"{loops}w = [7, 8]\nfrom submit import *\nsubmit('a', w=w)"))
    assert 50 < len(script.firsts[""]) < 300
    assert script.scopes[""]["w"].tolist() == [7, 8] and script.declared == {"a": {"w": ["7", "8"]}}
