"""The contract of every learner, built in or your own."""

import dataclasses
import inspect
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np

from .._compile import Piece, names_used
from .._support.inputs import Array
from .._support.labels import Labelled
from .._support.sealed import StaysReadOnly
from ..domains import Domain
from .tuning import Setting

State = tuple[Any, ...]  # numbers and float arrays; the first entry is the decision to play


class Learner(Piece, StaysReadOnly):
    """An algorithm with its parameters. All that changes from round to round is in its state.

    Define `update`, or `advance` if you need the round or the loss; the rest is optional. A state
    that is a NamedTuple gives `run.trace` its names. With `compiled = True` in its body, a class
    runs as machine code.
    """

    needs_loss: bool = False  # whether it asks for more than the gradient at its decision
    uses_gradient: bool = True  # whether that gradient counts as a query
    per_round: ClassVar[tuple[str, ...]] = ()  # parameters that may hold one entry a round

    def tuned(self, setting: Setting) -> Self:
        """A copy with every parameter that was left out filled in."""
        return self

    def begin(self, start: Array, domain: Domain) -> State:
        """The state before round 1."""
        return (start,)

    def update(self, state: Any, gradient: Array, domain: Domain) -> State:
        """The next state, given the gradient at the decision."""
        raise NotImplementedError("a learner needs a method update(state, gradient, domain)")

    def advance(self, state: Any, t: int, gradient: Array, loss: Any, domain: Domain) -> State:
        """As `update`, but given the round t, from 0, and the losses so far; see `Oracle`."""
        return self.update(state, gradient, domain)

    def __init_subclass__(cls) -> None:
        """A new `update` must run, even where the inherited `advance` would pass it by."""
        super().__init_subclass__()
        for name in getattr(cls, "__dataclass_fields__", {}).keys() & vars(cls).keys():
            if name not in inspect.get_annotations(cls) and not hasattr(vars(cls)[name], "__get__"):
                raise TypeError(
                    f"{cls.__name__}.{name} would be ignored: pass it to the constructor, or "
                    "annotate it in a frozen dataclass"
                )
        newest = next(vars(c) for c in cls.__mro__ if {"update", "advance"} & vars(c).keys())
        if "advance" not in newest and "update" not in names_used(cls.advance):
            cls.advance = Learner.advance  # type: ignore[method-assign]

    def __repr__(self) -> str:
        hidden = [f.name for f in getattr(self, "__dataclass_fields__", {}).values() if not f.repr]
        given = [
            (n, v)
            for n, v in vars(self).items()
            if v is not None and n not in [*hidden, "_labelled"]
        ]
        return f"{type(self).__name__}({', '.join(f'{n}={_brief(v)}' for n, v in given)})"


class Decision(NamedTuple):
    """The state of a learner that remembers nothing else."""

    decision: Array


def derived() -> Any:
    """A dataclass field that `tuned` works out, and that the user does not pass."""
    return dataclasses.field(default=None, init=False, repr=False, compare=False)


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray | Labelled):
        return f"<array {np.shape(value)}>"
    return f"{value:.4g}" if isinstance(value, float) else repr(value)
