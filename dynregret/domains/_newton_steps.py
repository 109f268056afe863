"""The step s that minimises ⟨g, s⟩ + ½‖Rs‖² and keeps x + s in a ball, a box or the simplex.

R has independent columns, whose sizes may differ by 10¹² and more. Only QR factorisations and
triangular solves touch it, and neither minds the size of a column. Each function also returns the
part of the gradient at x + s that the boundary holds back, which a certificate needs.
"""

from typing import Any

import numpy as np

from .._support.inputs import Array
from .._support.rounding import EPS


def free_step(root: Array, gradient: Array) -> tuple[Array, Array]:
    """The step with no constraint, and a triangle with the same RᵀR."""
    from scipy.linalg import cho_solve

    triangle: Any = np.linalg.qr(root, "r")
    return -cho_solve((triangle, False), gradient, check_finite=False), triangle


def step_in_ball(root: Array, gradient: Array, away: Array, radius: float) -> tuple[Array, Array]:
    """`away` is x − center. Newton's method on 1/‖away + s‖ finds the multiplier μ from below."""
    from scipy.linalg import solve_triangular

    multiplier, identity = 0.0, np.eye(len(away))
    for _ in range(200):
        stacked = np.vstack([root, np.sqrt(multiplier) * identity])
        step, triangle = free_step(stacked, gradient + multiplier * away)
        length = np.linalg.norm(away + step)
        if not length > radius * (1 + 2 * EPS):
            break
        decline = solve_triangular(triangle, (away + step) / length, "T", check_finite=False)
        raised = multiplier + (length / radius - 1) / (decline @ decline)
        if not raised > multiplier:
            break
        multiplier = raised
    return step, -multiplier * (away + step)


def step_between(
    root: Array, gradient: Array, low: Array, high: Array, sums_to_zero: bool
) -> tuple[Array, Array]:
    """For low ≤ s ≤ high: an active-set method, which frees or fixes one coordinate at a time."""
    sizes, step, level = np.linalg.norm(root, axis=0), np.zeros(len(gradient)), 0.0
    free, slopes, freed = (low < 0) & (high > 0), gradient, -1
    for _ in range(20 + 10 * len(step)):
        move, moving = np.zeros(len(step)), np.flatnonzero(free)
        if sums_to_zero:  # the coordinate that matters least takes up the others' moves
            spare, moving = np.split(moving[np.argsort(sizes[moving], kind="stable")], [1])
            if len(moving):
                columns = root[:, moving] - root[:, spare]
                move[moving] = free_step(columns, slopes[moving] - slopes[spare])[0]
            move[spare] = -move.sum()
        elif len(moving):
            move[moving] = free_step(root[:, moving], slopes[moving])[0]
        walls = np.where(move > 0, high, low)
        room = np.divide(walls - step, move, out=np.full(len(step), np.inf), where=move != 0)
        blocked = int(room.argmin())
        step += min(max(room[blocked], 0.0), 1.0) * move
        if room[blocked] < 1:
            step[blocked], free[blocked] = walls[blocked], False
        slopes = gradient + (root @ step) @ root
        level = slopes[spare].item() if sums_to_zero else 0.0
        if room[blocked] < 1:
            if blocked == freed and room[blocked] <= 0:  # only rounding had pulled it inward
                break
            continue
        pulls = np.where(step == low, level - slopes, slopes - level) * (~free & (low < high))
        freed = int((pulls / sizes).argmax())
        if not pulls[freed] > 0:
            break
        free[freed] = True
    held = np.where(step == low, np.maximum(slopes, level), np.minimum(slopes, level))
    return step, np.where(free, level, np.where(low < high, held, slopes))


def least_on_simplex(rows: Array, gradient: Array, start: Array) -> Array:
    """The weights w that minimise ⟨g, w − start⟩ + ½‖rows (w − start)‖², for rows of size 1."""
    root = np.vstack([rows, 1e-9 * np.eye(len(start))])  # so that its columns are independent
    step = step_between(root, gradient, -start, np.full(len(start), np.inf), sums_to_zero=True)[0]
    weights = np.maximum(start + step, 0.0)
    return weights / weights.sum()  # type: ignore[no-any-return]
