"""What to grade: each grading job's inputs and spec.

There is no job per student, so planning takes no longer for a large class, and opens no zip. The `mark` jobs
each take a share of the class, and keep every record whose hand-in has not changed.
"""

import os
import shutil
from hashlib import sha256
from pathlib import Path

from linlab.grading.assignment import Assignment
from linlab.grading.outputs import folder
from linlab.grading.secret import secret_path, uses_course_secret
from linlab.pipeline.assignment_entry import PRIVATE
from linlab.pipeline.failures import mistakes_in_words
from linlab.pipeline.plan import Plan, Wildcards, by_slug
from linlab.pipeline.specs import code_digest, spec
from linlab.store import paths
from linlab.support.files import read_record
from linlab.support.shipped import PACKAGE

PARTS = 4  # fixed, so that results/ does not depend on the number of cores


class GradingPlan:
    def __init__(self, plan: Plan) -> None:
        self.entries = plan.config.assignments
        self.names = by_slug(self.entries)
        self.files = {name: entry.assignment_file(name) for name, entry in self.entries.items()}
        self.assignments = {name: Assignment.load(file) for name, file in self.files.items()}

    def find(self, name: str, what: str) -> str | None:
        with mistakes_in_words():
            return self.entries[name].find(name, what)

    def has(self, name: str, what: str) -> bool:
        path = self.find(name, what)
        return path is not None and Path(path).exists()

    def handed_in(self) -> list[str]:
        return [name for name in self.entries if self.has(name, "submissions")]

    def has_students(self, name: str) -> bool:
        return not self.assignments[name].personal or self.has(name, "roster")

    def results(self, wildcards: Wildcards) -> list[str]:
        """All that can be made now."""
        graded = [output(name, folder.CLASS_PAGE) for name in self.handed_in()]
        return graded + [output(name, folder.KEY_TABLE) for name in self.entries if self.has_students(name)]

    def class_pages(self, wildcards: Wildcards) -> list[str]:
        ready = self.handed_in()
        for name in (name for name in self.entries if name not in ready):
            place = self.entries[name].submissions or f"{PRIVATE / name}/submissions/ or submissions.zip"
            print(f"{name}: no hand-ins yet. They go in {place}.")
        return [output(name, folder.CLASS_PAGE) for name in ready]

    def keys(self, wildcards: Wildcards) -> list[str]:
        ready = [name for name in self.entries if self.has_students(name)]
        for name in (name for name in self.entries if name not in ready):
            place = self.entries[name].roster or f"{PRIVATE / name}/roster.csv"
            print(
                f"{name}: each student has their own data, so handouts need the roster. It goes in {place}."
            )
        return [output(name, folder.KEY_TABLE) for name in ready]

    def _spec(self, job: str, wildcards: Wildcards, *inputs: str, **settings: object) -> str:
        """The teacher's files are watched through stamps, not as inputs: Snakemake would miss a file that
        is replaced by an older one or changed within a folder, and take a brace in a name for a wildcard."""
        name = self.names[wildcards.assignment]
        methods = [task.reference_method() for task in self.assignments[name].tasks.values()]
        code = {type(part).__module__ for method in methods for part in method.parts()}
        found = {what: self.find(name, what) for what in inputs}
        own = [self.files[name], *map(os.path.relpath, self.assignments[name].data_files())]
        source = {
            "file": str(self.files[name]),
            "out": output(name, ""),
            "code": code_digest("linlab.pipeline.jobs.marking", *sorted(code)),
        }
        stamps = [stamp(str(path)) for path in [*own, *found.values()] if path]
        stamps.append(bool(shutil.which("octave-cli")))  # once it is there, MATLAB hand-ins get their turn
        return spec(job, code, stamps, source=source, **found, **settings)

    def collect(self, wildcards: Wildcards) -> str:
        return self._spec("marking.collect", wildcards, "submissions", "roster", "sheet")

    def mark(self, wildcards: Wildcards) -> str:
        return self._spec("marking.mark", wildcards, part=int(wildcards.part), parts=PARTS)

    def export(self, wildcards: Wildcards) -> str:
        return self._spec("grading.export", wildcards, "overrides", "sheet")

    def compare(self, wildcards: Wildcards) -> str:
        return self._spec("grading.compare", wildcards)

    def hand_out(self, wildcards: Wildcards) -> str:
        return self._spec("grading.hand_out", wildcards, "roster")

    def restored_secret(self, product: str, wildcards: Wildcards) -> list[str]:
        """The secret is an input only once it has been replaced. No rule makes it, for -F would remake it."""
        name = self.names[wildcards.assignment]
        secret, made = secret_path(self.assignments[name]), Path(output(name, product))
        replaced = secret.exists() and made.exists() and secret.stat().st_ctime_ns > made.stat().st_mtime_ns
        return [os.path.relpath(secret)] if replaced and uses_course_secret(self.assignments[name]) else []


def output(name: str, file: str) -> str:
    return paths.fill(paths.GRADING, assignment=name) + file


def templates() -> list[str]:
    return sorted(map(str, (PACKAGE / "grading" / "outputs" / "templates").iterdir()))


def summary(gradebook: str) -> str:
    return read_record(Path(gradebook))["summary"]


def stamp(path: str) -> int:
    """Changes whenever a file, or any file in a folder, is added, changed or removed."""
    files = [path]
    for parent, folders, names in os.walk(path):
        files += [f"{parent}/{name}" for name in folders + names]
    seen = []
    for file in sorted(files):
        try:
            status = os.lstat(file) if file != path else Path(path).stat()
            seen.append((file, status.st_size, status.st_mtime_ns))
        except OSError:
            continue  # the job says what is wrong with it
    return int.from_bytes(sha256(repr(seen).encode()).digest()[:8])
