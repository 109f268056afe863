"""Paper B, Lemma 1 and eq. (11), and the sharp form of the lemma.

    f(v) − f* ≤ γ(f(u) − f*)               for each inner step v = Π(u − ∇f(u)/L)
    f_t(x_{t+1}) − f_t* ≤ ¼(f_t(x_t) − f_t*)        with Theorem 2's K

Any upper bound of the smoothness may serve as L, so 1/η is read as L. The two sides shown for a
round are those of its inner step with the least decay.
"""

from typing import Any

import numpy as np

from .._support.inputs import Array
from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ..interval import Interval, at_most
from ..learners import OMGD
from ..learners.omgd import printed_rate, sharp_rate, steps_for_value
from ._common import SHORT_STEP, STRONGLY_CONVEX, Hypotheses, is_a, played_by

CONTRACTS: Hypotheses = played_by("OMGD", is_a(OMGD)) | STRONGLY_CONVEX | SHORT_STEP
QUARTERS: Hypotheses = CONTRACTS | {
    "⌈4(κ + 1) ln 4⌉ ≤ K": lambda q: at_most(steps_for_value(q.condition), q.learner.inner_steps)
}


def _proof(q: Quantities) -> Chain:
    """The lines of the paper's proof, at its point w = u + α(x* − u)."""
    steps, evaluator, best = q.slowest_step, q.evaluator, q.comparators
    u, gap, convexity = steps.origins, steps.before, q.strong_convexity
    smoothness = q.condition * convexity
    excess = smoothness - convexity
    alpha = 1.0 if 2 * excess <= convexity else convexity / (2 * excess)
    at_u, w = evaluator.sample(u, gradients=True), (1 - alpha) * u + alpha * best.points
    v = q.problem.domain.project_rows(u - q.step_size * at_u.gradients)

    def model(x: Array) -> Any:
        squared = Interval(np.linalg.norm(x - u, axis=1), None, 2 * at_u.point_rounding) ** 2
        return gap + q.products(at_u, x, u) + smoothness / 2 * squared

    penalty = excess / 2 * alpha**2 * best.distances(u) ** 2
    return [
        ("smoothness", model(v)),
        ("the step minimises the model, eq. (10)", model(w)),
        ("strong convexity", evaluator.sample(w).values - best.values + penalty),
        ("convexity between u and x*", (1 - alpha) * gap + penalty),
        ("quadratic growth", (1 - alpha + excess / convexity * alpha**2) * gap),
    ]


def _round_proof(q: Quantities) -> Chain:
    rate = printed_rate(q.condition) ** q.learner.inner_steps
    return [("Lemma 1, K times", rate * q.gaps)]


CLAIMS = [
    Claim(
        "omgd.decay",
        lambda q: printed_rate(q.condition) * q.slowest_step.before,
        lambda q: q.slowest_step.after,
        CONTRACTS,
        comparators="minimizers",
        source="B Lemma 1",
        statement="each inner step shrinks f − f* by γ",
        measures="f − f* after the slowest inner step",
        proof=_proof,
        last_step="rounding γ up to ½",
        reported_for=is_a(OMGD),
    ),
    Claim(
        "omgd.decay-round",
        lambda q: q.gaps / 4,
        lambda q: q.gaps_after_update,
        QUARTERS,
        comparators="minimizers",
        source="B eq. (11)",
        statement="each round shrinks f − f* by ¼",
        measures="f − f* after the round",
        proof=_round_proof,
        last_step="γ to the power K is below ¼",
        reported_for=is_a(OMGD),
    ),
    Claim(
        "omgd.decay-sharp",
        lambda q: sharp_rate(q.condition) * q.slowest_step.before,
        lambda q: q.slowest_step.after,
        CONTRACTS,
        comparators="minimizers",
        source="sharp B Lemma 1",
        statement="each inner step shrinks f − f* by (1 − 1/κ)²",
        measures="f − f* after the slowest inner step",
        reported_for=is_a(OMGD),
    ),
]
