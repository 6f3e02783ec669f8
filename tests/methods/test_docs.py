import re
import sys

import pytest

import linlab.methods
from linlab.support.settings import parse_yaml
from tests.methods.contract import CHECKS
from tests.methods.reference import PAGE, updated_page


def code_blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


def test_the_settings_tables_are_current():
    assert PAGE.read_text("utf-8") == updated_page(), "Run: python -m tests.methods.reference"


def test_the_examples_run(capsys):
    for code in code_blocks(PAGE, "python"):
        exec(code, {})
    assert capsys.readouterr().out.count("status   converged") == 2
    (tree,) = code_blocks(PAGE, "yaml")
    assert linlab.methods.create(parse_yaml(tree, PAGE)).root.test == "x2 <= 5"


@pytest.fixture
def example_file(tmp_path, monkeypatch):
    (code,) = code_blocks(PAGE.with_name("adding-a-method.md"), "python")
    (tmp_path / "trimmed_mean.py").write_text(code, "utf-8")
    monkeypatch.setattr(linlab.methods, "__path__", [*linlab.methods.__path__, str(tmp_path)])
    linlab.methods.built_in.cache_clear()
    yield
    sys.modules.pop("linlab.methods.trimmed_mean", None)
    linlab.methods.built_in.cache_clear()


def test_a_new_file_is_a_method_that_keeps_the_contract(example_file):
    for check in CHECKS:
        check({"method": "trimmed-mean", "trim": 0.2})
    run = linlab.fit("trimmed-mean", [0, 1, 2, 999, 5, 6, 7, 8], [1] * 4 + [2] * 4, trim=0.25)
    assert run.model.points.tolist() == [[1.5], [6.5]]
