"""Online multiple gradient descent (Zhang et al., 2017): paper B, Algorithm 1.

z_1 = x_t        z_{k+1} = Π(z_k − η∇f_t(z_k))        x_{t+1} = z_{K+1}
"""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

from .._support.inputs import Array, as_count, as_number
from ..domains import Domain
from .base import Decision, Learner, State
from .tuning import Setting, check_parameters

MAX_INNER_STEPS = 10**7


def printed_rate(condition: float) -> float:
    """γ of Lemma 1."""
    return 0.5 if condition <= 1.5 else 1 - 1 / (4 * (condition - 1))


def sharp_rate(condition: float) -> float:
    """The true worst factor by which a step of 1/L shrinks f − f*."""
    return (1 - 1 / condition) ** 2


def steps_for_distance(condition: float) -> int:
    """Theorem 1's K, which halves the distance to the minimizer."""
    return _round_up((condition + 1) / 2 * math.log(4))


def steps_for_value(condition: float) -> int:
    """Theorem 2's K, which quarters f − f* at the printed rate."""
    return _round_up(4 * (condition + 1) * math.log(4))


def steps_at_sharp_rate(condition: float, factor: float = 0.5) -> int:
    """The least K that shrinks f − f* by `factor`; ½ is all that Theorem 2's bound needs."""
    if condition <= 1:
        return 1
    return _round_up(math.log(factor) / (2 * math.log1p(-1 / condition)))


def _round_up(steps: float) -> int:
    return max(1, math.ceil(min(steps, 1e300) * (1 - 1e-14)))


@dataclass(frozen=True, repr=False)
class OMGD(Learner):
    """By default η = 1/L, and K is Theorem 2's ⌈4(κ + 1) ln 4⌉, with 1/η read as L in κ.

    `tuning="sharp"` takes the least K that gives Theorem 2's bound at the sharp rate.
    """

    step_size: Any = None
    inner_steps: Any = None
    _: KW_ONLY
    tuning: str | None = None
    smoothness: float | None = None
    strong_convexity: float | None = None

    compiled = True
    needs_loss = True

    def __post_init__(self) -> None:
        check_parameters(self, inner_steps=as_count, strong_convexity=as_number)
        if self.tuning not in (None, "printed", "sharp"):
            raise ValueError(f'tuning must be "printed" or "sharp", not {self.tuning!r}')
        if (self.inner_steps or 0) > MAX_INNER_STEPS:
            raise ValueError(
                f"inner_steps would be {self.inner_steps:.2g} a round, past the limit of "
                f"{MAX_INNER_STEPS:.0e}: pass fewer, or use Greedy(), which is OMGD with no limit"
            )

    def tuned(self, setting: Setting) -> Self:
        convexity = self.inner_steps or setting.constant(self, "strong_convexity")
        if not convexity:
            raise ValueError(
                "OMGD's tuning needs strong_convexity > 0, and these losses have λ = 0: "
                "use Greedy(), or pass inner_steps"
            )
        step = self.step_size or 1 / setting.constant(self, "smoothness", positive=True)
        count = steps_at_sharp_rate if self.tuning == "sharp" else steps_for_value
        inner_steps = self.inner_steps or count(1 / (step * convexity))
        return replace(self, step_size=step, inner_steps=inner_steps)

    def begin(self, start: Array, domain: Domain) -> State:
        return Decision(start)

    def advance(self, state: Decision, t: int, gradient: Array, loss: Any, domain: Domain) -> State:
        z = domain.nearest(state.decision - self.step_size * gradient)
        for _ in range(self.inner_steps - 1):
            z = domain.nearest(z - self.step_size * loss.gradient(t, z))
        return Decision(z)
