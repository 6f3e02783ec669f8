"""Writing CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable, Sequence


def inert(text: str) -> str:
    """A spreadsheet would run a CSV cell that starts like a formula, unless an apostrophe leads it."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def plain_csv(rows: Iterable[Sequence[str]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()
