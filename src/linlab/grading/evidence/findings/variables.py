"""Findings among a program's variables and a function's results."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import replace

import numpy as np

from linlab.core.samples import Floats
from linlab.grading.evidence.findings.finding import Finding
from linlab.grading.evidence.findings.names import MOST_JOINED, assembled, hint_of, joined, kind_of, partners


def findings_in_variables(scopes: Mapping[str, Mapping[str, Floats]]) -> Iterator[Finding]:
    for scope, variables in scopes.items():
        ends = {
            tuple(v.flat)
            for name, v in variables.items()
            if v.size < 100 and hint_of(name, False) == "weights"
        }
        found = [each for name, values in variables.items() for each in _findings(name, values, scope, ends)]
        yield from found
        yield from assembled(found)
        biases = [each for each in found if each.kind == "vector" and hint_of(each.name, True) == "bias"]
        for history in [each for each in found if each.kind == "history"][:MOST_JOINED]:
            as_long = [each for each in biases if len(each.values) == len(history.values)]
            yield from (joined([each, history]) for each in partners(history, as_long))


def _findings(name: str, values: Floats, scope: str, ends: Container[tuple] = ()) -> Iterator[Finding]:
    """A table of some length that ends in one of `ends`, the final weights, is their history."""
    values = values.squeeze()
    name = name.replace("_returned", "result")
    found = Finding(kind_of(name, values), values, name, "variable", hint_of(name, values.ndim == 0), scope)
    if found.kind == "table" and found.hint != "data" and max(values.shape) > 4:
        longest = values if len(values) >= values.shape[1] else values.T
        found = replace(found, kind="history") if tuple(longest[-1]) in ends else found
    if found.kind != "history":
        yield found
        return
    if tuple(values[-1]) not in ends and (len(values) <= 5 < values.shape[1] or tuple(values[:, -1]) in ends):
        values = values.T  # a column for each update
    used = np.flatnonzero(values.any(axis=1))  # it may have been made larger than it needed to be
    values = values[: used[-1] + 1] if used.size else values[:1]
    yield replace(found, values=values)
    if not name.endswith("[:]"):
        yield replace(found, kind="vector", values=values[-1], name=f"{name}[-1]")


def findings_in_result(results: Mapping[str, Floats], features: int) -> Iterator[Finding]:
    """In the order returned. Weights one short take the bias by its name, or else the number next to them."""
    found = [
        replace(each, origin="returned") for name in results for each in _findings(name, results[name], "")
    ]
    scalars = [each for each in found if each.values.ndim == 0]
    short = next((each for each in found if each.values.shape == (features,)), None)
    if short and scalars and all(each.values.shape != (features + 1,) for each in found):
        distance = {each: abs(at - 0.5) for at, each in enumerate(found, -found.index(short))}
        bias = min(scalars, key=lambda each: (each.hint != "bias", distance[each]))
        yield joined([bias, short])
    yield from found
