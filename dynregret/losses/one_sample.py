"""Losses that see x through one inner product a round."""

from typing import Any, ClassVar

import numpy as np

from .._compile import Loop, fixed_lengths
from .._support.inputs import Array, as_number, as_rows, as_series
from .._support.labels import axes_of, first_labelled, require_same_rows
from .._support.progress import blocks
from .._support.rounding import EPS, rounding_unit
from .._support.rows import row_dots, row_norms
from ..domains import Domain
from ..interval import Interval
from . import _planar
from .base import Loss


class OneSampleLoss(Loss):
    """f_t(x) = φ_t(⟨z_t, x⟩) + (ridge/2)‖x‖², for a convex link φ_t that a subclass gives."""

    fields: tuple[str, ...] = ("features", "targets", "ridge", "steepest_bend")
    per_round = ("features", "targets")
    regular_everywhere = True
    floor = 0.0
    steepest_bend: ClassVar[float] = 1.0  # sup φ'' over the line

    def __init__(self, features: Any, targets: Any, ridge: float, called: str = "targets") -> None:
        rows, self.coordinates = axes_of("features", features, 2)
        require_same_rows(f"features and {called}", rows, *axes_of(called, targets, 1))
        self.round_labels = first_labelled(rows, *axes_of(called, targets, 1))
        self.features = as_rows("features", features)
        self.rounds, self.dim = self.features.shape
        self.targets = as_series(called, targets, self.rounds)
        self.ridge = as_number("ridge", ridge, zero_allowed=True)

    def link(self, t: int, margin: float) -> float:
        """φ_t."""
        raise NotImplementedError

    def slope(self, t: int, margin: float) -> float:
        """φ_t'."""
        raise NotImplementedError

    def bend(self, t: int, low: float, high: float) -> tuple[float, float]:
        """The least and the largest φ_t'' on [low, high]."""
        raise NotImplementedError

    def bend_changes(self, t: int, low: float, high: float) -> tuple[float, float]:
        """Upper ends of the next two derivatives' sizes, if every round has the same φ''."""
        return np.inf, np.inf

    def link_program(self, margins: Any) -> Any:
        """The cvxpy form of the links."""
        raise NotImplementedError

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        z = self.features[t]
        margin = z @ x
        value, gradient = self.link(t, margin), self.slope(t, margin) * z
        if self.ridge > 0:
            return value + self.ridge / 2 * float(x @ x), gradient + self.ridge * x
        return value, gradient

    def stretch(self, t: int, sizes: Array, gradient: Array, root: float) -> float:
        along = np.abs(self.features[t]) @ sizes
        return float(np.sqrt(self.steepest_bend * along**2 + self.ridge * (sizes @ sizes)))

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        along = self.steepest_bend * row_dots(self.features, self.features)
        return np.full(self.rounds, self.ridge), along + self.ridge

    def is_nonnegative(self) -> bool:
        return True

    def margins(self, domain: Domain) -> Array:
        """The least and the largest ⟨z_t, x⟩ over X, as two rows."""
        ends = [domain.support_points(sign * self.features) for sign in (-1, 1)]
        return np.array([row_dots(self.features, end) for end in ends])

    def minimizers(self, domain: Domain) -> Array:
        if (directions := self.descent_directions()) is not None:
            return domain.support_points(directions)  # right even where the slope underflows to 0
        points, smoothness = np.empty((self.rounds, self.dim)), self.curvature(domain)[1]
        origin = np.zeros(self.dim) if self.ridge else domain.center
        fixed = fixed_lengths(self.rounds / 5, self.dim)
        for first, stop in blocks(self.rounds, 600 + 20 * self.dim, "minimizers"):
            _search_minimizers.run(fixed, self, domain, origin, smoothness, first, stop, points)
        return points

    def program(self, points: Any, domain: Domain) -> Any:
        import cvxpy as cp

        terms = self.link_program(cp.sum(cp.multiply(self.features, points), axis=1))
        if self.ridge:
            terms += self.ridge / 2 * cp.sum(cp.square(points), axis=1)
        scales = self.curvature(domain)[1] * domain.outer_radius**2
        return terms @ (1 / np.where(scales > 0, scales, 1.0))

    def as_samples(self) -> "OneSampleLoss":
        return self

    def links_at(self, margins: Array, reach: Array | float = 0.0) -> Array:
        """Three rows: φ_t and φ_t' at each margin, and the least φ_t'' within reach of it."""
        table = np.array([margins, margins - reach, margins + reach])
        _to_links(self, table)
        return table

    def gradient_norms(self, domain: Domain) -> Interval:
        # The slope is monotone, so its extremes lie at the ends of the margin's range.
        lengths, slopes, sizes = row_norms(self.features), [], []
        for sign in (-1, 1):
            end = domain.support_points(sign * self.features)
            _, slope, bend = self.links_at(row_dots(self.features, end))
            slopes.append(slope)
            sizes.append(abs(slope) + bend * row_dots(abs(self.features), abs(end)))
        pulls = np.abs(slopes).max(axis=0) * lengths
        terms = np.max(sizes, axis=0) * lengths + self.ridge * domain.extent
        rounding = rounding_unit(self.dim) * terms
        if not self.ridge:
            return Interval(pulls, pulls, rounding)
        if self.dim <= 2:
            return Interval.bracket(*_planar.gradient_norms(self, domain)[:2], rounding)
        lower = upper = np.zeros(self.rounds)
        for sign, slope in zip((-1, 1), slopes, strict=True):
            pull, end = slope[:, None] * self.features, domain.support_points(sign * self.features)
            lower = np.maximum(lower, row_norms(pull + self.ridge * end))
            upper = np.maximum(upper, self.ridge * domain.farthest(-pull / self.ridge)[1])
        return Interval.bracket(lower, upper, rounding)

    def function_changes(self, domain: Domain) -> Interval:
        return Interval.bracket(*_planar.changes(self, domain, _planar.VALUE_CHANGE))

    def gradient_changes(self, domain: Domain) -> Interval:
        return Interval.bracket(*_planar.changes(self, domain, _planar.GRADIENT_CHANGE))


