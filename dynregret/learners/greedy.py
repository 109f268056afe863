"""The greedy strategy: paper B, eq. (13)."""

from dataclasses import dataclass
from typing import Any

from .._support.inputs import Array
from ..domains import Domain
from .base import Decision, Learner, State


@dataclass(frozen=True, repr=False)
class Greedy(Learner):
    """x_{t+1} = argmin f_t. Of several minimizers, it plays the one nearest the domain's center."""

    compiled = True
    needs_loss, uses_gradient = True, False

    def begin(self, start: Array, domain: Domain) -> State:
        return Decision(start)

    def advance(self, state: Decision, t: int, gradient: Array, loss: Any, domain: Domain) -> State:
        return Decision(loss.minimizer(t))
