"""Gradient descent for strongly convex and smooth losses, after Mokhtari et al. (2016).

x_{t+1} = x_t + h(Π(x_t − η∇f_t(x_t)) − x_t)
"""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

from .._support.inputs import Array, as_number
from ..domains import Domain
from .base import Learner, Setting, State


@dataclass(frozen=True, repr=False)
class DampedOGD(Learner):
    """The default step is η = 1/L. `damping` is h in (0, 1]; at 1 this is OGD."""

    step_size: Any = None
    damping: float = 1.0
    _: KW_ONLY
    smoothness: float | None = None

    fields = ("step_size", "damping")

    def __post_init__(self) -> None:
        self._check(damping=as_number)
        if self.damping > 1:
            raise ValueError(f"damping must be at most 1, not {self.damping:g}")

    def tuned(self, setting: Setting) -> Self:
        if self.step_size is not None:
            return self
        return replace(self, step_size=1 / setting.constant(self, "smoothness", positive=True))

    def update(self, state: State, gradient: Array, domain: Domain) -> State:
        x = state[0]
        return (
            (1 - self.damping) * x + self.damping * domain.descend(x, self.step_size * gradient),
        )
