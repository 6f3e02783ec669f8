"""One template for both languages. docs/reports.md has the rules.

%% when held_out
en: The variants[[, by held-out error]].
zh: 各方案的结果[[，按留出错误率排列]]。
"""

import re
from collections.abc import Iterator
from pathlib import Path

from linlab.support.errors import InputError

PREFIX = re.compile(r"(en|zh): ?")
MISTYPED_PREFIX = re.compile(r"(en|zh)：")  # what a Chinese keyboard gives
WHEN = re.compile(r" *%% *when (.*)")
MARKS = re.compile(r"\{\{.*?\}\}|\[\[|\|\||\]\]")  # an expression is passed over: it may end in ]]


class PlacedError(InputError):
    """Its message already names the file and the line."""


def lines_in(lang: str, lines: list[str], file: Path) -> Iterator[tuple[int, str]]:
    """The lines that this language reads, as plain Jinja2, each with its number in the file."""
    start = opened = closed = 0  # the line of the `when` in force, and its clauses so far

    def statement(mark: re.Match[str]) -> str:
        nonlocal opened, closed
        opened, closed = opened + (mark[0] == "[["), closed + (mark[0] == "]]")
        statements = {"[[": f"if _when({opened}, _conditions)", "||": "else", "]]": "endif"}
        return f"{{% {statements[mark[0]]} %}}" if mark[0] in statements else mark[0]

    for number, line in enumerate([*lines, ""], start=1):
        if prefix := PREFIX.match(line):
            if prefix[1] == lang:
                yield number, MARKS.sub(statement, line[prefix.end() :]) if start else line[prefix.end() :]
            continue
        if opened != closed:
            raise PlacedError(f"{file}, line {start}: in the {lang} lines below, each [[ needs its ]].")
        if MISTYPED_PREFIX.match(line):
            raise PlacedError(
                f"{file}, line {number}: start the line with '{line[:2]}: ', with a narrow colon."
            )
        when = WHEN.match(line)
        start, opened, closed = number if when else 0, 0, 0
        if number <= len(lines):
            yield number, f"%% set _conditions = [{when[1]}]" if when else line


def condition(clause: int, conditions: list[object]) -> bool:
    """What a template knows as `_when`. Clauses count from 1."""
    if clause > len(conditions):
        raise InputError(
            "there are more [[clauses]] here than conditions after '%% when'. Give each its own."
        )
    return bool(conditions[clause - 1])
