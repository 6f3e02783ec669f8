import re

import pytest

import linlab.methods
from linlab.numerics import compiling
from linlab.support.settings import parse_yaml
from tests.methods.contract import CHECKS
from tests.methods.reference import PAGE, updated_page


def code_blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text("utf-8"))


def test_the_settings_tables_are_current():
    assert PAGE.read_text("utf-8") == updated_page(), "Run: python -m tests.methods.reference"


def test_the_examples_run(capsys):
    exec("".join(code_blocks(PAGE, "python")), {})
    assert capsys.readouterr().out.count("status   converged") == 2
    (tree,) = code_blocks(PAGE, "yaml")
    assert linlab.methods.create(parse_yaml(tree, PAGE)).root.test == "x2 <= 5"


@pytest.mark.parametrize(("block", "name"), [(0, "trimmed-mean"), (1, "unit-steps")])
def test_a_new_file_is_a_method_that_keeps_the_contract(add_to_package, block, name, monkeypatch):
    add_to_package(code_blocks(PAGE.with_name("adding-a-method.md"), "python")[block])
    monkeypatch.setattr(compiling, "_interpreter_allowance", 0)
    for check in CHECKS:
        check({"method": name})
