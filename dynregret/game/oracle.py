"""What a learner may ask about the losses: the `loss` of `Learner.advance`."""

from collections.abc import Callable
from typing import Self

import numpy as np

from .._compile import Piece, attributes_used
from .._support.inputs import Array
from .._support.lazy import cached_property
from ..learners import Learner
from ..losses import Loss

# The round in play, that of losses[0], the first that can be asked about, and gradients asked for.
NOW, FIRST, EARLIEST, QUERIES = range(4)
_NO_OFFSETS = np.empty(0)


class Oracle(Piece):
    """The losses of the rounds played so far. In a stream, only the last of them.

    `rng` is the NumPy generator that a random learner draws from, so that its run can be repeated.
    """

    compiled = True
    writable = True

    def __init__(self, learner: Learner, seed: int | np.random.Generator) -> None:
        self.seed = seed
        self.counts = np.zeros(4)
        # Compiled code gets its data up front, so it gets the costly ones only if it names them.
        asked = _names_used_by(learner)
        self.fields = ("losses", "counts", *[f for name, f in _ON_DEMAND.items() if name in asked])

    def show(self, losses: Loss, solve: Callable[[], Array], first: int = 0) -> Self:
        """From now on, answer for these losses. `solve` finds their minimizers, if any is used."""
        self.losses, self._solve, self.counts[FIRST] = losses, solve, first
        self.offsets = _NO_OFFSETS if losses.offsets is None else losses.offsets
        vars(self).pop("minimizers", None)
        if "minimizers" in self.fields:
            self.minimizers = solve()
        return self

    @cached_property
    def rng(self) -> np.random.Generator:
        if isinstance(self.seed, np.random.Generator):
            return self.seed
        # A child stream, since a scenario with the same seed draws from the parent.
        return np.random.default_rng(self.seed).spawn(1)[0]

    @cached_property
    def minimizers(self) -> Array:
        return self._solve()

    def gradient(self, t: int, x: Array) -> Array:
        """∇f_t(x), which counts as a query."""
        self.counts[QUERIES] += 1
        return self.losses.gradient_at(self._row(t), x)

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        """f_t(x) without its constant offset, and ∇f_t(x), as one query."""
        self.counts[QUERIES] += 1
        return self.losses.evaluate(self._row(t), x)

    def value(self, t: int, x: Array) -> float:
        """f_t(x)."""
        row = self._row(t)
        return self.losses.evaluate(row, x)[0] + (self.offsets[row] if len(self.offsets) else 0.0)

    def minimizer(self, t: int) -> Array:
        """argmin f_t over the domain."""
        return self.minimizers[self._row(t)].copy()  # type: ignore[no-any-return]

    def _row(self, t: int) -> int:
        if t > self.counts[NOW] or t < 0:
            raise ValueError("the learner asked about a round that has not been played")
        if t < self.counts[EARLIEST]:
            raise ValueError(
                "a stream keeps no earlier loss, and has none at all if it is fed gradients: "
                "set needs_loss = True, and keep what you need of the past in the state"
            )
        return t - int(self.counts[FIRST])


_ON_DEMAND = {"rng": "rng", "minimizer": "minimizers", "value": "offsets"}


def _names_used_by(piece: Piece) -> set[str]:
    cls: type = type(piece)
    inner = [_names_used_by(part) for part in vars(piece).values() if isinstance(part, Learner)]
    return set(_ON_DEMAND).intersection(attributes_used(cls)).union(*inner)
