"""Hypotheses and terms that several results share."""

import inspect
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from .._compile import built_in_ancestor
from ..checks import Quantities
from ..checks.claim import Chain, Formula
from ..interval import at_most
from ..learners import Learner

Hypotheses = dict[str, Formula]


def is_a(*kinds: type) -> Callable[[Learner], bool]:
    """Whether a learner plays exactly as one of these built-in classes does."""
    return lambda learner: isinstance(learner, kinds) and _changes_nothing(type(learner))


def _changes_nothing(cls: type) -> bool:
    """A subclass may add parameters and change defaults. Any other override voids the theorems."""
    ours = built_in_ancestor(cls)
    if ours is cls:
        return True
    parameters = getattr(ours, "__dataclass_fields__", {})
    harmless = {"compiled", "_abc_impl"}
    if all(field.init for field in parameters.values()):
        harmless.add("tuned")  # it can only choose parameters, which the hypotheses then test
    for name in dir(ours):
        theirs, original = (inspect.getattr_static(owner, name) for owner in (cls, ours))
        is_default = name in parameters and not hasattr(theirs, "__get__")
        if not (theirs is original or is_default or name in harmless or name.startswith("__")):
            return False
    return True


def played_by(name: str, fits: Callable[[Any], bool]) -> Hypotheses:
    return {f"a run of {name}": lambda q: fits(q.learner)}


FIXED_STEP: Hypotheses = {"a fixed step size": lambda q: bool(np.ptp(np.float64(q.step_size)) == 0)}
SMOOTH: Hypotheses = {"a known smoothness L": lambda q: q.problem.smoothness < np.inf}
STRONGLY_CONVEX: Hypotheses = {"strong convexity, but λ = 0": lambda q: q.strong_convexity > 0}
SMOOTH_EVERYWHERE: Hypotheses = SMOOTH | {
    "losses that are convex and L-smooth on all of R^d": lambda q: (
        q.problem.losses.regular_everywhere
    )
}
SHORT_STEP: Hypotheses = SMOOTH | {"η ≤ 1/L": lambda q: at_most(q.step_size, 1 / q.smoothness)}
TUNED_G: Hypotheses = {
    "G ≤ the learner's gradient_bound": lambda q: q.gradient_bound <= q.learner.gradient_bound
}
TUNED_T: Hypotheses = {"T ≤ the learner's horizon": lambda q: at_most(q.horizon, q.learner.horizon)}


def path_cost(q: Quantities) -> Any:
    """Q = D² + 2DP."""
    return q.diameter**2 + 2 * q.diameter * q.path_length


def variation_cost(q: Quantities) -> Any:
    """Y = G² + 2V∇."""
    return q.gradient_bound**2 + 2 * q.gradient_variation


def linearised(q: Quantities) -> Chain:
    return [("convexity", q.linear_regret)]


def smallest(values: list[Any]) -> Any:
    return reduce(np.minimum, values)
