"""The manual's commands and examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from linlab.support.settings import parse_yaml
from tests.course import SMALL, make_course, markdown_of
from tests.textbook import ROOT

PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}


def blocks(name, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", PAGES[name].read_text("utf-8"))


def commands(name):
    """`make` is what runs this test."""
    return "".join(block for block in blocks(name, "sh") if not block.startswith("make"))


@pytest.mark.parametrize("name", [name for name in PAGES if commands(name)])
def test_commands(name, tmp_path):
    make_course(tmp_path, {**SMALL, "reports": {}})
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    script = ["bash", "-e", "-c", commands(name)]
    done = subprocess.run(
        script, cwd=tmp_path, env={**os.environ, "PATH": path}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    for line in "".join(blocks(name, "text")).splitlines():
        assert line in done.stdout


def test_the_readmes_python_prints_what_it_says(capsys):
    (code,) = blocks("README.md", "python")
    exec(code, {})
    printed = capsys.readouterr().out.splitlines()
    assert (printed[0], printed[-1]) == ("converged [ 1. -2.  0.]", "True")
    assert f"# {printed[0]}" in code


def test_the_example_config_builds_with_the_example_template(tmp_path):
    make_course(tmp_path)
    (tmp_path / "reports/templates/mine.yaml").write_text(blocks("reports.md", "yaml")[0])
    (tmp_path / "reports/templates/mine.md").write_text(blocks("reports.md", "markdown")[0], "utf-8")
    config = parse_yaml(blocks("config.md", "yaml")[0], "config.md")
    assert "converged after 29 updates" in markdown_of(tmp_path, config)["en"]
    config["reports"]["week1"]["template"] = "mine"
    assert "| batch | 0 |" in markdown_of(tmp_path, config, draw=True)["en"]


@pytest.mark.parametrize("name", PAGES)
def test_links(name):
    text = re.sub(r"(?ms)^```.*?^```$|`[^`\n]*`", "", PAGES[name].read_text("utf-8"))
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        target = PAGES[name].parent / file if file else PAGES[name]
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in {
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            }
