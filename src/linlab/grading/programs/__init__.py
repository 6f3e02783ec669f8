"""Run a hand-in's programs, confined, and read their results. Knows nothing of tasks or right answers."""

from linlab.grading.programs.results import Call, Claim, Execution, Files, Finding, Limits, Outcome
from linlab.grading.programs.running import call_functions, defines, run_scripts
from linlab.grading.programs.sandbox import stop_wardens
from linlab.grading.programs.sources import is_program, sources

__all__ = [
    "Call",
    "Claim",
    "Execution",
    "Files",
    "Finding",
    "Limits",
    "Outcome",
    "call_functions",
    "defines",
    "is_program",
    "run_scripts",
    "sources",
    "stop_wardens",
]
