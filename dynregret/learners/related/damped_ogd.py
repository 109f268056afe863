"""Gradient descent for strongly convex and smooth losses, after Mokhtari et al. (2016).

x_{t+1} = (1 − h)x_t + hΠ(x_t − η∇f_t(x_t))
"""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

from ..._support.inputs import Array, as_number
from ...domains import Domain
from ..base import Decision, Learner, State
from ..tuning import Setting, check_parameters


@dataclass(frozen=True, repr=False)
class DampedOGD(Learner):
    """The default step is η = 1/L. `damping` is h in (0, 1]; at 1 this is OGD."""

    step_size: Any = None
    damping: float = 1.0
    _: KW_ONLY
    smoothness: float | None = None

    compiled = True

    def __post_init__(self) -> None:
        check_parameters(self, damping=as_number)
        if self.damping > 1:
            raise ValueError(f"damping must be at most 1, not {self.damping:g}")

    def tuned(self, setting: Setting) -> Self:
        if self.step_size is not None:
            return self
        return replace(self, step_size=1 / setting.constant(self, "smoothness", positive=True))

    def begin(self, start: Array, domain: Domain) -> State:
        return Decision(start)

    def update(self, state: Decision, gradient: Array, domain: Domain) -> State:
        x, h = state.decision, self.damping
        return Decision((1 - h) * x + h * domain.nearest(x - self.step_size * gradient))
