"""What a variable's name, or the words before a printed number, suggest; and weights that come in pieces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from linlab.core.samples import Floats
from linlab.grading.evidence.findings.finding import Finding, Hint, Kind

_MEANINGS: dict[Hint, str] = {
    "start": r"\b(init\w*|start\w*|initial)\b|初始|初值|起始",
    "rate": r"\b(rate|lr|eta|rho|alpha|step size|learning)\b|[ηρα]|学习率|步长",
    "errors": r"\b(err\w*|mis[cst]\w*|wrong|loss|cost|acc\w*)\b|错|误|准确|正确率|损失",
    "iterations": r"\b(n?iter\w*|it|epochs?|steps?|updates?|pass(es)?|rounds?|corrections?|k|count\w*"
    r"|cnt|times|loops?|sweeps?|cycles?|cishu)\b|迭代|次|轮|步|更新|修正",
    "bias": r"\b(bias|intercept|offset|b|w 0|theta 0|a 0)\b|偏置|截距|偏移|常数项",
    "weights": r"\b(weights?|wts?|[wa]|ws|theta|coef\w*|solution|vector|normal|param\w*|boundary|hyperplane"
    r"|discriminant|quan\w*)\b|θ|权|解|向量|系数|判别|决策|分界|参数",
    "data": r"\b(data\w*|samples?|points?|class\w*|omega|[xyz]s?|labels?|features?|means?|m|mu)\b"
    r"|ω|样本|数据|均值",
}
MOST_JOINED = 20
_LIMIT = re.compile(r"\b(max\w*|limit|cap|tol\w*)\b|最大|上限")
_HISTORY = re.compile(
    r"\b(hist\w*|trace|path|traj\w*|track|rec|records?|log|list|all|steps|seq\w*|ws)\b|历史|轨迹"
)


@lru_cache(4096)
def words(name: str) -> str:
    """`finalW_1` as `final w 1`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[^\W\d])(?=\d)|(?<=\d)(?=[^\W\d])", " ", name)
    return " ".join(re.findall(r"[a-z]+|\d+|[^\W\da-z_]+", spaced.lower()))


@lru_cache(4096)
def hint_of(name: str, scalar: bool) -> Hint:
    """The meaning named last wins, as in `results[batch][w]` or "after 5 steps the weights are"."""
    text = words(name)
    if scalar and _LIMIT.search(text):
        return ""
    ends = {
        hint: m[-1].end() for hint, pattern in _MEANINGS.items() if (m := list(re.finditer(pattern, text)))
    }
    if scalar:
        ends.pop("data", None)
        if "errors" in ends and not re.search(r"updates?|corrections?|iter|epoch|迭代|更新|修正", text):
            return "errors"
    elif "start" in ends:
        return "start"
    else:
        ends = {hint: end for hint, end in ends.items() if hint in ("weights", "data", "errors")}
        if re.search(r"weight|权", text):
            return "weights"
    return max(ends, key=ends.__getitem__, default="")


def is_threshold(found: Finding) -> bool:
    """A threshold is the bias with its sign changed."""
    return bool(re.search(r"thresh|阈值|\by 0", words(found.name)))


def kind_of(name: str, values: Floats) -> Kind:
    if values.ndim == 0:
        return "count" if 0 <= values < 1e9 and values == np.floor(values) else "number"
    if values.ndim == 1:
        return "vector"
    hint = hint_of(name, scalar=False)
    named = (
        _HISTORY.search(words(name))
        or name.endswith("[:]")
        or ("weights" in words(name) and len(values) > 12)
    )
    return "history" if named and hint not in ("data", "errors") else "table"


def joined(parts: Sequence[Finding]) -> Finding:
    """One vector, or one history, from a bias and weights."""
    history = parts[-1].kind == "history"
    values = np.column_stack([p.values for p in parts]) if history else np.hstack([p.values for p in parts])
    return replace(
        parts[-1],
        kind="history" if history else "vector",
        values=values,
        name=", ".join(dict.fromkeys(part.name for part in parts)),
        hint="start" if parts[-1].hint == "start" else "weights",
        texts=tuple(text for part in parts for text in part.texts),
    )


def assembled(neighbours: Sequence[Finding]) -> Iterator[Finding]:
    """Whole vectors, bias first, from a bias kept apart and from components such as w0, w1, w2."""
    scalars = [found for found in neighbours if found.values.ndim == 0]
    vectors = [found for found in neighbours if found.kind == "vector" and found.hint == "weights"]
    biases = [found for found in scalars if found.hint == "bias"]
    thresholds = list(filter(is_threshold, scalars))
    for components in _components(scalars):
        yield (whole := joined(components))
        if components[0].hint != "bias":
            vectors.append(whole)
    for vector in vectors[:MOST_JOINED]:
        for bias in partners(vector, biases):
            yield joined([bias, vector])
        for threshold in partners(vector, thresholds):
            texts = tuple(text[1:] if text[0] == "-" else f"-{text}" for text in threshold.texts)
            yield joined([replace(threshold, values=-threshold.values, texts=texts), vector])


def _components(scalars: Sequence[Finding]) -> Iterator[list[Finding]]:
    families: dict[str, dict[int, Finding]] = {}
    for found in scalars:
        if match := re.search(r"\b(w|a|theta|weights?|θ) (\d{1,2})\b(?!.*\d)", words(found.name)):
            families.setdefault(found.name.rpartition(".")[0] + match[1], {})[int(match[2])] = found
    for family in families.values():
        if len(family) > 1 and sorted(family) == list(range(min(family), max(family) + 1)):
            yield [family[index] for index in sorted(family)]


def partners(vector: Finding, scalars: Sequence[Finding]) -> list[Finding]:
    """Those whose names are most like the vector's: `b_batch` for `w_batch`, `model.b` for `model.w`."""
    own = set(words(vector.name).split())
    likeness = [len(own & set(words(found.name).split()) - {"w", "a"}) for found in scalars]
    best = max(likeness, default=0)
    return [found for found, like in zip(scalars, likeness, strict=True) if like == best][:2]
