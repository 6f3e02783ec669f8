"""linlab issue: changing on purpose what is on record as handed out."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from linlab.grading.assignment import Assignment
from linlab.grading.issuing.ledger import Ledger
from linlab.support.errors import InputError
from linlab.support.files import shown_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignment", type=Path, metavar="ASSIGNMENT", help="the assignment's YAML file")
    parser.add_argument(
        "--afresh", action="store_true", help="give every student new data; the old handouts no longer count"
    )


def run(args: Namespace) -> None:
    ledger = Ledger(Assignment.load(args.assignment))
    if ledger.assignment.example:
        raise InputError(f"{args.assignment} is an example, which always follows its file.")
    if args.afresh:
        told = [f"{args.assignment} starts afresh. Make the handouts again, and give them out."]
        if kept := ledger.afresh():
            told.append(f"The record of the old ones is kept as {shown_path(kept)}.")
    else:
        ledger.amend()
        told = [
            f"{args.assignment} now counts as it stands, and students keep their own data.",
            "Make the handouts again if they need to know of the change.",
        ]
    print(*told, *ledger.news, sep="\n")