@Loop
def _to_links(loss: OneSampleLoss, table: Array) -> None:
    for t in range(len(loss.features)):
        margin, bend = table[0, t], loss.bend(t, table[1, t], table[2, t])[0]
        table[0, t], table[1, t], table[2, t] = loss.link(t, margin), loss.slope(t, margin), bend


@Loop
def _search_minimizers(
    loss: OneSampleLoss,
    domain: Domain,
    origin: Array,
    smoothness: Array,
    first: int,
    stop: int,
    points: Array,
) -> None:
    """The minimizer is Π(origin + νz) at the root of h(ν) = ridge·ν + φ'(⟨z, Π(origin + νz)⟩).

    With no ridge, `origin` is the domain's center, and that point is the minimizer nearest to it;
    where h has no root, the minimizers are the face at one end of z.
    """
    for t in range(first, stop):
        z, found = loss.features[t], False
        for sign in (1.0, -1.0):
            if loss.ridge == 0 and not found:
                points[t] = domain.support_point(sign * z)
                found = sign * loss.slope(t, z @ points[t]) <= 0
        near = far = nu = h_near = h_far = 0.0
        bracketed, last_side = False, 0
        for attempt in range(0 if found else 2200):
            points[t] = domain.nearest(origin + nu * z)
            h = loss.ridge * nu + loss.slope(t, z @ points[t])
            if h == 0:
                break
            if attempt == 0 or (h > 0) == (h_near > 0):
                near, h_near = nu, h
                h_far, last_side = h_far / 2 if last_side < 0 else h_far, -1  # the Illinois rule
            else:
                far, h_far, bracketed = nu, h, True
                h_near, last_side = h_near / 2 if last_side > 0 else h_near, 1
            if not bracketed:
                nu = -h / smoothness[t] if attempt == 0 else 2 * nu
                continue
            secant = near + (far - near) * (h_near / (h_near - h_far))
            if abs(secant - nu) <= EPS * abs(nu):
                break
            nu = secant
