"""Huber regression, one sample a round."""

from typing import Any

from .._support.inputs import as_number
from .one_sample import OneSampleLoss


class Huber(OneSampleLoss):
    """f_t(x) = h(⟨z_t, x⟩ − y_t) + (ridge/2)‖x‖².

    With δ the threshold, h(e) is e²/2 for |e| ≤ δ and δ(|e| − δ/2) beyond.
    """

    compiled = True
    fields = (*OneSampleLoss.fields, "threshold")

    def __init__(
        self, features: Any, targets: Any, threshold: float = 1.0, ridge: float = 0.0
    ) -> None:
        super().__init__(features, targets, ridge)
        self.threshold = as_number("threshold", threshold)

    def link(self, t: int, margin: float) -> float:
        slope = self.slope(t, margin)
        return float(slope * (margin - self.targets[t] - slope / 2))

    def slope(self, t: int, margin: float) -> float:
        return float(min(max(margin - self.targets[t], -self.threshold), self.threshold))

    def bend(self, t: int, low: float, high: float) -> tuple[float, float]:
        low, high = low - self.targets[t], high - self.targets[t]
        within = -self.threshold <= low and high <= self.threshold
        touches = low <= self.threshold and high >= -self.threshold
        return 1.0 if within else 0.0, 1.0 if touches else 0.0

    def link_program(self, margins: Any) -> Any:
        import cvxpy as cp

        return cp.huber(margins - self.targets, self.threshold) / 2
