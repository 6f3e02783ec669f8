"""The decorators with which users add methods, figures and studies of their own."""

import pkgutil
from collections.abc import Callable
from importlib import import_module

from linlab.core.method import Method
from linlab.methods import METHODS
from linlab.support.plugins import Function, Plugin, Registry
from linlab.support.shipped import PACKAGE
from linlab.training.functions import method_from


class Kinds(Registry[Function]):
    """What an outline's `kind` may name: a file of a package of linlab, or a user's function."""

    def __init__(self, kind: str, package: str) -> None:
        folder = str(PACKAGE.parent.joinpath(*package.split(".")))
        super().__init__(kind, lambda: [found.name for found in pkgutil.iter_modules([folder])])
        self.package = package

    def code_of(self, name: str) -> Plugin | str:
        return self.plugins.get(name, f"{self.package}.{name}")

    def shipped(self, name: str) -> Function:
        return getattr(import_module(f"{self.package}.{name}"), self.kind)


FIGURES = Kinds("figure", "linlab.figures")
STUDIES = Kinds("study", "linlab.analysis.studies")


def method(name: str, multiclass: bool = False) -> Callable[[Function], Function]:
    """Make `function(X, y, setting=default, …)` a method.

    It returns its weights, or yields the start and then the weights after each update.
    y is +1 for ω1 and −1 for ω2, and the weights are (d + 1,), bias first.
    With `multiclass`, y numbers the classes from 0, and the weights are (C, d + 1).
    """

    def make(function: Function) -> type[Method]:
        vars(function)["linlab_method"] = name, multiclass  # for callers who pass the function itself
        return method_from(function, name, multiclass)

    return METHODS.decorator(name, make)


def figure(name: str) -> Callable[[Function], Function]:
    """Make `function(ax, subject, option=default, …)`, which draws on `ax`, a kind of figure for reports."""
    return FIGURES.decorator(name, lambda function: function)


def study(name: str) -> Callable[[Function], Function]:
    """Make `function(samples, methods, option=default, …)`, which returns a dict, a kind of study."""
    return STUDIES.decorator(name, lambda function: function)
