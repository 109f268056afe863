"""Ader, after Zhang, Lu and Zhou (2018): Hedge over copies of OGD whose step sizes double."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np

from .._support.inputs import Array, as_number
from ..domains import Domain
from .base import Learner, Setting, State
from .ensemble import Ensemble
from .oracle import Oracle


@dataclass(frozen=True, repr=False)
class Ader(Learner):
    """With `surrogate`, every base learner sees the linear loss ⟨∇f_t(x_t), ·⟩, so a round takes
    one gradient. Without it, each sees f_t itself."""

    surrogate: bool = True
    _: KW_ONLY
    gradient_bound: Any = None
    horizon: Any = None

    def __post_init__(self) -> None:
        if self.surrogate not in (True, False):
            raise TypeError(f"surrogate must be True or False, not {self.surrogate!r}")
        self._check(gradient_bound=as_number)

    def tuned(self, setting: Setting) -> Self:
        slope = setting.constant(self, "gradient_bound", positive=True)
        return replace(self, gradient_bound=slope, horizon=setting.constant(self, "horizon"))

    def rule(self, setting: Setting) -> "AderRule":
        return AderRule(self, setting.diameter or 1.0)


class AderRule(Ensemble):
    fields = (*Ensemble.fields, "rate", "needs_loss")
    state_names = ("decision", "weights", "points", "totals")

    def __init__(self, learner: Ader, diameter: float) -> None:
        slope, horizon = learner.gradient_bound, learner.horizon
        count = math.ceil(math.log2(1 + 4 * horizon / 7) / 2) + 1
        i = np.arange(1, count + 1)
        steps = 2.0 ** (i - 1) * diameter / slope * math.sqrt(7 / (2 * horizon))
        super().__init__(steps, (1 + 1 / count) / (i * (i + 1)))
        self.uses_gradient, self.needs_loss = bool(learner.surrogate), not learner.surrogate
        self.loss_range = (2 if learner.surrogate else 1) * slope * diameter
        self.rate = math.sqrt(8 / horizon) / self.loss_range

    def begin(self, start: Array, domain: Domain) -> State:
        return start, self.prior, self.copies(start), np.zeros((1, len(self.steps)))

    def advance(self, state: State, t: int, gradient: Array, loss: Oracle, domain: Domain) -> State:
        x, _, points, totals = state
        for i in range(len(self.steps)):
            if self.needs_loss:
                value, direction = loss.evaluate(t, points[i])
            else:
                value, direction = gradient @ (points[i] - x), gradient
            totals[0, i] += value
            points[i] = self.base.step(points[i], self.steps[i] * direction, domain)
        totals[0] = totals[0] - np.min(totals[0])  # Hedge ignores a common shift; rounding does not
        weights = self.weigh(self.rate, totals[0], domain)
        return weights @ points, weights, points, totals
