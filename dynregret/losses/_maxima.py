"""The suprema over X of an affine function's size, and of an affine map's norm."""

import numpy as np

from .._support.inputs import Array
from .._support.rounding import rounding_unit
from .._support.rows import apply, row_dots, row_norms
from ..domains import Domain
from ..interval import Interval


def largest_affine(domain: Domain, at_center: Array, slopes: Array, size: Array) -> Interval:
    """sup |a + ⟨w, x − center⟩| over X, where `size` is that of a's terms before cancellation."""
    largest = np.maximum(domain.support(slopes) + at_center, domain.support(-slopes) - at_center)
    terms = (
        size + abs(at_center) + row_norms(slopes) * (domain.outer_radius + domain.rounding_length)
    )
    return Interval(largest, largest, rounding_unit(slopes.shape[1]) * terms)


def largest_norm(domain: Domain, matrices: Array, at_center: Array, size: Array) -> Interval:
    """sup ‖M(x − center) + v‖ over X, for symmetric M and each row v; a convex maximum."""
    # Drop what M does across X's affine hull: squared, its rounding could drown all the rest.
    along = domain.tangent(matrices.reshape(-1, matrices.shape[2])).reshape(matrices.shape)
    slopes = 2 * domain.tangent(apply(matrices, at_center))
    ends = domain.maximize(2 * along.transpose(0, 2, 1) @ along, slopes, True)
    lower, upper = (np.sqrt(np.maximum(end + row_dots(at_center, at_center), 0)) for end in ends)
    return Interval.bracket(lower, upper, rounding_unit(at_center.shape[1]) * size)
