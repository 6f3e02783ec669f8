"""linlab inspect: what was read, and why."""

from argparse import ArgumentParser, Namespace

from linlab.cli.data import add_data_arguments, class_counts, source_of, tell
from linlab.readers import read
from linlab.support.files import to_json


def add_arguments(parser: ArgumentParser) -> None:
    add_data_arguments(parser)
    parser.add_argument("--json", action="store_true", help="Print JSON.")


def run(args: Namespace) -> None:
    reading = read(source_of(args))
    if not args.json:
        return tell(reading)
    account = {
        "samples": len(reading.samples),
        "features": reading.samples.features,
        "classes": class_counts(reading.samples),
        "dropped_rows": reading.dropped_rows,
        "notes": [note["en"] for note in reading.notes],
    }
    print(to_json(account))
