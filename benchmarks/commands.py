"""The commands as a user runs them, from the start of Python to its end."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from benchmarks.reading import table
from benchmarks.timing import Row, best_of

IRIS = Path(__file__).parent.parent / "data" / "iris.csv"


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder, runs = Path(name), count()

        def python(repeats: int, *arguments: object) -> float:
            def run() -> None:  # {} stands for a new folder, so that nothing is reused
                command = [str(argument).replace("{}", f"out{next(runs)}") for argument in arguments]
                subprocess.run([sys.executable, *command], cwd=folder, check=True, capture_output=True)

            return best_of(repeats, run)

        yield Row("`linlab --help`", python(5, "-m", "linlab", "--help"), "Python, idle", python(5, "-c", ""))
        script = "import pandas, sklearn.linear_model"
        fit = python(3, "-m", "linlab", "fit", IRIS, "--method", "fisher")
        yield Row("`linlab fit`, iris", fit, f"`{script}`", python(3, "-c", script))

        (folder / "Snakefile").touch()
        empty = python(3, "-m", "snakemake", "--cores", "1")
        report = python(2, "-m", "linlab", "report", IRIS, "-o", "{}")
        yield Row("`linlab report`, iris", report, "Snakemake on an empty Snakefile", empty)

        large = table(100_000, 10)
        large.assign(x0=large["x0"] + large["label"]).to_csv(folder / "large.csv", index=False)
        yield Row(
            "`linlab report`, 100,000 × 10", python(1, "-m", "linlab", "report", "large.csv", "-o", "large")
        )
        size = max(file.stat().st_size for file in (folder / "large").glob("report.*"))
        yield Row("The largest of its three files", size / 1e6, unit="MB")
