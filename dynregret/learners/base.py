"""What a learner is, and what it may know when it is tuned."""

import copy
import math
from collections.abc import Callable
from typing import Any, ClassVar, Self

import numpy as np

from .._compile import Piece
from .._compile.pieces import is_built_in
from .._support.inputs import Array, as_count, as_number
from .._support.labels import Labelled
from .._support.sealed import StaysReadOnly
from ..domains import Domain
from ..losses import Loss
from ..problem import Problem
from .oracle import Oracle

State = tuple[Any, ...]  # numbers and float64 arrays; the first entry is the decision to play


class Setting:
    """The domain, and the problem unless the losses arrive as a stream."""

    def __init__(self, domain: Domain, problem: Problem | None = None) -> None:
        self.domain, self.problem, self.diameter = domain, problem, float(domain.diameter)

    def constant(self, learner: "Learner", name: str, *, positive: bool = False) -> Any:
        """The learner's own value of a tuning constant, or else the problem's, or else an error.

        `name` is horizon, gradient_bound, smoothness, strong_convexity, gradient_variation,
        path_budget or variation_budget. Of a bracket, the upper end is taken.
        """
        if (given := getattr(learner, name, None)) is not None:
            return given
        value = (
            math.inf if self.problem is None else getattr(self.problem, _SOURCES.get(name, name))
        )
        value = getattr(value, "upper", value)
        if value == math.inf or (positive and value == 0):
            cause = "the problem does not know it" if value else "the problem's own is 0"
            raise ValueError(
                f"{type(learner).__name__} cannot be tuned without {name}, and "
                f"{'a stream cannot supply it' if self.problem is None else cause}: "
                f"pass {name}=... to the learner"
            )
        return value if name == "horizon" else float(value)


_SOURCES = {
    "horizon": "rounds",
    "path_budget": "path_length",
    "variation_budget": "function_variation",
}


class Rule(Piece):
    """An update rule with all of its parameters known."""

    needs_loss: bool = False  # whether it asks for more than the gradient at its decision
    uses_gradient: bool = True  # whether that gradient counts as a query
    last_round: float = math.inf  # the last round for which it has parameters
    state_names: ClassVar[tuple[str, ...]] = ("decision",)
    writes_state = True

    def begin(self, start: Array, domain: Domain) -> State:
        """The state before round 1. This always runs as plain Python."""
        return (start,)

    def update(self, state: State, gradient: Array, domain: Domain) -> State:
        """The next state, given the gradient at the decision."""
        raise NotImplementedError("a learner needs a method update(state, gradient, domain)")

    def advance(self, state: State, t: int, gradient: Array, loss: Oracle, domain: Domain) -> State:
        """As `update`, for rules that use the round t, from 0, or call `loss.gradient(t, x)`."""
        return self.update(state, gradient, domain)

    def steps_a_round(self) -> int:
        """Roughly how many gradient steps a round takes."""
        return 1

    def for_streamed(self, loss: Loss, domain: Domain) -> "Rule":
        """The rule to apply to one streamed loss."""
        return self


class Learner(Rule, StaysReadOnly):
    """An immutable description of an algorithm. A simple one is its own rule."""

    def tuned(self, setting: Setting) -> Self:
        """A copy with every parameter that was left out filled in."""
        return self

    def rule(self, setting: Setting) -> Rule:
        """The update rule of a tuned learner."""
        # A user's learner may write into itself, and one run must not leak into the next.
        return self if is_built_in(type(self)) else copy.deepcopy(self)

    def _check(self, **checks: Callable[[str, Any], Any]) -> None:
        """Check and normalise the parameters of a frozen dataclass; the common ones by default."""
        parameters = vars(self)
        for name, check in (_COMMON_CHECKS | checks).items():
            if (value := parameters.get(name)) is not None:
                parameters[name] = check(name, value)

    def __repr__(self) -> str:
        given = vars(self).items()
        shown = ", ".join(f"{name}={_brief(value)}" for name, value in given if value is not None)
        return f"{type(self).__name__}({shown})"


def as_size(name: str, value: Any) -> float:
    return as_number(name, value, zero_allowed=True)


_COMMON_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "step_size": as_number,
    "horizon": as_count,
    "gradient_bound": as_size,
    "smoothness": as_size,
}


def _brief(value: Any) -> str:
    if isinstance(value, np.ndarray | Labelled):
        return f"<array {np.shape(value)}>"
    return f"{value:.4g}" if isinstance(value, float) else repr(value)


def balanced_step(distance: float, slope: float) -> float:
    """distance / slope. If either is 0 the learner has nothing to do, and any step will serve."""
    return float(distance / slope) if distance and slope else 1.0
