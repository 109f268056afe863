"""The game as a stream, one round at a time."""

import copy
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._compile import is_built_in, named_like
from .._support.inputs import Array, as_point, as_seed, require_kind
from .._support.labels import axes_of, first_labelled, order_of
from ..domains import Domain
from ..learners import Learner, Setting
from ..learners.base import State
from ..losses import Linear, Loss
from ..problem import Problem
from .oracle import EARLIEST, QUERIES, Oracle
from .records import Progress, as_record, from_record
from .rehearsal import rehearsed
from .rounds import overflow, play_rounds, require_playable, slack_for
from .state import begin, checked_start, copied, lengths_to_fix, scheduled_rounds, tuned_for


class Player:
    """A learner that is fed one round at a time, in constant memory. It can be pickled.

    Read `decision`, then call `update` with the gradient there, or with the round's loss.
    The dimension comes from `start`, or from the domain if that has one.
    """

    __module__ = "dynregret"  # where pickles look for it, wherever this file may move

    def __init__(
        self, learner: Learner, domain: Domain, start: Any = None, *, seed: int = 0
    ) -> None:
        require_kind("domain", domain, Domain, "a domain such as Ball()")
        if start is None and domain.dim is None:
            raise ValueError("a Player needs a start, which tells it the dimension")
        hints = axes_of("hints", getattr(learner, "hints", None), 2)[1]
        coordinates = first_labelled(*axes_of("start", start, 1), domain.coordinates, hints)
        domain = domain.sized(domain.dim or len(as_point("start", start)), coordinates)
        learner = tuned_for(learner, Setting(domain))
        state = begin(learner, checked_start(domain, start), domain)
        self._resume(Progress(learner, domain, state, 0, 0, as_seed(seed), domain.coordinates))

    def _resume(self, progress: Progress) -> None:
        self.learner, self.domain, self._state, self.rounds, queries, seed, self._coordinates = (
            progress
        )
        self._oracle = Oracle(self.learner, seed)
        self._oracle.counts[QUERIES] = queries - self.rounds * self.learner.uses_gradient
        self._slack = slack_for(self.learner, self.domain)
        self._last_round = min(scheduled_rounds(self.learner).values(), default=math.inf)
        dim = len(self.domain.center)
        self._linear, self._clean = Linear(np.zeros((1, dim))), ((dim,), np.dtype(float))
        self._buffers = np.empty((0, dim)), np.empty(1)
        self._entries: dict[Any, Any] = {}  # looking a compiled loop up costs more than a round

    @property
    def gradient_queries(self) -> int:
        return int(self._oracle.counts[QUERIES]) + self.rounds * self.learner.uses_gradient

    @property
    def decision(self) -> Array:
        """The point to play in the coming round."""
        return np.array(self._state[0], float)

    def update(self, feedback: Any) -> None:
        """End the round, given the gradient at `decision` or a loss of one round.

        An update that raises leaves the player as it was.
        """
        if self.rounds >= self._last_round:
            raise ValueError(f"the learner's step_size or hints end with round {self.rounds}")
        if isinstance(feedback, Loss):
            loss = self._checked_loss(feedback)
        else:
            loss = self._linear
            vars(loss)["weights"] = self._checked_gradient(feedback)[None]  # this one is private
        queries, restore = self._oracle.counts[QUERIES], self._remember_learner()
        try:
            self._state = self._played(loss)
        except BaseException as error:
            self._oracle.counts[QUERIES] = queries
            restore()
            if loss is self._linear and isinstance(error, OverflowError):
                self._as_gradient(feedback)  # if the cause is a NaN in it, say so
            raise
        self.rounds += 1

    def _played(self, loss: Loss) -> State:
        learner, domain, t, state = self.learner, self.domain, self.rounds, copied(self._state)
        self._oracle.show(loss, lambda: Problem(loss, domain).minimizers, t)
        self._oracle.counts[EARLIEST] = math.inf if loss is self._linear else t
        arguments = (learner, self._oracle, domain, state, t, self._slack, *self._buffers)
        kinds = (type(loss), *map(type, state))
        if (entry := self._entries.get(kinds)) is None:
            # A stream counts as long work. Length 1 is left out: a streamed loss has arrays of
            # 0 or 1 rows, and all losses of a class must share the loop.
            fixed = tuple(length for length in lengths_to_fix(state, math.inf) if length > 1)
            entry = rehearsed(play_rounds.entry(fixed, *arguments), learner, domain)
            all_ours = all(is_built_in(type(piece)) for piece in (learner, domain, loss))
            if isinstance(loss, Linear) or (all_ours and not loss.black_box):
                self._entries[kinds] = entry  # other losses of a class can differ in their types
        state = named_like(state, entry(*arguments)[1])
        if self._slack < math.inf:
            require_playable(learner, state, domain, t + 1)
        numbers = [part for part in state if type(part) is float]
        if not math.isfinite(sum(state[0].tolist() + numbers, self._buffers[1].item())):
            raise overflow(t)
        return state  # type: ignore[no-any-return]

    def _remember_learner(self) -> Callable[[], None]:
        """A function that undoes what a user's learner writes into itself, and its random draws."""
        if self._slack == math.inf:
            return lambda: None
        attributes, generator = vars(self.learner), self._oracle.rng.bit_generator
        before, position = {name: copy.copy(v) for name, v in attributes.items()}, generator.state

        def restore() -> None:
            attributes.clear()
            attributes.update(before)
            generator.state = position

        return restore

    def _checked_gradient(self, feedback: Any) -> Array:
        if self.learner.needs_loss:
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
        seed = vars(self._oracle).get("rng", self._oracle.seed)
        return as_record(
            Progress(
                self.learner,
                self.domain,
                self._state,
                self.rounds,
                self.gradient_queries,
                seed,
                self._coordinates,
            )
        )

    def __setstate__(self, record: dict[str, Any]) -> None:
        self._resume(from_record(record))

    def __repr__(self) -> str:
        return f"Player({self.learner}, {self.domain}, after {self.rounds} rounds)"
