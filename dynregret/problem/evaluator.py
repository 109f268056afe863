"""Evaluates the losses at one point a round, and says how much of each number is rounding."""

from typing import Any, NamedTuple

import numpy as np

from .._compile import Loop, fixed_lengths, inline
from .._support.inputs import Array
from .._support.lazy import cached_property
from .._support.progress import blocks
from .._support.rounding import rounding_unit
from .._support.rows import row_norms
from .._support.sealed import Sealed, read_only
from ..domains import Domain
from ..interval import Interval
from ..losses import Loss
from .costs import gradient_cost

# On a run's own scale, a number this small is indistinguishable from 0.
NEGLIGIBLE = 1e-9
UNDERFLOW = 2.0**-511  # the square of a smaller number loses its digits


class Samples(NamedTuple):
    values: Interval  # f_t − b_t
    gradient_norms: Interval
    gradients: Array  # (T, d) if asked for, else empty
    point_rounding: Array


class Evaluator(Sealed):
    """The losses, the domain, and each round's curvature."""

    def __init__(self, losses: Loss, domain: Domain) -> None:
        self.losses, self.domain = losses, domain
        self.convexity, self.smoothness = read_only(losses.curvature(domain))
        self.unit = rounding_unit(losses.dim)
        # A black box may cancel terms as large as the domain allows.
        self.rounding_length = (
            domain.rounding_length + domain.diameter * losses.black_box + UNDERFLOW / self.unit
        )

    @cached_property
    def condition(self) -> Array:
        """κ_t, or 1 where there is none."""
        known = (self.convexity > 0) & (self.smoothness < np.inf)
        return np.divide(self.smoothness, self.convexity, out=np.ones(len(known)), where=known)

    @cached_property
    def finite_smoothness(self) -> Array:
        """L_t, or where it is unknown the slope of the gradient across the domain."""
        if self.smoothness.max() < np.inf:
            return self.smoothness
        direction = np.sin(np.arange(1.0, self.losses.dim + 1))[None]  # along no axis or diagonal
        ends = [self.domain.support_points(sign * direction) for sign in (1, -1)]
        flat = np.zeros(self.losses.rounds)
        first, second = (self._evaluate(end, 0, True, flat)[1] for end in ends)
        return row_norms(first - second) / (self.domain.diameter or 1.0)

    def part(self, losses: Loss, rows: slice) -> "Evaluator":
        """That of `losses`, which are these rounds. Slicing is quicker than starting afresh."""
        names = ("convexity", "smoothness", "condition", "finite_smoothness")
        return self._with(losses=losses, **{name: getattr(self, name)[rows] for name in names})

    def for_rounds(self, rounds: Any) -> "Evaluator":
        """That of the rounds with these indices."""
        return Evaluator(self.losses.select(rounds, len(rounds)), self.domain)

    def noise_levels(self, slopes: Array) -> tuple[float, float]:
        """The sizes below which a run with these gradient norms cannot tell a sum over its
        rounds from 0: for a sum of losses, and for one of lengths or gradients."""
        if not (diameter := self.domain.diameter):
            return np.inf, np.inf  # on a single point every difference is 0
        # Far from the origin points are coarser, but a small share of X must still count.
        length = max(diameter, min(self.domain.extent, 1e5 * diameter))
        smoothness = self.losses.curvature_near(slopes, self.finite_smoothness)
        gradients = float((slopes + smoothness * length).sum())
        values = float((slopes + smoothness * diameter).sum()) * length
        return NEGLIGIBLE * values, NEGLIGIBLE * max(gradients, len(slopes) * length)

    def sample(self, points: Array, shift: int = 0, gradients: bool = False) -> Samples:
        """f_t at points[t + shift]; an index past either end takes the nearest row."""
        numbers, slopes = read_only(
            self._evaluate(points, shift, gradients, self.finite_smoothness)
        )
        values, norms = (
            Interval(numbers[0], None, numbers[1]),
            Interval(numbers[2], None, numbers[3]),
        )
        return Samples(values, norms, slopes, numbers[4])

    def _evaluate(
        self, points: Array, shift: int, keep: bool, smoothness: Array
    ) -> tuple[Array, Array]:
        losses, rounds, dim = self.losses, self.losses.rounds, self.losses.dim
        results = np.empty((5, rounds)), np.empty((rounds if keep else 0, dim))
        fixed, points = fixed_lengths(rounds / 25, dim), np.ascontiguousarray(points)
        scales = self.unit, float(self.rounding_length)
        for first, stop in blocks(rounds, gradient_cost(losses), "losses"):
            end = _evaluate.run(
                fixed, losses, points, shift, scales, smoothness, first, stop, *results
            )
            if end < stop:
                raise OverflowError(
                    f"the loss or its squared gradient overflows, or is NaN, in round {end + 1}"
                )
        return results


@inline
def roundings(
    loss: Loss,
    t: int,
    x: Array,
    sizes: Array,
    value: float,
    gradient: Array,
    smoothness: float,
    scales: tuple[float, float],
) -> tuple[float, float, float]:
    """How far rounding can move f_t(x), ∇f_t(x) and x itself.

    `scales` holds the rounding unit and a length. Coordinate i of x is off by that unit times
    sizes_i, and x as a whole by the unit times that length. Coordinates are kept apart, so that
    a huge feature with a tiny weight does not drown the others.
    """
    unit, length = scales
    slope, away = np.sqrt(gradient @ gradient), np.abs(loss.displacement(t, x))
    root = np.sqrt(loss.curvature_near(slope, smoothness))
    moved = loss.stretch(t, sizes + away, gradient, root) + root * length
    terms = abs(value) + np.abs(gradient) @ (sizes + away) + slope * length
    return (
        unit * (terms + loss.stretch(t, away, gradient, root) ** 2)
        + (unit * moved) ** 2
        + UNDERFLOW**2,
        unit * (slope + root * moved) + UNDERFLOW,
        unit * (np.sqrt(sizes @ sizes) + length + np.sqrt(away @ away)),
    )


@Loop
def _evaluate(
    loss: Loss,
    points: Array,
    shift: int,
    scales: tuple[float, float],
    smoothness: Array,
    first: int,
    stop: int,
    numbers: Array,
    gradients: Array,
) -> int:
    """Fill in the numbers of `Samples`; return the first round that is not finite, or `stop`."""
    for t in range(first, stop):
        x = points[min(max(t + shift, 0), len(points) - 1)]
        value, gradient = loss.evaluate(t, x)
        noise = roundings(loss, t, x, np.abs(x), value, gradient, smoothness[t], scales)
        if not noise[0] < np.inf:
            return t
        numbers[0, t], numbers[2, t] = value, np.sqrt(gradient @ gradient)
        numbers[1, t], numbers[3, t], numbers[4, t] = noise
        if len(gradients) > 0:
            gradients[t] = gradient
    return stop
