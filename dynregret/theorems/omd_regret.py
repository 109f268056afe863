"""Paper A, Theorem 1. For any steps, hints and comparators,

R ≤ Σ η_t‖g_t − M_t‖_*²                                  adaptivity
  + Σ (B(u_t, x̂_t) − B(u_t, x̂_{t+1})) / η_t              non-stationarity
  − Σ (B(x̂_{t+1}, x_t) + B(x_t, x̂_t)) / η_t              stability
"""

from ..checks.claim import Chain, Claim
from ..checks.mirror_terms import as_mirror_descent
from ..checks.quantities import Quantities
from ..interval import Interval
from ..learners import Learner
from ._common import is_a, linearised, played_by


def theorem_1(q: Quantities) -> Interval:
    return q.mirror.adaptivity + q.mirror.non_stationarity - q.mirror.stability


def _proof(q: Quantities) -> Chain:
    """Split ⟨g, x − u⟩ as ⟨g − M, x − x̂'⟩ + ⟨M, x − x̂'⟩ + ⟨g, x̂' − u⟩, and bound each part."""
    hinted, last, anchor_divergence = q.mirror.split_regret()
    others = q.mirror.adaptivity + last
    return [
        *linearised(q),
        ("the two steps lie close together", others + hinted),
        ("three points, for the hint step", others + (anchor_divergence - q.mirror.stability)),
    ]


def is_mirror_descent(learner: Learner, **wanted: str | None) -> bool:
    """Whether it is OMD or a special case, with the `mirror` and the `hints` that are named."""
    general = as_mirror_descent(learner) if is_a(Learner)(learner) else None
    return general is not None and all(
        type(getattr(general, n)) is type(v) and getattr(general, n) == v for n, v in wanted.items()
    )


CLAIMS = [
    Claim(
        "omd.regret",
        theorem_1,
        hypotheses=played_by("optimistic mirror descent", is_mirror_descent),
        source="A Thm 1",
        statement="R ≤ adaptivity + non-stationarity − stability, eq. (7)",
        proof=_proof,
        last_step="three points, for the gradient step",
        reported_for=is_mirror_descent,
    )
]
