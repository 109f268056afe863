"""Ader, after Zhang, Lu and Zhou (2018): Hedge over copies of OGD whose step sizes double."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from ..._support.inputs import Array, as_flag, as_number
from ...domains import Domain
from ..base import Decision, State
from ..ensemble import Ensemble, ExponentialWeights
from ..ogd import OGD
from ..tuning import Setting, check_parameters, with_derived

_BASE = OGD(1.0)


class AderState(NamedTuple):
    decision: Array  # x_t
    weights: Array  # p_t
    points: Array  # x_{t,i}
    totals: Array  # each base learner's loss so far, less the least of them


@dataclass(frozen=True, repr=False)
class Ader(Ensemble):
    """With `surrogate`, every base learner sees the linear loss ⟨∇f_t(x_t), · − x_t⟩, so a round
    takes one gradient. Without it, each sees f_t itself."""

    surrogate: bool = True
    _: KW_ONLY
    gradient_bound: Any = None
    horizon: Any = None

    compiled = True

    def __post_init__(self) -> None:
        check_parameters(self, gradient_bound=as_number, surrogate=as_flag)

    @property
    def needs_loss(self) -> bool:  # type: ignore[override]
        return not self.surrogate

    @property
    def uses_gradient(self) -> bool:  # type: ignore[override]
        return self.surrogate

    def tuned(self, setting: Setting) -> Self:
        slope = setting.constant(self, "gradient_bound", positive=True)
        horizon, diameter = setting.constant(self, "horizon"), setting.diameter or 1.0
        count = math.ceil(math.log2(1 + 4 * horizon / 7) / 2) + 1
        i = np.arange(1, count + 1)
        rate = math.sqrt(8 / horizon) / ((2 if self.surrogate else 1) * slope * diameter)
        return with_derived(
            replace(self, gradient_bound=slope, horizon=horizon),
            base=_BASE,
            step_sizes=2.0 ** (i - 1) * diameter / slope * math.sqrt(7 / (2 * horizon)),
            meta=ExponentialWeights((1 + 1 / count) / (i * (i + 1)), rate),
        )

    def begin(self, start: Array, domain: Domain) -> State:
        return AderState(start, self.meta.prior, self.copies(start), 0 * self.step_sizes)

    def advance(
        self, state: AderState, t: int, gradient: Array, loss: Any, domain: Domain
    ) -> State:
        points = state.points
        if self.surrogate:
            totals = state.totals + (points @ gradient - state.decision @ gradient)
            for i in range(len(points)):
                (points[i],) = self.base_update(i, Decision(points[i]), gradient, domain)
        else:
            values = np.empty(len(points))
            for i in range(len(points)):
                values[i], own_gradient = loss.evaluate(t, points[i])
                (points[i],) = self.base_update(i, Decision(points[i]), own_gradient, domain)
            totals = state.totals + values
        weights = self.meta.weights(totals, 0.0)
        return AderState(weights @ points, weights, points, totals - np.min(totals))
