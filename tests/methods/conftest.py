import sys

import pytest

import linlab.methods


@pytest.fixture
def add_to_package(tmp_path, monkeypatch):
    """Makes a text one more file of linlab.methods."""

    def add(code):
        (tmp_path / "added.py").write_text(code, "utf-8")
        monkeypatch.setattr(linlab.methods, "__path__", [*linlab.methods.__path__, str(tmp_path)])
        linlab.methods.built_in.cache_clear()

    yield add
    sys.modules.pop("linlab.methods.added", None)
    linlab.methods.built_in.cache_clear()
