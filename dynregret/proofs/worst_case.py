"""The exact worst case of a learner at one horizon, with a problem that reaches it."""

import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from .._support.inputs import Array, as_count, as_number
from .._support.sealed import StaysReadOnly
from ..checks import Claim, Quantities
from ..checks.check import evaluating
from ..checks.claim import Formula, regret
from ..game.run import Run
from ..interval import Interval
from ..learners import Learner
from .program import OutOfTimeError, slope_unit
from .task import loss_class, traced
from .trusted.algebra import Sum, UnsupportedError, as_fraction, following
from .trusted.certificate import Task
from .trusted.statement import (
    LossClass,
    SymbolicQuantities,
    Term,
    is_interior,
    quadratic_terms,
    read_claim,
)
from .trusted.tracer import Recipe
from .unrolled import Unrolled, meets

AGREEMENT = 1e-4  # the share by which a replay may miss the program's value, and count as exact


@dataclass(frozen=True, repr=False, eq=False)
class WorstCase(StaysReadOnly):
    """No instance is worse than `upper`, which a solver finds to about six digits. `run`, against
    `comparators`, meets every budget and reaches `lower`. They are `exact` if they agree.

    If no replay met the budgets, `lower` is −∞ and `run` is None.
    """

    upper: float
    lower: float
    run: Run | None
    comparators: Array | None

    @property
    def exact(self) -> bool:
        return self.lower >= self.upper - AGREEMENT * abs(self.upper) - 1e-9

    def __repr__(self) -> str:
        if self.exact:
            return f"WorstCase({self.upper:.4g}, exact)"
        return f"WorstCase(from {self.lower:.4g} to {self.upper:.4g})"


def worst_case(
    learner: Learner,
    rounds: int,
    *,
    diameter: float | None = None,
    gradient_bound: float | None = None,
    smoothness: float | None = None,
    strong_convexity: float = 0.0,
    everywhere: bool = False,
    path_length: float | None = None,
    squared_path_length: float | None = None,
    function_variation: float | None = None,
    gradient_variation: float | None = None,
    comparator_gradients: float | None = None,
    budgets: Iterable[Formula] = (),
    comparators: str | None = None,
    measured: Formula = regret,
    seconds: float = 300.0,
) -> WorstCase:
    """The largest regret after `rounds` rounds, over all domains, dimensions, starts and convex
    losses with these constants, as in `prove`.

    Each quantity that is named is at most the number given. `budgets` holds further limits, such as
    `lambda q: q.initial_gap <= 1`, and `measured` replaces the regret. The comparator is "fixed",
    unless a budget limits its moves, which makes it "any", or V, which makes it the "minimizers".
    """
    rounds, losses = (
        as_count("rounds", rounds),
        loss_class(smoothness, strong_convexity, everywhere),
    )
    deadline = time.monotonic() + as_number("seconds", seconds)
    given = {
        "diameter": diameter, "gradient_bound": gradient_bound, "path_length": path_length,
        "squared_path_length": squared_path_length, "function_variation": function_variation,
        "gradient_variation": gradient_variation, "comparator_gradients": comparator_gradients,
    }  # fmt: skip
    limits = {n: as_number(n, v, zero_allowed=True) for n, v in given.items() if v is not None}
    conditions: list[Formula] = [
        *(partial(_within, name, limit, 1) for name, limit in limits.items()),
        *budgets,
    ]
    # The program works with squares, and would not learn D² ≤ 1 from D ≤ 1.
    squared = [
        partial(_within, n, limits[n], 2) for n in ("diameter", "gradient_bound") if n in limits
    ]
    try:
        exact, recipe = traced(learner)
        task, slacks = _task(exact, recipe, losses, measured, [*conditions, *squared], comparators)
        length = as_fraction(limits.get("diameter") or 1)
        units = (
            length,
            as_fraction(limits.get("gradient_bound") or length * slope_unit(recipe, losses)),
        )
        solve = partial(Unrolled, rounds=rounds, units=units, deadline=deadline)
        if (solved := solve(task, slacks=slacks)).value == np.inf:
            raise ValueError(
                "the solver found no finite worst case: limit the diameter and gradient_bound"
            )
        best = WorstCase(solved.value, -np.inf, None, None)
        for source in _sources(
            solved, partial(solve, slacks=slacks), task, limits.get("path_length")
        ):
            for replay in source.replays(learner):
                best = max(
                    best,
                    _largest_within(replay, conditions, measured, solved.value),
                    key=lambda w: w.lower,
                )
                if best.exact:
                    return best
    except UnsupportedError as error:
        raise ValueError(f"there is no exact worst case here: {error}") from None
    except OutOfTimeError:
        raise TimeoutError(f"the program was not solved in {seconds:g} seconds") from None
    return best


