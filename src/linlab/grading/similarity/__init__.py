"""Pairs of hand-ins that a person should look at. Evidence only: it never changes a mark."""

from linlab.grading.similarity.evidence import Evidence, Pair, Span, Work

__all__ = ["Evidence", "Pair", "Span", "Work"]
