"""Evaluates the losses at one point a round, and says how much of each number is rounding."""

from typing import Any, NamedTuple

import numpy as np

from .._compile import Loop, fixed_lengths, inline
from .._inputs import Array
from .._lazy import cached_property
from .._progress import blocks
from .._rounding import rounding_unit
from .._rows import row_norms
from ..domains import Domain
from ..interval import Interval
from ..losses import Loss

MAX_STALL = 1e12  # the largest κ by which an iterate is allowed to stall short of its minimizer


class Samples(NamedTuple):
    values: Interval  # f_t − b_t
    gradient_norms: Interval
    gradients: Array  # (T, d) if asked for, else empty
    point_rounding: Array


class Landscape:
    """The losses, the domain, and each round's curvature."""

    def __init__(self, losses: Loss, domain: Domain) -> None:
        self.losses, self.domain = losses, domain
        self.convexity, self.smoothness = losses.curvature(domain)
        self.unit = rounding_unit(losses.dim)
        # A black box may cancel terms as large as the domain allows.
        self.blur = domain.blur + (domain.diameter if losses.black_box else 0.0)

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
        scales = np.zeros((2, self.losses.rounds))
        first, second = (self._evaluate(end, 0, True, scales)[1] for end in ends)
        return row_norms(first - second) / (self.domain.diameter or 1.0)

    @cached_property
    def stall(self) -> Array:
        return np.minimum(self.condition, MAX_STALL)

    @cached_property
    def _scales(self) -> Array:
        return np.array([self.finite_smoothness, self.stall])

    def part(self, losses: Loss, rows: slice) -> "Landscape":
        """That of `losses`, which are these rounds. Slicing is quicker than starting afresh."""
        part = object.__new__(Landscape)
        vars(part).update(vars(self), losses=losses, _scales=self._scales[:, rows].copy())
        for name in ("convexity", "smoothness", "condition", "finite_smoothness", "stall"):
            setattr(part, name, getattr(self, name)[rows])
        return part

    def sample(self, points: Array, shift: int = 0, gradients: bool = False) -> Samples:
        """f_t at points[t + shift]; an index past either end takes the nearest row."""
        numbers, slopes = self._evaluate(points, shift, gradients, self._scales)
        values, norms = (
            Interval(numbers[0], None, numbers[1]),
            Interval(numbers[2], None, numbers[3]),
        )
        return Samples(values, norms, slopes, numbers[4])

    def _evaluate(
        self, points: Array, shift: int, keep: bool, scales: Array
    ) -> tuple[Array, Array]:
        losses, rounds, dim = self.losses, self.losses.rounds, self.losses.dim
        results = np.empty((5, rounds)), np.empty((rounds if keep else 0, dim))
        fixed, points = fixed_lengths(rounds / 25, dim), np.ascontiguousarray(points)
        for first, stop in blocks(rounds, losses.cost(), "losses"):
            end = _evaluate.run(
                fixed, losses, points, shift, self.unit, self.blur, scales, first, stop, *results
            )
            if end < stop:
                raise OverflowError(
                    f"the loss or its squared gradient overflows, or is NaN, in round {end + 1}"
                )
        return results


@inline
def value_rounding(
    unit: float, value: Any, slope: Any, position: Any, spread: Any, smoothness: Any, stall: Any
) -> Any:
    """The rounding of f(x): of its own terms, and of x itself, which an iteration can leave as far
    as κ roundings from where exact arithmetic would."""
    terms = abs(value) + slope * (position + spread) + smoothness * spread * spread
    return unit * terms + smoothness * stall * (unit * position) ** 2


@Loop
def _evaluate(
    loss: Loss,
    points: Array,
    shift: int,
    unit: float,
    blur: float,
    scales: Array,
    first: int,
    stop: int,
    numbers: Array,
    gradients: Array,
) -> int:
    """Fill in the numbers of `Samples`; return the first round that is not finite, or `stop`."""
    for t in range(first, stop):
        x = points[min(max(t + shift, 0), len(points) - 1)]
        value, gradient = loss.evaluate(t, x)
        slope, position, spread = (
            np.sqrt(gradient @ gradient),
            np.sqrt(x @ x) + blur,
            loss.spread(t, x),
        )
        smoothness = loss.curvature_near(slope, scales[0, t])
        rounding = value_rounding(unit, value, slope, position, spread, smoothness, scales[1, t])
        if not rounding < np.inf:
            return t
        numbers[0, t], numbers[1, t] = value, rounding
        numbers[2, t], numbers[3, t] = slope, unit * (slope + smoothness * (position + spread))
        numbers[4, t] = unit * (position + spread)
        if len(gradients) > 0:
            gradients[t] = gradient
    return stop
