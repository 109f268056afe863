"""cvxpy's solutions, as starting points for the polish."""

import threading

import numpy as np

from .._support.inputs import Array
from .._support.progress import progress
from ..domains import Domain
from ..losses import Loss
from .costs import gradient_cost

ROUNDS_A_PROGRAM = 200  # one stacked program is much cheaper than as many solves
_ONE_AT_A_TIME = threading.Lock()  # cvxpy is not thread-safe


def solve_with_cvxpy(losses: Loss, domain: Domain) -> Array | None:
    """Each round's solution, or None if the losses or the domain have no cvxpy form."""
    points = losses.starting_points(domain)
    size = max(1, min(ROUNDS_A_PROGRAM, 200_000 // int(gradient_cost(losses))))
    firsts = range(0, losses.rounds if domain.diameter else 0, size)
    for first in progress(firsts, len(firsts), "cvxpy"):
        with _ONE_AT_A_TIME:
            solved = _solve(losses[first : first + size], domain, points[first : first + size])
        if solved is None:
            return None
        points[first : first + size] = solved
    return domain.project_rows(points)


def _solve(block: Loss, domain: Domain, fallback: Array) -> Array | None:
    """These are only starting points: the certificate judges what the polish makes of them."""
    import cvxpy as cp

    scaled = cp.Variable((block.rounds, block.dim))
    x = domain.center[None] + domain.outer_radius * scaled
    with np.errstate(all="ignore"):  # cvxpy 1.9 finds a sum's shape on uninitialized memory
        objective, constraints = block.program(x, domain), domain.constraints(x)
        if objective is None or constraints is None:
            return None
        # `solve` would warn of an inaccurate solution, and no thread can safely mute a warning.
        program = cp.Problem(cp.Minimize(objective), constraints)
        data, chain, inverse = program.get_problem_data(
            cp.CLARABEL, canon_backend=cp.SCIPY_CANON_BACKEND, solver_opts={}
        )
        found = chain.invert(chain.solve_via_data(program, data), inverse).primal_vars
    if scaled.id not in found or not np.isfinite(found[scaled.id]).all():
        return fallback
    return domain.center + domain.outer_radius * found[scaled.id].reshape(fallback.shape, order="F")  # type: ignore[no-any-return]
