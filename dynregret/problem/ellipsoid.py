"""The ellipsoid method: slow, but it needs neither smoothness nor like units, and it certifies.

An ellipsoid {c + Bv : ‖v‖ ≤ 1} holds a minimizer. The gradient g at c rules out half of it, and the
rest fits into a smaller ellipsoid. All the while, f(c) − min f ≤ ‖Bᵀg‖.
"""

import numpy as np

from .._support.inputs import Array
from .._support.progress import progress
from .._support.rows import row_dots, row_norms
from .costs import gradient_cost
from .evaluator import Evaluator

MAX_DIM = 32  # the number of steps grows as d²
STEPS = 120  # times d², which shrinks every axis by e^−60
MOST_WORK = 5e11  # estimated nanoseconds


def ellipsoid(evaluator: Evaluator, starts: Array) -> tuple[Array, Array]:
    """Better points than `starts`, and upper ends of their excess loss. All rounds step at once."""
    domain, (rounds, dim) = evaluator.domain, starts.shape
    points, gaps = starts.copy(), np.full(rounds, np.inf)
    # An orthonormal basis of the directions within X, so that a flat X has a volume.
    weights, axes = np.linalg.eigh(domain.tangent(np.eye(dim)))
    basis = axes[:, weights > 0.5]
    size = basis.shape[1]
    steps = STEPS * size**2
    if (
        size > MAX_DIM
        or steps * rounds * (gradient_cost(evaluator.losses) + 4 * dim**2) > MOST_WORK
    ):
        return points, gaps
    shapes = np.tile(domain.outer_radius * basis, (rounds, 1, 1))
    centers = np.tile(domain.center, (rounds, 1))
    across = size / np.sqrt(size**2 - 1) if size > 1 else 1.0
    for _ in progress(range(steps), steps, "minimizers"):
        projected = domain.project_rows(centers)
        misses = centers - projected
        here = evaluator.sample(projected, gradients=True)
        inside = row_norms(misses) <= here.point_rounding / 4
        cuts = (
            np.where(inside[:, None], here.gradients, domain.tangent(misses))[:, None] @ shapes
        )[:, 0]
        depths = row_norms(cuts)
        excess = depths + abs(row_dots(here.gradients, misses))
        better = inside & (excess < gaps)
        points[better], gaps[better] = projected[better], excess[better]
        done = inside & (depths <= here.values.rounding / 64)
        if done.all():
            break
        cuts *= np.divide(1, depths, out=np.zeros(rounds), where=~done & (depths > 0))[:, None]
        moves = shapes @ cuts[:, :, None]
        centers -= moves[:, :, 0] / (size + 1)
        cut_shapes = across * shapes + (size / (size + 1) - across) * moves * cuts[:, None]
        shapes = np.where(done[:, None, None], shapes, cut_shapes)
    return points, gaps
