"""CPU time per hand-in for a whole `linlab grade`, beside otter-grader checking the same work.

otter-grader is installed once, into an environment of its own in the user's cache folder.
"""

import json
import shutil
import subprocess
import sys
import venv
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from platformdirs import user_cache_path

from benchmarks.timing import Row, best_of, cpu_time
from tests.grading.classes import ASSIGNMENT

OTTER = "otter-grader==7.0.0"
CLASS, TIMED_WITH_OTTER = 200, 2
TABLE = Path(__file__).parent.parent / "data" / "dhs5.csv"
ANSWER = np.array([34, -30.4, 34.1])

PROGRAM = """\
import numpy as np

def train(X, y):  # made-up student {student}
    Z = np.column_stack([np.ones(len(X)), X]) * y[:, None]
    a = np.zeros(Z.shape[1])
    for _ in range({cap}):
        wrong = Z @ a <= 0
        if not wrong.any():
            break
        a = a + Z[wrong].sum(axis=0)
    return a
"""

OTTER_TEST = """\
from otter.test_files import test_case
OK_FORMAT = False
name = "batch"

@test_case(points=4)
def test_valid(env):
    import numpy as np
    X, y = np.array({X}), np.array({y})
    a = np.asarray(env["train"](X, y) if "train" in env else env["weights"])
    assert ((X @ a[1:] + a[0]) * y > 0).all()

@test_case(points=6)
def test_follows_the_algorithm(env):
    import numpy as np
    X, y = np.array({X}), np.array({y})
    assert np.allclose(env["train"](X, y) if "train" in env else env["weights"], {answer})
"""

# A process that outlives its parent would take its CPU time with it. As a subreaper, this one adopts them.
WAIT_FOR_ALL = """\
import contextlib, ctypes, os, subprocess, sys
ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)
status = subprocess.call(sys.argv[1:])
with contextlib.suppress(ChildProcessError):
    while os.wait():
        pass
sys.exit(status)
"""


def weights_of(student: int) -> list[float]:
    """All different: most are multiples of the answer, and one in five is a vector that nothing explains."""
    noise = np.random.default_rng(student).normal(size=3) * (student % 5 == 4)
    return np.round(ANSWER * (1 + student / 100) + noise, 4).tolist()


def answers(student: int) -> tuple[str, str]:
    return "answers.yaml", f"batch:\n  weights: {weights_of(student)}\n"


def program(student: int) -> tuple[str, str]:
    """One in five stops early."""
    return "lab.py", PROGRAM.format(
        student=student, cap=5 + student % 7 if student % 5 == 4 else 1000 + student
    )


def linlab_time(students: int, hand_in: Callable[[int], tuple[str, str]]) -> float:
    """Start-up, unpacking, marking, feedback, similarity and the class page, per hand-in."""
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        shutil.copy(TABLE, folder)
        (folder / "lab.yaml").write_text(ASSIGNMENT + ("    function: train\n" if hand_in is program else ""))
        with zipfile.ZipFile(folder / "class.zip", "w") as download:
            for student in range(students):
                name, text = hand_in(student)
                download.writestr(f"{student:010d}/{name}", text)
        command = [sys.executable, "-m", "linlab", "grade", "lab.yaml", "class.zip", "-o", "out"]
        seconds = timed(command, folder)
        rows = (folder / "out" / "grades.csv").read_text().splitlines()
        assert sum(",graded,10,10," in row for row in rows) == students * 4 // 5
        assert len(list(folder.glob("out/feedback/*"))) == students
    return seconds / students


def otter_time(otter: Path, hand_in: Callable[[int], tuple[str, str]]) -> float:
    """`otter run`, which needs no Docker. It takes no answers file, so it gets a script of one assignment."""
    table = np.loadtxt(TABLE, delimiter=",", skiprows=1)
    pair = table[table[:, -1] <= 2]
    test = OTTER_TEST.format(
        X=pair[:, :-1].tolist(), y=(3 - 2 * pair[:, -1]).tolist(), answer=ANSWER.tolist()
    )
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "tests").mkdir()
        (folder / "tests" / "batch.py").write_text(test)
        timed([str(otter), "generate"], folder)
        (folder / "lab.py").write_text(
            program(0)[1] if hand_in is program else f"weights = {weights_of(0)}\n"
        )
        seconds = min(timed([str(otter), "run", "lab.py"], folder) for _ in range(TIMED_WITH_OTTER))
        assert (
            sum(t.get("score", 0) for t in json.loads((folder / "results.json").read_text())["tests"]) == 10
        )
    return seconds


def timed(command: list[str], folder: Path) -> float:
    """CPU seconds of the command and of every process that it starts."""
    waiting = [sys.executable, "-S", "-c", WAIT_FOR_ALL, *command]
    return best_of(
        1, lambda: subprocess.run(waiting, cwd=folder, check=True, stdout=subprocess.DEVNULL), cpu_time
    )


def installed_otter() -> Path | None:
    home = user_cache_path("linlab") / OTTER.replace("==", "-")
    if not (home / "bin" / "otter").exists():
        venv.create(home, with_pip=True, clear=True)
        install = subprocess.run(
            [home / "bin" / "pip", "install", "-q", OTTER, "ipykernel", "numpy"], capture_output=True
        )
        if install.returncode:
            print(f"Skipping otter-grader: pip could not install {OTTER}.", file=sys.stderr)
            return None
    return home / "bin" / "otter"


def measure() -> Iterator[Row]:
    otter = installed_otter()
    for kind, hand_in in (("answers files", answers), ("Python programs", program)):
        ours = 1000 * linlab_time(CLASS, hand_in)
        theirs = otter and 1000 * otter_time(otter, hand_in)
        yield Row(f"CPU per hand-in, {CLASS} {kind}", ours, "otter-grader 7.0" if otter else "", theirs, "ms")
    yield Row(
        f"CPU per hand-in, {10 * CLASS:,} answers files", 1000 * linlab_time(10 * CLASS, answers), unit="ms"
    )
