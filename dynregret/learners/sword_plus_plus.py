"""Sword++: paper A, Algorithms 3 and 4. Sword's guarantee from one gradient a round.

All base learners share that gradient, and the meta learner charges each for moving.
"""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from .._compile import squared_distances
from .._support.inputs import Array, as_number
from ..domains import Domain
from .base import State
from .ensemble import Ensemble, tuned_as_sword
from .oegd import OEGD, Anchored
from .tuning import Setting, check_parameters

_BASE = OEGD(1.0)


class SwordPlusPlusState(NamedTuple):
    decision: Array  # x_t
    weights: Array  # p_t
    points: Array  # x_{t,i}
    previous: Array  # x_{t−1,i}
    anchors: Array  # x̂_{t,i}
    corrections: Array  # λ‖x_{t,i} − x_{t−1,i}‖², with λ = 2L
    totals: Array  # Σ ℓ_{s,i} over the rounds before t
    hint: Array  # M_t, the last gradient
    deviation: float  # Σ‖g_s − M_s‖² over those rounds


@dataclass(frozen=True, repr=False)
class SwordPlusPlus(Ensemble):
    """The meta rate is self-confident unless `meta_rate` fixes it."""

    _: KW_ONLY
    meta_rate: float | None = None
    gradient_bound: Any = None
    smoothness: Any = None
    horizon: Any = None

    compiled = True

    def __post_init__(self) -> None:
        check_parameters(self, meta_rate=as_number, gradient_bound=as_number, smoothness=as_number)

    def tuned(self, setting: Setting) -> Self:
        return tuned_as_sword(self, setting, _BASE, largest_step=1 / 8)  # type: ignore[no-any-return]

    def begin(self, start: Array, domain: Domain) -> State:
        points, previous, anchors = (self.copies(start) for _ in range(3))
        corrections, totals = np.zeros((2, len(points)))
        return SwordPlusPlusState(
            start, self.meta.prior, points, previous, anchors, corrections, totals, 0 * start, 0.0
        )

    def update(self, state: SwordPlusPlusState, gradient: Array, domain: Domain) -> State:
        points, previous, anchors = state.points, state.previous, state.anchors
        totals = state.totals + (points @ gradient + state.corrections)  # eq. (22)
        miss = gradient - state.hint
        deviation = state.deviation + float(miss @ miss)

        for i in range(len(points)):  # Algorithm 4
            previous[i] = points[i]
            own = Anchored(points[i], anchors[i])
            points[i], anchors[i] = self.base_update(i, own, gradient, domain)

        corrections = 2 * self.smoothness * squared_distances(points, previous)
        optimism = points @ gradient + corrections  # eq. (23)
        weights = self.meta.weights(totals + optimism, deviation)  # eq. (24)
        return SwordPlusPlusState(
            weights @ points,
            weights,
            points,
            previous,
            anchors,
            corrections,
            totals,
            gradient,
            deviation,
        )
