"""Hypotheses and terms that several results share."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..checks.claim import Chain, Formula
from ..checks.quantities import Quantities
from ..interval import Interval, at_most, minimum
from ..learners import Learner

Hypotheses = dict[str, Formula]


def is_a(*kinds: type) -> Callable[[Learner], bool]:
    return lambda learner: isinstance(learner, kinds)


def played_by(name: str, fits: Callable[[Any], bool]) -> Hypotheses:
    return {f"a run of {name}": lambda q: fits(q.learner)}


FIXED_STEP: Hypotheses = {"a fixed step size": lambda q: bool(np.ptp(q.step_size) == 0)}
SMOOTH: Hypotheses = {"a known smoothness L": lambda q: q.problem.smoothness < np.inf}
STRONGLY_CONVEX: Hypotheses = {"strong convexity, but λ = 0": lambda q: q.strong_convexity > 0}
SMOOTH_EVERYWHERE: Hypotheses = SMOOTH | {
    "losses that are convex and L-smooth on all of R^d": lambda q: (
        q.problem.losses.regular_everywhere
    )
}
SHORT_STEP: Hypotheses = SMOOTH | {"η ≤ 1/L": lambda q: at_most(q.step_size, 1 / q.smoothness)}
TUNED_G: Hypotheses = {
    "G ≤ the learner's gradient_bound": lambda q: q.gradient_bound <= q.parameter("gradient_bound")
}
TUNED_T: Hypotheses = {
    "T ≤ the learner's horizon": lambda q: at_most(q.horizon, q.parameter("horizon"))
}


def path_cost(q: Quantities) -> Interval:
    """Q = D² + 2DP."""
    return q.diameter**2 + 2 * q.diameter * q.path_length


def variation_cost(q: Quantities) -> Interval:
    """Y = G² + 2V∇."""
    return q.gradient_bound**2 + 2 * q.gradient_variation


def linearised(q: Quantities) -> Chain:
    return [("convexity", q.linear_regret)]


def sqrt(value: Any) -> Interval:
    return Interval.of(value).sqrt()


def smallest(values: list[Interval]) -> Interval:
    least, *others = values
    for other in others:
        least = minimum(least, other)
    return least
