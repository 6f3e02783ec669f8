"""Publishing and grading, with braces in the path of linlab, of the course and of an assignment."""

from tests.course import snakemake
from tests.system.builds import AWKWARD, COURSE, make_graded_course
from tests.system.test_surroundings import install


def test_publish_and_handouts(tmp_path):
    name = f"config/assignments/{AWKWARD}.yaml"
    config = COURSE | {"reports": {}, "assignments": {"lab": {"path": name}}}
    folder = make_graded_course(tmp_path / AWKWARD, config)
    (folder / "config/assignments/lab.yaml").rename(folder / name)
    snakemake(folder, "publish", "handouts", env=install(tmp_path / f"linlab {AWKWARD}"))
    assert (folder / "reports/site/index.html").exists() and (folder / "results/grading/lab/key.csv").exists()
