"""The probability simplex."""

import itertools
import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._support.inputs import Array
from .._support.rows import apply, row_dots
from .._support.sealed import read_only
from ._newton_steps import step_between
from ._polytopes import Face, longest_path, maximize_on_faces
from .base import Domain, Ends, Order

MAX_FACE_DIM = 10  # 2^d faces


def is_whole_simplex(domain: Domain) -> bool:
    """And not a subclass that projects on a part of it."""
    return type(domain).nearest is Simplex.nearest


class Simplex(Domain):
    """{x : x ≥ 0, Σ x_i = 1}."""

    compiled = True

    def _fill_in(self, order: Order, dim: int) -> None:
        self.center = read_only(np.full(dim, 1 / dim))
        self.diameter = math.sqrt(2) if dim > 1 else 0.0

    def nearest(self, y: Array) -> Array:
        """max(y − θ, 0), with the level θ that makes it sum to 1.

        The level for a set of entries is at most θ, and the entries above it are a better set.
        The first set is that of the entries that are not negative.
        """
        if y @ y > 16 or np.max(y) < 0:  # beside huge entries, the 1 would be lost
            y = y - np.max(y)
        level = (np.sum(np.maximum(y, 0.0)) - 1) / np.sum(1.0 * (y >= 0))
        while True:
            above = 1.0 * (y > level)
            raised = (above @ y - 1) / np.sum(above)
            if not raised > level:
                break
            level = raised
        return np.maximum(y - level, 0.0)  # type: ignore[no-any-return]

    def support_point(self, direction: Array) -> Array:
        best = direction == np.max(direction)
        return best / np.sum(best)  # type: ignore[no-any-return]

    @property
    def outer_radius(self) -> float:
        return math.sqrt(1 - 1 / len(self.center))

    @property
    def rounding_length(self) -> float:
        return 1.0

    def tangent(self, gradients: Array) -> Array:
        return gradients - gradients.mean(axis=1, keepdims=True)  # type: ignore[no-any-return, unused-ignore]

    def constraints(self, points: Any) -> list[Any]:
        return [points >= 0, points.sum(axis=1) == 1]

    def support(self, directions: Array) -> Array:
        return self.tangent(directions).max(axis=1)  # type: ignore[no-any-return, unused-ignore]

    def newton_step(self, root: Array, gradient: Array, x: Array) -> tuple[Array, Array]:
        step, held = step_between(root, gradient, -x, np.full(len(x), np.inf), sums_to_zero=True)
        y = np.maximum(x + step, 0.0)
        return y / y.sum(), held

    def farthest(self, points: Array) -> Ends:
        offsets = points.copy()
        offsets[np.arange(len(points)), points.argmin(axis=1)] -= 1
        distance = np.sqrt(row_dots(offsets, offsets))
        return distance, distance

    def maximize(self, hessians: Array, slopes: Array, convex: bool) -> Ends:
        # On the simplex the objective is xᵀBx, with B_ij = ½(e_i − c)ᵀQ(e_j − c) + ½(q_i + q_j).
        pull = apply(hessians, np.tile(self.center, (len(hessians), 1)))
        linear = self.tangent(slopes) - pull + (pull @ self.center)[:, None] / 2
        lower = (np.diagonal(hessians, axis1=1, axis2=2) / 2 + linear).max(axis=1)
        if convex:
            return lower, lower
        if len(self.center) <= MAX_FACE_DIM:
            exact = np.maximum(lower, maximize_on_faces(self._faces(), True, hessians, slopes))
            return exact, exact
        climbed, upper = super().maximize(hessians, slopes, convex)
        entrywise = (hessians + linear[:, :, None] + linear[:, None]).max(axis=(1, 2)) / 2
        return np.maximum(lower, climbed), np.minimum(upper, entrywise)

    def _faces(self) -> Iterator[Face]:
        vertices = np.eye(len(self.center)) - self.center
        for size in range(2, len(vertices) + 1):
            for first, *others in itertools.combinations(range(len(vertices)), size):
                yield vertices[[first]], vertices[others] - vertices[first]

    def maximize_cost(self, convex: bool) -> float:
        dim = len(self.center)
        if convex:
            return 100.0 + dim**2
        return 2.0**dim * 300 if dim <= MAX_FACE_DIM else super().maximize_cost(convex)

    def longest_paths(self, directions: Array, power: int) -> tuple[float, float] | None:
        allowed = directions == directions.max(axis=1, keepdims=True)
        length = longest_path(allowed, 1 - np.eye(len(self.center))) * 2 ** (power / 2)
        return length, length
