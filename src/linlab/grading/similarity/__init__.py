"""Pairs of hand-ins that a person should look at. Evidence only: it never changes a mark."""

from linlab.grading.similarity.evidence import Evidence, Pair, Span, Work
from linlab.grading.similarity.pairs import similar_pairs

__all__ = ["Evidence", "Pair", "Span", "Work", "similar_pairs"]
