"""The axis-aligned box."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from .._support.inputs import Array, as_point
from .._support.labels import axes_of, first_labelled
from .._support.rows import row_norms
from .._support.sealed import read_only
from ._newton_steps import step_between
from ._polytopes import Face, longest_path, maximize_on_faces, maximize_on_vertices
from .base import Domain, Ends, Order, brief

MAX_VERTEX_DIM = 12  # 2^d vertices
MAX_FACE_DIM = 6  # 3^d faces


class Box(Domain):
    """{x : lower ≤ x ≤ upper}, coordinate by coordinate."""

    compiled = True
    fields = ("lower", "upper", "center", "diameter")

    def __init__(self, lower: Any, upper: Any) -> None:
        self.dim = next((len(end) for end in (lower, upper) if np.ndim(end)), None)
        self.coordinates = first_labelled(*axes_of("lower", lower, 1), *axes_of("upper", upper, 1))
        self.lower = as_point("lower", lower, self.dim, self.coordinates)
        self.upper = as_point("upper", upper, self.dim, self.coordinates)
        if (self.lower > self.upper).any():
            i = np.argmax(self.lower > self.upper)
            raise ValueError(
                f"the box is empty: lower is {self.lower[i]:g} and upper is {self.upper[i]:g} "
                f"in coordinate {i + 1}"
            )
        if max(abs(self.lower).max(), abs(self.upper).max()) > 1e100:
            raise ValueError("lower and upper must lie between -1e100 and 1e100")
        self._fill_in(slice(None), len(self.lower))

    def _fill_in(self, order: Order, dim: int) -> None:
        self.lower = read_only(np.full(dim, self.lower[order]))
        self.upper = read_only(np.full(dim, self.upper[order]))
        self.center = read_only((self.lower + self.upper) / 2)
        self.half_widths = read_only((self.upper - self.lower) / 2)
        self.diameter = 2 * float(np.sqrt(self.half_widths @ self.half_widths))

    def nearest(self, y: Array) -> Array:
        return np.clip(y, self.lower, self.upper)

    def support_point(self, direction: Array) -> Array:
        return np.where(direction > 0, self.upper, np.where(direction < 0, self.lower, self.center))

    @property
    def outer_radius(self) -> float:
        return self.diameter / 2

    @property
    def rounding_length(self) -> float:
        return 0.0

    def tangent(self, gradients: Array) -> Array:
        return gradients if self.half_widths.all() else gradients * (self.half_widths > 0)

    def constraints(self, points: Any) -> list[Any]:
        return [points >= self.lower[None], points <= self.upper[None]]

    def support(self, directions: Array) -> Array:
        return abs(directions) @ self.half_widths

    def newton_step(self, root: Array, gradient: Array, x: Array) -> tuple[Array, Array]:
        low, high = self.lower - x, self.upper - x
        step, held = step_between(root, gradient, low, high, sums_to_zero=False)
        y = np.where(step == low, self.lower, np.where(step == high, self.upper, x + step))
        return self.nearest(y), held

    def farthest(self, points: Array) -> Ends:
        distance = row_norms(abs(points - self.center) + self.half_widths)
        return distance, distance

    def maximize(self, hessians: Array, slopes: Array, convex: bool) -> Ends:
        dim, widths = len(self.center), self.half_widths
        diagonals = np.diagonal(hessians, axis1=1, axis2=2)
        coupling = abs(hessians) * (1 - np.eye(dim)) @ widths @ widths / 2
        if not coupling.any():
            exact = self._maximize_separable(diagonals, slopes)
        elif dim <= (MAX_VERTEX_DIM if convex else MAX_FACE_DIM):
            exact = maximize_on_vertices(_signs(dim) * widths, hessians, slopes)
            if not convex:
                exact = np.maximum(exact, maximize_on_faces(self._faces(), False, hessians, slopes))
        else:
            lower, upper = super().maximize(hessians, slopes, convex)
            return lower, np.minimum(upper, self._maximize_separable(diagonals, slopes) + coupling)
        return exact, exact

    def _maximize_separable(self, diagonals: Array, slopes: Array) -> Array:
        y = np.full(slopes.shape, self.half_widths)
        np.divide(abs(slopes), -diagonals, out=y, where=abs(slopes) < -diagonals * y)
        return ((diagonals * y / 2 + abs(slopes)) * y).sum(axis=1)  # type: ignore[no-any-return, unused-ignore]

    def _faces(self) -> Iterator[Face]:
        signs = _signs(len(self.center))
        for free in signs[1:] > 0:
            origins = signs[(signs[:, free] < 0).all(axis=1)] * self.half_widths
            yield origins, np.diag(2 * self.half_widths)[free]

    def maximize_cost(self, convex: bool) -> float:
        dim = len(self.center)
        if dim > (MAX_VERTEX_DIM if convex else MAX_FACE_DIM):
            return super().maximize_cost(convex)
        return 100 + (2.0**dim * dim if convex else 3.0**dim * 100)

    def longest_paths(self, directions: Array, power: int) -> tuple[float, float] | None:
        if power == 2:  # the sum of squares separates by coordinate
            length = sum(
                longest_path(np.column_stack([w <= 0, w >= 0]), (2 * half) ** 2 * (1 - np.eye(2)))
                for w, half in zip(directions.T, self.half_widths, strict=True)
            )
        elif len(self.center) <= MAX_FACE_DIM:
            signs = _signs(len(self.center))
            allowed = np.sign(directions) @ signs.T == (directions != 0).sum(axis=1)[:, None]
            distances = np.linalg.norm((signs[:, None] - signs) * self.half_widths, axis=2)
            length = longest_path(allowed, distances)
        else:
            return None
        return length, length

    def __repr__(self) -> str:
        return f"Box({brief(self.lower)}, {brief(self.upper)})"


def _signs(dim: int) -> Array:
    return np.array(list(itertools.product((-1.0, 1.0), repeat=dim)))
