"""Similarity on generated classes with planted copies: what is found, and how fast."""

import io
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations

from benchmarks.timing import Row, best_of, cpu_time
from linlab.grading.sandbox import sources
from linlab.grading.similarity import Work, similar_pairs
from tests.grading.generated.programs import generate

SEEDS = range(1000, 1005)
"""The thresholds were chosen on seeds below 100."""


def works_of(made) -> list[Work]:
    return [Work(name.split(".")[0], sources({name: text.encode()})) for name, text in made.files.items()]


def accuracy(label: str, classes: Iterable) -> Iterator[Row]:
    planted, found, innocent = 0, 0, []
    for made in classes:
        flagged = {(pair.student_a, pair.student_b) for pair in similar_pairs(works_of(made), made.handout)}
        planted += len(made.planted)
        found += len(flagged & set(made.planted))
        innocent.append(len(flagged - set(made.planted)))
    yield Row(f"{label}: copies found, of {planted} planted", found, unit="pairs")
    yield Row(f"{label}: innocent pairs flagged, in all {len(innocent)} classes", sum(innocent), unit="pairs")
    yield Row(f"{label}: innocent pairs flagged, in the worst class", max(innocent), unit="pairs")


def every_pair_by_copydetect(works: list[Work]) -> None:
    from copydetect import CodeFingerprint, compare_files

    prints = [
        CodeFingerprint(
            name, 25, 1, language="matlab" if name.endswith(".m") else "python", fp=io.StringIO(text)
        )
        for work in works
        for name, text in work.sources.items()
    ]
    for one, other in combinations(prints, 2):
        compare_files(one, other)


def measure() -> Iterator[Row]:
    yield from accuracy("Similarity, 200 students", (generate(200, 20, seed) for seed in SEEDS))
    small = (generate(size, 1, seed * 100 + size) for seed in SEEDS for size in range(3, 11))
    yield from accuracy("Similarity, 3 to 10 students", small)
    for size in (200, 1000):
        made = generate(size, size // 10, SEEDS[0])
        works = works_of(made)
        ours = best_of(1, partial(similar_pairs, works, made.handout), cpu_time)
        if size == 200:
            theirs = best_of(1, partial(every_pair_by_copydetect, works), cpu_time)
            yield Row(f"Compare {size} programs, CPU", ours, "copydetect on every pair", theirs)
        else:
            yield Row(f"Compare {size} programs, CPU", ours)
