"""A made-up class of perceptron programs with planted copies. The programs parse; they are not run."""

import json
import random
import re
from dataclasses import dataclass, replace

from tests.grading.generated.fragments import COMMENTS, MATLAB, NAMES, PYTHON, WORDS
from tests.textbook import dhs5

DISGUISES = ("renamed", "comments", "reordered", "inserted", "notebook")
HANDOUT = {
    "starter.py": '''import numpy as np
import matplotlib.pyplot as plt
def show_samples(points, style, name):
    """Given: draw one class."""
    points = np.asarray(points, dtype=float)
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError("expected one sample per row")
    plt.plot(points[:, 0], points[:, 1], style, label=name)
    plt.xlim(points[:, 0].min() - 5, points[:, 0].max() + 5)
    plt.legend(loc="upper left")
def report(name, vector, updates):
    """Given: print a result in the required form."""
    cells = ", ".join("%.4f" % value for value in np.ravel(vector))
    print("%s: [%s] after %d updates" % (name, cells, updates))
''',
    "starter.m": """function show_samples(points, style, name)
% Given: draw one class.
if size(points, 2) ~= 2
    error('expected one sample per row');
end
plot(points(:,1), points(:,2), style, 'DisplayName', name);
xlim([min(points(:,1)) - 5, max(points(:,1)) + 5]);
legend('show', 'Location', 'northwest');
end
""",
}


@dataclass(frozen=True)
class Class:
    files: dict  # "<student>.<py, ipynb or m>" -> text
    handout: dict  # file name -> starter code
    planted: dict  # (student, student), sorted -> the disguises used
    short: frozenset  # students who wrote only the textbook's loop


@dataclass(frozen=True)
class Program:
    suffix: str
    given: str  # the part of the handout that the student kept
    data: str
    functions: tuple
    main: str
    names: dict
    looks: int  # seeds the comments and spacing


def generate(size=200, copies=20, seed=0):
    """`size` programs, of which `copies` are disguised copies, each of a different full-length program."""
    rng = random.Random(seed)
    programs = [_original(rng) for _ in range(size - copies)]
    students = [f"s{number:03}" for number in rng.sample(range(size), size)]
    short = frozenset(students[i] for i, program in enumerate(programs) if not program.functions)
    planted = {}
    for source in rng.sample([i for i, program in enumerate(programs) if program.functions], copies):
        possible = DISGUISES if programs[source].suffix == "py" else DISGUISES[:-1]
        disguises = tuple(sorted(rng.sample(possible, rng.randint(1, len(possible)))))
        planted[tuple(sorted((students[source], students[len(programs)])))] = disguises
        programs.append(_disguise(programs[source], disguises, rng))
    files = {f"{student}.{p.suffix}": _render(p) for student, p in zip(students, programs, strict=True)}
    return Class(dict(sorted(files.items())), dict(HANDOUT), planted, short)


def _choose(fragment, rng):
    """One student's wording of a fragment, its variables still unnamed."""
    lines = [line.removeprefix("?") for line in fragment.split("\n") if line[:1] != "?" or rng.random() < 0.5]
    text = re.sub(r"\{([^{}]*)\}", lambda match: rng.choice(match[1].split("|")), "\n".join(lines))
    return re.sub(f"@({'|'.join(WORDS)})", lambda match: rng.choice(WORDS[match[1]].split()), text).strip()


def _names(rng):
    return {role: rng.choice(options.split()) for role, options in NAMES.items()}


def _table(matlab, rng):
    by_column, gap = rng.random() < 0.3, rng.choice([" ", " ", "\n    "])
    lines = []
    for name, label in [("$first", 1), ("$second", 2)]:
        rows = (dhs5(label)[0].T if by_column else dhs5(label)[0]).tolist()
        if matlab:
            cells = f";{gap}".join(" ".join(map(str, row)) for row in rows)
            lines.append(f"{name} = [{cells}]" + "'" * by_column + ";")
        else:
            lines.append(f"{name} = np.array([{f',{gap}'.join(map(str, rows))}])" + ".T" * by_column)
    return "\n".join(lines)


