"""Real-looking hand-ins, damaged at random. Whatever they turn into must be marked, and fit every output."""

import io
import json
import random
import re
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from scipy.io import savemat

from linlab.grading.evidence.findings.claims import claims_in
from linlab.grading.evidence.findings.printed import findings_in_print
from linlab.grading.outputs.tables import to_xlsx
from linlab.grading.sandbox import matlab, python, sources
from linlab.grading.sandbox.matlab_syntax import outline
from linlab.grading.sandbox.shorten import shortened
from linlab.grading.similarity.tokens import tokens
from tests.grading.classes import course, grade
from tests.grading.marking.bench import mark, marker, outcome
from tests.grading.sandbox.hand_ins import needs_octave

effort = pytest.mark.parametrize("effort", [1, pytest.param(20, marks=pytest.mark.slow)])

PIECES = [
    *"[](){},;:=+-*/.'\"#%&!?|<>\\ \t\r\n\0\x1b\x1e\x7f\x85\u2028\ufeff\uffffıİ²٣，：−😢",
    *(
        r"\ud83d",
        r"\ude22",
        r"\ud83d\ude22",
        r"\u0000",
        r"\x1b",
        r"\U00110000",
        "&a ",
        "*a",
        "!!set ",
        "---\n",
    ),
    *("nan", "-inf", "1e999", "1e308", "-1e-320", "0/0", "9" * 400, "1" * 5000, "1.0e+999 *", "[]", "{}"),
    *("w0", "bias", "batch", "history", "function ", "end", "%{\n", "'''", "...", "separable", "[...]"),
]
ITEMS = {
    "weights": [34, -30.4, 34.1],
    "iterations": "about 24",
    "history": [[0, -17.9, 33.3], [1, -29.3, 23.7]],
    "init": [0, 0, 0],
    "rate": 1,
    "separable": "yes",
    "predictions": ["a", "b"],
    "edits": [{"from": [2.9, 2.1], "to": [2.9, 8]}],
}
ROWS = [["task", "w0", "w1", "w2", "iterations", "init"], ["batch", 34, -30.4, 34.1, 24, "[0, 0, 0]"]]
ANSWERS = [
    ("answers.json", json.dumps({"batch": ITEMS})),
    (
        "answers.yaml",
        "batch:\n" + "".join(f"  {item}: {json.dumps(value)}\n" for item, value in ITEMS.items()),
    ),
    ("answers.yaml", '"batch": {"w": "-30.4 34.1", "b": "34", "k": "none yet"}\n"bacth": "again"'),
    ("answers.csv", "\n".join(",".join(map(str, row)) for row in ROWS)),
    ("answers.csv", ";batch\nweights;34 -30,4 34,1\nedits;(2.9, 2.1) -> (2.9, 8)"),
]
PRINTED = """\
== Task 1 ==
k  w0  w1  w2
1  0.0  -17.9  33.3
iter 2: w = [-29.3 23.7], b = 1
iter 3: w = [-30.4 34.1], threshold = -34
a =

   34.000
  -30.400
array([[ 3.40e+01, -3.04e+01],
       [ 1, 2]], dtype=float32)
g(x) = 34.00 + -30.40*x1 + 34.10*x2 = 0 after 23 updates
Linearly separable? Yes
"""
SCRIPTS = {
    path.name.removesuffix(".txt"): path.read_text("utf-8")
    for path in sorted((Path(__file__).parent / "scripts").iterdir())
    if path.suffix in (".txt", ".m")
}
UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


def damaged(text, chance):
    for _ in range(chance.randint(1, 4)):
        at, start = chance.randrange(len(text) + 1), chance.randrange(len(text) + 1)
        piece = chance.choice([*chance.sample(PIECES, 4), text[start : start + 30], ""])
        text = text[:at] + piece + text[at + chance.choice([0, 0, 1, 4]) :]
    return text


def with_odd_values(chance):
    """Valid JSON, so that the damage gets past the parser."""

    def odd(value):
        if isinstance(value, dict):
            return {key: odd(item) for key, item in value.items() if chance.random() < 0.8}
        if isinstance(value, list) and chance.random() < 0.9:
            return list(map(odd, value))
        return chance.choice(
            [*[value] * 12, *chance.sample(PIECES, 2), f"{value}\ud83d", [value], {"to": value}]
        )

    return "answers.json", json.dumps({"batch": odd(ITEMS)})


