"""Load a student's Python: whole, for a script, or only what a function needs."""

import ast
import builtins
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout, suppress
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder
from io import StringIO
from pathlib import Path
from symtable import SymbolTable, symtable
from types import ModuleType
from typing import Any

from .desktop import STOPPED_DATETIME

Attempt = Callable[[Callable[[], object]], BaseException | None]
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
CHANGE_IN_PLACE = {"append", "extend", "insert", "update", "add", "setdefault"}


class TooSlow(BaseException):
    """Not an Exception, so that the program's own handlers let it pass."""


class Loader:
    """Also the import hook for the hand-in's helper modules, so that they are loaded the same way."""

    def __init__(self, home: Path, job: dict[str, Any], returning: Callable[..., None]) -> None:
        self.home, self.cell_mark, self.most_calls = home, job["cell"], job["most_calls"]
        self.sources = {name: (home / name).read_text("utf-8") for name in job["sources"]}
        self.modules: dict[str, ModuleType] = {}
        self.attempt: Attempt | None = None
        self.failures: list[BaseException] = []
        self.needed: dict[tuple[str, str], list[Any]] = {}
        self.builtins = vars(builtins) | {"__import__": _import_off_the_clock, "__returning__": returning}
        folders = [str((home / name).parent) for name in (job["file"], *self.sources)]
        sys.path[:] = [folders[0], *sys.path, *dict.fromkeys(folders[1:])]
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def find_spec(self, name: str, path: Any, target: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path)
        if spec and self._file(spec) in self.sources:
            spec.loader = self  # type: ignore[assignment]
        return spec

    def _file(self, spec: Any) -> str:
        return str(spec.origin).removeprefix(f"{self.home}/")

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return self.new_module(spec.name, self._file(spec))

    def exec_module(self, module: ModuleType) -> None:
        if self.attempt:
            self._define(module, self._file(module.__spec__), "", self.attempt)
        else:
            for part in self.parts(module, self._file(module.__spec__)):
                part()

    def new_module(self, name: str, file: str) -> ModuleType:
        module = sys.modules[name] = self.modules[name] = ModuleType(name)
        vars(module).update(__file__=str(self.home / file), __builtins__=self.builtins)
        return module

    def _cells(self, file: str) -> Iterator[str]:
        """A notebook's cells, each moved down to its own lines; any other file whole."""
        source, above = self.sources[file], 0
        for cell in source.split(self.cell_mark) if file.lower().endswith(".ipynb") else [source]:
            yield "\n" * above + ("#" if cell is not source else "") + cell
            above += cell.count("\n")

    def parts(self, module: ModuleType, file: str) -> Iterator[Callable[[], None]]:
        def run(cell: str) -> None:
            tree = ast.parse(cell, file)
            if file.lower().endswith(".ipynb") and tree.body and isinstance(last := tree.body[-1], ast.Expr):
                last.value = ast.Call(ast.Name("display", ast.Load()), [last.value], [])
            tree = ast.fix_missing_locations(_ReportLocals(self.most_calls).visit(tree))
            exec(compile(tree, file, "exec", dont_inherit=True), vars(module))

        return (partial(run, cell) for cell in self._cells(file))

    def definitions(self, file: str, name: str, attempt: Attempt) -> tuple[ModuleType, list[BaseException]]:
        """A fresh module that holds the function `name`, and the errors met on the way."""
        for loaded in self.modules:
            sys.modules.pop(loaded, None)
        self.attempt, self.failures = attempt, []
        module = self.new_module("hand_in", file)
        with redirect_stdout(StringIO()):
            self._define(module, file, name, attempt)
        return module, self.failures

    def _define(self, module: ModuleType, file: str, name: str, attempt: Attempt) -> None:
        if (file, name) not in self.needed:
            wanted = {name} if name else self._names_used_outside(file)
            self.needed[file, name] = _needed(list(self._statements(file)), wanted, file)
        for code in self.needed[file, name][:]:
            error = code if isinstance(code, SyntaxError) else attempt(partial(exec, code, vars(module)))
            if error:
                self.failures.append(error)
            if isinstance(error, TooSlow):
                self.needed[file, name].remove(code)

    def _statements(self, file: str) -> Iterator[ast.stmt | SyntaxError]:
        for cell in self._cells(file):
            try:
                body = ast.parse(cell, file).body
            except SyntaxError as error:
                yield error
                continue
            for statement in body:
                guarded = isinstance(statement, ast.If) and "__name__" in ast.unparse(statement.test)
                yield from statement.body if guarded else [statement]  # type: ignore[attr-defined]

    def _nodes(self, files: Iterable[str]) -> Iterator[ast.AST]:
        for file in files:
            for statement in self._statements(file):
                if not isinstance(statement, SyntaxError):
                    yield from ast.walk(statement)

    def _names_used_outside(self, file: str) -> set[str]:
        nodes = self._nodes(other for other in self.sources if other != file)
        return {getattr(node, key) for node in nodes for key in ("id", "attr", "name") if hasattr(node, key)}

    def loops(self, file: str) -> list[ast.While | ast.For]:
        return [node for node in self._nodes([file]) if isinstance(node, ast.While | ast.For)]


