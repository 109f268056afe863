"""Paper B, section 4.1: S ≤ 2V/λ. It concerns the problem, whoever plays it.

Each of f_t and f_{t−1} grows by at least (λ/2)‖x_t* − x_{t−1}*‖² from its minimizer to the other's.
"""

from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ..learners import OMGD
from ..problem.suprema import function_changes_at
from ._common import STRONGLY_CONVEX, is_a


def _proof(q: Quantities) -> Chain:
    at_old, at_new = (function_changes_at(q.evaluator, q.comparators.points, s) for s in (-1, 0))
    return [("quadratic growth of both losses", (at_old - at_new).cumsum() / q.strong_convexity)]


CLAIMS = [
    Claim(
        "regularity.squared-path-length",
        lambda q: 2 * q.function_variation / q.strong_convexity,
        lambda q: q.squared_path_length,
        STRONGLY_CONVEX,
        comparators="minimizers",
        source="B §4.1",
        statement="S ≤ 2V/λ",
        measures="squared path length",
        proof=_proof,
        last_step="each change is at most its sup",
        reported_for=is_a(OMGD),
    )
]
