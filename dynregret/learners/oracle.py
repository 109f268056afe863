"""What a learner may ask about the losses."""

import numpy as np

from .._compile import Piece
from .._support.inputs import Array
from ..losses import Loss


class Oracle(Piece):
    """The losses as a learner sees them: queries are counted, and they begin in round `first`."""

    fields = ("losses", "first", "queries")
    writable = True

    def __init__(self, losses: Loss) -> None:
        self.losses, self.first, self.queries = losses, 0, np.zeros((1, 1))

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        self.queries[0, 0] += 1
        return self.losses.evaluate(t - self.first, x)

    def gradient(self, t: int, x: Array) -> Array:
        self.queries[0, 0] += 1
        self.losses.prefetch(t + 1 - self.first, int(self.queries[0, 0]))
        return self.losses.gradient_at(t - self.first, x)

    def repeat_last(self, times: int) -> bool:
        """Count the last query that many times more, if it is sure to get the same answer."""
        repeatable = self.losses.is_repeatable()
        self.queries[0, 0] += times * repeatable
        return repeatable
