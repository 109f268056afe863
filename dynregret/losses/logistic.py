"""Logistic regression, one sample a round."""

import math
from typing import Any

import numpy as np

from .._compile import inline
from .._support.inputs import Array
from .._support.sealed import read_only
from ..domains import Domain
from ..interval import Interval
from .one_sample import OneSampleLoss


class Logistic(OneSampleLoss):
    """f_t(x) = log(1 + exp(−y_t⟨z_t, x⟩)) + (ridge/2)‖x‖², with labels ±1 or 0/1."""

    compiled = True
    steepest_bend = 0.25

    def __init__(self, features: Any, labels: Any, ridge: float = 0.0) -> None:
        super().__init__(features, labels, ridge, "labels")
        labels = self.targets
        negative = labels[np.argmax(labels != 1)]  # the first label that is not 1 names the class
        wrong = (labels != 1) & ((labels != negative) | (negative not in (0, -1)))
        if wrong.any():
            t = np.argmax(wrong)
            raise ValueError(
                f"labels must be two classes, ±1 or 0/1, but round {t + 1} has {labels[t]:g}"
            )
        self.targets = read_only(np.where(labels == 1, 1.0, -1.0))

    def link(self, t: int, margin: float) -> float:
        score = self.targets[t] * margin
        return float(max(-score, 0.0) + math.log1p(math.exp(-abs(score))))

    def slope(self, t: int, margin: float) -> float:
        score = self.targets[t] * margin
        odds = math.exp(-abs(score))
        return float(-self.targets[t] * (odds if score > 0 else 1.0) / (1 + odds))

    def bend(self, t: int, low: float, high: float) -> tuple[float, float]:
        return _bend_at(max(-low, high)), _bend_at(max(low, -high, 0.0))

    def bend_changes(self, t: int, low: float, high: float) -> tuple[float, float]:
        most = self.bend(t, low, high)[1]  # σ'' = σ'(1 − 2σ), and its derivative is σ'(1 − 6σ')
        return most, most

    def link_program(self, margins: Any) -> Any:
        import cvxpy as cp

        return cp.logistic(-cp.multiply(self.targets, margins))

    def descent_directions(self) -> Array | None:
        return None if self.ridge else self.targets[:, None] * self.features

    def function_changes(self, domain: Domain) -> Interval:
        return OneSampleLoss.function_changes(self._all_positive(), domain)

    def gradient_changes(self, domain: Domain) -> Interval:
        return OneSampleLoss.gradient_changes(self._all_positive(), domain)

    def _all_positive(self) -> "Logistic":
        """The same losses with every label 1, so that like rounds have like features."""
        return Logistic(self.targets[:, None] * self.features, np.ones(self.rounds), self.ridge)


@inline
def _bend_at(distance: float) -> float:
    odds = math.exp(-distance)
    return odds / (1 + odds) ** 2
