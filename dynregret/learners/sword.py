"""Sword: paper A, section 4.2. Optimistic Hedge over copies of OEGD; N + 2 gradients a round."""

from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from .._compile import squared_distance
from .._support.inputs import Array
from ..domains import Domain
from .base import Setting, State
from .ensemble import SwordEnsemble, SwordLearner
from .oracle import Oracle


@dataclass(frozen=True, repr=False)
class Sword(SwordLearner):
    """The meta rate is self-confident unless `meta_rate` fixes it.

    `optimistic=False` drops the hints at both levels, which is the small-loss variant of the
    paper's conference version.
    """

    _: KW_ONLY
    meta_rate: float | None = None
    optimistic: bool = True
    gradient_bound: Any = None
    smoothness: Any = None
    horizon: Any = None

    caution = 4

    def rule(self, setting: Setting) -> "SwordRule":
        return SwordRule(self, setting.diameter)


class SwordRule(SwordEnsemble):
    fields = (*SwordEnsemble.fields, "optimistic")
    state_names = ("decision", "weights", "points", "anchors", "totals", "hint", "deviation")
    needs_loss = True

    def __init__(self, learner: Sword, diameter: float) -> None:
        super().__init__(learner, diameter)
        self.optimistic = bool(learner.optimistic)

    def begin(self, start: Array, domain: Domain) -> State:
        totals = np.zeros(len(self.steps))
        return start, self.prior, self.copies(start), self.copies(start), totals, 0 * start, 0.0

    def advance(self, state: State, t: int, gradient: Array, loss: Oracle, domain: Domain) -> State:
        _, weights, points, anchors, totals, hint, deviation = state
        totals = totals + points @ gradient
        deviation += squared_distance(gradient, hint)
        for i in range(len(self.steps)):
            move = self.steps[i] * loss.gradient(t, points[i])
            anchors[i] = self.base.step(anchors[i], move, domain)
            points[i] = self.base.step(anchors[i], move, domain) if self.optimistic else anchors[i]
        if self.optimistic:
            hint = loss.gradient(t, weights @ points)  # the old weights on the new points
        weights = self.weigh(self.rate(deviation), totals + points @ hint, domain)
        return weights @ points, weights, points, anchors, totals, hint, deviation
