"""Newton's method for F(x) = Σ φ_t(⟨z_t, x⟩) + ridge terms, with a certificate.

Gradient steps stall when features come in very different units, and so does a certificate that
knows only the gradient. Neither this method nor its certificate depends on the units.
"""

import numpy as np

from .._support.inputs import Array
from .._support.rounding import EPS, rounding_unit
from ..domains import Domain
from ..losses._spectra import scaled_svd
from ..losses.one_sample import OneSampleLoss

# Shares of each coordinate's curvature that are added to it, so that every step exists.
FIRST_DAMPING, LEAST_DAMPING = 1e-10, 1e-40


def newton(samples: OneSampleLoss, domain: Domain, x: Array) -> tuple[Array, float]:
    """A minimizer of F from the start x, and an upper end of its excess over the minimum."""
    z, damping, idle = samples.features, FIRST_DAMPING, 0
    here = _Expansion(samples, x)
    for steps_left in range(200 + 10 * len(x), -1, -1):
        found = domain.newton_step(here.damped_root(damping), here.gradient, here.x)
        if found is None:
            return here.x, np.inf
        y, held = found
        move = y - here.x
        stationary = (abs(here.gradient - held) <= here.gradient_noise).all()
        # Values stop telling progress long before gradients do, but not for many steps.
        idle = idle + 1 if -(here.gradient @ move) <= here.value_noise else 0
        if (stationary and idle) or idle > 4 or not steps_left or not np.isfinite(move).all():
            break
        share = _line_search(samples, here, move, z @ move)
        here = _Expansion(samples, y if share == 1 else here.x + share * move)
        damping = max(damping / 1e3, LEAST_DAMPING) if share > 0.5 else damping
    return here.x, _excess(samples, domain, here, held)


class _Expansion:
    """F's derivatives at x, and the rounding in them."""

    def __init__(self, samples: OneSampleLoss, x: Array) -> None:
        z, self.x, self.ridge = samples.features, x, samples.rounds * samples.ridge
        self.features, self.margins = z, z @ x
        self.values, self.slopes, self.bends = samples.links_at(self.margins)
        self.gradient = self.slopes @ z + self.ridge * x
        sizes, unit = abs(z), rounding_unit(len(x))
        shifts = sizes @ abs(x)  # rounding moves each margin by this many units
        pulls = (abs(self.slopes) + self.bends * shifts) @ sizes + self.ridge * abs(x)
        self.gradient_noise = 4 * EPS * pulls
        terms = abs(self.values).sum() + abs(self.slopes) @ shifts + self.ridge * x @ x
        self.value_noise = unit * terms + unit**2 * (self.bends @ shifts**2)

    def rows(self, bends: Array) -> Array:
        """A matrix R whose RᵀR is the Hessian, if the links have these second derivatives."""
        ridge_rows = np.sqrt(self.ridge) * np.eye(len(self.x))
        return np.vstack([np.sqrt(bends)[:, None] * self.features, ridge_rows])

    def damped_root(self, damping: float) -> Array:
        triangle = np.linalg.qr(self.rows(self.bends), "r")
        curved, plain = (np.linalg.norm(rows, axis=0) for rows in (triangle, self.features))
        sizes = np.where(curved > 1e-100 * plain, curved, np.where(plain > 0, plain, 1.0))
        return np.vstack([triangle, np.diag(np.sqrt(damping) * sizes)])


def _line_search(samples: OneSampleLoss, here: _Expansion, move: Array, along: Array) -> float:
    """The share of the move, at most 1, at which F is least."""
    from scipy.optimize import brentq

    def slope(share: float) -> float:
        slopes = samples.links_at(here.margins + share * along)[1]
        return float(slopes @ along + here.ridge * (here.x + share * move) @ move)

    # A move that sets out uphill is below the rounding of the slope, and harmless.
    if not slope(0.0) < 0 or slope(1.0) <= -1e-3 * slope(0.0) * (here.bends.min() > 0):
        return 1.0
    return float(brentq(slope, 0.0, 1.0, xtol=1e-300, maxiter=200, disp=False))


def _excess(samples: OneSampleLoss, domain: Domain, here: _Expansion, held: Array) -> float:
    """Split the gradient as held + r. With H the Hessian and y anywhere in X,

        F(x) − F(y) ≤ ⟨held, x − y⟩ + rᵀH⁻¹r,

    if every link keeps half of its curvature within twice the step H⁻¹r. A link that does not is
    taken as straight, or left out if its value is at rounding level already. Whatever part of r
    meets no curvature joins `held`.
    """
    z, bends, slopes, left_out = samples.features, here.bends, here.slopes, 0.0
    for _ in range(10):
        residual = slopes @ z + here.ridge * here.x - held
        weights, axes, scales = scaled_svd(here.rows(bends))
        along = (residual / scales) @ axes
        step = axes @ np.divide(along, weights, out=0 * along, where=weights > 0) / scales
        steady = samples.links_at(here.margins, 2 * abs(z @ step))[2] >= bends / 2
        if steady.all():
            straight = axes @ (along * (weights == 0))
            noise = abs(axes[:, weights == 0]) @ (
                4 * here.gradient_noise / scales @ abs(axes[:, weights == 0])
            )
            held = held + straight * scales * (abs(straight) > noise)
            linear = held @ (here.x - domain.support_point(-held))
            return float(max(linear, 0.0) + abs(residual @ step) + left_out)
        tiny = ~steady & (here.values - samples.floor <= 4 * here.value_noise)
        left_out += (here.values[tiny] - samples.floor).sum()
        bends, slopes = bends * steady, slopes * ~tiny
    return np.inf
