"""linlab template: a copy of a shipped template, to edit."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from linlab.reporting.templates import OWN, is_own
from linlab.support.errors import InputError, suggest
from linlab.support.files import write_file
from linlab.support.shipped import TEMPLATES


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "name",
        metavar="NAME",
        help="data, lab or lecture; or one file, such as _shared.md or layout/page.css.",
    )


def run(args: Namespace) -> None:
    if not Path("Snakefile").is_file():
        raise InputError("this is not a course folder. Go into one, or make one with 'linlab init DIR'.")
    choices = _choices()
    names = choices.get(Path(args.name).as_posix())
    if not names:
        raise InputError(f"linlab has no template '{args.name}'. {suggest(args.name, choices)}")
    if os.path.lexists(OWN / names[0]):
        raise InputError(f"{OWN / names[0]} exists. Edit it, or move it away to get a fresh copy.")
    for name in names:
        if os.path.lexists(OWN / name):
            print(f"Kept {OWN / name}, which exists.")
        else:
            write_file(OWN / name, (TEMPLATES / name).read_bytes())
            print(f"Wrote {OWN / name}")
    print("Your copy is used from now on, so upgrades do not change it. Delete it to go back.")
    for file in sorted(OWN.glob(f"{Path(names[0]).stem}.*.md")):
        if is_own(file.name):
            print(f"Note: {file} still comes first in its language. Move it away to use the new copy.")


def _choices() -> dict[str, list[str]]:
    """A template's name stands for its text and its outline."""
    files = sorted([*TEMPLATES.glob("_*.md"), *TEMPLATES.glob("layout/*")])
    names = [file.relative_to(TEMPLATES).as_posix() for file in files]
    templates = {file.stem: [f"{file.stem}.md", file.name] for file in sorted(TEMPLATES.glob("*.yaml"))}
    return templates | {name: [name] for name in names}
