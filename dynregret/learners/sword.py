"""Sword: paper A, Algorithms 1 and 2. Optimistic Hedge over OEGD, with N + 2 gradients a round."""

from dataclasses import KW_ONLY, dataclass
from typing import Any, NamedTuple, Self

from .._support.inputs import Array, as_flag, as_number
from ..domains import Domain
from .base import State
from .ensemble import Ensemble, tuned_as_sword
from .oegd import OEGD, Anchored
from .tuning import Setting, check_parameters

_BASE = OEGD(1.0)


class SwordState(NamedTuple):
    decision: Array  # x_t
    weights: Array  # p_t
    points: Array  # x_{t,i}
    anchors: Array  # x̂_{t,i}
    totals: Array  # Σ ℓ_{s,i} over the rounds before t
    hint: Array  # M_t
    deviation: float  # Σ‖g_s − M_s‖² over those rounds


@dataclass(frozen=True, repr=False)
class Sword(Ensemble):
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

    compiled = True
    needs_loss = True

    def __post_init__(self) -> None:
        check_parameters(
            self,
            meta_rate=as_number,
            gradient_bound=as_number,
            smoothness=as_number,
            optimistic=as_flag,
        )

    def tuned(self, setting: Setting) -> Self:
        return tuned_as_sword(self, setting, _BASE, largest_step=1 / 4)  # type: ignore[no-any-return]

    def begin(self, start: Array, domain: Domain) -> State:
        points, anchors, totals = self.copies(start), self.copies(start), 0 * self.step_sizes
        return SwordState(start, self.meta.prior, points, anchors, totals, 0 * start, 0.0)

    def advance(
        self, state: SwordState, t: int, gradient: Array, loss: Any, domain: Domain
    ) -> State:
        points, anchors, miss = state.points, state.anchors, gradient - state.hint
        totals = state.totals + points @ gradient  # eq. (14)
        deviation = state.deviation + float(miss @ miss)

        for i in range(len(points)):  # Algorithm 2, on each base learner's own gradient
            own = Anchored(points[i], anchors[i])
            points[i], anchors[i] = self.base_update(i, own, loss.gradient(t, points[i]), domain)
            if not self.optimistic:  # the anchors alone are OGD
                points[i] = anchors[i]

        # Eq. (15): the old weights on the new points.
        hint = loss.gradient(t, state.weights @ points) if self.optimistic else state.hint
        weights = self.meta.weights(totals + points @ hint, deviation)  # eq. (16)
        return SwordState(weights @ points, weights, points, anchors, totals, hint, deviation)
