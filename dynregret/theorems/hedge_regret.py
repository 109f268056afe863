"""Paper A, Remark 1: Optimistic Hedge against a fixed comparator u, with the start as prior.

    R ≤ ηΣ‖g_t − M_t‖∞² + KL(u, start)/η − Σ‖x_t − x_{t−1}‖₁²/(4η)

For one expert and a uniform start, the divergence is ln d.
"""

from typing import Any

from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ._common import FIXED_STEP, played_by
from .omd_regret import is_mirror_descent, theorem_1


def _is_hedge(learner: Any) -> bool:
    return is_mirror_descent(learner, mirror="entropy")


def _first_terms(q: Quantities) -> Any:
    return q.mirror.adaptivity + q.mirror.initial_divergence / q.step_size


def _proof(q: Quantities) -> Chain:
    return [
        ("Theorem 1", theorem_1(q)),
        ("telescoping drops the last divergence", _first_terms(q) - q.mirror.stability),
    ]


CLAIMS = [
    Claim(
        "hedge.regret",
        lambda q: _first_terms(q) - q.mirror.movement / (4 * q.step_size),
        hypotheses=played_by("Hedge", _is_hedge) | FIXED_STEP,
        comparators="fixed",
        source="A Remark 1",
        statement="R ≤ ηΣ‖g − M‖∞² + KL(u, start)/η − Σ‖x_t − x_{t−1}‖₁²/(4η)",
        proof=_proof,
        last_step="Pinsker's inequality",
        reported_for=_is_hedge,
    )
]
