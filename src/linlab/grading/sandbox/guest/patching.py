"""Put a function around one of a library's."""

from __future__ import annotations

import functools
from typing import Any, Callable


def around(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """`wrapper` gets the original first, and then its arguments. What this version lacks is passed over."""
    found = getattr(owner, name, None)
    original = found.fget if isinstance(found, property) else found
    if original:
        wrapped = functools.wraps(original)(lambda *given, **options: wrapper(original, *given, **options))
        setattr(owner, name, property(wrapped) if isinstance(found, property) else wrapped)
