"""The game as a stream, one round at a time."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._compile.pieces import is_built_in
from .._support.inputs import Array, as_point, require_kind
from .._support.labels import Labelled, axes_of, first_labelled, order_of
from ..domains import Domain
from ..learners.base import Learner, Setting, State
from ..learners.oracle import Oracle
from ..losses import Linear, Loss
from .play import play_rounds
from .state import (
    begin,
    checked_start,
    copied,
    lengths_to_fix,
    overflow,
    require_playable,
    resolve,
)


class Player:
    """A learner that is fed one round at a time, in constant memory. It can be pickled.

    Read `decision`, then call `update` with the gradient there, or with the round's loss.
    The dimension comes from `start`, or from the domain if that has one.
    """

    def __init__(self, learner: Learner, domain: Domain, start: Any = None) -> None:
        require_kind("domain", domain, Domain, "a domain such as Ball()")
        if start is None and domain.dim is None:
            raise ValueError("a Player needs a start, which tells it the dimension")
        labelled = [
            p.axes[-1]
            for p in vars(learner).values()
            if isinstance(p, Labelled) and len(p.axes) == 2
        ]
        coordinates = first_labelled(*axes_of("start", start, 1), domain.coordinates, *labelled)
        self.domain = domain.sized(domain.dim or len(as_point("start", start)), coordinates)
        self._coordinates = self.domain.coordinates  # if unlabelled, the first feedback's
        self.learner, self._rule = resolve(learner, Setting(self.domain))
        self._state = begin(self._rule, checked_start(self.domain, start), self.domain)
        self.rounds, self._shape = 0, self.domain.center.shape
        self._is_own = not is_built_in(type(self._rule))
        self._clean = self._shape, np.dtype(float)
        self._linear = Linear(np.zeros((1, *self._shape)))
        self._oracle = Oracle(self._linear)
        self._no_decisions, self._value = np.empty((0, *self._shape)), np.empty((1, 1))
        self._entries: dict[type, Callable[..., State]] = {}

    @property
    def gradient_queries(self) -> int:
        return int(self._oracle.queries.item()) + self.rounds * self._rule.uses_gradient

    @property
    def decision(self) -> Array:
        """The point to play in the coming round."""
        return self._state[0].copy()  # type: ignore[no-any-return]

    def update(self, feedback: Any) -> None:
        """End the round, given the gradient at `decision` or a loss of one round.

        An update that raises leaves the player as it was.
        """
        rule, oracle, t = self._rule, self._oracle, self.rounds
        if t >= rule.last_round:
            raise ValueError(f"the learner's step_size or hints end with round {t}")
        if isinstance(feedback, Loss):
            oracle.losses = self._checked_loss(feedback)
            rule = rule.for_streamed(feedback, self.domain)
        else:
            vars(self._linear)["weights"] = self._checked_gradient(feedback)[None]
            oracle.losses = self._linear
        oracle.first, queries = t, oracle.queries.item()
        state = copied(self._state, 0 if self._is_own else 1)  # ours write only into tables
        arguments = (rule, oracle, self.domain, state, t, self._no_decisions, self._value)
        try:
            state = (self._entries.get(type(oracle.losses)) or self._entry(arguments))(*arguments)
            if self._is_own:
                require_playable(rule, state, self.domain, t + 1)
            numbers = [part for part in state if type(part) is float]
            if not math.isfinite(sum(state[0].tolist() + numbers, self._value.item())):
                if oracle.losses is self._linear:
                    self._as_gradient(feedback)
                raise overflow(t)
        except BaseException:
            oracle.queries[0, 0] = queries
            raise
        self._state, self.rounds = state, t + 1

    def _entry(self, arguments: tuple[Any, ...]) -> Callable[..., State]:
        # A stream counts as long work. Lengths 0 and 1 are left out: a streamed loss has arrays of
        # 0 or 1 rows, and all losses of a class must share the loop.
        fixed = tuple(length for length in lengths_to_fix(self._state, math.inf) if length > 1)
        entry, losses = play_rounds.entry(fixed, *arguments), self._oracle.losses
        # Looking the loop up costs more than a round, but only built-in types never change.
        pieces = (self._rule, self.domain, losses)
        if all(is_built_in(type(piece)) for piece in pieces) and not losses.black_box:
            self._entries[type(losses)] = entry
        return entry

    def _checked_gradient(self, feedback: Any) -> Array:
        if self._rule.needs_loss:
            raise TypeError(
                f"{type(self.learner).__name__} needs more than one gradient: "
                "pass update() the round's loss, such as losses[t]"
            )
        if type(feedback) is np.ndarray and (feedback.shape, feedback.dtype) == self._clean:
            return feedback.copy()  # a NaN in it shows in the round's value, where it is caught
        return self._as_gradient(feedback)

    def _as_gradient(self, feedback: Any) -> Array:
        name = f"the gradient of round {self.rounds + 1}"
        self._coordinates = first_labelled(self._coordinates, *axes_of(name, feedback, 1))
        feedback = [feedback] if np.isscalar(feedback) else feedback
        return as_point(name, feedback, self._linear.dim, self._coordinates)

    def _checked_loss(self, loss: Loss) -> Loss:
        if (loss.rounds, loss.dim) != (1, self._linear.dim):
            raise ValueError(
                f"update() takes a loss of one round in dimension {self._linear.dim}, "
                f"such as losses[t], not {loss}"
            )
        if loss.coordinates is not self._coordinates and loss.coordinates.labels is not None:
            self._coordinates = first_labelled(self._coordinates, loss.coordinates)
            if order_of("the loss", loss.coordinates, self._coordinates) is not None:
                raise ValueError(
                    "the loss has its columns in another order than the player's coordinates, "
                    f"{list(self._coordinates.labels)}: select them in that order"
                )
        loss.require_defined_on(self.domain)
        return loss

    def __getstate__(self) -> dict[str, Any]:
        oracle = Oracle(self._linear)  # without the last loss, which need not be picklable
        oracle.queries = self._oracle.queries
        return vars(self) | {"_entries": {}, "_oracle": oracle}

    def __repr__(self) -> str:
        return f"Player({self.learner}, {self.domain}, after {self.rounds} rounds)"
