import shutil

import pytest

from tests.course import snakemake
from tests.system.builds import CHANGED, make_graded_course, products


@pytest.fixture(scope="session")
def clean(tmp_path_factory):
    """An undisturbed build of the small course. Only read it."""
    folder = make_graded_course(tmp_path_factory.mktemp("clean"))
    snakemake(folder)
    return folder


@pytest.fixture(scope="session")
def clean_after_change(tmp_path_factory, clean):
    folder = make_graded_course(tmp_path_factory.mktemp("changed"), CHANGED)
    snakemake(folder)
    assert products(folder) != products(clean)
    return folder


@pytest.fixture
def built(tmp_path, clean):
    """A copy of the clean build, with its dates and Snakemake's records."""
    return shutil.copytree(clean, tmp_path / "course")
