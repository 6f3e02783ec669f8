"""Plotting libraries that accept everything and draw nothing.

Marks never depend on a picture. The real matplotlib would take most of a second, and fail on a student's
fonts, styles, back ends and older calls.
"""

from __future__ import annotations

import dis
import sys
from collections.abc import Iterator
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

LIBRARIES = (
    "matplotlib",
    "mpl_toolkits",
    "pylab",
    "seaborn",
    "plotly",
    "IPython",
    "tqdm",
    "pandas.plotting._matplotlib",
)
PYPLOT = """
    annotate arrow axes axhline axis axvline bar cla clf close cm colorbar contour contourf draw figure fill
    fill_between gca gcf grid hist imshow ioff ion legend matplotlib mpl pause plot plt quiver rc rcParams
    savefig scatter semilogy show subplot subplots suptitle text tight_layout title xlabel xlim xticks
    ylabel ylim yticks
"""
RANGES = {
    **dict.fromkeys(("xlim", "ylim", "get_xlim", "get_ylim", "get_zlim"), (0.0, 1.0)),
    "axis": (0.0, 1.0) * 2,
}


class Blank:
    """Any figure, axes, line, colour map or setting."""

    __array_ufunc__ = None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if name in RANGES:
            return lambda *_, **__: RANGES[name]
        return _subplots if name == "subplots" else Blank()

    def __iter__(self) -> Iterator[Blank]:
        """As many as the caller unpacks, as in `line, = plot(...)`."""
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        return iter([Blank() for _ in range(count if dis.opname[operation] == "UNPACK_SEQUENCE" else 1)])

    def __mro_entries__(self, _: Any) -> tuple[type]:
        return (Blank,)

    def __init__(self, *_: Any, **__: Any) -> None: ...
    def __setitem__(self, *_: Any) -> None: ...
    def __exit__(self, *_: Any) -> None: ...

    def __len__(self) -> int:
        return 1

    def __array__(self, *_: Any, **__: Any) -> Any:
        return sys.modules["numpy"].ones(1)

    def __index__(self) -> int:
        return 1

    def __format__(self, _: str) -> str:
        return ""

    def __repr__(self) -> str:
        return ""

    def _another(self, *_: Any, **__: Any) -> Blank:
        return Blank()

    __call__ = __getitem__ = __enter__ = __neg__ = __abs__ = __lt__ = __gt__ = __le__ = __ge__ = _another
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _another


class Progress(Blank):
    """tqdm's bar, which would only litter what is printed."""

    write = staticmethod(print)

    def __init__(self, iterable: Any = (), *_: Any, **__: Any) -> None:
        self.iterable = iterable

    def __iter__(self) -> Iterator[Any]:
        return iter(self.iterable)

    def __len__(self) -> int:
        return len(self.iterable)

    def __enter__(self) -> Progress:
        return self


def _trange(*bounds: int, **_: Any) -> Progress:
    return Progress(range(*bounds))


def _subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> Blank | tuple[Blank, Any]:
    import numpy as np

    axes = np.empty((nrows, ncols), object)
    axes.fill(Blank())
    return Blank(), axes.squeeze()[()] if squeeze else axes


class Finder:
    """The import hook that supplies them."""

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        drawn = any(name == library or name.startswith(f"{library}.") for library in LIBRARIES)
        return ModuleSpec(name, self, is_package=True) if drawn else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None: ...

    def exec_module(self, module: ModuleType) -> None:
        names = vars(module)
        names.update(__getattr__=Blank().__getattr__, __all__=PYPLOT.split(), __version__="3.10.0")
        if module.__name__.startswith("tqdm"):
            names.update(tqdm=Progress, tqdm_notebook=Progress, trange=_trange, __all__=["tqdm", "trange"])
        if module.__name__.endswith("pylab"):
            import numpy as np

            numerical = {"np": np}
            for library in (np, np.random, np.linalg):
                numerical.update((name, getattr(library, name)) for name in library.__all__)
            for name in ("bool", "max", "min", "round", "abs", "pow"):  # pylab leaves these to Python
                numerical.pop(name, None)
            names.update(numerical, __all__=[*names["__all__"], *(n for n in numerical if n[0] != "_")])
