"""Paper A, Remark 1: online gradient descent, against any comparators.

    R ≤ (D² + 2DP)/(2η_t) + ½Σ η_s‖g_s‖²        for steps that never rise

Theorem 1 itself gives the gradient term without the ½; the classical argument is used here.
"""

from typing import Any

import numpy as np

from ..checks.claim import Chain, Claim
from ..checks.mirror_terms import euclidean_approach
from ..checks.quantities import Quantities
from ..interval import at_most
from ..learners import DampedOGD
from ._common import is_a, linearised, path_cost, played_by
from .omd_regret import is_mirror_descent


def is_ogd(learner: Any) -> bool:
    if is_a(DampedOGD)(learner):
        return bool(learner.damping == 1)
    return is_mirror_descent(learner, mirror="euclidean", hints=None)


def _gradient_term(q: Quantities) -> Any:
    return np.cumsum(q.step_size * q.gradient_norms**2) / 2


def _bound(q: Quantities) -> Any:
    return path_cost(q) / (2 * q.step_size) + _gradient_term(q)


def _proof(q: Quantities) -> Chain:
    rounded = q.problem.domain.rounding_length + q.step_size * q.gradient_norms.upper
    approach = euclidean_approach(q.comparators.points, q.path[:-1], q.path[1:], rounded)
    nearer = (approach / q.step_size).cumsum() + _gradient_term(q)
    return [*linearised(q), ("projection shortens distances", nearer)]


def _steps_never_rise(q: Quantities) -> Any:
    steps = np.atleast_1d(np.float64(q.step_size))
    return at_most(steps, np.append(steps[0], steps[:-1]))


_HYPOTHESES = played_by("OGD", is_ogd) | {"η_t ≤ η_{t−1}": _steps_never_rise}

CLAIMS = [
    Claim(
        "ogd.regret",
        _bound,
        hypotheses=_HYPOTHESES,
        source="A Remark 1",
        statement="R ≤ (D² + 2DP)/(2η) + ½Σ η‖g‖²",
        proof=_proof,
        last_step="telescoping, with distances up to D",
        reported_for=is_ogd,
    ),
    Claim(
        "ogd.gradient-bound",
        lambda q: path_cost(q) / (2 * q.step_size) + q.gradient_bound**2 * q.step_sum / 2,
        hypotheses=_HYPOTHESES,
        source="derived",
        statement="R ≤ (D² + 2DP)/(2η) + ηG²T/2",
        proof=lambda q: [*_proof(q), ("telescoping, with distances up to D", _bound(q))],
        last_step="‖g‖ ≤ G",
        reported_for=is_ogd,
    ),
]
