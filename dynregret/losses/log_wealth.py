"""Portfolio selection."""

from typing import Any

import numpy as np

from .._inputs import Array, as_rows
from .._rounding import rounding_unit
from .._rows import row_dots
from ..domains import Domain, Simplex
from ..interval import Interval
from .one_sample import OneSampleLoss


class LogWealth(OneSampleLoss):
    """f_t(x) = −log⟨r_t, x⟩, where r_t holds each asset's price divided by its previous price."""

    regular_everywhere = False

    def __init__(self, price_relatives: Any) -> None:
        relatives = as_rows("price_relatives", price_relatives)
        if (relatives <= 0).any():
            t, i = np.argwhere(relatives <= 0)[0]
            raise ValueError(
                "price_relatives must be > 0, "
                f"but round {t + 1}, column {i} has {relatives[t, i]:g}"
            )
        super().__init__(relatives, np.zeros(len(relatives)))

    def link(self, t: int, margin: float) -> float:
        return float(-np.log(margin))

    def slope(self, t: int, margin: float) -> float:
        return -1 / margin

    def bend(self, t: int, low: float, high: float) -> tuple[float, float]:
        return (1 / high**2, 1 / low**2) if low > 0 else (0.0, np.inf)

    def bend_changes(self, t: int, low: float, high: float) -> tuple[float, float]:
        return (2 / low**3, 6 / low**4) if low > 0 else (np.inf, np.inf)

    def link_program(self, margins: Any) -> Any:
        import cvxpy as cp

        return -cp.log(margins)

    def require_defined_on(self, domain: Domain) -> None:
        least = self.margins(domain)[0]
        if (least <= 0).any():
            t = np.argmax(least <= 0)
            raise ValueError(
                f"LogWealth needs ⟨r, x⟩ > 0 on the whole domain, but on {domain} it falls to "
                f"{least[t]:.4g} in round {t + 1}; portfolios live on Simplex()"
            )

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        steepest = row_dots(self.features, self.features) / self.margins(domain)[0] ** 2
        return np.zeros(self.rounds), steepest

    def curvature_near(self, gradient_norms: Array, smoothness: Array) -> Array:
        return gradient_norms**2

    def is_nonnegative(self) -> bool:
        return False

    def descent_directions(self) -> Array:
        return self.features

    def function_changes(self, domain: Domain) -> Interval:
        if not isinstance(domain, Simplex):
            return super().function_changes(domain)
        # A ratio of linear functions is extreme at a vertex.
        largest = abs(np.log(self.features[1:] / self.features[:-1])).max(axis=1)
        return Interval(largest, largest, rounding_unit(1) * (largest + (largest > 0)))

    def gradient_changes(self, domain: Domain) -> Interval:
        # The gradient ignores a common factor of r_t, and without it like rounds look alike.
        leveled = LogWealth(self.features / self.features.max(axis=1, keepdims=True))
        return OneSampleLoss.gradient_changes(leveled, domain)