def _import_off_the_clock(*arguments: Any, **keywords: Any) -> Any:
    """Importing a library is free. A helper module is the student's own work, and is not."""
    name = (arguments[0] if arguments else "").partition(".")[0]
    if name == "datetime":
        return STOPPED_DATETIME
    spec = None if not name or name in sys.modules else PathFinder.find_spec(name)
    library = getattr(sys.modules.get(name), "__file__", None) or (spec and spec.origin) or ""
    if "-packages/" not in library:
        return builtins.__import__(*arguments, **keywords)
    remaining = signal.setitimer(signal.ITIMER_PROF, 0)
    try:
        return builtins.__import__(*arguments, **keywords)
    finally:
        signal.setitimer(signal.ITIMER_PROF, *remaining)


class _ReportLocals(ast.NodeTransformer):
    """Make each function hand over its variables as it ends. A trace hook would slow every call."""

    def __init__(self, most_calls: list[int]) -> None:
        self.most_calls = most_calls

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.FunctionDef:
        if node.name.startswith("__") or any("jit" in ast.unparse(each) for each in node.decorator_list):
            return node
        self.generic_visit(node)
        loops = any(isinstance(inner, ast.While | ast.For) for inner in ast.walk(node))
        call = f"__returning__({node.name!r}, {self.most_calls[loops]}, __builtins__['locals']())"
        report = ast.parse(call).body[0]
        for inner in ast.walk(report):
            ast.copy_location(inner, node)
        docstring = int(ast.get_docstring(node) is not None)
        node.body[docstring:] = [ast.Try(node.body[docstring:] or [ast.Pass()], [], [], [report])]
        return node

    def visit_Return(self, node: ast.Return) -> ast.Return:
        named = node.value.elts if isinstance(node.value, ast.Tuple) else [node.value]
        if node.value and not all(isinstance(value, ast.Name) for value in named):
            node.value = ast.NamedExpr(ast.Name("_returned", ast.Store()), node.value)
        return node


def _needed(statements: list[ast.stmt | SyntaxError], wanted: set[str], file: str) -> list[Any]:
    """Compiled: every definition, and the statements that set a global which the wanted names rely on."""
    effects = {each: _effects(each) for each in statements if isinstance(each, ast.stmt)}
    size = -1
    while size < (size := len(wanted)):
        wanted = wanted.union(*(reads for sets, reads in effects.values() if sets & wanted))
    needed: list[Any] = []
    for each in statements:
        if isinstance(each, SyntaxError):
            needed.append(each)
        elif isinstance(each, DEFINITIONS) or effects[each][0] & wanted or "sys.path" in ast.unparse(each):
            with suppress(SyntaxError):  # such as a `return` outside any function
                needed.append(compile(ast.Module([each], []), file, "exec", dont_inherit=True))
    return needed


def _effects(statement: ast.stmt) -> tuple[set[str], set[str]]:
    """The global names that a top-level statement sets, and those that it or its functions read."""
    try:
        table = symtable(ast.unparse(statement), "", "exec")
    except SyntaxError:
        return set(), set()
    sets = {each.get_name() for each in table.get_symbols() if each.is_assigned() or each.is_imported()}
    for node in [] if isinstance(statement, DEFINITIONS) else ast.walk(statement):
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.value, ast.Name):
            changed = isinstance(node.ctx, ast.Store) or getattr(node, "attr", "") in CHANGE_IN_PLACE
            sets |= {node.value.id} if changed and node.value.id not in ("np", "numpy") else set()
    return sets, set(_globals_read(table))


def _globals_read(table: SymbolTable) -> Iterator[str]:
    yield from (each.get_name() for each in table.get_symbols() if each.is_global() and each.is_referenced())
    for inner in table.get_children():
        yield from _globals_read(inner)
