"""A function as a method: in Python, in scikit-learn and on the command line."""

import json
import pickle
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import NearestCentroid

import linlab
from linlab.cli import main
from linlab.methods import METHODS, create, plugins_of
from linlab.sklearn import Classifier
from tests.methods import contract
from tests.methods.cases import blobs, xor
from tests.plugins.examples import HALVING, HEAD, add_starter_data, blocks, defining


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, name="extensions.py", encoding="utf-8"):
        Path(name).write_text(text, encoding)
        linlab.load_plugins([name])

    return load


def mine(body, parameters="X, y"):
    """A plugin whose function is on line 4, and whose body starts on line 5."""
    lines = "".join(f"    {line}\n" for line in body.split("\n"))
    return f'{HEAD}@linlab.method("mine")\ndef mine({parameters}):\n{lines}'


@pytest.mark.parametrize("data", [blobs(distance=5), xor()], ids=["separable", "xor"])
def test_halving_at_twice_the_rate_is_the_batch_perceptron(load, data):
    load(HALVING)
    ours = linlab.fit("halving", *data, rate=2, max_epochs=40)
    book = linlab.fit("perceptron", *data, update="batch", max_epochs=40)
    assert (ours.status, ours.updates, ours.epochs) == (book.status, book.updates, book.epochs)
    columns = ["update", "epoch", "w0", "w1", "w2", "criterion", "errors"]
    np.testing.assert_allclose(ours.history[columns], book.history[columns], atol=1e-9)


@pytest.mark.parametrize("check", [check for check in contract.CHECKS if check is not contract.is_documented])
def test_a_function_keeps_the_contract(load, check):
    load(HALVING)
    check({"method": "halving"})


def test_the_pages_python_runs(monkeypatch):
    names = {}
    for code in blocks("python")[:3] * 2:  # a notebook's cell may be run again
        exec(code, names)
    X, y = blobs(3, distance=3)
    assert list(linlab.fit(names["centroids"], X, y).predict(X)) == list(
        NearestCentroid().fit(X, y).predict(X)
    )
    assert linlab.fit("pairwise", X, y, base=names["halving"], features="standardize").updates
    assert plugins_of(create({"method": "halving"})) == []
    METHODS.clear()


def test_the_pages_commands(load, capsys):
    add_starter_data(Path())
    Path("extensions.py").write_text(HALVING)
    listing, fitting, _ = (shlex.split(line)[1:] for line in blocks("console")[0].splitlines())
    assert main(listing) == 0
    assert "halving (two classes; from extensions.py)" in capsys.readouterr().out
    assert main([*fitting, "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["weights"], printed["updates"]) == (pytest.approx([34, -30.4, 34.1]), 23)  # published


def shrunk(X, y, ridge=1, passes=None):
    Y = np.c_[np.ones(len(X)), X]
    return np.linalg.solve(Y.T @ Y + ridge * np.eye(Y.shape[1]), Y.T @ y)


def test_an_undecorated_function_is_an_estimator_that_can_be_pickled():
    X, y = blobs(3)
    np.testing.assert_allclose(
        linlab.fit(shrunk, *blobs(), ridge=0).weights, linlab.fit("mse", *blobs()).weights
    )
    search = GridSearchCV(Classifier(shrunk), {"ridge": [0.5, 1e3]}, cv=3).fit(X, y)
    assert list(pickle.loads(pickle.dumps(search.best_estimator_)).predict(X)) == list(y)


@pytest.mark.parametrize(
    ("body", "status", "weights", "updates"),
    [
        ("while True: pass", "step-limit", [0, 0, 0], 0),
        (
            "yield [1, 2, 3]\nwhile True:\n  try:\n    X.sum()\n  except: pass",
            "step-limit",
            [1, 2, 3],
            0,
        ),
        (
            "def spin():\n  while True: X.sum()\nyield [0, 0, 0]\nyield [1, 1, 1]\nspin()",
            "step-limit",
            [1, 1, 1],
            1,
        ),
        ("import time\ntime.sleep(0.3)\nreturn [1, 2, 3]", "converged", [1, 2, 3], 0),
        ("a = np.zeros(3)\nwhile True:\n  yield a\n  a += 1", "step-limit", [10_000] * 3, 10_000),
        ("yield [0, 0, 0]\nyield [1, 1, 1]\nreturn [2, 2, 2]", "converged", [2, 2, 2], 1),
        ("yield [0, 0, 0]\nyield [1, 1, 1]\nyield [np.nan, 1, 1]", "diverged", [1, 1, 1], 1),
        ("X[:] = y[:] = 0\nreturn (0, 1, 0)", "converged", [0, 1, 0], 0),
        ("raise linlab.Inapplicable('No.')", "not-applicable", None, 0),
    ],
)
def test_endings(load, body, status, weights, updates):
    load(mine(body))
    X, y = blobs()
    tracer = sys.gettrace()
    run = linlab.fit("mine", X, y, max_seconds=0.2)
    assert (run.status, run.updates) == (status, updates)
    np.testing.assert_array_equal(run.weights, weights)
    np.testing.assert_array_equal(run.samples.X, X)
    assert sys.gettrace() is tracer


def test_a_history_keeps_weights_that_were_changed_in_place(load):
    load(mine("a = np.zeros(3)\nfor _ in range(3):\n  yield a\n  a += 1"))
    assert list(linlab.fit("mine", *blobs()).history["w1"]) == [0, 1, 2]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (mine("return ("), "line 5: SyntaxError"),
        (HEAD + "import no_such_library", "line 3: ModuleNotFoundError: No module named 'no_such_library'"),
        (HEAD + "raise SystemExit", "line 3: SystemExit$"),
        (mine("a = 1\nreturn np.linalg.inv(np.zeros((2, 2)))"), "line 6: LinAlgError: Singular"),
        (mine("yield np.zeros(3)\nyield rat"), "line 6: NameError"),
        (
            mine("yield np.zeros(3)\nyield np.zeros(2)"),
            r"line 6: expected weights of shape \(3,\).* shape \(2,\)",
        ),
        (mine("return np.zeros((3, 1))"), r"line 3: expected weights of shape \(3,\)"),
        (mine("return np.zeros(3), 7"), r"line 3: expected weights of shape \(3,\).* tuple"),
        (mine("pass"), "line 3: expected weights.* NoneType"),
        (mine("return\nyield"), "line 3: expected weights.* NoneType"),
        (mine("pass").replace('"mine"', '"fisher"'), "line 3: linlab already has a method named 'fisher'"),
        (mine("pass") + mine("pass"), "line 8: extensions.py already has a method named 'mine'"),
        (mine("pass").replace('("mine")', ""), 'line 3: write @linlab.method\\("a-name"\\)'),
        (mine("pass").replace('method("mine")', 'figure("sweep")'), "line 3: linlab already has a figure"),
        (mine("pass", "X"), "line 3: mine must take the samples first"),
        (mine("pass", "X, y, rate"), "line 3: the setting 'rate' needs a default"),
        (mine("pass", "X, y, **more"), r"line 3: in place of \*\*more, name each setting"),
        (mine("pass", "subject").replace("method", "figure"), r"line 3: .* def mine\(ax, subject\)"),
        (mine("pass", "samples").replace("method", "study"), r"line 3: .* def mine\(samples, methods\)"),
        (mine("pass", "X, y, features=1"), "line 3: 'features' cannot name a setting"),
        (mine("pass", "X, y, rate: int = 0.5"), "line 3: mine: rate: should be a valid integer"),
        (mine("pass", "X, y, start=np.zeros(3)"), "line 3: a setting of mine must be a number"),
        (mine("pass", "X, y, start: np.ndarray = None"), "line 3: a setting of mine must be a number"),
    ],
    ids=lambda value: value if value.startswith("line") else "",
)
def test_a_fault_is_reported_with_its_file_and_line(load, text, said):
    with pytest.raises(linlab.InputError, match=f"^extensions.py, {said}"):
        load(text)
        linlab.fit("mine", *blobs())
    load(mine("return [0, 1, 0]"))
    assert linlab.fit("mine", *blobs()).status == "converged"


