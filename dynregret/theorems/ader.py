"""Ader, against any comparators. The constants are derived in the companion paper.

    R ≤ (3G/4)√(2T(7D² + 4DP)) + (c√(2T)/4)(1 + 2 ln(k + 1)),    k = ⌊½ log₂(1 + 4P/(7D))⌋ + 1
    R ≤ αTG²D²/8 + min_i [ln(1/π_i)/α + (D² + 2DP)/(2η_i) + η_i G²T/2]

c is GD, or 2GD with the surrogate loss. G and T are the values that the learner was tuned to.
On a domain of one point, it takes D = 1.
"""

from typing import Any

import numpy as np

from ..checks.claim import Claim
from ..checks.quantities import Quantities
from ..learners import Ader
from ._common import TUNED_G, TUNED_T, is_a, path_cost, played_by, smallest


def _bound(q: Quantities) -> Any:
    G, T, D, P = q.learner.gradient_bound, q.learner.horizon, q.diameter or 1.0, q.path_length
    c = (2 if q.learner.surrogate else 1) * G * D
    k = np.maximum(np.floor(np.log2(1 + 4 * P / (7 * D)) / 2), 0) + 1
    base = 3 * G / 4 * np.sqrt(2 * T * (7 * D**2 + 4 * D * P))
    return base + c * np.sqrt(2 * T) / 4 * (1 + 2 * np.log(k + 1))


def _pool_bound(q: Quantities) -> Any:
    G, T, alpha = q.learner.gradient_bound, q.learner.horizon, q.learner.meta.cap
    each = [
        np.log(1 / prior) / alpha + path_cost(q) / (2 * eta) + eta * G**2 * T / 2
        for eta, prior in zip(q.learner.step_sizes, q.learner.meta.prior, strict=True)
    ]
    return alpha * T * G**2 * q.diameter**2 / 8 + smallest(each)


_HYPOTHESES = played_by("Ader", is_a(Ader)) | TUNED_G | TUNED_T

CLAIMS = [
    Claim(
        "ader.regret",
        _bound,
        hypotheses=_HYPOTHESES,
        source="derived",
        statement="R ≤ (3G/4)√(2T(7D² + 4DP)) + (c√(2T)/4)(1 + 2 ln(k + 1))",
        proof=lambda q: [("Hedge and the best base learner", _pool_bound(q))],
        last_step="the pool holds a step near the best",
        reported_for=is_a(Ader),
    ),
    Claim(
        "ader.pool",
        _pool_bound,
        hypotheses=_HYPOTHESES,
        source="derived",
        statement="R ≤ αTG²D²/8 + min_i [ln(1/π_i)/α + (D² + 2DP)/(2η_i) + η_i G²T/2]",
        reported_for=is_a(Ader),
    ),
]
