"""The classifiers, a file per family. A new file here is found without being listed anywhere."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from linlab.core.method import Method
from linlab.support.errors import InputError, suggest


@cache
def catalogue() -> dict[str, type[Method]]:
    modules = [import_module(f"{__name__}.{found.name}") for found in pkgutil.iter_modules(__path__)]
    classes = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
    named = {cls.name: cls for cls in classes if issubclass(cls, Method) and "name" in vars(cls)}
    return dict(sorted(named.items()))


def lookup(name: object) -> type[Method]:
    if not isinstance(name, str) or name not in catalogue():
        raise InputError(f"unknown method '{name}'. {suggest(name, catalogue())}")
    return catalogue()[name]


def create(spec: Mapping[str, Any]) -> Method:
    """A method from {"method": its name, setting: value, …}."""
    settings = dict(spec)
    name = settings.pop("method", None)
    return lookup(name).parse(settings, where=name)
