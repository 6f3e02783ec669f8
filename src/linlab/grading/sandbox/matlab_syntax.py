"""Just enough of MATLAB's syntax to tell where functions and loops begin and end."""

import re
from dataclasses import dataclass, field
from functools import lru_cache

_NOT_CODE = re.compile(
    r"^[ \t]*+%\{[ \t]*+\n.*?(?:^[ \t]*+%\}[ \t]*+$|\Z)|[%#][^\n]*|(?<=\.\.\.)[^\n]*"
    r"""|(?<![\w)\]}.'])'(?:[^'\n]|'')*'|"(?:[^"\n]|"")*\"""",
    re.M | re.S,
)
_TOKEN = re.compile(r"[(\[{}\])]|(?<![\w.])[a-z_]+\b")
_LOOPS = {"for", "parfor", "while", "do"}
_OPENERS = {*_LOOPS, "function", "if", "switch", "try", "unwind_protect"}
_CLOSERS = {"end", "until", "end_try_catch", "end_unwind_protect", *(f"end{word}" for word in _OPENERS)}
_BLANK = r"(?:[ \t]|\.\.\.[ \t]*\n)*"
_HEADER = re.compile(
    rf"function{_BLANK}(?:(\[[^\[\]]*\]|\w+){_BLANK}={_BLANK})?([A-Za-z]\w*){_BLANK}(?:\(([^()]*)\))?", re.A
)


@dataclass
class Function:
    name: str
    outputs: list[str]
    takes_input: bool
    start: int
    body: int
    close: int = 0
    """Where its `end` begins."""
    stop: int = 0
    nests: bool = False


@dataclass
class Outline:
    code: str
    """The source, of the same length, with comments and text blanked."""
    functions: list[Function] = field(default_factory=list)
    loops: list[tuple[int, int]] = field(default_factory=list)
    """The outermost ones."""
    broken: set[int] = field(default_factory=set)
    """Where each loop begins that has a `break` of its own."""
    strings: list[int] = field(default_factory=list)
    """Where each text in double quotes begins."""

    @property
    def is_function_file(self) -> bool:
        return bool(self.functions) and not self.code[: self.functions[0].start].strip()


@lru_cache(16)
def outline(source: str) -> Outline:
    found = Outline(_NOT_CODE.sub(lambda text: re.sub(r"[^\n]", " ", text[0]), source))
    found.strings = [text.start() for text in _NOT_CODE.finditer(source) if text[0].startswith('"')]
    depth, loops = 0, list[int]()
    blocks: list[tuple[str, int, Function | None]] = []
    for token in _TOKEN.finditer(found.code):
        word = token[0]
        if word in "([{}])":
            depth = max(0, depth + (1 if word in "([{" else -1))
        elif not depth and word in _OPENERS:
            function = _function(found.code, token.start()) if word == "function" else None
            found.functions += [function] if function else []
            blocks.append((word, token.start(), function))
            loops += [token.start()] * (word in _LOOPS)
        elif word == "break":
            found.broken.update(loops[-1:])
        elif not depth and word in _CLOSERS and blocks:
            opener, start, function = blocks.pop()
            if function:
                function.close, function.stop = token.span()
            elif opener in _LOOPS:
                loops.pop()
                while found.loops and found.loops[-1][0] > start:
                    found.loops.pop()
                found.loops.append((start, token.end()))
    found.functions = _outermost(found.functions, len(source))
    return found


def _function(code: str, start: int) -> Function | None:
    header = _HEADER.match(code, start)
    if not header:
        return None
    return Function(
        header[2], re.findall(r"\w+", header[1] or "", re.A), bool((header[3] or "").strip()), *header.span()
    )


def _outermost(functions: list[Function], length: int) -> list[Function]:
    """A function with no `end` runs up to the next. A nested one stays part of its parent."""
    kept: list[Function] = []
    for function, following in zip(
        functions, [*(each.start for each in functions[1:]), length], strict=False
    ):
        if not function.stop:
            function.close = function.stop = following
        if kept and function.start < kept[-1].stop:
            kept[-1].nests = True
        else:
            kept.append(function)
    return kept
