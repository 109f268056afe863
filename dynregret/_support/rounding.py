"""The size of floating-point error, and sums that keep it from growing."""

import math

import numpy as np

from .._compile import Loop
from .inputs import Array

EPS = 2.0**-52


def rounding_unit(dim: int) -> float:
    """The relative error allowed to one computation on vectors of this dimension."""
    return 8 * math.sqrt(dim) * EPS


def prefix_sums(terms: Array) -> Array:
    """np.cumsum without its drift: each sum is right to the last bit or so."""
    sums = np.empty(len(terms))
    _compensated_sums(np.ascontiguousarray(terms, float), sums)
    return sums


@Loop
def _compensated_sums(terms: Array, sums: Array) -> None:
    total = lost = 0.0
    for t in range(len(terms)):
        updated = total + terms[t]
        if abs(updated) < np.inf:
            absorbed = updated - total
            lost += (total - (updated - absorbed)) + (terms[t] - absorbed)
        total = updated
        sums[t] = total + lost
