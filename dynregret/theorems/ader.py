"""Ader, against any comparators. The constants are derived in the companion paper.

    R ≤ (3G/4)√(2T(7D² + 4DP)) + (c√(2T)/4)(1 + 2 ln(k + 1)),    k = ⌊½ log₂(1 + 4P/(7D))⌋ + 1
    R ≤ αTG²D²/8 + min_i [ln(1/π_i)/α + (D² + 2DP)/(2η_i) + η_i G²T/2]

c is GD, or 2GD with the surrogate loss. G and T are the values that the learner was tuned to.
"""

import math
from typing import Any

import numpy as np

from ..checks.claim import Claim
from ..checks.quantities import Quantities
from ..interval import Interval
from ..learners import Ader
from ._common import TUNED_G, TUNED_T, is_a, path_cost, played_by, smallest, sqrt


def _bound(q: Quantities) -> Any:
    slope, horizon = q.parameter("gradient_bound"), q.parameter("horizon")
    diameter = q.diameter or 1.0  # what the learner takes for a single point
    doublings = (1 + 4 * q.path_length / (7 * diameter)).log() / math.log(4)
    k = Interval(*(np.floor(np.maximum(end, 0)) + 1 for end in (doublings.lower, doublings.upper)))
    base = 3 * slope / 4 * sqrt(2 * horizon * (7 * diameter**2 + 4 * diameter * q.path_length))
    return base + q.parameter("loss_range") * math.sqrt(2 * horizon) / 4 * (1 + 2 * (k + 1).log())


def _pool_bound(q: Quantities) -> Any:
    q.parameter("loss_range")  # only Ader's rate is a number
    rule, cost = q.rule, path_cost(q)
    squares = q.parameter("gradient_bound") ** 2 * q.parameter("horizon")
    each = [
        cost / (2 * step) + (step * squares / 2 - log_prior / rule.rate)
        for step, log_prior in zip(rule.steps, rule.log_prior, strict=True)
    ]
    return smallest(each) + rule.rate * squares * q.diameter**2 / 8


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
