"""Numbered figures, tables and equations. Numbering here, not in pandoc, makes all formats agree."""

from collections.abc import Callable, Collection

from markupsafe import Markup

from linlab.store import paths
from linlab.support.errors import InputError, suggest
from linlab.support.wording import say

LABELS = {
    "figure": say("Figure\u00a0{}", "图\u00a0{}"),
    "table": say("Table\u00a0{}", "表\u00a0{}"),
    "equation": say("({})", "式\u00a0({})"),
}
Body = Callable[[], str]


class Numbering:
    """A template is rendered twice: the first time only to learn the numbers that `ref` needs."""

    def __init__(self, report: str, lang: str, figures: Collection[str]) -> None:
        self.report, self.lang, self.figures = report, lang, figures
        self.numbers: dict[str, tuple[str, int]] = {}
        self.settled = False

    def figure(self, name: str, steps: str = "", *, caller: Body) -> Markup:
        """`steps` is a player, which appears under the picture where JavaScript runs."""
        if name not in self.figures:
            raise InputError(f"the outline lists no figure '{name}'. {suggest(name, self.figures)}")
        picture = paths.fill(paths.FIGURE, report=self.report, figure=name)
        return Markup(f"\n![{self._caption('figure', name, caller)}]({picture})\n{steps}\n")

    def table(self, name: str, *, caller: Body) -> Markup:
        """The caption of the table that follows."""
        return Markup(f"\n<!-- -->\n\nTable: {self._caption('table', name, caller)}\n\n")

    def equation(self, name: str, *, caller: Body) -> Markup:
        label = f"\u2003({self._number('equation', name)})"  # LibreOffice drops the \quad, but not this space
        return Markup(f"\n$${caller().strip()} \\quad \\text{{{label}}}$$\n\n")

    def ref(self, name: str) -> Markup:
        if name not in self.numbers:
            if self.settled:
                raise InputError(f"ref('{name}') names nothing that is shown. {suggest(name, self.numbers)}")
            return Markup()
        kind, number = self.numbers[name]
        label = LABELS[kind][self.lang].format(number)
        return Markup(label if kind == "equation" else f"[{label}](#{kind}-{number})")

    def _number(self, kind: str, name: str) -> int:
        if not self.settled:
            if name in self.numbers:
                raise InputError(f"two figures, tables or equations are named '{name}'. Rename one.")
            self.numbers[name] = kind, 1 + sum(other == kind for other, _ in self.numbers.values())
        return self.numbers[name][1]

    def _caption(self, kind: str, name: str, body: Body) -> str:
        number = self._number(kind, name)
        label = LABELS[kind][self.lang].format(number) + say(".", "")[self.lang]
        lines = [line.strip() for line in body().strip().splitlines() if line.strip()]
        return f"[**{label}**]{{#{kind}-{number}}}\u2002" + "\n".join(lines)
