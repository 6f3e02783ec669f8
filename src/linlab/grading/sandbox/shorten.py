"""Cut printed text down to what is worth reading, the same way on every run."""

import re
from collections import Counter
from itertools import groupby

GAP = "[...]"
RUN_HEAD, RUN_TAIL, ENDLESS_HEAD, WIDTH = 400, 30, 30, 10_000
HEAD, TAIL = 150_000, 50_000
"""Characters kept of the whole."""
_NUMERALS = str.maketrans("", "", "0123456789.+-e \t")


def shape(line: str) -> str:
    """What a line has in common with the others from the same print statement."""
    return line.translate(_NUMERALS)


def shortened(text: str, cut_off: bool) -> str:
    """Long runs of like lines lose their middle. If the program was cut off, its last run loses its end."""
    text = re.sub(r"\x1b\[[\d;]*[a-zA-Z]|\x00", "", text)
    lines, shapes = text.splitlines(), shape(text).splitlines()
    shapes += [""] * (len(lines) - len(shapes))
    frequent = {each for each, count in Counter(shapes).items() if count >= ENDLESS_HEAD}
    if cut_off and lines and not text.endswith("\n"):
        lines.pop()
    kept: list[str] = []
    start = 0
    for repeated, group in groupby(shapes[: len(lines)], frequent.__contains__):
        end = start + len(list(group))
        if repeated and cut_off and end == len(lines):
            kept += [*lines[start : start + ENDLESS_HEAD], GAP]
        elif repeated and end - start > RUN_HEAD + RUN_TAIL:
            kept += [*lines[start : start + RUN_HEAD], GAP, *lines[end - RUN_TAIL : end]]
        else:
            kept += lines[start:end]
        start = end
    text = "\n".join([*(line if len(line) <= WIDTH else GAP for line in kept), ""])
    if len(text) <= HEAD + TAIL:
        return text
    return text[: text.rindex("\n", 0, HEAD) + 1] + GAP + text[text.index("\n", -TAIL) :]
