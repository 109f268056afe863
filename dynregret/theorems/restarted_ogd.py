"""Restarted gradient descent, against the minimizers. The companion paper derives the constants.

R ≤ ⌈T/Δ⌉DG√Δ + 2(Δ − 1)V            for any batch length Δ
R ≤ 2(DG + 1)T^(2/3)B^(1/3)           for Δ = ⌈(T/B)^(2/3)⌉ and a budget B ≥ max(1, V)
"""

from typing import Any

import numpy as np

from ..checks.claim import Claim
from ..checks.quantities import Quantities
from ..interval import at_most
from ..learners import RestartedOGD
from ..learners.related.restarted_ogd import batch_length_for
from ._common import TUNED_G, TUNED_T, is_a, played_by


def _bound(q: Quantities) -> Any:
    delta, G = q.learner.batch_length, q.learner.gradient_bound
    return (
        np.ceil(q.rounds / delta) * q.diameter * G * np.sqrt(delta)
        + 2 * (delta - 1) * q.function_variation
    )


def _budget_bound(q: Quantities) -> Any:
    G, T, B = q.learner.gradient_bound, q.learner.horizon, q.learner.variation_budget
    return 2 * (q.diameter * G + 1) * T ** (2 / 3) * B ** (1 / 3)


def _has_budget(learner: Any) -> bool:
    if not is_a(RestartedOGD)(learner) or not learner.horizon or not learner.variation_budget:
        return False
    return bool(learner.batch_length == batch_length_for(learner.horizon, learner.variation_budget))


CLAIMS = [
    Claim(
        "restarted-ogd.regret",
        _bound,
        hypotheses=played_by("RestartedOGD", is_a(RestartedOGD)) | TUNED_G,
        comparators="minimizers",
        source="derived",
        statement="R ≤ ⌈T/Δ⌉DG√Δ + 2(Δ − 1)V",
        reported_for=is_a(RestartedOGD),
    ),
    Claim(
        "restarted-ogd.variation-budget",
        _budget_bound,
        hypotheses=played_by("RestartedOGD with Δ = ⌈(T/B)^(2/3)⌉", _has_budget)
        | {
            "1 ≤ variation_budget": lambda q: at_most(1, q.learner.variation_budget),
            "V ≤ variation_budget": lambda q: (
                q.problem.function_variation <= q.learner.variation_budget
            ),
        }
        | TUNED_G
        | TUNED_T,
        comparators="minimizers",
        source="derived",
        statement="R ≤ 2(DG + 1)T^(2/3)B^(1/3)",
        proof=lambda q: [("the bound for any batch length", _bound(q))],
        last_step="the tuned batch length",
        reported_for=_has_budget,
    ),
]
