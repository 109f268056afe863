"""The record of one game."""

import itertools
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._compile import is_built_in
from .._support.inputs import Array
from .._support.sealed import StaysReadOnly
from ..interval import Interval
from ..learners import Learner
from ..problem import Problem
from ..problem.audit import require_unchanged
from ..problem.comparators import as_comparators
from ..problem.evaluator import NEGLIGIBLE
from ..problem.problem import UNCERTIFIED_ADVICE
from .game import Game


@dataclass(frozen=True, eq=False)
class Run(StaysReadOnly):
    """What a learner did on a problem. `learner` has every parameter filled in."""

    learner: Learner
    problem: Problem
    start: Array = field(repr=False)
    decisions: Array = field(repr=False)  # (T, d); it has no rows if they were not kept
    next_decision: Array = field(repr=False)
    losses: Array = field(repr=False)
    gradient_queries: int
    seed: int = field(repr=False)
    _values: Array = field(repr=False)  # the losses without their constant offsets

    def regret(self, comparators: Any = None) -> Array:
        """The cumulative regret, (T,): against the minimizers, one point, or a (T, d) sequence."""
        evaluator = self.problem.evaluator
        if comparators is None:
            against = self.problem.certified_minimizers
        else:
            against = as_comparators(evaluator, self.problem.as_sequence(comparators))
        there = evaluator.sample(against.points)
        if self.problem.losses.black_box:
            require_unchanged(against.values.upper, there.values)
            played = self.decisions if len(self.decisions) else self.start[None]
            now = evaluator.sample(played).values[: len(played)]
            require_unchanged(self._values[: len(played)], now)
        paid = Interval(self._values, None, evaluator.unit * abs(self._values))
        noise = evaluator.noise_levels(there.gradient_norms.upper)[0]
        return _as_plain_regret((paid - against.values).cumsum(), noise)

    def trace(self, name: str) -> Array:
        """A part of the learner's state before each round and after the last.

        The names are those of the state's NamedTuple; an ensemble's include "weights" and "points".
        The run is played again for this, and a learner that then plays otherwise is refused.
        """
        first, *again = (
            self._replayed(name) for _ in range(1 if is_built_in(type(self.learner)) else 2)
        )
        if again and not np.array_equal(first, again[0], equal_nan=True):
            raise unrepeatable(self.learner)
        return first

    def _replayed(self, name: str) -> Array:
        game = Game(self.learner, self.problem, self.start, self.seed)
        names = getattr(game.state, "_fields", ("decision",))
        if name not in names:
            raise ValueError(f"the state has no {name!r}; it has {', '.join(names)}")
        parts, path, values = [], [], np.empty(self.problem.rounds)
        for _ in itertools.chain([None], game.single_rounds(values)):
            parts.append(np.array(game.state[names.index(name)]))
            path.append(np.array(game.state[0]))
        kept = np.vstack([self.decisions, self.next_decision])
        if not (
            np.allclose(path[-len(kept) :], kept, rtol=1e-12, atol=1e-12 * self.problem.diameter)
            and np.allclose(values, self._values, rtol=1e-9, atol=1e-12 * abs(values).max())
        ):
            raise unrepeatable(self.learner)
        return np.array(parts)


def unrepeatable(learner: Learner) -> ValueError:
    return ValueError(
        f"{type(learner).__name__} plays differently each time on the same problem. If it is "
        "random, let it draw from loss.rng in advance(), and not from np.random; otherwise it "
        "or the loss reads a variable that has changed"
    )


def _as_plain_regret(regret: Interval, noise: float) -> Array:
    """Plain numbers have no room for a bracket, or for a rounding error that shows."""
    size, width = abs(regret.lower).max(), regret.upper[-1] - regret.lower[-1]
    if width > NEGLIGIBLE * size + regret.rounding[-1]:
        raise ValueError(
            f"the regret is known only to lie in [{regret.lower[-1]:.10g}, {regret.upper[-1]:.10g}]"
            f", since the minimizers cannot be certified. {UNCERTIFIED_ADVICE}"
        )
    if regret.rounding[-1] > max(1e-4 * size, noise):
        raise ValueError(
            f"the regret is {regret.lower[-1]:.4g} ± {regret.rounding[-1]:.2g}, since the losses "
            "are huge beside their differences: take the constant out of them"
        )
    return regret.lower.copy()  # type: ignore[no-any-return]
