"""What a learner may know before the first round, and the checks of its parameters."""

import math
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from .._support.inputs import Array, as_array, as_count, as_number, as_rows
from .._support.labels import Labelled, with_labels
from .._support.sealed import read_only
from ..domains import Domain
from ..problem import Problem

Tuned = TypeVar("Tuned")


class Setting:
    """The domain, and the problem unless the losses arrive as a stream."""

    def __init__(self, domain: Domain, problem: Problem | None = None) -> None:
        self.domain, self.problem, self.diameter = domain, problem, float(domain.diameter)

    def constant(self, learner: Any, name: str, *, positive: bool = False) -> Any:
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


def balanced_step(distance: float, slope: float) -> float:
    """distance / slope. If either is 0 the learner has nothing to do, and any step will serve."""
    return float(distance / slope) if distance and slope else 1.0


def check_parameters(learner: Any, **checks: Callable[[str, Any], Any]) -> None:
    """Check and normalise the parameters of a frozen dataclass; the common ones by default."""
    parameters = vars(learner)
    for name, check in (_COMMON_CHECKS | checks).items():
        if (value := parameters.get(name)) is not None:
            parameters[name] = check(name, value)


def with_derived(learner: Tuned, **derived: Any) -> Tuned:
    """A new learner, given the fields that its parameters and the domain decide between them."""
    vars(learner).update(read_only(derived))
    return learner


def as_size(name: str, value: Any) -> float:
    return as_number(name, value, zero_allowed=True)


def as_steps(name: str, value: Any) -> float | Array | Labelled:
    if np.ndim(value) == 0:
        return as_number(name, value)
    steps = as_array(name, value)
    if steps.size == 0 or steps.size != len(steps):
        raise ValueError(
            f"{name} must be a number or have one entry a round, not shape {steps.shape}"
        )
    steps = steps.reshape(-1)
    if (steps <= 0).any():
        t = np.argmax(steps <= 0)
        raise ValueError(f"{name} must be > 0, but it is {steps[t]:g} in round {t + 1}")
    return with_labels(name, value, read_only(steps))


def as_hints(name: str, value: Any) -> str | Array | Labelled:
    if not isinstance(value, str):
        return with_labels(name, value, as_rows(name, value))
    if value != "last":
        raise ValueError(f'{name} must be None, "last" or a (rounds, dim) array, not {value!r}')
    return value


_COMMON_CHECKS: dict[str, Callable[[str, Any], Any]] = {
    "step_size": as_number,
    "horizon": as_count,
    "gradient_bound": as_size,
    "smoothness": as_size,
}
