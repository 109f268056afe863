"""The convex hull of finitely many points."""

from contextlib import suppress
from typing import Any

import numpy as np

from .._support.inputs import Array, as_rows
from .._support.labels import axes_of
from .._support.rounding import rounding_unit
from .._support.rows import row_norms
from .._support.sealed import read_only
from ._newton_steps import least_on_simplex
from ._polytopes import maximize_on_vertices
from .base import Domain, Ends, Order


class ConvexHull(Domain):
    """All weighted means of the rows of `vertices`, of which some may lie inside the others."""

    def __init__(self, vertices: Any) -> None:
        self.vertices = read_only(as_rows("vertices", vertices))
        self.coordinates = axes_of("vertices", vertices, 2)[1]
        self.dim = self.vertices.shape[1]
        self._fill_in(slice(None), self.dim)

    def _fill_in(self, order: Order, dim: int) -> None:
        self.vertices = read_only(np.ascontiguousarray(self.vertices[:, order]))
        self.center = read_only(self.vertices.mean(axis=0))
        self.diameter = float(max(row_norms(self.vertices - v).max() for v in self.vertices))

    def nearest(self, y: Array) -> Array:
        return _nearest_mean(self.vertices, y) if np.isfinite(y).all() else np.full(len(y), np.nan)

    def support_point(self, direction: Array) -> Array:
        heights = (self.vertices - self.center) @ direction
        return _nearest_mean(self.vertices[~(heights < heights.max())], self.center)

    def support(self, directions: Array) -> Array:
        return (directions @ (self.vertices - self.center).T).max(axis=1)  # type: ignore[no-any-return, unused-ignore]

    @property
    def outer_radius(self) -> float:
        return float(row_norms(self.vertices - self.center).max())

    def tangent(self, gradients: Array) -> Array:
        _, sizes, axes = np.linalg.svd(self.vertices - self.center, full_matrices=False)
        along = axes[sizes > 4 * rounding_unit(len(self.vertices)) * self.extent]
        return gradients @ along.T @ along  # type: ignore[no-any-return, unused-ignore]

    def constraints(self, points: Any) -> list[Any]:
        import cvxpy as cp

        weights = cp.Variable((points.shape[0], len(self.vertices)), nonneg=True)
        return [points == weights @ self.vertices, weights.sum(axis=1) == 1]

    def farthest(self, points: Array) -> Ends:
        distance = np.max([row_norms(points - vertex) for vertex in self.vertices], axis=0)
        return distance, distance

    def maximize(self, hessians: Array, slopes: Array, convex: bool) -> Ends:
        at_vertices = maximize_on_vertices(self.vertices - self.center, hessians, slopes)
        if convex:
            return at_vertices, at_vertices
        lower, upper = super().maximize(hessians, slopes, convex)
        return np.maximum(lower, at_vertices), upper

    def __repr__(self) -> str:
        return f"ConvexHull({len(self.vertices)} vertices in dimension {self.dim})"


def _nearest_mean(vertices: Array, y: Array) -> Array:
    offsets = (vertices - y).T
    if len(vertices) == 1 or not (reach := abs(offsets).max()):
        return vertices[0].copy()  # type: ignore[no-any-return]
    edges = (vertices - vertices[0]).T
    size, weights = (
        abs(edges).max() or 1.0,
        np.eye(len(vertices))[abs(offsets).max(axis=0).argmin()],
    )
    if reach < 10 * size:
        with suppress(RuntimeError):  # SciPy's limit on iterations; the method below has none
            return _weights_nearest_zero(offsets / reach) @ vertices
    # From far away, that would lose the shape of the hull in the distance to it.
    slopes = (weights @ vertices - y) @ edges
    return least_on_simplex(edges / size, slopes / size**2, weights) @ vertices


def _weights_nearest_zero(columns: Array) -> Array:
    weights = _least_squares_weights(columns)
    if 1e-14 < (miss := np.linalg.norm(columns @ weights)) < 1e-6:
        # In a thin hull the solver stops short of a point inside. Stretched round, the hull
        # contains the same points.
        _, sizes, axes = np.linalg.svd(columns, full_matrices=False)
        again = _least_squares_weights(axes[sizes > 1e-14])
        if np.linalg.norm(columns @ again) < miss:
            return again
    return weights


def _least_squares_weights(columns: Array) -> Array:
    """The w ≥ 0 that minimises ‖Σ w_i c_i‖² + (Σw − 1)² is a multiple of the best weights."""
    from scipy.optimize import nnls

    matrix = np.vstack([columns, np.ones(columns.shape[1])])
    weights: Array = nnls(matrix, np.eye(len(matrix))[-1], maxiter=20 * columns.shape[1])[0]
    return weights / float(weights.sum())
