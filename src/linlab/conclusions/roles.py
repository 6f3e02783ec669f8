"""Which variants a report singles out. Its outline and its text both ask here, so they agree."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from linlab.methods import lookup

Variants = Mapping[str, Mapping[str, Any]]
"""Each variant's settings, by its name."""

CORRECTING = ("perceptron", "linear-machine", "piecewise", "relaxation")


def roles(variants: Variants) -> dict[str, str | None]:
    """The first variant that fits each role."""

    def first(names: Iterable[str], fits: Callable[[Mapping[str, Any]], Any]) -> str | None:
        return next((name for name in names if fits(variants[name])), None)

    return {
        "followed": first(variants, lambda settings: _shows_its_steps(settings["method"])),
        "fisher": first(variants, lambda settings: settings["method"] == "fisher"),
        "rescaled": first(list(variants)[1:], lambda settings: settings.get("rescale")),
    }


def _shows_its_steps(method: str) -> bool:
    """Error correction does, and so does a plugin that yields its weights."""
    function = getattr(lookup(method), "function", None)
    return inspect.isgeneratorfunction(inspect.unwrap(function)) if function else method in CORRECTING


def misnamed(variants: Variants, described: Mapping[str, list[str]]) -> list[tuple[str, str]]:
    """The variants that a text describes as one method and the config gives another, each with the first."""
    named = ((name, method) for method, names in described.items() for name in names if name in variants)
    return [(name, method) for name, method in named if variants[name]["method"] != method]
