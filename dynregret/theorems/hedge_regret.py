"""Paper A, Remark 1: Optimistic Hedge against a fixed comparator u, with the start as prior.

    R ≤ ηΣ‖g_t − M_t‖∞² + KL(u, start)/η − Σ‖x_t − x_{t−1}‖₁²/(4η)

For one expert and a uniform start, the divergence is ln d.
"""

from typing import Any

import numpy as np

from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ..interval import Interval
from ..learners.omd import MirrorLearner
from ._common import FIXED_STEP, played_by
from .omd_regret import MirrorTerms


def _is_hedge(learner: Any) -> bool:
    return isinstance(learner, MirrorLearner) and learner.mirror == "entropy"


def _without_stability(q: Quantities) -> Any:
    u = q.comparators.points[0]
    terms = u[u > 0] * np.log(u[u > 0] / q.run.start[u > 0])
    divergence = Interval(terms.sum(), None, q.evaluator.unit * (abs(terms).sum() + 1))
    return q.shared(MirrorTerms).adaptivity + divergence / q.step_size


def _proof(q: Quantities) -> Chain:
    terms = q.shared(MirrorTerms)
    return [
        ("Theorem 1", terms.bound),
        ("telescoping drops the last divergence", _without_stability(q) - terms.stability),
    ]


CLAIMS = [
    Claim(
        "hedge.regret",
        lambda q: _without_stability(q) - q.shared(MirrorTerms).movement / (4 * q.step_size),
        hypotheses=played_by("Hedge", _is_hedge) | FIXED_STEP,
        comparators="fixed",
        source="A Remark 1",
        statement="R ≤ ηΣ‖g − M‖∞² + KL(u, start)/η − Σ‖x_t − x_{t−1}‖₁²/(4η)",
        proof=_proof,
        last_step="Pinsker's inequality",
        reported_for=_is_hedge,
    )
]
