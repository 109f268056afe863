"""One candidate for a counterexample, and how near it comes to breaking a claim."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._support.inputs import Array
from ..checks import Check, Claim
from ..checks.check import HOLDS, NOT_APPLICABLE, VIOLATED
from ..domains import Domain
from ..game.play import play
from ..learners import Learner
from ..losses import Loss
from ..problem import Problem
from ..theorems.catalogue import verify

POINTS = ("start", "comparators")


@dataclass(frozen=True, eq=False)
class Instance:
    """`data` holds the loss's arguments by name, and the start and the comparators if chosen."""

    loss: type[Loss]
    domain: Domain
    data: dict[str, Any]

    @property
    def loss_arguments(self) -> dict[str, Any]:
        return {name: value for name, value in self.data.items() if name not in POINTS}

    def problem(self) -> Problem:
        return Problem(self.loss(**self.loss_arguments), self.domain)


@dataclass(frozen=True, eq=False)
class Trial:
    """An instance that has been played and checked, with its `tightness`."""

    instance: Instance
    check: Check
    ratio: float

    @property
    def found(self) -> bool:
        return self.check.verdict == VIOLATED

    @property
    def score(self) -> float:
        """The ratio without its last digits, so that the CPU's rounding does not steer a search."""
        return float(f"{self.ratio:.8g}")


def try_instance(
    instance: Instance, claim: Claim, learner: Learner, problem: Problem | None = None
) -> Trial | str:
    """The trial, or the reason why this instance says nothing about the claim."""
    problem = problem or instance.problem()
    try:
        run = play(learner, problem, instance.data.get("start"))
    except (ValueError, ArithmeticError) as error:
        return f"the learner cannot play it: {error}"
    check = verify(run, claim, instance.data.get("comparators"))[claim.name]
    if check.verdict == NOT_APPLICABLE:
        return f"the claim {check.reason}"
    ratio = tightness(check)
    if check.verdict not in (HOLDS, VIOLATED) and (check.round or ratio == -math.inf):
        return f"the check is inconclusive: {check.reason}"
    return Trial(instance, check, ratio)


def tightness(check: Check) -> float:
    """The largest measured/bound that the check certifies. It exceeds 1 only past the bound.

    It is computed as 1 + (measured − bound)/|bound|, which keeps that meaning where the bound is
    negative, and is infinite where a bound of 0 is exceeded.

    Many bounds are equalities in round 1, which says nothing of how tight they are. So unless the
    bound is exceeded, round 1 of a longer run does not count, and a value that both sides have in
    that round is taken off both.
    """
    measured, bound, allowance = check.measured.lower, check.bound.upper, check.allowance
    with np.errstate(invalid="ignore"):
        excess, size = measured - bound, abs(bound)
        if check.round is not None:
            exceeded = excess > allowance
            if (size <= allowance)[exceeded].any():
                return math.inf
            return 1 + float((excess[exceeded] / size[exceeded]).max(initial=0.0))
        first = int(len(bound) > 1)
        if first and abs(excess[0]) <= allowance[0]:
            size = abs(bound - bound[0])
        # Rounding on either side counts against the ratio, so a search gains nothing by chasing it.
        excess = excess - allowance - np.minimum(np.maximum(measured, 0.0), allowance)
        return _largest(excess[first:], np.where(size > allowance, size + allowance, 0.0)[first:])


def _largest(excess: Array, size: Array) -> float:
    known = np.isfinite(excess)
    shares = np.divide(excess, size, out=np.full(len(size), -1.0), where=known & (size > 0))
    return 1 + float(shares.max(where=known, initial=-math.inf))
