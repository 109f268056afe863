"""Restarted gradient descent, after Besbes, Gur and Zeevi (2015).

OGD with η = D/(G√Δ), sent back to its start after every Δ rounds.
"""

import math
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, NamedTuple, Self

from ..._support.inputs import Array, as_count
from ...domains import Domain
from ..base import Learner, State
from ..tuning import Setting, as_size, balanced_step, check_parameters, with_derived


def batch_length_for(horizon: int, budget: float) -> int:
    return max(1, math.ceil(math.pow(horizon / budget, 2 / 3) * (1 - 1e-14)))


class Restartable(NamedTuple):
    decision: Array
    start: Array


@dataclass(frozen=True, repr=False)
class RestartedOGD(Learner):
    """The default batch has Δ = ⌈(T/B)^(2/3)⌉ rounds, for a budget B that defaults to max(1, V)."""

    batch_length: Any = None
    _: KW_ONLY
    variation_budget: float | None = None
    gradient_bound: float | None = None
    horizon: int | None = None
    step_size: Any = field(default=None, init=False)

    compiled = True

    def __post_init__(self) -> None:
        check_parameters(self, batch_length=as_count, variation_budget=as_size)

    def tuned(self, setting: Setting) -> Self:
        slope = setting.constant(self, "gradient_bound")
        tuned = replace(self, gradient_bound=slope)
        if self.batch_length is None:
            horizon = setting.constant(self, "horizon")
            budget = max(1.0, setting.constant(self, "variation_budget"))
            length = batch_length_for(horizon, budget)
            tuned = replace(tuned, batch_length=length, variation_budget=budget, horizon=horizon)
        step = balanced_step(setting.diameter, slope * math.sqrt(tuned.batch_length))
        return with_derived(tuned, step_size=step)

    def begin(self, start: Array, domain: Domain) -> State:
        return Restartable(start, start)

    def update(self, state: Restartable, gradient: Array, domain: Domain) -> State:
        return Restartable(domain.nearest(state.decision - self.step_size * gradient), state.start)

    def advance(
        self, state: Restartable, t: int, gradient: Array, loss: Any, domain: Domain
    ) -> State:
        if (t + 1) % self.batch_length == 0:
            return Restartable(state.start, state.start)
        return self.update(state, gradient, domain)
