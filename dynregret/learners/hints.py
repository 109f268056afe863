"""The hints M_t of an optimistic learner, which are its guesses at the next gradient."""

from typing import Any

import numpy as np

from .._compile import Piece
from .._support.inputs import Array
from .._support.sealed import Sealed, read_only


class Hints(Piece, Sealed):
    """M_t = 0, the last gradient, or row t of an array, as a learner's `hints` says."""

    compiled = True
    fields = ("rows", "repeats")

    def __init__(self, hints: Any, dim: int) -> None:
        self.repeats = isinstance(hints, str)
        self.rows = hints if isinstance(hints, np.ndarray) else read_only(np.zeros((1, dim)))
        if self.rows.shape[1] != dim:
            raise ValueError(f"hints has {self.rows.shape[1]} columns, but the dimension is {dim}")

    def after(self, t: int, gradient: Array) -> Array:
        """M_{t+1}, given ∇f_t(x_t). Past the last row there is no hint."""
        if self.repeats:
            return gradient
        return self.rows[t + 1] if t + 1 < len(self.rows) else 0.0 * gradient

    def along(self, gradients: Array) -> Array:
        """M_t for each round of a run with these gradients."""
        if self.repeats:
            return np.concatenate([self.rows, gradients[:-1]])
        return np.broadcast_to(self.rows, gradients.shape).copy()
