"""Grading as a teacher starts it: through `linlab grade`, `linlab handouts` and `snakemake`."""

import pytest

from linlab.cli import main
from tests.course import jobs_run, make_course, snakemake
from tests.grading.classes import ASSIGNMENT, EARLY, PERSONAL, RIGHT, contents, course, read_rows
from tests.grading.downloads import CANVAS_SHEET, lay_out, zipped

CANVAS = {"smithann_101_1_a.yaml": RIGHT, "liwei_102_2_a.pdf": "%PDF", "liwei_103_3_a.yaml": EARLY}


def test_grade_writes_only_its_folder_and_regrades_one_of_a_fresh_download(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(course(tmp_path / "第 1 周 {a}"))
    lay_out(here := tmp_path / "第 1 周 {a}", {"class.zip": zipped(CANVAS), "export.csv": CANVAS_SHEET})
    before = contents(here)
    command = ["grade", "lab.yaml", "class.zip", "--sheet", "export.csv", "-o", "../my {marks}"]
    assert main(command) == 0
    said = capsys.readouterr().out
    assert "2 graded, 1 left for review, 1 missing" in said and "2 left untouched" in said
    assert contents(here) == before
    written = contents(tmp_path / "my {marks}")
    assert written.keys() >= {"grades.csv", "class.html", "similarity.csv", "feedback/101.html", ".gitignore"}
    assert not any(str(tmp_path).encode() in data for data in written.values())

    lay_out(here, {"class.zip": zipped({"ruizjose_LATE_104_4_a.yaml": RIGHT} | CANVAS)})
    assert main(command) == 0
    assert "1 marked now, 3 unchanged" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("grade lab.yaml nowhere -o out", "no such file or folder"),
        ("grade lab.yaml in -o in/out", "pass for a student"),
        ("grade lab.yaml in -o mine", "is your own"),
        ("grade lab.yaml in -o lab.yaml", "is a file"),
        ("grade lab.yaml mine/feedback -o mine", "would be replaced"),
        ("grade dhs5.csv in -o out", "keys with values"),
        ("handouts lab.yaml -o out", "--roster"),
    ],
)
def test_slips_are_refused_and_lose_nothing(tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(
        lay_out(course(tmp_path, PERSONAL), {"in/a.yaml": RIGHT, "mine/feedback/a.html": "Mine"})
    )
    before = contents(tmp_path)
    assert main(arguments.split()) == 2
    assert cause in capsys.readouterr().err
    assert contents(tmp_path) == before


@pytest.mark.slow
def test_a_course_grades_what_has_come_in_and_redoes_only_what_changed(tmp_path):
    folder = make_course(
        tmp_path, {"assignments": {"week1": None, "第二周": "config/assignments/week1.yaml"}}
    )
    lay_out(folder, {"config/assignments/week1.yaml": ASSIGNMENT.replace("dhs5", "../../data/dhs5")})
    private = lay_out(
        folder / "data/private/week1", {"submissions/ann.yaml": RIGHT, "submissions/bo.pdf": "%PDF"}
    )
    said = snakemake(folder, "grade").stdout
    assert "第二周: no hand-ins yet" in said and "1 graded, 1 left for review" in said

    lay_out(private, {"overrides.yaml": "students: {bo: 7}"})
    assert jobs_run(folder, "compare") == {"grading/week1/export"}
    assert [row["score"] for row in read_rows(folder / "results/grading/week1/grades.csv")] == ["10", "7"]

    (private / "submissions/ann.yaml").unlink()
    snakemake(folder, "grade")
    assert not list(folder.glob("results/**/ann*"))
    assert not jobs_run(folder, "grade")


def test_bare_snakemake_grades_the_example_class(shipped):
    results = shipped / "results/grading/perceptron"
    rows = read_rows(results / "grades.csv")
    assert {row["status"] for row in rows} == {"graded", "review", "missing", "unreadable"}
    assert len(list(results.glob("handouts/*/handout.html"))) >= len(rows) - 1
    assert not (shipped / "data/private").exists()
