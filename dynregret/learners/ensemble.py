"""What Ader and the Swords share: a base learner for each step of a pool, and Hedge above them."""

import math
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np

from .._support.inputs import Array, as_number
from ..domains import Domain
from .base import Learner, Rule, Setting
from .mirrors import Entropy, Euclidean


class Ensemble(Rule):
    """Row i of the state's `points` is the base learner with step size `steps[i]`."""

    fields: ClassVar[tuple[str, ...]] = ("base", "meta", "steps", "log_prior")

    def __init__(self, steps: Array, prior: Array) -> None:
        self.base, self.meta = Euclidean(), Entropy()
        self.steps, self.prior, self.log_prior = steps, prior, np.log(prior)

    def weigh(self, rate: float, totals: Array, domain: Domain) -> Array:
        """p_i ∝ prior_i exp(−rate × totals_i).

        The step is from the prior, on the whole cumulative loss. Stepping from the previous
        weights with a changing rate is another algorithm, whose regret can be linear.
        """
        return self.meta.point(self.meta.step(self.log_prior, rate * totals, domain))

    def copies(self, start: Array) -> Array:
        return start[None].repeat(len(self.steps), axis=0)

    def steps_a_round(self) -> int:
        return 3 * len(self.steps)


class SwordEnsemble(Ensemble):
    """The pool and the meta rate of paper A, for a step cap of 1/(`caution` × L)."""

    fields = (*Ensemble.fields, "rate_cap", "confidence")

    def __init__(self, learner: "SwordLearner", diameter: float) -> None:
        cap = 1 / (learner.caution * learner.smoothness)
        diameter = diameter or 1.0  # on a single point any pool will serve
        smallest = diameter / (learner.gradient_bound * math.sqrt(8 * learner.horizon))
        count = max(1, math.ceil(math.log2(cap / smallest)) + 1)
        super().__init__(
            np.minimum(cap, smallest * 2.0 ** np.arange(count)), np.full(count, 1 / count)
        )
        self.rate_cap = learner.meta_rate or cap / diameter**2
        self.confidence = math.inf if learner.meta_rate else math.log(count) / diameter**2

    def rate(self, deviation: float) -> float:
        """The self-confident rate min(ε̄, √(ln N/(D²A))), where A = Σ‖g_s − M_s‖² so far."""
        if deviation * self.rate_cap**2 <= self.confidence:
            return self.rate_cap
        return float(np.sqrt(self.confidence / deviation))


class SwordLearner(Learner):
    caution: ClassVar[int]
    meta_rate: float | None
    gradient_bound: Any
    smoothness: Any
    horizon: Any

    def __post_init__(self) -> None:
        self._check(meta_rate=as_number, gradient_bound=as_number, smoothness=as_number)

    def tuned(self, setting: Setting) -> Self:
        names = ("smoothness", "gradient_bound", "horizon")
        return replace(self, **{n: setting.constant(self, n, positive=True) for n in names})  # type: ignore[type-var]
