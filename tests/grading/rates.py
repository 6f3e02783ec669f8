"""How often the grader is wrong, on hand-ins that were written without sight of it.

`python -m tests.grading.rates SEED COUNT` prints the figures and every miss.
"""

import shutil
import sys
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from linlab.grading.assignment import Assignment
from linlab.support.settings import read_yaml
from tests.grading.generated.answers import KINDS, assignments, hand_ins
from tests.grading.marking.bench import files_in, marker_of

SCRIPTS = Path(__file__).parent / "scripts"
EXPECTED = read_yaml(SCRIPTS / "expected.yaml")


def marked_class(task, folder, count, seed, kinds=KINDS):
    made = [hand_in for kind in kinds for hand_in in hand_ins(task, kind, count, seed)]
    path, submissions = task.write(folder / task.name, made)
    marker = marker_of(Assignment.load(path))
    files = {file.stem: file for file in submissions.iterdir()}
    return [(hand_in, marker.mark(hand_in.student, files_in(files[hand_in.student]))) for hand_in in made]


def rightly_waits(hand_in, marked):
    """A random start that is not declared, or that needs no update, is no evidence of the algorithm."""
    if marked.status != "review" or not isinstance(hand_in.how.get("init"), tuple):
        return False
    items = yaml.safe_load(hand_in.text)["task"]
    return items.get("init", items["weights"]) == items["weights"]


def is_missed(hand_in, marked):
    full = marked.score == marked.max_score
    if hand_in.kind == "right":
        return (not full or marked.status != "graded") and not rightly_waits(hand_in, marked)
    return full or (hand_in.kind == "mistake" and not hand_in.names & set(marked.diagnoses))


def marked_script(name, folder, markers):
    assignment = EXPECTED[name]["assignment"]
    if assignment not in markers:
        markers[assignment] = marker_of(Assignment.load(SCRIPTS / assignment))
    (folder / name).mkdir()
    shutil.copy(next(SCRIPTS.glob(f"{name}*")), folder / name / name)
    return markers[assignment].mark(name, files_in(folder / name))


def is_as_expected(name, marked):
    """A task is final and as labelled, or it waits for a person. One that is right never waits."""
    expected, tasks = EXPECTED[name], {task.task: task for task in marked.tasks}
    done = [tasks.pop(task) for task in expected["tasks"]]
    named = {found.name for task in done for found in task.diagnoses}
    final = all(task.status == "graded" for task in done)
    others_wait = all(task.status == "review" for task in tasks.values())
    return others_wait and (named == set(expected["diagnoses"]) if final else bool(expected["diagnoses"]))


def main(seed, count, folder):
    totals, misses, named = Counter(), Counter(), 0
    for task in assignments(seed):
        for hand_in, marked in marked_class(task, folder, count, seed):
            totals[hand_in.kind] += 1
            named += hand_in.kind == "made-up" and marked.diagnoses != ["unexplained"]
            if is_missed(hand_in, marked):
                misses[hand_in.kind] += 1
                print(
                    task.name,
                    hand_in.kind,
                    hand_in.mistake,
                    marked.diagnoses,
                    hand_in.how,
                    repr(hand_in.text[:200]),
                )
    print(*(f"{kind}: {misses[kind]} missed of {totals[kind]}" for kind in KINDS), sep="\n")
    print(f"made-up vectors given the name of a mistake: {named}")
    markers = {}
    scripts = {name: marked_script(name, folder, markers) for name in EXPECTED}
    for name, marked in scripts.items():
        if not is_as_expected(name, marked):
            print(name, [(task.task, task.status) for task in marked.tasks], marked.diagnoses, EXPECTED[name])
    reviewed = sum(marked.status == "review" for marked in scripts.values())
    right = sum(is_as_expected(name, marked) for name, marked in scripts.items())
    print(f"scripts: {right} of {len(scripts)} as expected, {reviewed} sent to review")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]), int(sys.argv[2]), Path(scratch))
