"""What `grade` and `handouts` share: a course folder of one assignment, made for the run and then removed."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from linlab.grading.outputs import folder
from linlab.pipeline.launch import build
from linlab.store import paths
from linlab.support.errors import InputError
from linlab.support.files import to_json, write_file

NAME = "assignment"
WORKSPACE = ".linlab-run-"
OURS = (
    *(Path(inner).parts[0] for inner in (folder.FEEDBACK, folder.GRADESCOPE, folder.UPLOAD, folder.CLASS)),
    *(
        folder.GRADES,
        folder.WORKBOOK,
        folder.CLASS_PAGE,
        folder.SIMILARITY,
        folder.HANDOUTS,
        folder.KEY_TABLE,
    ),
)
MARKER = "records/.gitignore"


def build_into(out: Path, target: str, assignment: Path, inputs: dict[str, Path | None]) -> None:
    given = {what: path for what, path in {"path": assignment, **inputs}.items() if path}
    for path in given.values():
        if not path.exists():
            raise InputError(f"{path}: there is no such file or folder.")
        if any(path.resolve().is_relative_to((out / name).resolve()) for name in OURS):
            raise InputError(
                f"{path} is among the results in {out}, and would be replaced. Move it elsewhere."
            )
    _claim(out)
    with TemporaryDirectory(prefix=WORKSPACE, dir=out) as temporary:
        course = Path(temporary).absolute()
        entry = {what: str(path.absolute()) for what, path in given.items()}
        write_file(course / "config" / "config.yaml", to_json({"assignments": {NAME: entry}}))
        results = course / paths.path(paths.GRADING, assignment=NAME)
        results.parent.mkdir(parents=True)
        results.symlink_to(out.absolute())
        build(course, [target, "--forceall"], progress=lambda done, total: None)


def _claim(out: Path) -> None:
    """Results are replaced and stale ones removed, so whatever bears their names must be linlab's own."""
    if out.is_file():
        raise InputError(f"{out} is a file. -o names a folder.")
    if not any((out / sign).exists() for sign in (MARKER, folder.CLASS, folder.KEY_PAGE)):
        if taken := [name for name in OURS if (out / name).is_file() or any((out / name).glob("*"))]:
            raise InputError(f"{out / taken[0]} is your own, so it stays. Move it, or choose another -o.")
        if not any(out.glob("*")):
            write_file(out / ".gitignore", "*\n")
        write_file(out / MARKER, "*\n")
    for left_by_a_kill in out.glob(f"{WORKSPACE}*"):
        shutil.rmtree(left_by_a_kill)
