"""The average of one-sample losses, whose minimizer is their best fixed point."""

from typing import Any

import numpy as np

from .._compile import Loop
from .._inputs import Array
from .._rounding import EPS
from .._rows import row_dots
from ..domains import Domain
from .base import STIFF, Average, noise_floor, range_projectors

NEWTON_STEPS = 200


class SampleAverage(Average):
    terms: Any

    def curved_directions(self) -> Array:
        return range_projectors((self.terms.features.T @ self.terms.features)[None])

    def solve_stiff_rounds(self, domain: Domain, starts: Array) -> Array:
        """Damped Newton steps, which features in very different units do not slow down."""
        z, x, damping = self.terms.features, starts[0], 1.0
        spectrum = self._spectrum(np.ones(self.count))[0]
        if not (spectrum[-1:] > STIFF * spectrum[spectrum > 0]).any():
            return starts
        steepest = self.terms.curvature(domain)[1] / np.where(z.any(axis=1), row_dots(z, z), 1.0)
        value, gradient, bends = self._expand(x)
        for _ in range(NEWTON_STEPS):
            weights, axes = self._spectrum(np.maximum(bends, damping * steepest))
            step = np.divide(axes @ gradient, weights, out=np.zeros(self.dim), where=weights > 0)
            trial = domain.nearest_by(weights / weights[-1], axes, x - step @ axes)
            if trial is None or damping > 1 or np.linalg.norm(trial - x) <= EPS * domain.diameter:
                break
            there = self._expand(trial)
            # The slope still tells progress when the values differ by less than their rounding.
            if there[0] < value or there[1] @ (trial - x) < 0:
                x, (value, gradient, bends), damping = trial, there, max(damping / 4, EPS)
            else:
                damping *= 16
        return x[None]  # type: ignore[no-any-return]

    def _expand(self, x: Array) -> tuple[float, Array, Array]:
        """The value and the gradient at x, and each link's second derivative."""
        z, ridge = self.terms.features, self.terms.ridge
        table = np.tile(z @ x, (3, 1))
        _to_derivatives(self.terms, table)
        return table[0].mean() + ridge / 2 * x @ x, table[1] @ z / self.count + ridge * x, table[2]

    def _spectrum(self, bends: Array) -> tuple[Array, Array]:
        """The Hessian's eigenvalues with noise set to 0, and its eigenvectors as rows."""
        z = self.terms.features
        hessian = z.T * bends @ z / self.count + self.terms.ridge * np.eye(self.dim)
        eigenvalues, axes = np.linalg.eigh(hessian)
        return eigenvalues * (eigenvalues > noise_floor(eigenvalues[None])[0]), axes.T


@Loop
def _to_derivatives(loss: Any, margins: Array) -> None:
    for t in range(len(loss.features)):
        margin = margins[0, t]
        margins[0, t], margins[1, t] = loss.link(t, margin), loss.slope(t, margin)
        margins[2, t] = loss.bend(t, margin, margin)[1]
