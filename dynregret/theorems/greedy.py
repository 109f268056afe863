"""Paper B, Theorem 3, with the constants of its proof; and the false last line of that proof.

    R ≤ r₁ + GP
    R ≤ r₁ + LS/2 + √(g₂S)          the paper's line at its best α, in place of α = 1
    R ≤ f_1(x_1) − f_T* + V

They hold for the minimizers played, and so for the paper's maxima over all selections.
"""

from typing import Any

import numpy as np

from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ..learners import Greedy
from ._common import SMOOTH, is_a, played_by
from .omgd_path_length import smoothness_line


def _squared_bound(q: Quantities) -> Any:
    S = q.squared_path_length
    return q.initial_gap + q.smoothness * S / 2 + np.sqrt(q.comparator_gradients * S)


def _path_proof(q: Quantities) -> Chain:
    return [("convexity", q.initial_gap + (q.gradient_norms * q.moves).cumsum())]


def _squared_proof(q: Quantities) -> Chain:
    return [("smoothness", q.initial_gap + smoothness_line(q, q.squared_path_length, 1))]


def _variation_proof(q: Quantities) -> Chain:
    return [("regrouping, an identity", q.drop_to_comparator + q.drift.cumsum())]


_GREEDY = played_by("Greedy", is_a(Greedy))

CLAIMS = [
    Claim(
        "greedy.path-length",
        lambda q: q.initial_gap + q.gradient_bound * q.path_length,
        hypotheses=_GREEDY,
        comparators="minimizers",
        source="B Thm 3",
        statement="R ≤ r₁ + GP",
        proof=_path_proof,
        last_step="‖g‖ ≤ G",
        reported_for=is_a(Greedy),
    ),
    Claim(
        "greedy.squared-path-length",
        _squared_bound,
        hypotheses=_GREEDY | SMOOTH,
        comparators="minimizers",
        source="B Thm 3",
        statement="R ≤ r₁ + LS/2 + √(g₂S)",
        proof=_squared_proof,
        last_step="Cauchy–Schwarz",
        reported_for=is_a(Greedy),
    ),
    Claim(
        "greedy.function-variation",
        lambda q: q.drop_to_comparator + q.function_variation,
        hypotheses=_GREEDY,
        comparators="minimizers",
        source="B Thm 3",
        statement="R ≤ f₁(x₁) − f_T* + V",
        proof=_variation_proof,
        last_step="each change is at most its sup",
        reported_for=is_a(Greedy),
    ),
    Claim(
        "greedy.function-variation-printed",
        lambda q: q.initial_gap + q.function_variation,
        hypotheses=_GREEDY,
        comparators="minimizers",
        source="B App. A, last line",
        statement="R ≤ r₁ + V",
        proof=lambda q: [
            *_variation_proof(q),
            (
                "each change is at most its sup",
                q.drop_to_comparator + q.function_variation,
            ),
        ],
        last_step="the first minimum in place of the last",
        known_false=True,
    ),
]
