"""The points that a learner is measured against."""

from typing import NamedTuple

import numpy as np

from .._support.inputs import Array
from .._support.rows import row_norms
from .._support.sealed import read_only
from ..interval import Interval
from .evaluator import Evaluator


class Comparators(NamedTuple):
    """Points u_t, with what is known of the points they stand for.

    Given comparators stand for themselves. Computed minimizers stand for the true ones: `values`
    encloses min f_t − b_t, and `radii` the distance to the true minimizer.
    """

    points: Array
    values: Interval
    radii: Interval
    fixed: bool = False  # whether they stand for one point

    def distances(self, others: Array, rows: slice = slice(None)) -> Interval:
        """‖others[t] − u_t‖."""
        return _widened(row_norms(others - self.points[rows]), self.radii[rows])

    def moves(self) -> Interval:
        """‖u_t − u_{t−1}‖, with 0 for the first round."""
        if self.fixed:
            return Interval(np.zeros(len(self.points)))
        lengths = row_norms(self.points[1:] - self.points[:-1])
        return _widened(lengths, self.radii[1:] + self.radii[:-1]).delayed()


def _widened(lengths: Array, radii: Interval) -> Interval:
    if not np.count_nonzero(radii.upper):
        return Interval(lengths, lengths, radii.rounding)
    return Interval(np.maximum(lengths - radii.upper, 0), lengths + radii.upper, radii.rounding)


def as_comparators(evaluator: Evaluator, points: Array) -> Comparators:
    """Points that stand for themselves."""
    samples = evaluator.sample(points)
    rounding = evaluator.unit * (row_norms(points) + evaluator.rounding_length)
    radii = Interval(np.zeros(len(points)), None, rounding)
    return Comparators(read_only(points), samples.values, radii, bool((points == points[0]).all()))
