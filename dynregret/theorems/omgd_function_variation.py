"""Paper B, Theorem 2; its sharp form; and the false form in the prose of section 4.1.

    R ≤ 2V + 2E                for K ≥ ⌈4(κ + 1) ln 4⌉, with E = f_1(x_1) − f_T(x_{T+1})
    R ≤ (V + E)/(1 − ρ)        for any K, with ρ = (1 − 1/κ)^(2K)

With e_t = f_t(x_{t+1}) − f_t*, exactly R = E + Σ(f_t − f_{t−1})(x_t) + Σ e_t, and Σ e_t ≤ ρR.
"""

from typing import Any

import numpy as np

from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ..learners import OMGD
from ._common import is_a
from .omgd_decay import CONTRACTS, QUARTERS


def _progress(q: Quantities) -> Any:
    """1 − ρ."""
    return -np.expm1(2 * q.learner.inner_steps * np.log1p(-1 / q.condition))


def _lines(q: Quantities, progress: float) -> Chain:
    left_over = q.gaps_after_update.cumsum()
    return [
        ("each round shrinks f − f*", (q.regret - left_over) / progress),
        ("regrouping, an identity", (q.loss_drop + q.drift.cumsum()) / progress),
    ]


def _printed_proof(q: Quantities) -> Chain:
    return [*_lines(q, 3 / 4), (_SUPREMUM, (q.function_variation + q.loss_drop) / (3 / 4))]


_SUPREMUM = "each change is at most its sup"

CLAIMS = [
    Claim(
        "omgd.function-variation",
        lambda q: 2 * (q.function_variation + q.loss_drop),
        hypotheses=QUARTERS,
        comparators="minimizers",
        source="B Thm 2",
        statement="R ≤ 2V + 2E",
        proof=_printed_proof,
        last_step="rounding 4/3 up to 2",
        reported_for=is_a(OMGD),
    ),
    Claim(
        "omgd.function-variation-sharp",
        lambda q: (q.function_variation + q.loss_drop) / _progress(q),
        hypotheses=CONTRACTS,
        comparators="minimizers",
        source="sharp B Thm 2",
        statement="R ≤ (V + E)/(1 − ρ), with ρ = (1 − 1/κ)^(2K)",
        proof=lambda q: _lines(q, _progress(q)),
        last_step=_SUPREMUM,
        reported_for=is_a(OMGD),
    ),
    Claim(
        "omgd.function-variation-prose",
        lambda q: q.function_variation + 2 * q.loss_drop,
        hypotheses=QUARTERS,
        comparators="minimizers",
        source="B §4.1, prose",
        statement="R ≤ V + 2E",
        known_false=True,
    ),
]