def _within(name: str, limit: float, power: int, q: Any) -> Any:
    value = getattr(q, name)
    return (value * value if power == 2 else value) <= limit**power


def _task(
    learner: Learner,
    recipe: Recipe,
    losses: LossClass,
    measured: Formula,
    conditions: list[Formula],
    comparators: str | None,
) -> tuple[Task, list[Sum]]:
    """And each budget as something that is ≥ 0."""
    q: Any = SymbolicQuantities(learner, losses)
    with following("a budget cannot be put into symbols"):
        assumptions = [condition(q) for condition in conditions]
        slacks = [quadratic_terms(each.slack) for each in assumptions if not is_interior(each)]
        if any(each.slack.lowered for each in assumptions):
            raise UnsupportedError("it has a square root")
    statement = read_claim(Claim("the measured side", lambda q: 0, measured), learner, losses)
    mentioned = statement._replace(bound=Sum({term: Fraction(1) for s in slacks for term in s}))
    default = (
        "any"
        if mentioned.mentions("move")
        else "minimizers"
        if mentioned.mentions("change")
        else "fixed"
    )
    comparators = Claim("", regret, comparators=comparators or default).comparators
    statement = mentioned._replace(
        comparators=comparators, interior=any(map(is_interior, assumptions))
    )
    # Unless norms are multiplied, D² ≤ 1 says all that D ≤ 1 does.
    lone = [Term(("D",)), Term(("G",))] * (not statement.lone_norms())
    restated = [
        s
        for s in slacks
        for t in lone
        if s.keys() <= {t, Term()} and any(t.times(t) in o for o in slacks)
    ]
    return Task(recipe, statement, losses), [s for s in slacks if s not in restated]


def _sources(
    solved: Unrolled, solve: Callable[..., Unrolled], task: Task, path_length: float | None
) -> Iterator[Unrolled]:
    """Solutions to replay: the program's own, then those of smaller classes that replay better."""
    yield solved
    smoothness, convexity, everywhere = task.losses
    if smoothness is not None and not everywhere:
        task = task._replace(losses=LossClass(smoothness, convexity, True))
        yield solve(task)
    if task.statement.mentions("change", "gradient change") and not convexity:
        yield solve(task._replace(losses=LossClass(convexity, convexity, True)))  # linear losses
    if path_length is not None and len(moves := solved.moves()):
        # The program only relaxes a budget on P. Shared out in advance, the budget is exact.
        for shares in (moves + 1e-12, np.ones(len(moves)), 1.0 * (moves == moves.max())):
            yield solve(task, longest_moves=path_length * shares / shares.sum())


def _largest_within(
    replay: Callable[[float], Quantities],
    conditions: list[Formula],
    measured: Formula,
    upper: float,
) -> WorstCase:
    """Shrinking all vectors alike keeps a problem in its class, until it meets the budgets."""

    def attempt(scale: float) -> WorstCase | None:
        if not meets(q := replay(scale), conditions):
            return None
        with evaluating(q):
            value = float(np.ravel(Interval.of(measured(q)).lower)[-1])
        return WorstCase(upper, value, q.run, q.comparators.points)

    for scale in (1 - 2e-7, 1 - 1e-5, 1 - 1e-3, 0.99, *np.linspace(0.95, 0.05, 10)):
        if found := attempt(scale):
            return found
    return WorstCase(upper, -np.inf, None, None)
