"""linlab handouts: the rule of `snakemake handouts`, for one assignment outside any course folder."""

import argparse
from pathlib import Path

from linlab.cli.classroom import build_into
from linlab.grading.assignment import Assignment
from linlab.support.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("assignment", type=Path, metavar="ASSIGNMENT", help="the assignment's YAML file")
    parser.add_argument("--roster", type=Path, metavar="FILE", help="the class list, for data per student")
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", required=True, help="where they go")


def run(args: argparse.Namespace) -> None:
    assignment, out = Assignment.load(args.assignment), args.output
    if assignment.personal and not args.roster:
        raise InputError(
            f"{args.assignment} gives each student their own data. Name them with --roster FILE."
        )
    print(build_into(out, "handouts", args.assignment, {"roster": args.roster}), end="")
