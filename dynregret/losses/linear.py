"""Linear losses."""

from typing import Any

import numpy as np

from .._support.inputs import Array, as_rows
from .._support.labels import axes_of
from .._support.rounding import rounding_unit
from .._support.rows import row_norms
from ..domains import Domain
from ..interval import Interval
from ._maxima import largest_affine
from .base import Loss


class Linear(Loss):
    """f_t(x) = ⟨w_t, x⟩."""

    compiled = True
    fields = per_round = ("weights",)
    regular_everywhere = True

    def __init__(self, weights: Any) -> None:
        self.weights = as_rows("weights", weights)
        self.rounds, self.dim = self.weights.shape
        self.round_labels, self.coordinates = axes_of("weights", weights, 2)

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        # The factor copies the row, since a user's learner may write into its gradient.
        return float(self.weights[t] @ x), 1.0 * self.weights[t]

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        return np.zeros(self.rounds), np.zeros(self.rounds)

    def minimizers(self, domain: Domain) -> Array:
        return domain.support_points(-self.weights)

    def descent_directions(self) -> Array:
        return -self.weights

    def program(self, points: Any, domain: Domain) -> Any:
        import cvxpy as cp

        scales = row_norms(self.weights)[:, None] * domain.outer_radius
        return cp.sum(cp.multiply(self.weights / np.where(scales > 0, scales, 1.0), points))

    def total(self) -> Loss:
        # Summed in sorted order, so that columns holding the same numbers tie exactly.
        return Linear(np.sort(self.weights, axis=0).sum(axis=0, keepdims=True))

    def gradient_norms(self, domain: Domain) -> Interval:
        return _norms(self.weights)

    def function_changes(self, domain: Domain) -> Interval:
        changes = self.weights[1:] - self.weights[:-1]
        size = row_norms(changes) * np.linalg.norm(domain.center)
        return largest_affine(domain, changes @ domain.center, changes, size)

    def gradient_changes(self, domain: Domain) -> Interval:
        return _norms(self.weights[1:] - self.weights[:-1])


def _norms(rows: Array) -> Interval:
    norms = row_norms(rows)
    return Interval(norms, norms, rounding_unit(rows.shape[1]) * norms)
