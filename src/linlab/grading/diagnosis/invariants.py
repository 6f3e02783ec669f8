"""What must hold of a right answer that no replay can give: one from a random start, or with its own step."""

from collections.abc import Callable

import numpy as np

from linlab.core.samples import Floats
from linlab.grading.diagnosis.bank import unit
from linlab.grading.diagnosis.case import SEEKS_NO_ERRORS, Case
from linlab.grading.marked import Convention
from linlab.support.wording import say

SAME_LIMIT = 2e-3  # radians between results that differ only in where, or how fast, they approach their limit
SAME_REGION = 0.2  # the same for Ho-Kashyap's results from another b, on overlapping classes
NEARLY = 1.05  # how much worse than the best a criterion may be

OWN_START = Convention(
    name="own-start",
    text=say(
        "Your own start, which cannot be replayed: judged by what the result must satisfy.",
        "自选的初始值无法重演，按结果应满足的性质评定。",
    ),
)
OWN_STOP = Convention(
    name="own-step-and-tolerance",
    text=say(
        "Your own step or stopping rule: judged by what the result must satisfy.",
        "自选的步长或停止条件，按结果应满足的性质评定。",
    ),
)


def settles(case: Case, a: Floats) -> Convention | None:
    """Properties that no known mistake shares, so the search can end here."""
    rule = RULES.get(case.core.name)
    return OWN_STOP if case.is_hyperplane and rule and not case.core.features and rule(case, a) else None


def allows(case: Case, a: Floats) -> Convention | None:
    """Properties that a mistake may share, and that count only where no mistake gives the very numbers."""
    if case.core.name == "ho-kashyap" and case.is_hyperplane and case.endless:
        near = case.is_free("b0") and _angle(a, case.reference.weights) <= SAME_REGION
        return OWN_STOP if near else None
    unknown = case.is_free("init") or case.is_free("b0")
    if unknown and case.core.name in SEEKS_NO_ERRORS:
        most = (
            len(case.samples) // 2
            if case.endless and not case.plain.setting("pocket")
            else case.reference_errors
        )
        return OWN_START if case.errors(a) <= most else None
    return None


def _angle(a: Floats, others: Floats | None) -> float:
    """To the nearest of the others."""
    return float(np.linalg.norm(unit(others) - unit(a), axis=-1).min()) if others is not None else np.inf


def _ho_kashyap(case: Case, a: Floats) -> bool:
    """Any rate follows nearly one curve from a given b0; from a b0 of one's own, any solution can result."""
    if not case.endless and case.errors(a):
        return False
    if not case.endless and case.is_free("b0"):
        return True
    if not (case.is_free("rate") or case.is_free("tolerance")):
        return _angle(a, case.reference.weights) <= SAME_LIMIT and _at_margin(case, a)
    slow = case.replay(case.plain.set(rate=0.05, max_epochs=400))  # the first steps, finely
    curves = [replay.path.weights for replay in (case.reference, slow) if replay.path]
    return _angle(a, np.concatenate(curves)) <= SAME_LIMIT


def _at_margin(case: Case, a: Floats) -> bool:
    """Whether the nearest samples lie as far out as the reference's, for weights of the same length."""
    ours, theirs = (case.samples.margins(unit(v)).min() for v in (case.reference.weights, a))  # type: ignore[arg-type]
    return bool(abs(theirs - ours) <= (NEARLY - 1) * abs(ours))


def _max_margin(case: Case, a: Floats) -> bool:
    """Solvers stop at their own tolerance."""
    return _angle(a, case.reference.weights) <= 2 * SAME_LIMIT and _at_margin(case, a)


def _relaxation(case: Case, a: Floats) -> bool:
    return case.is_free("tolerance") and _max_margin(case, a)


def _lms(case: Case, a: Floats) -> bool:
    """Whatever the rate and the start, descent ends near the least squared error."""
    if not any(map(case.is_free, ("rate", "init"))) or case.plain.setting("targets") != "ones":
        return False

    def least(v: Floats) -> float:
        """J_s of the best multiple of v."""
        margins = case.samples.margins(unit(v))
        return len(margins) - max(margins.sum(), 0) ** 2 / float(margins @ margins or 1)

    return case.reference.weights is not None and least(a) <= NEARLY * least(case.reference.weights)


RULES: dict[str, Callable[[Case, Floats], bool]] = {
    "ho-kashyap": _ho_kashyap,
    "max-margin": _max_margin,
    "relaxation": _relaxation,
    "lms": _lms,
}
