"""The least factor by which a bound can be multiplied, between an instance and a proof."""

import itertools
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from .._support.inputs import Array, as_number
from .._support.sealed import StaysReadOnly
from ..checks import Check, Claim, Quantities
from ..checks.check import NOT_APPLICABLE
from ..domains import Box
from ..game.run import Run
from ..learners import Learner
from ..search import families
from ..search.falsify import falsify
from ..theorems.catalogue import as_claim
from .ladder import least_factor, plans, program_for
from .program import OutOfTimeError, slope_unit
from .proof import NO_PROOF, PROVED, Proof
from .prove import prove
from .task import loss_class, task_for
from .trusted.algebra import Sum, UnsupportedError, simplest_near
from .trusted.certificate import Obligations, Task
from .trusted.statement import Term
from .unrolled import ClassQuantities, Unrolled, meets

HORIZONS, MOST_VECTORS = (1, 2, 3, 5, 8, 12), 18  # the worst cases stop growing past either


@dataclass(frozen=True, repr=False, eq=False)
class BestConstant(StaysReadOnly):
    """`proof` proves the claim with its bound multiplied by `upper`, which is ∞ if nothing was
    proved. With a factor below `lower`, the claim fails on `run` against `comparators`."""

    lower: float
    upper: float
    proof: Proof
    run: Run | None
    comparators: Array | None

    def __repr__(self) -> str:
        return f"BestConstant(from {self.lower:.4g} to {self.upper:.4g})"


def best_constant(
    claim: str | Claim,
    learner: Learner,
    *,
    smoothness: float | None = None,
    strong_convexity: float = 0.0,
    everywhere: bool = False,
    seconds: float = 60.0,
) -> BestConstant:
    """Bracket the least c for which measured ≤ c × bound. The arguments are those of `prove`."""
    claim, losses = as_claim(claim), loss_class(smoothness, strong_convexity, everywhere)
    deadline = time.monotonic() + as_number("seconds", seconds)
    try:
        task = task_for(claim, learner, losses)
        least = _least_factor(task, deadline)
    except UnsupportedError as error:
        raise ValueError(f"there is no best constant to find: {error}") from None
    best = BestConstant(
        0.0,
        math.inf,
        Proof(NO_PROOF, "no multiple of the bound was proved", "", claim, learner, losses),
        None,
        None,
    )
    for factor in () if least is None else _factors_to_try(least):
        left = max(deadline - time.monotonic(), 1e-3) / 2
        proof = prove(claim.scaled(float(factor)), learner, **losses._asdict(), seconds=left)
        if proof.verdict == PROVED:
            best = replace(best, upper=float(factor), proof=proof)
            break
    for q in _instances(task, claim, learner, deadline):
        if (ratio := _certain_ratio(claim, q)) > best.lower:
            best = replace(best, lower=ratio, run=q.run, comparators=q.comparators.points)
        if best.lower > best.upper * (1 - 1e-3):
            break
    return best


def _least_factor(task: Task, deadline: float) -> float | None:
    """In floating point, over all plans."""
    found: list[float | None] = []
    try:
        for plan in plans(task, deadline):
            found.append(least_factor(program_for(task, Obligations(task, plan), deadline, True)))
    except OutOfTimeError:
        pass
    except UnsupportedError:  # a richer plan is too large
        if not found:
            raise
    return min((max(factor, 1e-6) for factor in found if factor is not None), default=None)


def _factors_to_try(least: float) -> list[Fraction]:
    """The solver's value may stand for a simple fraction, or it may undercut the truth."""
    simple = simplest_near(least, 1e-4 * least)
    above = [simplest_near(least * (1 + 2 * step), step * least) for step in (5e-5, 1e-3, 1e-2)]
    return [simple] * (simple.denominator <= 100 and simple > least * (1 - 1e-5)) + above


def _instances(task: Task, claim: Claim, learner: Learner, deadline: float) -> Iterator[Quantities]:
    """Worst cases of growing horizon, in which measured + bound ≤ 1; then a short search."""
    recipe, statement, losses = task
    one = Sum.of(Term())
    slacks = [one - statement.measured - statement.bound, one - statement.measured]
    units = Fraction(1), slope_unit(recipe, losses)
    kinds = ["fixed"] * (statement.comparators == "any") + [statement.comparators]
    with suppress(OutOfTimeError, UnsupportedError):
        for rounds, kind in itertools.product(HORIZONS, kinds):
            smaller = Task(
                recipe, statement._replace(comparators=kind), losses._replace(everywhere=True)
            )
            solved = Unrolled(smaller, rounds, slacks, units, deadline)
            yield from (replay(1.0) for replay in solved.replays(learner))
            if solved.window.count_vectors() > MOST_VECTORS:
                break
    # A replay knows V and V∇ only loosely, and the families know them exactly.
    smoothness, convexity, _ = losses
    options: dict[str, Any] = {"domain": Box(-1, 1), "dim": 1, "rounds": 4, "search_start": True}
    searched = [] if convexity else [families.linear(**options)]
    if convexity <= 1 and (smoothness is None or smoothness >= 1):
        searched.append(
            families.quadratic(
                **options, condition=float(1 / (convexity or 1)), interior=statement.interior
            )
        )
    for family in searched if statement.mentions("change", "gradient change") else ():
        with suppress(ValueError):  # no member of the family meets the hypotheses
            found = falsify(
                claim, learner, family, evaluations=600, simplify=False
            ).check.quantities
            yield ClassQuantities(
                found.run,
                None if found.against == "minimizers" else found.comparators.points,
                losses,
            )


def _certain_ratio(claim: Claim, q: Quantities) -> float:
    """The largest factor that this run refutes, beyond all brackets and rounding."""
    check = Check(claim, q)
    if check.verdict == NOT_APPLICABLE or not meets(q, claim.hypotheses.values()):
        return 0.0
    measured, bound = (
        check.measured.lower - 2 * check.measured.rounding,
        check.bound.upper + 2 * check.bound.rounding,
    )
    return float((measured[bound > 0] / bound[bound > 0]).max(initial=0.0))
