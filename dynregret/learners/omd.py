"""Optimistic mirror descent: paper A, eq. (6).

x̂_{t+1} = argmin η_t⟨∇f_t(x_t), x⟩ + B(x, x̂_t)
x_{t+1} = argmin η_{t+1}⟨M_{t+1}, x⟩ + B(x, x̂_{t+1})
"""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np

from .._support.inputs import Array
from ..domains import Domain
from .base import Learner, State, derived
from .hints import Hints
from .mirrors import MIRRORS
from .oegd import Anchored
from .tuning import Setting, as_hints, as_steps, balanced_step, check_parameters, with_derived


@dataclass(frozen=True, repr=False)
class OMD(Learner):
    """`step_size` is a number or has one entry a round. `mirror` is "euclidean" or "entropy".

    `hints` is None, "last" for the previous gradient, or a (T, d) array. The default step
    minimises Theorem 1's bound ηΣ‖∇f_t − M_t‖² + B/η for a fixed comparator.
    """

    step_size: Any = None
    mirror: str = "euclidean"
    hints: Any = None
    _: KW_ONLY
    gradient_bound: float | None = None
    horizon: int | None = None
    regularizer: Any = derived()
    guesses: Hints = derived()
    steps: Array = derived()

    compiled = True
    per_round = ("step_size", "hints")

    def __post_init__(self) -> None:
        if not isinstance(self.mirror, str) or self.mirror not in MIRRORS:
            raise ValueError(f'mirror must be "euclidean" or "entropy", not {self.mirror!r}')
        check_parameters(self, step_size=as_steps, hints=as_hints)

    def tuned(self, setting: Setting) -> Self:
        guesses = Hints(self.hints, len(setting.domain.center))
        step = self.step_size
        step = static_step(self, self.mirror, guesses, setting) if step is None else step
        return with_derived(
            replace(self, step_size=step),
            regularizer=MIRRORS[self.mirror],
            guesses=guesses,
            steps=np.atleast_1d(step),
        )

    def begin(self, start: Array, domain: Domain) -> State:
        anchor = self.regularizer.lift(start, domain)
        if not self.guesses.rows[0].any():
            return Anchored(start, anchor)
        hinted = self.regularizer.step(anchor, self.step(0) * self.guesses.rows[0], domain)
        return Anchored(self.regularizer.point(hinted), anchor)

    def advance(self, state: Anchored, t: int, gradient: Array, loss: Any, domain: Domain) -> State:
        psi = self.regularizer
        anchor = psi.step(state.anchor, self.step(t) * gradient, domain)
        hinted = psi.step(anchor, self.step(t + 1) * self.guesses.after(t, gradient), domain)
        return Anchored(psi.point(hinted), anchor)

    def step(self, t: int) -> float:
        """η_t. The last step also serves the decision after the last round."""
        return float(self.steps[min(t, len(self.steps) - 1)])


def static_step(learner: Any, mirror: str, guesses: Hints, setting: Setting) -> float:
    """√(B / Σ‖∇f_t − M_t‖²), with B the largest divergence from the center."""
    problem, dim, norm = setting.problem, len(setting.domain.center), MIRRORS[mirror].dual_norm
    divergence = math.log(dim) if mirror == "entropy" else setting.diameter**2 / 2
    overridden = learner.gradient_bound is not None or learner.horizon is not None
    if problem is not None and problem.smoothness == 0 and not overridden:
        # The gradients do not depend on the play, so the sum is known in advance.
        gradients = problem.evaluator.sample(setting.domain.center[None], gradients=True).gradients
        misses = np.linalg.norm(gradients - guesses.along(gradients), norm, axis=1)
        if misses.any():
            return balanced_step(math.sqrt(divergence), float(np.linalg.norm(misses)))
    miss = setting.constant(learner, "gradient_bound") * (2 if guesses.repeats else 1)
    miss += np.linalg.norm(guesses.rows, norm, axis=1).max()
    return balanced_step(math.sqrt(divergence / setting.constant(learner, "horizon")), miss)
