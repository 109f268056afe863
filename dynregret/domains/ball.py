"""The Euclidean ball."""

from typing import Any

import numpy as np

from .._support.inputs import Array, as_number, as_point
from .._support.labels import axes_of
from .._support.rounding import EPS
from .._support.rows import row_norms
from .._support.sealed import read_only
from ._newton_steps import step_in_ball
from ._trust_region import maximize_on_ball
from .base import Domain, Ends, Order, brief


class Ball(Domain):
    """{x : ‖x − center‖ ≤ radius}."""

    compiled = True
    fields = ("radius", "center", "diameter", "at_origin")

    def __init__(self, radius: float = 1.0, center: Any = 0.0) -> None:
        self.radius = as_number("radius", radius)
        if not 1e-100 <= self.radius <= 1e100:
            raise ValueError(f"radius must lie between 1e-100 and 1e100, not {self.radius:g}")
        self.center = read_only(as_point("center", center))
        self.dim = len(self.center) if np.ndim(center) else None
        self.coordinates = axes_of("center", center, 1)[0]
        self.diameter = 2 * self.radius
        self.at_origin = not self.center.any()

    def _fill_in(self, order: Order, dim: int) -> None:
        self.center = read_only(np.full(dim, self.center[order]))

    def nearest(self, y: Array) -> Array:
        away = y if self.at_origin else y - self.center
        squared = float(away @ away)
        if squared <= self.radius**2:
            return y
        if squared == np.inf:
            return self.support_point(away)
        shrink: float = self.radius / np.sqrt(squared)
        return shrink * away if self.at_origin else self.center + shrink * away

    def support_point(self, direction: Array) -> Array:
        largest = float(np.max(np.abs(direction)))
        if largest == 0:
            return self.center.copy()
        scaled = direction / largest  # so that its square neither overflows nor vanishes
        stretch = self.radius / float(np.sqrt(scaled @ scaled))
        return self.center + stretch * scaled

    @property
    def outer_radius(self) -> float:
        return self.radius

    @property
    def rounding_length(self) -> float:
        return 0.0 if self.at_origin else float(np.linalg.norm(self.center))

    def constraints(self, points: Any) -> list[Any]:
        import cvxpy as cp

        return [cp.norm((points - self.center[None]) / self.radius, 2, axis=1) <= 1]

    def support(self, directions: Array) -> Array:
        return self.radius * row_norms(directions)

    def newton_step(self, root: Array, gradient: Array, x: Array) -> tuple[Array, Array]:
        step, held = step_in_ball(root, gradient, x - self.center, self.radius)
        # Projecting would round away a coordinate that is tiny beside the center's.
        misses = np.linalg.norm(x + step - self.center) > self.radius * (1 + 4 * EPS)
        return self.nearest(x + step) if misses else x + step, held

    def near_minimizers(self, hessian: Array, centers: Array) -> Array:
        # For fewer rows, the eigendecomposition costs more than the steps that it saves.
        points, enough = self.project_rows(centers), max(10_000 / len(hessian), len(hessian) / 10)
        if len(centers) >= enough and (outside := (points != centers).any(axis=1)).sum() >= enough:
            pulls = (centers[outside] - self.center) @ hessian
            points[outside] = self.center + maximize_on_ball(-hessian[None], pulls, self.radius)[2]
        return points

    def planar_images(self, first: Array, second: Array) -> tuple[Domain, Array, Array]:
        across, up = np.outer(first.any(axis=1), [1.0, 0]), np.outer(second.any(axis=1), [0, 1.0])
        return Ball(self.radius, [0, 0]), across, up

    def farthest(self, points: Array) -> Ends:
        distance = row_norms(points - self.center) + self.radius
        return distance, distance

    def maximize(self, hessians: Array, slopes: Array, convex: bool) -> Ends:
        return maximize_on_ball(hessians, slopes, self.radius)[:2]

    def maximize_cost(self, convex: bool) -> float:
        return 1e3 + 150.0 * len(self.center) ** 2

    def longest_paths(self, directions: Array, power: int) -> tuple[float, float] | None:
        if not directions.any(axis=1).all():
            return None
        length = float((row_norms(np.diff(self.support_points(directions), axis=0)) ** power).sum())
        return length, length

    def __repr__(self) -> str:
        return f"Ball(radius={self.radius:g}, center={brief(self.center)})"
