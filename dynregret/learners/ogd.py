"""Online gradient descent (Zinkevich, 2003): paper A, Remark 1."""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

from .._compile import with_step
from .._support.inputs import Array
from ..domains import Domain
from .base import Decision, Learner, State
from .tuning import Setting, as_steps, balanced_step, check_parameters


class GradientDescent(Learner):
    """x_{t+1} = Π(x_t − η_t∇f_t(x_t)). Its subclasses differ in how they choose η."""

    step_size: Any

    def begin(self, start: Array, domain: Domain) -> State:
        return Decision(start)

    def update(self, state: Decision, gradient: Array, domain: Domain) -> State:
        return Decision(domain.nearest(state.decision - self.step_size * gradient))


@dataclass(frozen=True, repr=False)
class OGD(GradientDescent):
    """`step_size` is a number or has one entry a round. The default is D/(G√T)."""

    step_size: Any = None
    _: KW_ONLY
    gradient_bound: float | None = None
    horizon: int | None = None

    compiled = True
    per_round = ("step_size",)

    def __post_init__(self) -> None:
        check_parameters(self, step_size=as_steps)

    def tuned(self, setting: Setting) -> Self:
        if self.step_size is not None:
            return self
        slope, rounds = (setting.constant(self, name) for name in ("gradient_bound", "horizon"))
        return replace(self, step_size=balanced_step(setting.diameter, slope * math.sqrt(rounds)))

    def advance(self, state: Decision, t: int, gradient: Array, loss: Any, domain: Domain) -> State:
        """The same update, with η_t as the step."""
        return with_step(self, self.step_size, t).update(state, gradient, domain)
