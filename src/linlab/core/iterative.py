"""What the methods that improve one weight vector, pass by pass, have in common."""

from collections.abc import Iterator
from itertools import repeat
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import BeforeValidator, Field

from linlab.core.method import Inapplicable
from linlab.core.samples import Floats, Indices, Samples

MOST_EPOCHS = 10_000_000
VISITS = 10_000_000  # sample visits that a run without `max_epochs` aims to stay under


def _listed(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value


Start = Annotated[Literal["zeros", "ones", "random"] | tuple[float, ...], BeforeValidator(_listed)]
Order = Literal["cyclic", "restart", "shuffle"]
Epochs = Annotated[int, Field(gt=0, le=MOST_EPOCHS)] | None
Seed = Annotated[int, Field(ge=0, lt=2**32)]


def starting_weights(init: Start, samples: Samples, seed: int) -> Floats:
    size = samples.dimension + 1
    if init == "random":
        return np.random.RandomState(seed).uniform(-1, 1, size)
    if isinstance(init, str):
        return np.ones(size) if init == "ones" else np.zeros(size)
    if len(init) != size:
        raise Inapplicable(f"init has {len(init)} weights; this data needs {size}, the bias first.")
    return np.array(init, dtype=float)


def epoch_limit(max_epochs: int | None, samples: Samples, usual: int) -> int:
    """The user's limit, or else `usual`, lowered on large data."""
    return max_epochs or min(usual, max(20, VISITS // len(samples)))


def visiting_orders(order: Order, count: int, seed: int) -> Iterator[Indices]:
    """The rows to visit in each epoch. RandomState's stream is the same in every NumPy version."""
    rows = np.arange(count, dtype=np.int32)
    if order != "shuffle":
        return repeat(rows)
    return map(np.random.RandomState(seed).permutation, repeat(rows))
