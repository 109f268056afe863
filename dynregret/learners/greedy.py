"""The greedy strategy, x_{t+1} = argmin f_t: paper B, eq. (13)."""

from dataclasses import dataclass

import numpy as np

from .._support.inputs import Array
from ..domains import Domain
from ..losses import Loss
from ..problem import Problem
from .base import Learner, Rule, Setting, State
from .oracle import Oracle


@dataclass(frozen=True, repr=False)
class Greedy(Learner):
    """Plays the last round's minimizer; of several, the one nearest the domain's center."""

    def rule(self, setting: Setting) -> Rule:
        problem = setting.problem
        return _Follow(np.empty((0, 1)) if problem is None else problem.minimizers)


class _Follow(Rule):
    fields = ("minimizers",)
    needs_loss, uses_gradient = True, False

    def __init__(self, minimizers: Array) -> None:
        self.minimizers = minimizers

    def advance(self, state: State, t: int, gradient: Array, loss: Oracle, domain: Domain) -> State:
        return (self.minimizers[min(t, len(self.minimizers) - 1)],)

    def for_streamed(self, loss: Loss, domain: Domain) -> Rule:
        return _Follow(Problem(loss, domain).minimizers)
