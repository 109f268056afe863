"""The minimizers: a starting point, a polish, the tie rule, a certificate."""

from typing import NamedTuple

import numpy as np

from .._compile import Loop, fixed_lengths
from .._inputs import Array, frozen
from .._progress import blocks
from .._rows import row_norms
from ..domains import Domain
from ..interval import Interval
from ..losses import Loss
from .convex_programs import solve_with_cvxpy
from .landscape import Landscape
from .polish import nearest_ties, polish

# A radius counts as rounding up to a share of the diameter, plus a few roundings of the point
# itself, which matter far from the origin. A larger one is a bracket, whatever its cause.
MAX_ROUNDING_RADIUS, MAX_ROUNDINGS = 1e-8, 100


class Comparators(NamedTuple):
    """Points u_t, with what is known of the points they stand for.

    Given comparators stand for themselves. Computed minimizers stand for the true ones: `values`
    encloses min f_t − b_t, and `radii` the distance to the true minimizer.
    """

    points: Array
    values: Interval
    radii: Interval

    def distances(self, others: Array, rows: slice = slice(None)) -> Interval:
        """‖others[t] − u_t‖."""
        return _widened(row_norms(others - self.points[rows]), self.radii[rows])

    def moves(self) -> Interval:
        """‖u_t − u_{t−1}‖, with 0 for the first round."""
        lengths = row_norms(self.points[1:] - self.points[:-1])
        return _widened(lengths, self.radii[1:] + self.radii[:-1]).delayed()


def _widened(lengths: Array, radii: Interval) -> Interval:
    if not np.count_nonzero(radii.upper):
        return Interval(lengths, lengths, radii.rounding)
    return Interval(np.maximum(lengths - radii.upper, 0), lengths + radii.upper, radii.rounding)


def as_comparators(landscape: Landscape, points: Array) -> Comparators:
    samples = landscape.sample(points)
    rounding = landscape.unit * (row_norms(points) + landscape.domain.blur)
    return Comparators(points, samples.values, Interval(np.zeros(len(points)), None, rounding))


def find_minimizers(landscape: Landscape, solver: str) -> Comparators:
    losses, domain = landscape.losses, landscape.domain
    if solver == "cvxpy":
        starts = solve_with_cvxpy(losses, domain)
        if starts is None:
            raise ValueError(f'solver="cvxpy" needs a cvxpy form of {losses} and of {domain}')
        return _certify(landscape, _finish(landscape, starts))
    points = losses.minimizers(domain)
    if points is None:
        points = _finish(landscape, losses.starting_points(domain))
    found = _certify(landscape, points)
    if not found.values.exact:
        found = _retry(landscape, found)
    return found


def _finish(landscape: Landscape, starts: Array) -> Array:
    """Polish, then move to the minimizer nearest the center wherever there may be several."""
    losses, domain = landscape.losses, landscape.domain
    if not domain.diameter:
        return starts
    starts = losses.solve_stiff_rounds(domain, starts)
    if landscape.convexity.all():
        return polish(landscape, starts)
    if (chosen := losses.minimizers(domain)) is not None:
        return chosen
    points = polish(landscape, starts)
    if (projectors := losses.curved_directions()) is None:
        return points
    return polish(landscape, nearest_ties(landscape, points, projectors))


def _retry(landscape: Landscape, found: Comparators) -> Comparators:
    """Polish the rounds that are not certified again: from cvxpy, if it can take them."""
    gaps = found.values.upper - found.values.lower
    rounds = np.flatnonzero(gaps)
    part = Landscape(landscape.losses.select(rounds, len(rounds)), landscape.domain)
    starts = None if part.losses.black_box else solve_with_cvxpy(part.losses, part.domain)
    if starts is None:
        return found
    second = _certify(part, _finish(part, starts))
    better = second.values.upper - second.values.lower < gaps[rounds]
    points = found.points.copy()
    points[rounds[better]] = second.points[better]
    return _certify(landscape, points)


def _certify(landscape: Landscape, points: Array) -> Comparators:
    losses, domain, samples = landscape.losses, landscape.domain, landscape.sample(points)
    values, rounds, diameter = samples.values, losses.rounds, float(domain.diameter)
    curvature = (landscape.convexity, landscape.smoothness)
    noise = (values.rounding, samples.gradient_norms.rounding, samples.point_rounding)
    found, fixed = np.zeros((4, rounds)), fixed_lengths(rounds / 25, losses.dim)
    for first, stop in blocks(rounds, 3 * losses.cost(), "certificates"):
        _certificates.run(
            fixed, losses, domain, diameter, points, curvature, noise, first, stop, found
        )
    gaps, value_rounding, radii, point_rounding = found
    lower = values.lower - gaps if np.count_nonzero(gaps) else values.lower
    return Comparators(
        frozen(points),
        Interval(lower, values.upper, value_rounding),
        Interval(np.zeros(rounds), radii, point_rounding),
    )


@Loop
def _certificates(
    loss: Loss,
    domain: Domain,
    diameter: float,
    points: Array,
    curvature: tuple[Array, Array],
    noise: tuple[Array, Array, Array],
    first: int,
    stop: int,
    found: Array,
) -> None:
    """Bound each point's excess loss, and where λ > 0 its distance to the minimizer.

        f(x) − min f ≤ max ⟨g, x − y⟩ − (λ/2)‖x − y‖² over y in X
        ‖x − x*‖ ≤ κ‖x − Π(x − g/L)‖, because that map contracts by 1 − 1/κ

    A certificate no larger than rounding explains counts as rounding; any other is a bracket.
    The rows of `found` are the gap's bracket and rounding, then the radius's.
    """
    for t in range(first, stop):
        x, convexity, smoothness = points[t], curvature[0][t], curvature[1][t]
        value_noise, slope_noise, point_noise = noise[0][t], noise[1][t], noise[2][t]
        g = loss.gradient(t, x)
        gap, radius, polished = max(g @ (x - domain.support_point(-g)), 0.0), 0.0, True
        if convexity > 0:  # otherwise no radius exists, and the computed points are the selection
            move = x - domain.descend(x, g / convexity)
            gap = max(min(gap, g @ move - convexity / 2 * (move @ move)), 0.0)
            radius, polished = np.sqrt(2 * (gap + value_noise) / convexity), False
            if smoothness < np.inf:
                move = x - domain.descend(x, g / smoothness)
                residual, blur = np.sqrt(move @ move), point_noise + slope_noise / smoothness
                radius = smoothness / convexity * (residual + blur)
                limit = MAX_ROUNDING_RADIUS * diameter + MAX_ROUNDINGS * blur
                polished = residual <= blur and radius <= limit
        found[1, t], found[3, t] = value_noise, point_noise
        found[1 if gap <= 4 * (slope_noise * diameter + value_noise) else 0, t] += gap
        found[3 if polished else 2, t] += min(radius, diameter)
