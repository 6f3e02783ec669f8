"""The ways in which handed-in numbers may stand for weights."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from linlab.core.samples import Floats
from linlab.grading.evidence.answers.answer import Answer
from linlab.grading.evidence.answers.written import Written
from linlab.grading.marked import Convention
from linlab.support.wording import say

MOST_STARTS = 12
BIAS_LAST = Convention(name="bias-last", text=say("The bias stands last.", "偏置写在最后。"))
BIAS_APART = Convention(name="bias-apart", text=say("The bias is given apart.", "偏置单独给出。"))
NO_BIAS = Convention(name="no-bias", text=say("No bias is given.", "未给出偏置。"))
TRANSPOSED = Convention(name="transposed", text=say("Each class has a column.", "权矩阵每类一列。"))


@dataclass(frozen=True, eq=False)
class Layout:
    arrange: Callable[[Floats], Floats]
    """From (..., k) numbers as handed in, to (..., k) in the course's order."""
    conventions: tuple[Convention, ...] = ()

    def read(self, written: Written) -> Written:
        return written.arranged(lambda numbers: self.arrange(numbers.ravel()))


def layouts(written: Written, shape: tuple[int, ...]) -> Iterator[Layout]:
    """For weights of this shape. None, if the numbers are too many or too few."""
    size = int(np.prod(shape))
    if len(shape) == 1 and written.shape == (size - 1,):
        yield Layout(lambda numbers: np.insert(numbers, 0, 0, axis=-1), (NO_BIAS,))
    positions = np.arange(size)
    for transposed in (False, True)[: len(shape)]:
        given = shape[::-1] if transposed else shape
        if written.shape in (given, (size,)):
            rows = positions.reshape(given).T if transposed else positions.reshape(given)
            turned = (TRANSPOSED,) if transposed else ()
            yield _picking(rows, turned)
            yield _picking(np.roll(rows, 1, axis=-1), (*turned, BIAS_LAST))


def weight_layouts(answer: Answer, shape: tuple[int, ...]) -> list[Layout]:
    found = list(layouts(answer.weights, shape)) if answer.weights else []
    if not answer.bias_apart or not answer.weights:
        return found
    if answer.weights.shape == (shape[0] + 1,):  # the weights were whole, so `b` is something else
        rest = np.arange(shape[0]) + 1
        return [_picking(rest, ()), _picking(np.roll(rest, 1), (BIAS_LAST,))]
    return [Layout(layout.arrange, (BIAS_APART,)) for layout in found if not layout.conventions]


def starts_in(answer: Answer, shape: tuple[int, ...]) -> list[Floats]:
    """The start that the answer states, or else those that its program may have used; each in every
    layout."""
    given = [answer.init] if answer.init else [Written.from_values(vector) for vector in answer.seen.starts]
    if answer.history and not answer.init:
        given.insert(0, answer.history.arranged(lambda rows: rows[0]))
    size = int(np.prod(shape))
    given = [
        start for start in given if start.values.size in (size, size - 1) and np.isfinite(start.values).all()
    ]
    found = [layout.read(start).values.reshape(shape) for start in given for layout in layouts(start, shape)]
    return list({start.tobytes(): start for start in found}.values())[:MOST_STARTS]


def history_readings(
    history: Written, shape: tuple[int, ...], first: Layout | None = None
) -> Iterator[Written]:
    """Without a column of update numbers or repeated rows; in each layout, this one first."""
    size = int(np.prod(shape))
    if history.shape[1] != size and history.shape[0] == size:
        history = history.arranged(np.transpose)
    if history.shape[1] > size and (np.diff(history.values[:, 0]) == 1).all():
        history = history.arranged(lambda rows: rows[:, 1 : size + 1])
    if history.shape[1] == size and np.isfinite(history.values).all():
        changed = np.append(True, np.diff(history.values, axis=0).any(axis=1))
        history = history.arranged(lambda rows: rows[changed])
        own = first.conventions if first else ()
        options = layouts(history.arranged(lambda rows: rows[0]), shape)
        for layout in sorted(options, key=lambda layout: layout.conventions != own):
            yield history.arranged(layout.arrange)


def _picking(positions: np.ndarray, conventions: tuple[Convention, ...]) -> Layout:
    return Layout(lambda numbers: numbers[..., positions.ravel()], conventions)
