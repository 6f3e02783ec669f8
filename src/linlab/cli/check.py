"""linlab check: a student's self-check, from the public handout alone."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", type=Path, metavar="ASSIGNMENT", help="The handout's assignment.yaml.")
    parser.add_argument(
        "submission",
        type=Path,
        metavar="SUBMISSION",
        help="What you will hand in: a file, a folder or a zip.",
    )


def run(args: Namespace) -> int:
    """1 where the work can be read but is not ready."""
    from linlab.grading.assignment import Assignment
    from linlab.grading.self_check import self_check

    checked = self_check(Assignment.load(args.assignment, trusted=False), args.submission)
    print(*checked.lines, sep="\n")
    return 0 if checked.ready else 1
