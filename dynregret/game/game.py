"""A game in progress on a problem: it plays stretches of rounds, and checks what comes of them."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._compile import is_built_in, named_like
from .._support.inputs import Array
from .._support.progress import blocks
from ..learners import OMGD, Learner
from ..learners.ensemble import Ensemble
from ..problem import Problem
from ..problem.costs import gradient_cost
from .oracle import Oracle
from .rehearsal import rehearsed
from .rounds import overflow, play_rounds, require_playable, slack_for
from .state import all_finite, begin, copied, lengths_to_fix, private_copy

MAX_STEPS = 10**12  # gradient steps in one run; hours of work


class Game:
    def __init__(self, learner: Learner, problem: Problem, start: Array, seed: int) -> None:
        """`learner` is tuned already."""
        self._origin = learner, problem, start, seed
        self.learner, self.problem = private_copy(learner), problem
        self.round, self.state = 0, begin(self.learner, start, problem.domain)
        self.oracle = Oracle(self.learner, seed).show(problem.losses, lambda: problem.minimizers)
        self.steps_a_round = steps_a_round(learner)
        steps = problem.rounds * self.steps_a_round
        if steps > MAX_STEPS:
            raise ValueError(
                f"the run would take {steps:.2g} steps, past the limit of {MAX_STEPS:.0e}"
            )
        # A round is more than its steps, and a user's code is compiled anew in any case.
        worth = max(steps, 4 * problem.rounds) if is_built_in(type(learner)) else math.inf
        self._fixed = lengths_to_fix(self.state, worth)
        self._slack = slack_for(learner, problem.domain)
        self._entries: dict[Any, Any] = {}  # looking a compiled loop up costs more than a round

    def play(self, decisions: Array, values: Array) -> None:
        """Play every round. `decisions` has no rows if they are not to be kept."""
        cost = self.steps_a_round * gradient_cost(self.problem.losses)
        for first, stop in blocks(len(values), cost, "play"):
            self._play_until(stop, decisions, values)
            if not all_finite(self.state, values[first:stop]):
                raise overflow(self._first_overflow(first, stop))

    def single_rounds(self, values: Array) -> Iterator[int]:
        """Play on, and yield each round once it has ended."""
        decisions = np.empty((0, self.problem.dim))
        for t in range(self.round, len(values)):
            self._play_until(t + 1, decisions, values)
            yield t

    def _play_until(self, stop: int, decisions: Array, values: Array) -> None:
        learner, domain = self.learner, self.problem.domain
        while self.round < stop:
            state, stretch = copied(self.state), values[self.round : stop]
            arguments = (
                learner,
                self.oracle,
                domain,
                state,
                self.round,
                self._slack,
                decisions,
                stretch,
            )
            if (kinds := tuple(map(type, state))) not in self._entries:
                entry = play_rounds.entry(self._fixed, *arguments)
                self._entries[kinds] = rehearsed(entry, learner, domain)
            self.round, parts = self._entries[kinds](*arguments)
            self.state = named_like(state, parts)
            if self._slack < math.inf:
                require_playable(learner, self.state, domain, self.round)

    def _first_overflow(self, first: int, stop: int) -> int:
        again, values = Game(*self._origin), np.empty(stop)
        again._play_until(first, np.empty((0, self.problem.dim)), values)
        failing = (
            t for t in again.single_rounds(values) if not all_finite(again.state, values[t:][:1])
        )
        return next(failing, stop - 1)


def steps_a_round(learner: Learner) -> int:
    """Roughly how many gradient steps a round takes."""
    if isinstance(learner, Ensemble):
        return 3 * len(learner.step_sizes)
    return int(learner.inner_steps) if isinstance(learner, OMGD) else 1
