"""Each reader, layout rules and all, beside a library call that is told the layout."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.io import arff, loadmat, savemat
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from benchmarks.timing import Row, best_of, cpu_time
from linlab.readers import read
from linlab.readers.source import Source


def table(rows: int, columns: int, pixels: bool = False) -> pd.DataFrame:
    random = np.random.default_rng(0)
    X = random.integers(0, 256, (rows, columns)) if pixels else random.normal(size=(rows, columns)).round(4)
    return pd.DataFrame(X).add_prefix("x").assign(label=random.integers(0, 3, rows))


def write_arff(frame: pd.DataFrame, path: Path) -> None:
    attributes = "".join(f"@attribute {name} real\n" for name in frame)
    path.write_text(f"@relation r\n{attributes}@data\n" + frame.to_csv(index=False, header=False))


def write_libsvm(frame: pd.DataFrame, path: Path) -> None:
    dump_svmlight_file(frame.iloc[:, :-1].to_numpy(), frame["label"], str(path))


CSV = (partial(pd.DataFrame.to_csv, index=False), "pandas.read_csv", pd.read_csv)
FORMATS: dict[str, tuple[Callable, str, Callable]] = {
    "csv": CSV,
    "xlsx": (partial(pd.DataFrame.to_excel, index=False), "pandas.read_excel", pd.read_excel),
    "arff": (write_arff, "scipy.io.arff", arff.loadarff),
    "libsvm": (write_libsvm, "scikit-learn", load_svmlight_file),
    "mat": (lambda frame, path: savemat(path, {"data": frame.to_numpy()}), "scipy.io.loadmat", loadmat),
    "npy": (lambda frame, path: np.save(path, frame.to_numpy()), "numpy.load", np.load),
}
CASES = [("csv", 100_000, 5), ("csv", 1_000_000, 5), ("csv", 20_000, 784), ("xlsx", 10_000, 10)]
CASES += [(suffix, 100_000, 10) for suffix in ("arff", "libsvm", "mat", "npy")]


def measure() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        for suffix, rows, columns in CASES:
            write, peer, theirs = FORMATS[suffix]
            path = Path(folder, f"data.{suffix}")
            write(table(rows, columns, pixels=columns == 784), path)
            ours = best_of(2, partial(read, Source(path=[str(path)])), cpu_time)
            work = f"Read {suffix}, {rows:,} × {columns}"
            yield Row(work, ours, peer, best_of(2, partial(theirs, path), cpu_time))
