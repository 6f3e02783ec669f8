"""Finding templates: the course folder's own file wins over the one that ships."""

from pathlib import Path

from linlab.support.shipped import TEMPLATES

FOLDERS = (Path("reports/templates"), TEMPLATES)
LAYOUTS = {
    "html": ("layout/page.html", "layout/page.css", "layout/player.js", "layout/math.woff2"),
    "pdf": ("layout/page.typ", "layout/typst.lua"),
    "docx": ("layout/page.docx", "layout/word.lua"),
}


def find_template(name: str) -> Path:
    own, shipped = (folder / name for folder in FOLDERS)
    return own if own.is_file() else shipped


def template_names() -> list[str]:
    return sorted({name.partition(".")[0] for name in _names("[!_]*.md")})


def partials() -> list[Path]:
    """Files whose name starts with _, which any template may import."""
    return [find_template(name) for name in _names("_*")]


def _names(pattern: str) -> list[str]:
    return sorted({file.name for folder in FOLDERS for file in folder.glob(pattern)})
