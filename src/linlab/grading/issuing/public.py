"""A task's data as students get it."""

import csv
import io
import re
from functools import lru_cache

from linlab.core.samples import Samples
from linlab.grading.assignment import Assignment


def data_file(assignment: Assignment, dataset: str) -> str:
    """The data set's name where that is fit for a file, and else its number."""
    plain = re.fullmatch(r"\w[\w-]{0,60}", dataset) and not re.search("answer|答案", dataset, re.IGNORECASE)
    alone = [name.casefold() for name in assignment.datasets].count(dataset.casefold()) == 1
    return f"{dataset}.csv" if plain and alone else f"data.{list(assignment.datasets).index(dataset) + 1}.csv"


def header(samples: Samples) -> list[str]:
    label = "class"
    while label in map(str.casefold, samples.features):
        label += "_"
    return [*samples.features, label]


@lru_cache(maxsize=32)
def as_csv(samples: Samples) -> str:
    text = io.StringIO()
    rows = ([*x, samples.classes[y]] for x, y in zip(samples.X.tolist(), samples.y.tolist(), strict=True))
    csv.writer(text, lineterminator="\n").writerows([header(samples), *rows])
    return text.getvalue()
