"""What the reader tells the user about its choices."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Note:
    """Plain text, which may hold the user's names: escape it for the format it goes into."""

    en: str
    zh: str

    def text(self, lang: str) -> str:
        return self.zh if lang == "zh" else self.en


def listing(items: Sequence[Any], most: int = 50) -> str:
    """The items between commas; a long list ends with its length."""
    shown = ", ".join(map(str, items[:most]))
    return shown if len(items) <= most else f"{shown}, … ({len(items):,})"


def quoted(names: Sequence[Any], most: int = 20) -> str:
    return listing([f"'{name}'" for name in names], most)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "es" if noun.endswith("s") else "s")
