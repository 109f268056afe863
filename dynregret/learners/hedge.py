"""Hedge, and Optimistic Hedge: paper A, Remark 1 and eq. (12). The start is the prior.

x_{t+1,i} ∝ x_{1,i} exp(−η(Σ_{s≤t} ℓ_{s,i} + M_{t+1,i}))
"""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np

from .._compile import inline
from .._support.inputs import Array
from ..domains import Domain
from .base import Learner, State, derived
from .hints import Hints
from .mirrors import Entropy
from .omd import static_step
from .tuning import Setting, as_hints, check_parameters, with_derived


class Scored(NamedTuple):
    decision: Array
    scores: Array  # ln x_{1,i} − ηΣℓ_{s,i}, less a constant that keeps the largest at 0


@inline
def softmax(scores: Array) -> Array:
    """Weights in proportion to exp(scores). The shift cancels, and keeps exp in range."""
    weights = np.exp(scores - np.max(scores))
    return (1 / np.sum(weights)) * weights  # type: ignore[no-any-return]


@dataclass(frozen=True, repr=False)
class Hedge(Learner):
    """`hints` is None, "last" or a (T, d) array. The default step is √(ln d / Σ‖ℓ_t − M_t‖∞²)."""

    step_size: Any = None
    hints: Any = None
    _: KW_ONLY
    gradient_bound: float | None = None
    horizon: int | None = None
    guesses: Hints = derived()

    compiled = True
    per_round = ("hints",)

    def __post_init__(self) -> None:
        check_parameters(self, hints=as_hints)

    def tuned(self, setting: Setting) -> Self:
        guesses = Hints(self.hints, len(setting.domain.center))
        step = self.step_size or static_step(self, "entropy", guesses, setting)
        return with_derived(replace(self, step_size=step), guesses=guesses)

    def begin(self, start: Array, domain: Domain) -> State:
        scores, hint = Entropy().lift(start, domain), self.guesses.rows[0]
        return Scored(softmax(scores - self.step_size * hint) if hint.any() else start, scores)

    def advance(self, state: Scored, t: int, gradient: Array, loss: Any, domain: Domain) -> State:
        scores = state.scores - self.step_size * gradient
        decision = softmax(scores - self.step_size * self.guesses.after(t, gradient))
        return Scored(decision, scores - np.max(scores))
