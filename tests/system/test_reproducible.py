"""Two clean builds give the same bytes, however unlike their surroundings."""

import pytest
from fontTools.ttLib import TTFont

from linlab.support import fonts
from tests.course import make_course, snakemake
from tests.system.builds import differences, make_graded_course, products
from tests.textbook import ROOT

MATPLOTLIBRC = "font.size: 20\nlines.linewidth: 5\nsvg.fonttype: none\nsavefig.bbox: tight\nbackend: tkagg\n"


def strange_surroundings(home):
    """Another time zone, locale and hash seed, a matplotlibrc, and other fonts under the names of ours."""
    (home / "fonts").mkdir(parents=True)
    (home / "matplotlibrc").write_text(MATPLOTLIBRC)
    for family in ("Noto Sans SC", "DejaVu Sans", "Libertinus Serif"):
        font = TTFont(fonts.SYMBOLS.with_name("DejaVuSerif.ttf"))
        for record in font["name"].names:
            if record.nameID in (1, 4, 16):
                record.string = family
        font.save(home / f"fonts/{family}.ttf")
    return {
        "TZ": "Pacific/Kiritimati",
        "LC_ALL": "C" if str(ROOT).isascii() else "C.UTF-8",  # else Python cannot find an editable install
        "LANGUAGE": "zh_CN",
        "PYTHONUTF8": "0",
        "PYTHONHASHSEED": "7",
        "SOURCE_DATE_EPOCH": "1700000000",
        "MPLCONFIGDIR": str(home),
        "XDG_DATA_HOME": str(home),
    }


def test_two_clean_builds_of_the_shipped_course_are_identical(tmp_path, shipped):
    folder = make_course(tmp_path / "模式识别 spring term", config=None)
    snakemake(folder, "--cores=1", env=strange_surroundings(tmp_path / "home"))
    assert {"reports/lab.zh.pdf", "reports/site/index.html"} <= set(built := products(folder))
    assert differences(built, products(shipped)) == []
    assert not any("findfont" in log.read_text("utf-8") for log in folder.glob("logs/**/*.log"))


@pytest.mark.slow
@pytest.mark.parametrize("arguments", [["--cores=1"], ["--config", "workers=fresh"]], ids=" ".join)
def test_grades_too_are_identical_whichever_worker_makes_them(tmp_path, clean, arguments):
    folder = make_graded_course(tmp_path / "模式识别 spring term")
    snakemake(folder, *arguments, env=strange_surroundings(tmp_path / "home"))
    assert "results/grading/lab/grades.xlsx" in (built := products(folder))
    assert differences(built, products(clean)) == []
