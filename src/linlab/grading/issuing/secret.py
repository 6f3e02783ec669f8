"""The course secret, from which each assignment's private seed derives."""

import secrets
from hashlib import sha256

from linlab.grading.assignment import Assignment
from linlab.grading.issuing.issue import Issue, read_facts
from linlab.grading.issuing.places import Places, make_private
from linlab.support.errors import InputError
from linlab.support.files import read_bytes, read_record, shown_path, write_file

# Marks a secret under which every assignment has a seed of its own. One without it was the seed itself.
PREFIX = "linlab2-"


def read_secret(places: Places) -> str:
    """Empty where there is none."""
    return read_bytes(places.secret).decode(errors="replace").strip() if places.secret.exists() else ""


def awaits_upgrade(places: Places) -> bool:
    secret = read_secret(places)
    return bool(secret) and not secret.startswith(PREFIX) and not places.upgraded.exists()


def is_older_than_records(places: Places) -> bool:
    return places.upgraded.exists() and places.name in read_record(places.upgraded)["assignments"]


def require_secret(assignment: Assignment, places: Places) -> None:
    if not (assignment.secret or read_secret(places)):
        raise InputError(
            f"The course secret, {shown_path(places.secret)}, is missing. Restore it from a backup, or go on "
            f"with a new one: `{places.command}`. Data that is on record stays as it was handed out."
        )


def give_seed(issue: Issue, places: Places, on_purpose: bool = False) -> list[str]:
    """Another for each assignment, and for each time that it is issued afresh. Returns what to tell."""
    secret, path, told = issue.assignment.secret or read_secret(places), shown_path(places.secret), []
    if issue.seed:
        return [] if secret else [f"The course secret, {path}, is missing. New assignments will need it."]
    if not secret:
        if not on_purpose and _was_there(issue, places):
            require_secret(issue.assignment, places)
        make_private(places.secret.parent)
        secret = PREFIX + secrets.token_hex(32)
        write_file(places.secret, f"{secret}\n", precious=True)
        told.append(f"A new course secret was made: {path}.")
    if issue.assignment.example or (issue.number == 1 and is_older_than_records(places)):
        issue.seed = secret
    else:
        issue.seed = sha256(f"{secret}\n{places.name}\n{issue.number}".encode()).hexdigest()
    return told


def _was_there(issue: Issue, places: Places) -> bool:
    records = [read_facts(other.record) for other in places.on_record()]
    return (
        places.secret.parent.exists()
        or any(kind == "own" for kind, _, _ in issue.sets)
        or any(facts["seed"] or facts["people"] for facts in records)
    )
