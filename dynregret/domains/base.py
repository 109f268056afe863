"""What every feasible set provides, and what follows from that alone."""

import copy
import inspect
from typing import Any, Self

import numpy as np

from .._compile import Loop, Piece, built_in_ancestor, fixed_lengths, is_built_in
from .._support.inputs import Array, as_number, as_point
from .._support.labels import UNLABELLED, Axis, axes_of, first_labelled, order_of
from .._support.rounding import rounding_unit
from .._support.rows import apply, row_dots, row_norms
from .._support.sealed import Sealed, read_only
from ._newton_steps import free_step
from ._trust_region import maximize_on_ball

Ends = tuple[Array, Array]  # a lower and an upper end for each row

Order = list[int] | slice  # picks the coordinates in a new order


class Domain(Piece, Sealed):
    """A closed, bounded, convex set X.

    A subclass gives `nearest`, `support_point` and a `diameter`. All else has a default.
    """

    fields: tuple[str, ...] = ("center", "diameter")
    dim: int | None = None
    coordinates = UNLABELLED
    diameter: float
    center: Array  # the default start, and what tied minimizers are nearest to

    def __init_subclass__(cls) -> None:
        """A ball with another projection is no ball, so it loses the shortcuts of one."""
        super().__init_subclass__()
        if not _inherits_another_shape(cls):
            return
        ours = built_in_ancestor(cls)
        for name in vars(ours).keys() & vars(Domain).keys() - {"nearest", "_fill_in", "fields"}:
            if not name.startswith("__") and inspect.getattr_static(cls, name) is vars(ours)[name]:
                is_support = name == "support_point"
                setattr(cls, name, _support_by_projection if is_support else vars(Domain)[name])

    def nearest(self, y: Array) -> Array:
        """Π(y), for a float64 vector that is not checked and must not be changed."""
        raise NotImplementedError(f"{type(self).__name__} needs a method nearest(y)")

    def support_point(self, direction: Array) -> Array:
        """A maximiser of ⟨direction, x⟩ over X; of several, the one nearest the center."""
        raise NotImplementedError(f"{type(self).__name__} needs a method support_point(direction)")

    def project(self, x: Any) -> Array:
        """The point of X nearest to x, as a new array."""
        point = as_point("x", x, self.dim)
        sized = self.sized(len(point), axes_of("x", x, 1)[0])
        return sized.project_rows(point[None])[0]  # type: ignore[no-any-return]

    def sized(self, dim: int, coordinates: Axis = UNLABELLED) -> Self:
        """A copy in this dimension, with its center and diameter filled in. If both it and
        `coordinates` have labels, it takes their order."""
        if self.dim not in (None, dim):
            raise ValueError(f"the domain has dimension {self.dim}, but the losses have {dim}")
        labels = first_labelled(coordinates, self.coordinates)
        sized = self._with(dim=dim, coordinates=labels, _sealed=False)
        sized._fill_in(order_of("the domain", self.coordinates, coordinates) or slice(None), dim)
        if _inherits_another_shape(type(self)):
            vars(sized)["center"] = read_only(sized.nearest(sized.center.copy()).copy())
            sized._audit(sized.diameter)
        vars(sized)["_sealed"] = True
        return sized

    def _fill_in(self, order: Order, dim: int) -> None:
        vars(self).update(copy.deepcopy(vars(self)))
        if not hasattr(self, "diameter"):
            raise TypeError(f"{type(self).__name__} needs a diameter")
        center = self.center if hasattr(self, "center") else self.nearest(np.zeros(dim))
        center = as_point("the domain's center", center, dim, self.coordinates)
        vars(self)["center"] = read_only(center)
        self._audit(as_number("the domain's diameter", self.diameter, zero_allowed=True))

    def _audit(self, diameter: float) -> None:
        """Verdicts rest on the three things that a subclass gives, so try them on each other."""
        name, slack = type(self).__name__, 1e-9 * (diameter + np.linalg.norm(self.center))
        if np.linalg.norm(self.nearest(self.center.copy()) - self.center) > slack:
            raise ValueError(f"the center of {name} lies outside it")
        directions = np.random.default_rng(0).normal(size=(8, len(self.center)))
        for unit in directions / row_norms(directions)[:, None]:
            far, near = self.support_point(unit), self.support_point(-unit)
            outside = self.center + 3 * diameter * unit
            projected = self.nearest(outside.copy())
            normal = outside - projected
            if np.linalg.norm(far - near) > diameter + slack:
                raise ValueError(f"{name} has points farther apart than its diameter {diameter:g}")
            if (
                np.linalg.norm(self.nearest(far.copy()) - far) > slack
                or abs(normal @ (self.support_point(normal) - projected)) > slack * diameter
            ):
                raise ValueError(f"{name}.nearest and {name}.support_point describe different sets")

    @property
    def outer_radius(self) -> float:
        """No point of X is farther than this from the center."""
        return float(self.diameter)

    @property
    def extent(self) -> float:
        """No point of X is farther than this from 0."""
        return float(np.linalg.norm(self.center)) + self.outer_radius

    @property
    def rounding_length(self) -> float:
        """The size of the numbers, other than its result, that a projection rounds."""
        return float(np.linalg.norm(self.center)) + self.diameter

    def tangent(self, gradients: Array) -> Array:
        """Each row, projected on the directions of X's affine hull."""
        return gradients

    def constraints(self, points: Any) -> list[Any] | None:
        """cvxpy constraints that keep each row of `points` in X, if there is such a form."""
        return None

    def project_rows(self, points: Array) -> Array:
        return self._map_rows(points, True)

    def support_points(self, directions: Array) -> Array:
        return self._map_rows(directions, False)

    def _map_rows(self, rows: Array, projecting: bool) -> Array:
        result = np.array(rows, order="C")
        _replace_rows.run(fixed_lengths(len(rows) / 25, rows.shape[1]), self, result, projecting)
        return result

    def support(self, directions: Array) -> Array:
        """max ⟨w, x − center⟩ over X for each row w."""
        return row_dots(directions, self.support_points(directions) - self.center)

    def require_inside(self, name: str, points: Array) -> Array:
        """The rows, moved into X if they miss it by rounding; a larger miss is an error."""
        inside = self.project_rows(points)
        miss = row_norms(points - inside)
        size = row_norms(points) + self.rounding_length
        with np.errstate(over="ignore"):  # numbers that came as float32 miss by its rounding
            single = (points.astype(np.float32) == points).all(axis=1)
        allowed = 1e-12 * size + single * 2.0**-22 * np.minimum(size, self.diameter)
        outside = np.flatnonzero(~(miss <= allowed))
        if outside.size:
            where = f" in round {outside[0] + 1}" if len(points) > 1 else ""
            raise ValueError(f"{name} lies outside the domain{where}, by {miss[outside[0]]:.4g}")
        return np.where((miss <= rounding_unit(1) * size)[:, None], points, inside)

    def newton_step(self, root: Array, gradient: Array, x: Array) -> tuple[Array, Array] | None:
        """The y in X that minimises ⟨g, y − x⟩ + ½‖R(y − x)‖², and the part of its gradient that
        the boundary holds back. From `nearest` alone, only a y inside X can be found."""
        y = x + free_step(root, gradient)[0]
        return (y, 0 * y) if np.array_equal(self.nearest(y.copy()), y) else None

    def near_minimizers(self, hessian: Array, centers: Array) -> Array:
        """For each row c, a good first guess at argmin (x − c)ᵀA(x − c) over X."""
        return self.project_rows(centers)

    def planar_images(self, first: Array, second: Array) -> tuple["Domain", Array, Array]:
        """A domain and rows of axes that give the same images (⟨first, y⟩, ⟨second, y⟩) of
        y = x − center, if possible in fewer dimensions. The axes are orthonormal, or zero."""
        return self, first, second

    def farthest(self, points: Array) -> Ends:
        """max ‖x − p‖ over X for each row p."""
        away = self.center - points
        distance = row_norms(self.support_points(away) - points)
        upper = np.sqrt(row_dots(away, away) + 2 * self.support(away) + self.outer_radius**2)
        return distance, upper

    def maximize(self, hessians: Array, slopes: Array, convex: bool) -> Ends:
        """max ½yᵀQy + qᵀy over y = x − center, for each row q; one Q serves all, or each has one.

        In general this is NP-hard. The upper end here is the maximum over the enclosing ball, and
        the lower end comes from climbing by support points from that ball's maximiser.
        """
        _, upper, peak = maximize_on_ball(hessians, slopes, self.outer_radius)
        lower = np.zeros(len(slopes))
        for start in (peak, -peak):
            y = self.project_rows(self.center + start) - self.center
            for _ in range(12):
                curved = apply(hessians, y)
                lower = np.maximum(lower, row_dots(y, curved / 2 + slopes))
                move = self.support_points(curved + slopes) - self.center - y
                rise, bend = row_dots(move, curved + slopes), row_dots(move, apply(hessians, move))
                length = np.divide(rise, -bend, out=np.ones_like(rise), where=-bend > abs(rise))
                y = y + np.clip(length, 0, 1)[:, None] * move
        return lower, upper

    def maximize_cost(self, convex: bool) -> float:
        """Roughly the nanoseconds that `maximize` takes a row."""
        return 2e4 + 150.0 * len(self.center) ** 2

    def longest_paths(self, directions: Array, power: int) -> tuple[float, float] | None:
        """Ends of max Σ‖x_t − x_{t−1}‖^power over maximisers x_t of ⟨w_t, x⟩, where known."""
        return None

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def _inherits_another_shape(cls: Any) -> bool:
    """Whether it derives from a built-in domain, and overrides the projection."""
    ours: Any = next((base for base in cls.__mro__[1:] if is_built_in(base)), Domain)
    return ours is not Domain and cls.nearest is not ours.nearest


def _support_by_projection(self: Domain, direction: Array) -> Array:
    """A long step arrives at a maximiser, and the shorter ones remove its rounding."""
    x, length = self.center.copy(), np.sqrt(direction @ direction)
    for stretch in (1e12, 1e8, 1e4, 1.0, 1.0):
        x = self.nearest(x + direction * (stretch * self.diameter / length if length else 0.0))
    return x


def brief(values: Any) -> str:
    """A parameter as the user may have typed it."""
    values = np.ravel(values)
    if (values == values[0]).all():
        return f"{values[0]:g}"
    return np.array2string(values, precision=4, threshold=8, separator=", ")


@Loop
def _replace_rows(domain: Domain, rows: Array, projecting: bool) -> None:
    for t in range(len(rows)):
        rows[t] = domain.nearest(rows[t].copy()) if projecting else domain.support_point(rows[t])
