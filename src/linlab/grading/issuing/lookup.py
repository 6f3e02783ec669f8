"""Finding what was issued for an assignment, also where it has no record of its own."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from linlab.grading.assignment import Assignment
from linlab.grading.intake.people import Person
from linlab.grading.intake.students import slugs
from linlab.grading.issuing.issue import Issue, read_dataset, read_facts
from linlab.grading.issuing.places import Places
from linlab.grading.issuing.secret import PREFIX, is_older_than_records, read_secret
from linlab.grading.outputs import folder
from linlab.readers.source import Source
from linlab.support.errors import InputError
from linlab.support.files import shown_path, write_record


def find_issue(assignment: Assignment, out: Path | None) -> Issue | None:
    """The record; else the data that an old secret gives; and the handouts in `out`, which are surer."""
    places, issue = Places.of(assignment.path), None
    if places.record.exists():
        issue = Issue.load(places.record, places.file)
    elif is_older_than_records(places):
        issue = _derived(assignment, places)
    if out and (not issue or (issue.derived and issue.balanced_for and not issue.people)):
        whose = folder.handouts_in(out)
        if whose == places.name or (whose == folder.UNNAMED and (issue or not read_secret(places))):
            return _from_handouts(issue or Issue.of(assignment), out)
    if not issue:
        _refuse_if_renamed(assignment, places)
    return issue


def awaits_upgrade(places: Places) -> bool:
    secret = read_secret(places)
    return bool(secret) and not secret.startswith(PREFIX) and not places.upgraded.exists()


def upgrade(places: Places) -> None:
    """Under an old secret, every assignment that exists now keeps the data that the secret itself gives."""
    neighbours = places.neighbours()
    for other in (other for other in neighbours if not other.record.exists()):
        with suppress(InputError):  # it is no assignment, or its fault is reported when it is used
            if not (assignment := Assignment.load(other.file)).example:
                _derived(assignment, other).save(other.record)
    write_record(places.upgraded, {"assignments": [other.name for other in neighbours]})


def _derived(assignment: Assignment, places: Places) -> Issue:
    return replace(Issue.of(assignment, read_secret(places)), handed_out=True, derived=True)


def _from_handouts(issue: Issue, out: Path) -> Issue:
    tasks, names, told = dict(issue.assignment.tasks), folder.on_the_key(out), set[str]()
    for student, slug in zip(names, slugs(list(names)), strict=True):
        if not (file := out / folder.HANDOUTS / slug / "assignment.yaml").is_file():
            continue
        given = Assignment.load(file)
        for name in (told := tasks.keys() & given.tasks.keys()):
            dataset, source = tasks[name].dataset, given.datasets[given.tasks[name].dataset]
            tasks[name] = tasks[name].model_copy(update={"classify": given.tasks[name].classify})
            if dataset in issue.balanced_for and isinstance(source, Source):
                issue.sets["own", dataset, student] = read_dataset(given, dataset, source)[0]
        if issue.balanced_for:
            issue.people.append(Person(student, names[student]))
    tasks = {name: task for name, task in tasks.items() if name in told} or tasks
    return replace(issue, assignment=issue.assignment.model_copy(update={"tasks": tasks}), handed_out=True)


def _refuse_if_renamed(assignment: Assignment, places: Places) -> None:
    for other in (other for other in places.on_record() if not other.file.exists()):
        facts = read_facts(other.record)
        was = facts["assignment"]
        if facts["handed_out"] and (
            was["title"] == assignment.title or was["tasks"].keys() & assignment.tasks
        ):
            raise InputError(
                f"{shown_path(other.file)} was handed out and is gone, and the new "
                f"{shown_path(places.file)} is like it.\n"
                f"If you renamed it, also rename {shown_path(other.record)} to {shown_path(places.record)}. "
                f"If it is a new assignment, run `{places.command} --afresh`."
            )


def refuse_if_copied(issue: Issue, assignment: Assignment) -> None:
    """A folder that is copied takes its records along."""
    places = Places.of(assignment.path)
    if issue.people and issue.folder != places.root.name and issue.assignment.title != assignment.title:
        raise InputError(
            f"{shown_path(places.file)} was handed out as '{issue.assignment.title}', from the folder "
            f"{issue.folder}.\nIf it is a new assignment, give it new data with `{places.command} --afresh`. "
            "If it is the same one, run that without --afresh."
        )


def twin_of(issue: Issue, places: Places) -> Places | None:
    """An assignment before this one to which the old secret gives the same data."""
    for other in places.on_record() if issue.derived and issue.balanced_for else ():
        facts = read_facts(other.record)
        if (
            other.name < places.name
            and facts["seed"] == issue.seed
            and facts["balanced_for"] == issue.balanced_for
        ):
            return other
    return None
