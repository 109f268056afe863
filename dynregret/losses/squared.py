"""Least squares, one sample a round."""

from typing import Any

import numpy as np

from .._support.inputs import Array
from .._support.rows import row_norms
from ..domains import Domain
from ..interval import Interval
from ._maxima import largest_norm
from .one_sample import OneSampleLoss

MAX_MATRIX_DIM = 12  # beyond it, G with a ridge is bracketed without forming each Hessian


class Squared(OneSampleLoss):
    """f_t(x) = ½(⟨z_t, x⟩ − y_t)² + (ridge/2)‖x‖²."""

    compiled = True

    def __init__(self, features: Any, targets: Any, ridge: float = 0.0) -> None:
        super().__init__(features, targets, ridge)

    def link(self, t: int, margin: float) -> float:
        return float((margin - self.targets[t]) ** 2 / 2)

    def slope(self, t: int, margin: float) -> float:
        return float(margin - self.targets[t])

    def bend(self, t: int, low: float, high: float) -> tuple[float, float]:
        return 1.0, 1.0

    def link_program(self, margins: Any) -> Any:
        return (margins - self.targets) ** 2 / 2

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        convexity, smoothness = super().curvature(domain)
        return smoothness if self.dim == 1 else convexity, smoothness

    def gradient_norms(self, domain: Domain) -> Interval:
        if not self.ridge or self.dim > MAX_MATRIX_DIM:
            return super().gradient_norms(domain)
        z, center = self.features, domain.center
        hessians = z[:, :, None] * z[:, None] + self.ridge * np.eye(self.dim)
        at_center = (z @ center - self.targets)[:, None] * z + self.ridge * center
        size = row_norms(at_center) + self.curvature(domain)[1] * domain.extent
        return largest_norm(domain, hessians, at_center, size)
