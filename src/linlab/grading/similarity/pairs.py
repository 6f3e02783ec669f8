"""Gather each pair's evidence."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from linlab.grading.similarity.code import similar_code
from linlab.grading.similarity.evidence import Pair, Work
from linlab.grading.similarity.numbers import similar_numbers


def similar_pairs(works: Iterable[Work], handout: Mapping[str, str] | None = None) -> list[Pair]:
    """Strongest first. `handout` is the code that students were given, as text by file name."""
    ordered = sorted(works, key=lambda work: work.student)
    found = defaultdict(list)
    for a, b, evidence in (*similar_code(ordered, handout or {}), *similar_numbers(ordered)):
        found[a, b].append(evidence)
    pairs = [Pair(ordered[a].student, ordered[b].student, tuple(found[a, b])) for a, b in sorted(found)]
    return sorted(pairs, key=lambda pair: (-pair.evidence[0].share, -len(pair.evidence)))
