"""An ensemble runs a base learner once for each step size of a pool, and mixes their points."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._compile import Piece, with_step
from .._support.inputs import Array
from .._support.sealed import Sealed, read_only
from ..domains import Domain
from .base import Learner, State, derived
from .hedge import softmax
from .tuning import Setting, with_derived


class ExponentialWeights(Piece, Sealed):
    """The rule p_i ∝ prior_i exp(−ε × loss_i), on each base learner's whole cumulative loss.

    The rate ε = min(cap, √(confidence/A)) falls as A = Σ‖g_s − M_s‖² grows: paper A calls this
    self-confident. With an infinite confidence it stays at the cap. Stepping from the previous
    weights with a changing rate would be another algorithm, whose regret can be linear.
    """

    compiled = True
    fields = ("log_prior", "cap", "confidence")

    def __init__(self, prior: Array, cap: float, confidence: float = math.inf) -> None:
        self.prior, self.log_prior = read_only((prior, np.log(prior)))
        self.cap, self.confidence = cap, confidence

    def weights(self, losses: Array, deviation: float) -> Array:
        rate = self.cap
        if deviation * self.cap**2 > self.confidence:
            rate = np.sqrt(self.confidence / deviation)
        return softmax(self.log_prior - rate * losses)


@dataclass(frozen=True, repr=False)
class Ensemble(Learner):
    """`tuned` fills in the three parts. Row i of the state's `points` is base learner i's."""

    base: Any = derived()
    step_sizes: Array = derived()
    meta: ExponentialWeights = derived()

    def base_update(self, i: int, state: State, gradient: Array, domain: Domain) -> Any:
        """The next state of base learner i, which has the pool's step size i."""
        return with_step(self.base, self.step_sizes, i).update(state, gradient, domain)

    def copies(self, start: Array) -> Array:
        """The start, once for each base learner."""
        return start[None].repeat(len(self.step_sizes), axis=0)


def tuned_as_sword(learner: Any, setting: Setting, base: Learner, largest_step: float) -> Any:
    """Paper A's pool, eq. (19), and its meta rate. `largest_step` is in units of 1/L."""
    known = {
        n: setting.constant(learner, n, positive=True)
        for n in ("smoothness", "gradient_bound", "horizon")
    }
    cap, diameter = largest_step / known["smoothness"], setting.diameter or 1.0
    smallest = diameter / (known["gradient_bound"] * math.sqrt(8 * known["horizon"]))
    count = max(1, math.ceil(math.log2(cap / smallest)) + 1)
    prior = np.full(count, 1 / count)
    if learner.meta_rate:
        meta = ExponentialWeights(prior, learner.meta_rate)
    else:
        meta = ExponentialWeights(prior, cap / diameter**2, math.log(count) / diameter**2)
    pool = np.minimum(cap, smallest * 2.0 ** np.arange(count))
    return with_derived(replace(learner, **known), base=base, step_sizes=pool, meta=meta)
