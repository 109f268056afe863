"""Gradient descent against the minimizers, under three more tunings.

Yang et al. (2016), Theorem 7, for a budget B ≥ P:     R ≤ G√((D² + 2DB)T)
Yang et al. (2016), Theorem 3, for η = 1/(2L):         R ≤ 2L(D² + 2DP)
Derived, for any η ≤ 1/L in that setting:              R ≤ (D² + 2DP)/(2η)
Derived, for the update of Mokhtari et al. (2016):     R ≤ G(d₁ + P)/(1 − √(1 − hλη))
"""

from typing import Any

import numpy as np

from ..checks.claim import Claim
from ..checks.quantities import Quantities
from ..interval import at_most
from ..learners import BudgetOGD, DampedOGD, SmoothOGD
from ._common import (
    FIXED_STEP,
    SHORT_STEP,
    SMOOTH_EVERYWHERE,
    STRONGLY_CONVEX,
    TUNED_G,
    TUNED_T,
    is_a,
    linearised,
    path_cost,
    played_by,
)
from .ogd_regret import is_ogd


def _budget_bound(q: Quantities) -> Any:
    G, B, T = q.learner.gradient_bound, q.learner.path_budget, q.learner.horizon
    return G * np.sqrt((q.diameter**2 + 2 * q.diameter * B) * T)


def _contraction_bound(q: Quantities) -> Any:
    h = q.learner.damping if isinstance(q.learner, DampedOGD) else 1
    a = h * q.strong_convexity * q.step_size
    # The same as 1/(1 − √(1 − a)), which would cancel for small a.
    return q.gradient_bound * (q.initial_distance + q.path_length) * (1 + abs(1 - a) ** 0.5) / a


_INTERIOR = (
    played_by("OGD", is_ogd)
    | FIXED_STEP
    | SMOOTH_EVERYWHERE
    | {"∇f_t = 0 at each minimizer": lambda q: q.comparator_slopes <= 0}
)

CLAIMS = [
    Claim(
        "ogd.path-budget",
        _budget_bound,
        hypotheses=played_by("BudgetOGD", is_a(BudgetOGD))
        | {"P ≤ path_budget": lambda q: q.path_length[-1] <= q.learner.path_budget}
        | TUNED_G
        | TUNED_T,
        source="Yang et al. Thm 7",
        statement="R ≤ G√((D² + 2DB)T)",
        proof=linearised,
        reported_for=is_a(BudgetOGD),
    ),
    Claim(
        "ogd.smooth",
        lambda q: path_cost(q) / q.step_size,
        hypotheses=_INTERIOR | {"η ≤ 1/(2L)": lambda q: at_most(q.step_size, 0.5 / q.smoothness)},
        comparators="minimizers",
        source="Yang et al. Thm 3",
        statement="R ≤ 2L(D² + 2DP), with 1/(2η) read as L",
        reported_for=is_a(SmoothOGD),
    ),
    Claim(
        "ogd.smooth-sharp",
        lambda q: path_cost(q) / (2 * q.step_size),
        hypotheses=_INTERIOR | SHORT_STEP,
        comparators="minimizers",
        source="derived",
        statement="R ≤ (D² + 2DP)/(2η)",
        reported_for=is_a(SmoothOGD),
    ),
    Claim(
        "ogd.strongly-convex",
        _contraction_bound,
        hypotheses=played_by("DampedOGD or OGD", lambda x: is_a(DampedOGD)(x) or is_ogd(x))
        | FIXED_STEP
        | STRONGLY_CONVEX
        | SHORT_STEP,
        comparators="minimizers",
        source="derived",
        statement="R ≤ G(d₁ + P)/(1 − √(1 − hλη))",
        reported_for=is_a(DampedOGD),
    ),
]
