"""The examples of docs/reports.md and docs/data.md give what those pages say."""

import re
from types import SimpleNamespace

import pytest

from linlab.cli import main
from linlab.conclusions.ranking import clearly_better, noise
from linlab.reporting.compose import _environment
from linlab.reporting.markdown import FILTERS
from tests.course import make_course, markdown_of, prose
from tests.reporting.test_bilingual import faults
from tests.test_docs import PAGES, blocks

REPORTS, DATA = (PAGES[name].read_text("utf-8") for name in ("reports.md", "data.md"))


def test_the_template_of_ones_own(tmp_path):
    text = "\n".join(blocks("reports.md", "markdown"))
    assert faults(text) == []
    (make_course(tmp_path) / "reports/templates/mine.md").write_text(text, "utf-8")
    (tmp_path / "reports/templates/mine.yaml").write_text(blocks("reports.md", "yaml")[0])
    config = {
        "datasets": {"xor": {"generate": {"kind": "xor", "samples": 80}, "evaluate": {"folds": 4}}},
        "variants": {"line": {"method": "mse"}, "curve": {"method": "mse", "features": {"polynomial": 2}}},
        "reports": {
            "r": {"template": "mine", "title": "T", "datasets": ["xor"], "variants": ["line", "curve"]}
        },
    }
    en, zh = map(prose, markdown_of(tmp_path, config).values())
    assert "80 samples, which no line separates" in en and "curve is clearly better than line." in en
    assert "80 个样本线性不可分" in zh and "curve 明显好于 line。" in zh


def test_the_example_of_noise():
    held = ({"error_rate": rate, "spread": None, "samples": 100} for rate in (0.1, 0.15))
    runs = [SimpleNamespace(metrics={"held_out": estimate}) for estimate in held]
    first, second = (f"{100 * noise(run):.1f}" for run in runs)
    assert f"at least {first} points, and 15% has {second}" in REPORTS and not clearly_better(*runs)


def test_the_filters():
    section = REPORTS.partition("### Filters")[2].partition("###")[0].replace(r"\|", "|")
    assert all(f"| {name}" in section for name in FILTERS)
    rows = re.findall(r"(?m)^\| `(.*)` \| `(.*)` \|$", section)
    printed = [_environment("en").from_string(f"{{{{ {expression} }}}}").render() for expression, _ in rows]
    assert rows and list(map(prose, printed)) == [prose(shown) for _, shown in rows]


@pytest.mark.parametrize("session", blocks("data.md", "console"), ids=lambda session: session.split()[3])
def test_the_data_files(session, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, content in re.findall(r"(?s)`([\w.]+)`:\n\n```txt\n(.*?)```", DATA):
        (tmp_path / name).write_text(content, "utf-8")
    command, _, shown = session.partition("\n")
    assert main(command.split()[2:]) == 0
    assert capsys.readouterr().out == shown
