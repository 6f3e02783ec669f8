"""One template for both languages. docs/reports.md has the rules.

%% when held_out
en: The variants[[, by held-out error]].
zh: 各方案的结果[[，按留出错误率排列]]。
"""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any

from linlab.support.errors import InputError

PREFIX = re.compile(r"(en|zh):(?: |$)")
WHEN = re.compile(r" *%% *when (.*)")
MARKS = re.compile(r"\{\{.*?\}\}|\[\[|\|\||\]\]")  # an expression is passed over: it may end in ]]


def lines_in(lang: str, lines: list[str]) -> Iterator[tuple[int, str]]:
    """The lines that this language reads, as plain Jinja2, each with its number in the source."""
    clauses = None  # counts those of the words under a `when`

    def statement(mark: re.Match[str]) -> str:
        if mark[0] == "[[" and clauses:
            return f"{{% if _when({next(clauses)}, _conditions) %}}"
        return {"||": "{% else %}", "]]": "{% endif %}"}.get(mark[0], mark[0])

    for number, line in enumerate(lines, start=1):
        if when := WHEN.match(line):
            clauses = count()
            yield number, f"%% set _conditions = [{when[1]}]"
        elif not (prefix := PREFIX.match(line)):
            clauses = None
            yield number, line
        elif prefix[1] == lang:
            words = line[prefix.end() :]
            yield number, MARKS.sub(statement, words) if clauses else words


def condition(clause: int, conditions: list[Any]) -> bool:
    """What a template knows as `_when`."""
    if clause >= len(conditions):
        raise InputError(
            "there are more [[clauses]] here than conditions after '%% when'. Give each its own."
        )
    return bool(conditions[clause])