def _original(rng):
    suffix = rng.choices(["py", "ipynb", "m"], [55, 15, 30])[0]
    pieces = MATLAB if suffix == "m" else PYTHON
    given = HANDOUT["starter.m" if suffix == "m" else "starter.py"]
    short = rng.random() < 0.15
    if rng.random() < (0.7 if short else 0.2):
        given = "" if suffix == "m" else given.partition("def ")[0]
    functions, main = [], _choose(pieces["textbook"], rng)
    if not short:
        extras = [
            job for job, share in [("score", 0.6), ("draw", 0.9), ("curve", 0.4)] if rng.random() < share
        ]
        functions = [_choose(rng.choice(pieces[job]), rng) for job in ["prepare", "train", *extras]]
        steps = [pieces["calls"][job] for job in extras] + rng.sample(pieces["quirks"], rng.randint(0, 3))
        main = "\n".join(_choose(step, rng) for step in [pieces["main"], *rng.sample(steps, len(steps))])
        if suffix == "py" and rng.random() < 0.6:
            opening, closing = rng.choice([("def main():", "\nmain()"), ('if __name__ == "__main__":', "")])
            main = "\n    ".join([opening, *main.split("\n")]) + closing
    data = _table(suffix == "m", rng)
    return Program(suffix, given, data, tuple(functions), main, _names(rng), rng.getrandbits(32))


def _disguise(program, disguises, rng):
    if "renamed" in disguises:
        program = replace(program, names=_names(rng))
    if "comments" in disguises:
        program = replace(program, looks=rng.getrandbits(32))
    if "reordered" in disguises:
        cut = rng.randrange(1, len(program.functions))
        program = replace(program, functions=program.functions[cut:][::-1] + program.functions[:cut])
    if "inserted" in disguises:
        padding = (MATLAB if program.suffix == "m" else PYTHON)["padding"]
        *functions, main = (_pad(block, padding, rng) for block in (*program.functions, program.main))
        program = replace(program, functions=tuple(functions), main=main)
    return replace(program, suffix="ipynb") if "notebook" in disguises else program


def _indent(line):
    return line[: len(line) - len(line.lstrip())]


def _pad(block, padding, rng):
    """The block with a useless line put in about every sixth line."""
    lines = block.split("\n")
    for at in sorted(rng.sample(range(1, len(lines)), max(1, len(lines) // 6)), reverse=True):
        lines.insert(at, _indent(lines[at]) + _choose(rng.choice(padding), rng))
    return "\n".join(lines)


def _render(program):
    rng, matlab = random.Random(program.looks), program.suffix == "m"
    talkative, tight = rng.choice([0, 0.1, 0.3]), rng.random() < 0.3
    indent = rng.choice(["    ", "    ", "  ", "\t"])

    def dress(block):
        lines = []
        for line in re.sub(r"\$(\w+)", lambda match: program.names[match[1]], block).split("\n"):
            if rng.random() < talkative and not line.endswith((",", "]", "];", "]';")):
                lines.append(f"{_indent(line)}{'%' if matlab else '#'} {rng.choice(COMMENTS)}")
            code = re.sub(r" (=|\+=|<=|==|\*) ", r"\1", line.lstrip()) if tight else line.lstrip()
            lines.append(_indent(line).replace("    ", indent) + code)
        return "\n".join(lines)

    data, main, *functions = map(dress, (program.data, program.main, *program.functions))
    if matlab:
        blocks = ["clear; clc;", data, main, *functions, program.given.strip()]
    else:
        blocks = [program.given.strip(), data, *functions, main]
    if program.suffix != "ipynb":
        return ("\n" * rng.choice([1, 2, 3])).join(filter(None, blocks)) + "\n"
    code = {"cell_type": "code", "metadata": {}, "execution_count": None, "outputs": []}
    cells = [{"cell_type": "markdown", "metadata": {}, "source": ["# " + rng.choice(COMMENTS)]}]
    cells += [code | {"source": block.splitlines(True)} for block in ["%matplotlib inline", *blocks]]
    notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
    return json.dumps(notebook, indent=1, ensure_ascii=False)
