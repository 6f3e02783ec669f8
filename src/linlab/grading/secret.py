"""The course secret, from which unseen data and each student's data derive."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from linlab.grading.assignment import Assignment
from linlab.support.errors import InputError
from linlab.support.files import read_bytes


def secret_path(assignment: Assignment) -> Path:
    """One file for all of a course folder's config/; beside an assignment that lies elsewhere."""
    for folder in (assignment.folder, *assignment.folder.parents):
        if folder.name == "config" and (folder / "config.yaml").is_file():
            return folder.parent / "data" / "private" / "secret" / "course-secret"
    return assignment.folder / ".linlab-secret" / "course-secret"


def uses_course_secret(assignment: Assignment) -> bool:
    draws_data = assignment.personal or any(task.function for task in assignment.tasks.values())
    return draws_data and not assignment.secret


def course_secret(assignment: Assignment) -> str:
    """An example's published secret, or else the course's own, made on first use."""
    if assignment.secret:
        return assignment.secret
    path = secret_path(assignment)
    if not path.exists():
        try:
            _create(path)
        except OSError as error:
            raise InputError(f"{path}: the course secret cannot be made ({error.strerror}).") from None
    if secret := read_bytes(path).decode(errors="replace").strip():
        return secret
    raise InputError(f"{path} is empty. Restore it from a backup: each student's data derives from it.")


def _create(path: Path) -> None:
    """Of several processes that get here at once, the first to link its draft wins."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError), (path.parent / ".gitignore").open("x") as ignore:
        ignore.write("*\n")
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:  # readable by its owner alone
        draft.write(secrets.token_hex(32) + "\n")
        draft.flush()
        os.fsync(draft.fileno())
        with suppress(FileExistsError):
            os.link(draft.name, path)
