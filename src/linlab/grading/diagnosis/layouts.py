"""The ways in which handed-in numbers may stand for weights."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from linlab.core.samples import Floats
from linlab.grading.evidence.answers.answer import Answer
from linlab.grading.evidence.answers.written import Written
from linlab.grading.marked import Convention
from linlab.support.wording import say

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


def _picking(positions: np.ndarray, conventions: tuple[Convention, ...]) -> Layout:
    return Layout(lambda numbers: numbers[..., positions.ravel()], conventions)
