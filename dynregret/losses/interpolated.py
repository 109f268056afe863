"""Smooth convex losses through given points, as a worst case prescribes them."""

import numpy as np

from .._support.inputs import Array
from .._support.rounding import rounding_unit
from .._support.rows import row_norms
from .._support.sealed import read_only
from ..domains import Domain
from ..domains._newton_steps import least_on_simplex
from ..interval import Interval
from .base import Loss


class Interpolated(Loss):
    """f_t has the given values and gradients at its points, if any L-smooth, λ-strongly convex
    function does. It is such a function in any case.

    Without the part λ‖x‖²/2, and with ℓ = L − λ, it is the largest value of
    Σ w_i (f_i + ⟨g_i, x − x_i⟩ + ‖g_i‖²/(2ℓ)) − ‖Σ w_i g_i‖²/(2ℓ) over weights w in the simplex.
    """

    per_round = ("slopes", "heights")
    regular_everywhere = True

    def __init__(
        self, points: Array, values: Array, gradients: Array, smoothness: float, convexity: float
    ) -> None:
        """The arrays have shapes (T, n, d), (T, n) and (T, n, d). Each round's first gradient is
        met exactly, even if the data are slightly off."""
        self.rounds, _, self.dim = points.shape
        self.convexity, self.excess = convexity, smoothness - convexity
        slopes = gradients - convexity * points
        values = values - convexity / 2 * (points**2).sum(axis=2)
        turns = ((slopes - slopes[:, :1]) ** 2).sum(axis=2) / (2 * self.excess)
        values[:, 0] = (values + (slopes * (points[:, :1] - points)).sum(axis=2) + turns).max(
            axis=1
        )
        heights = values + (slopes * (slopes / (2 * self.excess) - points)).sum(axis=2)
        self.slopes, self.heights = read_only((slopes, heights))

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        slopes = self.slopes[t]
        planes, size = self.heights[t] + slopes @ x, abs(slopes).max() or 1.0
        start = np.eye(len(planes))[planes.argmax()]
        pulls = slopes @ (start @ slopes) - self.excess * planes
        weights = least_on_simplex(slopes.T / size, pulls / size**2, start)
        slope = weights @ slopes
        value = weights @ planes - slope @ slope / (2 * self.excess) + self.convexity / 2 * (x @ x)
        return float(value), slope + self.convexity * x

    def displacement(self, t: int, x: Array) -> Array:
        return abs(x) + abs(self.slopes[t]).max(axis=0) / self.excess  # type: ignore[no-any-return, unused-ignore]

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        return np.full(self.rounds, self.convexity), np.full(
            self.rounds, self.convexity + self.excess
        )

    def gradient_norms(self, domain: Domain) -> Interval:
        """The gradient is a mean of the slopes, plus λx."""
        slopes = self.slopes.reshape(-1, self.dim)
        upper = (
            self.convexity * domain.farthest(-slopes / self.convexity)[1]
            if self.convexity
            else row_norms(slopes)
        )
        upper = upper.reshape(self.rounds, -1).max(axis=1)
        lower = row_norms(
            np.array([self.gradient_at(t, domain.center) for t in range(self.rounds)])
        )
        return Interval.bracket(lower, upper, rounding_unit(self.dim) * upper)
