"""Messages for users, written in both languages where they arise."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

Text = dict[str, str]
"""One message by language ("en", "zh"). Plain text, which may quote a user: escape it."""


def say(en: str, zh: str) -> Text:
    return {"en": en, "zh": zh}


def joined(texts: Iterable[Text]) -> Text:
    sentences = list(texts)
    return say(" ".join(text["en"] for text in sentences), "".join(text["zh"] for text in sentences))


def shown(values: ArrayLike) -> str:
    """A number, or nested lists of numbers, to six digits."""
    array = np.asarray(values, dtype=float)
    return f"{array + 0:.6g}" if array.ndim == 0 else f"({', '.join(map(shown, array))})"
