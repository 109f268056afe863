"""Portfolio selection."""

import warnings
from typing import Any

import numpy as np

from .._support.inputs import Array, as_rows
from .._support.labels import axes_of
from .._support.rounding import rounding_unit
from .._support.rows import row_dots
from ..domains import Domain
from ..domains.simplex import is_whole_simplex
from ..interval import Interval
from .one_sample import OneSampleLoss

IMPLAUSIBLE_GAIN = 3  # the factor by which no asset grows round after round


class LogWealth(OneSampleLoss):
    """f_t(x) = −log⟨r_t, x⟩, where r_t holds each asset's price divided by its previous price."""

    compiled = True
    regular_everywhere = False
    floor = -np.inf

    def __init__(self, price_relatives: Any) -> None:
        relatives = as_rows("price_relatives", price_relatives)
        if (relatives <= 0).any():
            t, i = np.argwhere(relatives <= 0)[0]
            raise ValueError(
                "price_relatives must be > 0, "
                f"but round {t + 1}, column {i} has {relatives[t, i]:g}"
                "; if these are returns, pass 1 + returns"
            )
        _require_relatives(relatives)
        super().__init__(relatives, np.zeros(len(relatives)), 0.0)
        self.round_labels, self.coordinates = axes_of("price_relatives", price_relatives, 2)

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

    def curvature_near(self, gradient_norms: Any, smoothness: Any) -> Any:
        return gradient_norms**2

    def stretch(self, t: int, sizes: Array, gradient: Array, root: float) -> float:
        return float(np.abs(gradient) @ sizes)  # the Hessian is the gradient times itself

    def is_nonnegative(self) -> bool:
        return False

    def descent_directions(self) -> Array:
        return self.features

    def function_changes(self, domain: Domain) -> Interval:
        if not is_whole_simplex(domain):
            return super().function_changes(domain)
        # A ratio of linear functions is extreme at a vertex.
        largest = abs(np.log(self.features[1:] / self.features[:-1])).max(axis=1)
        return Interval(largest, largest, rounding_unit(1) * (largest + (largest > 0)))

    def gradient_changes(self, domain: Domain) -> Interval:
        # The gradient ignores a common factor of r_t, and without it like rounds look alike.
        leveled = LogWealth(self.features / self.features.max(axis=1, keepdims=True))
        return OneSampleLoss.gradient_changes(leveled, domain)


def _require_relatives(relatives: Array) -> None:
    """Prices are the usual mistake. Rare data do look like them, such as the odds of a race."""
    advice = "look like prices: pass prices[1:] / prices[:-1], or (prices / prices.shift())[1:]"
    if relatives.min() > IMPLAUSIBLE_GAIN:
        raise ValueError(
            f"price_relatives {advice}. If every asset truly gains more than {IMPLAUSIBLE_GAIN}× "
            "in every round, divide them by a constant, which changes no regret"
        )
    if len(relatives) > 2 and ((relatives > IMPLAUSIBLE_GAIN).mean(axis=0) > 0.9).any():
        warnings.warn(f"some price_relatives {advice}", stacklevel=4)
