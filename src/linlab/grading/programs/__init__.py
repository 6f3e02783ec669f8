"""Run a hand-in's programs, confined, and read their results. Knows nothing of tasks or right answers."""

from linlab.grading.programs.results import Call, Claim, Execution, Files, Finding, Limits, Outcome
from linlab.grading.programs.sources import is_program, sources

__all__ = ["Call", "Claim", "Execution", "Files", "Finding", "Limits", "Outcome", "is_program", "sources"]