def binary_files(chance):
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(whole := io.BytesIO())
    with zipfile.ZipFile(whole) as parts, zipfile.ZipFile(sheet := io.BytesIO(), "w") as packed:
        for part in parts.namelist():
            text = parts.read(part).decode()
            packed.writestr(part, damaged(text, chance) if re.search("sheet1|Strings", part) else text)
    yield "answers.xlsx", sheet.getvalue()
    savemat(saved := io.BytesIO(), {"batch": {"weights": np.array(ITEMS["weights"]), "init": "zeros"}})
    data = bytearray(saved.getvalue())
    data[chance.randrange(128, len(data))] = chance.randrange(256)
    yield "answers.mat", bytes(data)


def damaged_answers(effort):
    chance = random.Random(effort)
    for _ in range(6 * effort):
        yield from ((name, damaged(text, chance)) for name, text in ANSWERS * 2)
        yield from (with_odd_values(chance) for _ in range(3))
        yield from binary_files(chance)


def texts_in(value):
    if isinstance(value, dict | list):
        return [
            text for item in (value.values() if isinstance(value, dict) else value) for text in texts_in(item)
        ]
    return [value] if isinstance(value, str) else []


@effort
def test_answers_files(effort):
    statuses, texts = set(), set()
    for name, data in damaged_answers(effort):
        marked = mark(marker(allow_edits=True), {name: data})
        assert not marked.not_run, data  # which is how a fault of linlab's own shows
        assert not any(map(UNWRITABLE.search, texts_in(marked.model_dump()))), data
        statuses.add(marked.status)
        texts.update(texts_in(marked.model_dump()))
    assert {"graded", "unreadable"} <= statuses
    sheet = openpyxl.load_workbook(io.BytesIO(to_xlsx([[text] for text in texts if text]))).active
    assert sheet.max_row == len(texts - {""})


@pytest.mark.slow
def test_a_class_of_damaged_hand_ins(tmp_path):
    chance = random.Random(0)
    files = [*damaged_answers(2), *((name, damaged(text, chance)) for name, text in SCRIPTS.items())]
    rows = grade(course(tmp_path), {f"s{n}/{name}": data for n, (name, data) in enumerate(files)})
    assert len(rows) == len(files)
    assert not [row for row in rows.values() if "linlab failed" in row["notes"]]


@effort
def test_printed_text(effort):
    chance = random.Random(effort)
    for _ in range(300 * effort):
        text = shortened(damaged(PRINTED, chance), cut_off=chance.random() < 0.2)
        assert all(len(found.texts) == found.values.size for found in findings_in_print(text)), text
        assert all(claim.text in text for claim in claims_in(text)), text


@effort
def test_programs(effort):
    chance = random.Random(effort)
    for name, text in [*SCRIPTS.items()] * 3 * effort:
        texts = sources({name: damaged(text, chance).encode()})
        source = texts[name]
        assert all(0 < token.line <= source.count("\n") + 1 for token in tokens(name, source)), source
        assert (matlab if name.endswith(".m") else python).scripts(texts) in ([], [name])
        assert len(outline(source).code) == len(source), source
        assert all(f.start < f.body and f.close <= f.stop <= len(source) for f in outline(source).functions)


@needs_octave
@effort
def test_matlab_keeps_its_lines(effort):
    chance = random.Random(effort)
    for text in [text for name, text in SCRIPTS.items() if name.endswith(".m")] * 20 * effort:
        source = damaged(text, chance)
        prepared = matlab.job("a.m", {"a.m": source}, None, {}).files[f"{matlab.SCRIPT}.m"]
        assert outline(source).is_function_file or prepared.count(b"\n") == source.count("\n"), source


def test_an_error_with_odd_characters_is_reported():
    marked = mark(marker(), {"main.py": r'raise ValueError("a\ud83d\ude22 b\ud83d c\0\x1b.")'})
    assert outcome(marked) == ("review", 0, ["crashed"])
    assert marked.tasks[0].diagnoses[0].text["en"].endswith("ValueError: a😢 b\ufffd c  .")


def test_a_name_with_odd_characters_hides_no_result():
    program = r'w = [34, -30.4, 34.1]; other = {"\ud83d": 1}'
    assert outcome(mark(marker(), {"main.py": program})) == ("graded", 10, [])
