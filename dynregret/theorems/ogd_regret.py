"""Paper A, Remark 1: online gradient descent, against any comparators.

    R ≤ (D² + 2DP)/(2η_t) + ½Σ η_s‖g_s‖²        for steps that never rise

Theorem 1 itself gives the gradient term without the ½; the classical argument is used here.
"""

from typing import Any

import numpy as np

from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ..interval import Interval, at_most
from ..learners import DampedOGD
from ..learners.mirrors import Euclidean
from ..learners.omd import MirrorLearner
from ._common import linearised, path_cost, played_by


def is_ogd(learner: Any) -> bool:
    if isinstance(learner, DampedOGD):
        return learner.damping == 1
    return (
        isinstance(learner, MirrorLearner)
        and learner.mirror == "euclidean"
        and learner.hints is None
    )


def _gradient_term(q: Quantities) -> Any:
    return (q.played.gradient_norms**2 * (q.step_size / 2)).cumsum()


def _bound(q: Quantities) -> Any:
    return path_cost(q) / (2 * q.step_size) + _gradient_term(q)


def _proof(q: Quantities) -> Chain:
    blur = q.problem.domain.rounding_length + q.step_size * q.played.gradient_norms.upper
    approach = Euclidean().approach(q.comparators.points, q.path[:-1], q.path[1:], blur)
    nearer = (approach / q.step_size).cumsum() + _gradient_term(q)
    return [*linearised(q), ("projection shortens distances", nearer)]


def _steps_never_rise(q: Quantities) -> Any:
    steps = np.full(q.horizon, q.step_size)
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
        lambda q: (
            path_cost(q) / (2 * q.step_size)
            + q.gradient_bound**2 * Interval.of(q.step_size / 2).over(q.horizon).cumsum()
        ),
        hypotheses=_HYPOTHESES,
        source="derived",
        statement="R ≤ (D² + 2DP)/(2η) + ηG²T/2",
        proof=lambda q: [*_proof(q), ("telescoping, with distances up to D", _bound(q))],
        last_step="‖g‖ ≤ G",
        reported_for=is_ogd,
    ),
]
