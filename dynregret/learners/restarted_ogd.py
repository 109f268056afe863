"""Restarted gradient descent, after Besbes, Gur and Zeevi (2015).

OGD with η = D/(G√Δ), sent back to its start after every Δ rounds.
"""

import math
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from .._support.inputs import Array, as_count
from ..domains import Domain
from .base import Learner, Setting, State, as_size, balanced_step
from .oracle import Oracle


def batch_length_for(horizon: int, budget: float) -> int:
    return max(1, math.ceil(math.pow(horizon / budget, 2 / 3) * (1 - 1e-14)))


@dataclass(frozen=True, repr=False)
class RestartedOGD(Learner):
    """The default batch has Δ = ⌈(T/B)^(2/3)⌉ rounds, for a budget B that defaults to max(1, V)."""

    batch_length: Any = None
    _: KW_ONLY
    variation_budget: float | None = None
    gradient_bound: float | None = None
    horizon: int | None = None
    step_size: Any = field(default=None, init=False)

    fields = ("batch_length", "step_size")
    state_names = ("decision", "start")

    def __post_init__(self) -> None:
        self._check(batch_length=as_count, variation_budget=as_size)

    def tuned(self, setting: Setting) -> Self:
        slope = setting.constant(self, "gradient_bound")
        tuned = replace(self, gradient_bound=slope)
        if self.batch_length is None:
            horizon = setting.constant(self, "horizon")
            budget = max(1.0, setting.constant(self, "variation_budget"))
            length = batch_length_for(horizon, budget)
            tuned = replace(tuned, batch_length=length, variation_budget=budget, horizon=horizon)
        step = balanced_step(setting.diameter, slope * math.sqrt(tuned.batch_length))
        object.__setattr__(tuned, "step_size", step)
        return tuned

    def begin(self, start: Array, domain: Domain) -> State:
        return start, start

    def advance(self, state: State, t: int, gradient: Array, loss: Oracle, domain: Domain) -> State:
        x, start = state
        if (t + 1) % self.batch_length == 0:
            return start, start
        return domain.descend(x, self.step_size * gradient), start
