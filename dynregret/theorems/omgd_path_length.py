"""Paper B, Theorem 1 (Zhang et al., 2017), for η ≤ 1/L and K ≥ ⌈(1/η + λ) ln 4/(2λ)⌉.

    R ≤ 2GP + 2Gd₁
    R ≤ LW + √(2g₂W),    W = 2S + d₁²        eq. (5) at its best α

Those K steps halve the distance d_t = ‖x_t − x_t*‖. Both proofs bound a sum Z by c + Z/2; the
lines below show this as Z = 2Z − Z ≤ 2(c + Z/2) − Z.
"""

from typing import Any

import numpy as np

from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ..interval import Interval, at_most
from ..learners import OMGD
from ..learners.omgd import steps_for_distance
from ._common import is_a
from .omgd_decay import CONTRACTS


def _travel(q: Quantities, power: int) -> Any:
    """P + d₁, or W = 2S + d₁²."""
    if power == 1:
        return q.path_length + q.initial_distance
    return 2 * q.squared_path_length + q.initial_distance**2


def _squared_bound(q: Quantities) -> Any:
    W = _travel(q, 2)
    return q.smoothness * W + np.sqrt(2 * q.comparator_gradients * W)


def _sums(q: Quantities, power: int) -> Chain:
    """Z = Σ d_t^power and the two lines that bound it."""
    distances = q.comparators.distances(q.run.decisions) ** power
    left = q.comparators.distances(q.path[1:]) ** power  # after each round's steps
    total, known = distances.cumsum(), _travel(q, power)
    carried = power * left[:-1].delayed().cumsum()
    return [
        ("", total),
        ("the triangle inequality", 2 * (known + carried) - total),
        ("K steps halve the distance", 2 * known - distances),
    ]


def _path_proof(q: Quantities) -> Chain:
    sums = _sums(q, 1)
    return [(label or "Lipschitz continuity", q.gradient_bound * total) for label, total in sums]


def smooth_cost(q: Quantities, squared_distances: Interval) -> Any:
    """The most that a total squared distance Z from the minimizers can cost: LZ/2 + √(g₂Z)."""
    return q.smoothness / 2 * squared_distances + np.sqrt(
        q.comparator_gradients * squared_distances
    )


def smoothness_line(q: Quantities, squared_distances: Interval, rounds_from: int = 0) -> Any:
    """Σ⟨∇f_t(x_t*), x_t − x_t*⟩ + LZ/2, over the rounds from `rounds_from`."""
    linear = q.products(q.at_comparators, q.run.decisions, q.comparators.points)
    return (
        linear[1:].delayed() if rounds_from else linear
    ).cumsum() + q.smoothness / 2 * squared_distances


def _squared_proof(q: Quantities) -> Chain:
    sums = _sums(q, 2)
    return [
        ("smoothness", smoothness_line(q, sums[0][1])),
        *((label or "Cauchy–Schwarz", smooth_cost(q, total)) for label, total in sums),
    ]


_HYPOTHESES = CONTRACTS | {
    "⌈(κ + 1) ln 4 / 2⌉ ≤ K": lambda q: at_most(
        steps_for_distance(q.condition), q.learner.inner_steps
    )
}

CLAIMS = [
    Claim(
        "omgd.path-length",
        lambda q: 2 * q.gradient_bound * (q.path_length + q.initial_distance),
        hypotheses=_HYPOTHESES,
        comparators="minimizers",
        source="B Thm 1",
        statement="R ≤ 2GP + 2Gd₁",
        proof=_path_proof,
        last_step="the last distance is dropped",
        reported_for=is_a(OMGD),
    ),
    Claim(
        "omgd.squared-path-length",
        _squared_bound,
        hypotheses=_HYPOTHESES,
        comparators="minimizers",
        source="B Thm 1",
        statement="R ≤ LW + √(2g₂W), with W = 2S + d₁²",
        proof=_squared_proof,
        last_step="the last distance is dropped",
        reported_for=is_a(OMGD),
    ),
]
