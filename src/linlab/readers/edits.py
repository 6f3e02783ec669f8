"""Declared edits: samples moved after reading, so that the raw file stays as it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from linlab.core.samples import Samples
from linlab.support.errors import InputError
from linlab.support.settings import Settings


class Edit(Settings):
    move: tuple[float, ...]
    """The sample's features as the file has them."""
    to: tuple[float, ...]


@dataclass(frozen=True)
class Move:
    row: int
    before: tuple[float, ...]
    after: tuple[float, ...]


def apply_edits(samples: Samples, edits: Sequence[Edit]) -> tuple[Samples, list[Move]]:
    moves = [Move(_row_of(samples, edit), edit.move, edit.to) for edit in edits]
    if len({move.row for move in moves}) < len(moves):
        raise InputError("edits: the same sample is moved twice. Keep one of the two edits.")
    return placed(samples, {move.row: move.after for move in moves}), moves


def placed(samples: Samples, points: dict[int, tuple[float, ...]]) -> Samples:
    if not points:
        return samples
    X = samples.X.copy()
    X[list(points)] = list(points.values())
    return replace(samples, X=X)


def _row_of(samples: Samples, edit: Edit) -> int:
    if {len(edit.move), len(edit.to)} != {samples.dimension}:
        raise InputError(f"edits: 'move' and 'to' each need {samples.dimension} numbers, one per feature.")
    distances = np.abs(samples.X - edit.move).sum(axis=1)
    rows = np.flatnonzero(distances == 0)
    if len(rows) > 1:
        raise InputError(f"edits: {len(rows)} samples are at {list(edit.move)}; an edit must name one.")
    if len(rows) == 0:
        nearest = samples.X[distances.argmin()].tolist()
        raise InputError(f"edits: no sample is at {list(edit.move)}. Did you mean {nearest}?")
    return int(rows[0])
