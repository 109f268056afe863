"""Sword++: paper A, section 4.3. Sword's guarantee from one gradient a round.

All base learners share that gradient, and the meta learner charges each 2L‖x_{t,i} − x_{t−1,i}‖²
for moving.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from .._compile import move_row, squared_distance
from .._support.inputs import Array
from ..domains import Domain
from .base import Setting, State
from .ensemble import SwordEnsemble, SwordLearner


@dataclass(frozen=True, repr=False)
class SwordPlusPlus(SwordLearner):
    """The meta rate is self-confident unless `meta_rate` fixes it."""

    _: KW_ONLY
    meta_rate: float | None = None
    gradient_bound: Any = None
    smoothness: Any = None
    horizon: Any = None

    caution = 8

    def rule(self, setting: Setting) -> "SwordPlusPlusRule":
        return SwordPlusPlusRule(self, setting.diameter)


class SwordPlusPlusRule(SwordEnsemble):
    fields = (*SwordEnsemble.fields, "price")
    state_names = (
        "decision",
        "weights",
        "points",
        "anchors",
        "totals",
        "hint",
        "deviation",
        "moves",
    )

    def __init__(self, learner: SwordPlusPlus, diameter: float) -> None:
        super().__init__(learner, diameter)
        self.price = 2 * learner.smoothness

    def begin(self, start: Array, domain: Domain) -> State:
        points, anchors, count = self.copies(start), self.copies(start), len(self.steps)
        return (
            start,
            self.prior,
            points,
            anchors,
            np.zeros(count),
            0 * start,
            0.0,
            np.zeros((1, count)),
        )

    def update(self, state: State, gradient: Array, domain: Domain) -> State:
        _, _, points, anchors, totals, hint, deviation, moves = state
        totals = totals + (points @ gradient + self.price * moves[0])
        deviation += squared_distance(gradient, hint)
        for i in range(len(self.steps)):
            move = self.steps[i] * gradient
            anchors[i] = self.base.step(anchors[i], move, domain)
            moves[0, i] = move_row(points, i, self.base.step(anchors[i], move, domain))
        forecast = points @ gradient + self.price * moves[0]
        weights = self.weigh(self.rate(deviation), totals + forecast, domain)
        return weights @ points, weights, points, anchors, totals, gradient, deviation, moves