def test_settings_are_checked(load):
    load(mine("return [rate, n, 0]", "X, y, rate=1, *, n: int = 2, start: list[float] = None"))
    assert list(linlab.fit("mine", *blobs(), rate=0.5, start=np.ones(3)).weights) == [0.5, 2, 0]
    for wrong, said in [
        ({"n": 0.5}, "mine: n: should be a valid integer"),
        ({"rat": 1}, "Did you mean 'rate'"),
    ]:
        with pytest.raises(linlab.InputError, match=said):
            linlab.fit("mine", *blobs(), **wrong)


def test_a_name_in_the_wrong_case_is_recognised(load):
    load(mine("return [C, 1, 0]", "X, y, C=1.0"))
    with pytest.raises(linlab.InputError, match="Did you mean 'C'"):
        linlab.fit("mine", *blobs(), c=2)


def test_an_unknown_method_points_to_plugins_unless_it_is_a_typo():
    with pytest.raises(linlab.InputError, match="name its file with --plugin"):
        create({"method": "winnow"})
    with pytest.raises(linlab.InputError, match=r"Did you mean 'fisher'\?$"):
        create({"method": "fishr"})


@pytest.mark.parametrize(
    ("limit", "said"), [(3, "mine reached its limit of 3 updates"), (4, "mine ended by")]
)
def test_the_limit_is_told_in_updates(load, limit, said):
    load(mine("for k in range(4): yield [k, 0, 0]"))
    assert linlab.fit("mine", *blobs(), max_epochs=limit).reason.startswith(said)


def test_a_file_runs_once_and_again_when_it_changes(load, capsys):
    for weight in (1, 1, 2):
        load(mine(f"return [0, {weight}, 0]") + "print('载入')", encoding="gb18030")
        assert linlab.fit("mine", *blobs()).weights[1] == weight
    assert len(capsys.readouterr().out.split()) == 2
    (plugin,) = plugins_of(create({"method": "one-vs-rest", "base": "mine"}))
    assert plugin.path == "extensions.py"
    load(HALVING)
    assert list(METHODS) == ["halving"]


def test_a_name_belongs_to_one_file_and_may_move(load):
    load(HALVING, "first.py")
    load(HALVING, "copy.py")
    with pytest.raises(linlab.InputError, match=r"second.py, line 5: first.py already has"):
        load(HALVING + "\n", "second.py")
    Path("first.py").write_text(defining("centroids"))
    linlab.load_plugins(["second.py", "first.py"])
    assert METHODS.plugins["halving"].path == "second.py"


def test_importing_linlab_stays_light():
    script = "import sys, linlab; assert not {'numpy', 'pydantic'} & set(sys.modules); linlab.figure; "
    script += "assert not {'matplotlib', 'pandas', 'numba', 'scipy'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
