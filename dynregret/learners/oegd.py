"""Online extra-gradient descent (Chiang et al., 2012): paper A, eq. (8).

x̂_{t+1} = Π(x̂_t − η∇f_t(x_t))        x_{t+1} = Π(x̂_{t+1} − η∇f_t(x_t))
"""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, NamedTuple, Self

from .._support.inputs import Array
from ..domains import Domain
from .base import Learner, State
from .tuning import Setting, as_size, balanced_step, check_parameters


class Anchored(NamedTuple):
    decision: Array  # x_t
    anchor: Array  # x̂_t


@dataclass(frozen=True, repr=False)
class OEGD(Learner):
    """The default step is D/√(2(G² + 2V∇)), which minimises Lemma 1's bound, at most 1/(4L)."""

    step_size: Any = None
    _: KW_ONLY
    gradient_bound: float | None = None
    smoothness: float | None = None
    gradient_variation: float | None = None

    compiled = True

    def __post_init__(self) -> None:
        check_parameters(self, gradient_variation=as_size)

    def tuned(self, setting: Setting) -> Self:
        if self.step_size is not None:
            return self
        smoothness, slope, variation = (
            setting.constant(self, name)
            for name in ("smoothness", "gradient_bound", "gradient_variation")
        )
        step = balanced_step(setting.diameter, math.sqrt(2 * (slope**2 + 2 * variation)))
        return replace(self, step_size=min(step, 1 / (4 * smoothness)) if smoothness else step)

    def begin(self, start: Array, domain: Domain) -> State:
        return Anchored(start, start)

    def update(self, state: Anchored, gradient: Array, domain: Domain) -> State:
        step = self.step_size * gradient
        anchor = domain.nearest(state.anchor - step)
        return Anchored(domain.nearest(anchor - step), anchor)
