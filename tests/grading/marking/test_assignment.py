from concurrent.futures import ThreadPoolExecutor

import pytest

from linlab.core.samples import Samples
from linlab.grading.answer_key import answered_task
from linlab.grading.marking import Marker
from linlab.grading.mistakes import MISTAKES
from linlab.grading.secret import course_secret, secret_path
from linlab.support.errors import InputError
from tests.grading.marking.bench import content, load, textbook
from tests.textbook import ROOT, dhs5


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (content(method="perceptorn"), "tasks.batch: unknown method 'perceptorn'. Did you mean 'perceptron'"),
        (content(settings={"rat": 1}), "Did you mean 'rate'"),
        (content(settings={"init": [1, 2]}), "tasks.batch: init has 2 weights"),
        (content(points=0), "tasks.batch.points"),
        (content(require=["iteration"]), "tasks.batch.require"),
        (content(top={"datasets": {"date": textbook(1, 2)}}), "no data set 'data'. Did you mean 'date'"),
        (content(top={"deductions": {"typo": 0.1}}), "no mistake 'typo'"),
        (content(top={"deductions": {"data-typo": 2}}), "share of the task's points"),
        (content(top={"shares": {"validity": 0.5}}), "add up to 100%"),
        (content(top={"secret": "abc"}), "only an `example`"),
        (content(top={"format": 2}), "newer linlab"),
        (content(textbook(1, 7)), "datasets.data"),
        (content(textbook(1, 2, 3)), "separates two classes"),
        (content({"per_student": {"sample": 3}}), "Did you mean 'samples'"),
    ],
    ids=range(14),
)
def test_a_bad_assignment_is_refused_with_the_file_and_the_key(given, message, tmp_path):
    with pytest.raises(InputError) as refusal:
        Marker(load(given, tmp_path), "test")
    assert "assignment.yaml" in str(refusal.value)
    assert message in str(refusal.value)


def test_the_secret_is_made_once_and_kept_private(tmp_path):
    (folder := tmp_path / "config" / "assignments").mkdir(parents=True)
    (tmp_path / "config" / "config.yaml").touch()
    assignment = load(content(), folder)
    with ThreadPoolExecutor(8) as pool:
        assert len(set(pool.map(course_secret, [assignment] * 8))) == 1
    path = secret_path(assignment)
    assert path.is_relative_to(tmp_path / "data" / "private")
    assert path.stat().st_mode & 0o077 == 0
    assert course_secret(load(content(), tmp_path)) != course_secret(assignment)


def test_a_run_on_an_open_tasks_data_and_method_is_its_answer_key(tmp_path):
    assignment, spec = load(content(), tmp_path), {"method": "perceptron", "rate": 0.1}
    assert answered_task(assignment, Samples.from_labels(*dhs5(2, 1), classes=[2, 1]), spec) == "batch"
    assert answered_task(assignment, Samples.from_labels(*dhs5(1, 3)), spec) is None
    assert answered_task(assignment, Samples.from_labels(*dhs5(1, 2)), {"method": "mse"}) is None
    assert answered_task(
        assignment, Samples.from_labels(*dhs5(1, 2, 3, 4)), {"method": "pairwise", "base": spec}
    )
    closed = load(content(top={"closed": True}), tmp_path)
    assert answered_task(closed, Samples.from_labels(*dhs5(1, 2)), spec) is None


def test_the_manual_lists_every_mistake_with_its_deduction():
    manual = (ROOT / "docs" / "assignments.md").read_text()
    assert [name for name, m in MISTAKES.items() if f"| `{name}` | {m.deduction:.0%} |" not in manual] == []
