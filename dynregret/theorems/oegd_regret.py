"""Paper A, Lemma 1: online extra-gradient descent with η ≤ 1/(4L), against any comparators.

    R ≤ η(G² + 2V∇) + (D² + 2DP)/(2η)

The proof needs only 2ηL² ≤ 1/(4η), so the same bound holds up to η = 1/(√8 L).
"""

import math
from dataclasses import replace
from typing import Any

from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ..interval import at_most
from ._common import FIXED_STEP, SMOOTH, path_cost, played_by, variation_cost
from .omd_regret import is_mirror_descent, theorem_1


def _is_oegd(learner: Any) -> bool:
    return is_mirror_descent(learner, mirror="euclidean", hints="last")


def _proof(q: Quantities) -> Chain:
    terms, step = q.mirror, q.step_size
    travel, credit = path_cost(q) / (2 * step), terms.movement / (4 * step)
    misses = step * (variation_cost(q) + 2 * q.smoothness**2 * terms.movement)
    return [
        ("Theorem 1", theorem_1(q)),
        ("telescoping, with distances up to D", terms.adaptivity + travel - terms.stability),
        ("stability covers the movement", terms.adaptivity + travel - credit),
        ("hint errors by G, V∇ and L", misses + travel - credit),
    ]


_HYPOTHESES = played_by("OEGD", _is_oegd) | FIXED_STEP | SMOOTH
_PRINTED = Claim(
    "oegd.regret",
    lambda q: q.step_size * variation_cost(q) + path_cost(q) / (2 * q.step_size),
    hypotheses=_HYPOTHESES | {"η ≤ 1/(4L)": lambda q: at_most(q.step_size, 0.25 / q.smoothness)},
    source="A Lemma 1",
    statement="R ≤ η(G² + 2V∇) + (D² + 2DP)/(2η)",
    proof=_proof,
    last_step="the negative term is dropped",
    reported_for=_is_oegd,
)
_LONGER_STEP = replace(
    _PRINTED,
    name="oegd.regret-sharp",
    hypotheses=_HYPOTHESES
    | {"η ≤ 1/(√8 L)": lambda q: at_most(q.step_size, 1 / (math.sqrt(8) * q.smoothness))},
    source="derived",
)
CLAIMS = [_PRINTED, _LONGER_STEP]
