"""The game: in each round the learner decides, pays the loss, and learns."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from .._compile import Loop, keep_spare, record
from .._compile.pieces import is_built_in
from .._support.inputs import Array, cache_friendly_empty, require_kind
from .._support.memory import require_memory
from .._support.progress import blocks
from .._support.sealed import StaysReadOnly, read_only
from ..domains import Domain
from ..interval import Interval
from ..learners.base import Learner, Rule, Setting, State
from ..learners.oracle import Oracle
from ..problem import Problem
from ..problem.audit import require_unchanged
from ..problem.comparators import as_comparators
from ..problem.costs import gradient_cost
from ..problem.evaluator import NEGLIGIBLE
from ..problem.problem import UNCERTIFIED_ADVICE
from .state import (
    all_finite,
    begin,
    checked_start,
    copied,
    lengths_to_fix,
    overflow,
    require_playable,
    resolve,
)

MAX_STEPS = 10**12  # gradient steps in one run; hours of work


@Loop
def play_rounds(
    rule: Rule,
    oracle: Oracle,
    domain: Domain,
    state: State,
    first: int,
    decisions: Array,
    values: Array,
) -> State:
    """Play one round for each column of `values`, beginning with round `first`."""
    keep_spare(values, True)
    for t in range(first, first + len(values[0])):
        x = state[0]
        if len(decisions) > 0:
            record(decisions, t, x)
        values[0, t - first], gradient = oracle.losses.evaluate(t - oracle.first, x)
        state = rule.advance(state, t, gradient, oracle, domain)
    keep_spare(values, False)
    return state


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

    @property
    def rule(self) -> Any:
        """The learner's update rule; an ensemble's has the pool as `steps`."""
        return self.learner.rule(Setting(self.problem.domain, self.problem))

    def trace(self, name: str) -> Array:
        """A part of the learner's state before each round and after the last, found by replay.

        The names are `rule.state_names`; an ensemble's include "weights" and "points".
        """
        rule = self.rule
        if name not in rule.state_names:
            raise ValueError(f"the state has no {name!r}; it has {', '.join(rule.state_names)}")
        index = rule.state_names.index(name)
        state = begin(rule, self.start, self.problem.domain)
        steps = _single_rounds(rule, self.problem, state, 0)
        return np.array([np.array(state[index]), *(np.array(after[index]) for after, _ in steps)])


def play(
    learner: Learner, problem: Problem, start: Any = None, *, keep_decisions: bool = True
) -> Run:
    """Run a learner on a problem, from `start` or the domain's center.

    With `keep_decisions=False` the run keeps only its losses, and cannot be verified.
    """
    require_kind("problem", problem, Problem, "a Problem(losses, domain)")
    rounds, dim, domain = problem.rounds, problem.dim, problem.domain
    if keep_decisions:
        require_memory(f"{rounds} × {dim} decisions", rounds * dim, "pass keep_decisions=False")
    start = checked_start(domain, start)
    learner, rule = resolve(learner, Setting(domain, problem))
    steps = rounds * rule.steps_a_round()
    if steps > MAX_STEPS:
        raise ValueError(f"the run would take {steps:.2g} steps, past the limit of {MAX_STEPS:.0e}")

    state, oracle = begin(rule, start, domain), Oracle(problem.losses)
    decisions, values = (
        cache_friendly_empty((rounds if keep_decisions else 0, dim)),
        np.empty((1, rounds)),
    )
    fixed = lengths_to_fix(state, max(steps, 4 * rounds))  # a round is more than its steps
    spans = blocks(rounds, rule.steps_a_round() * gradient_cost(problem.losses), "play")
    is_own = not is_built_in(type(rule))
    for first, stop in _first_round_apart(spans) if is_own else spans:
        block = values[:, first:stop]
        after = play_rounds.run(fixed, rule, oracle, domain, copied(state), first, decisions, block)
        if is_own:
            require_playable(rule, after, domain, stop)
        if not all_finite(after, block):
            replay = enumerate(_single_rounds(rule, problem, state, first), first)
            raise overflow(next((t for t, (s, v) in replay if not all_finite(s, v)), stop - 1))
        state = after

    offsets, values = problem.losses.offsets, read_only(values[0])
    return Run(
        learner,
        problem,
        read_only(start),
        read_only(decisions),
        read_only(np.array(state[0])),
        values if offsets is None else read_only(values + offsets),
        int(oracle.queries[0, 0]) + rounds * rule.uses_gradient,
        values,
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


def _first_round_apart(spans: Iterable[tuple[int, int]]) -> Iterator[tuple[int, int]]:
    """So that a malformed state is refused before a second round trips over it."""
    yield 0, 1
    yield from ((max(first, 1), stop) for first, stop in spans if stop > 1)


def _single_rounds(
    rule: Rule, problem: Problem, state: State, first: int
) -> Iterator[tuple[State, Array]]:
    """Yield the state and the loss after each round."""
    oracle, buffers = Oracle(problem.losses), (np.empty((0, problem.dim)), np.empty((1, 1)))
    entry, state = None, copied(state)
    for t in range(first, problem.rounds):
        arguments = (rule, oracle, problem.domain, state, t, *buffers)
        if entry is None or not is_built_in(type(rule)):
            entry = play_rounds.entry((), *arguments)
        state = entry(*arguments)
        yield state, buffers[1]
