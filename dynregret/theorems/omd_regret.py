"""Paper A, Theorem 1. For any steps, hints and comparators,

R ≤ Σ η_t‖g_t − M_t‖_*²                                  adaptivity
  + Σ (B(u_t, x̂_t) − B(u_t, x̂_{t+1})) / η_t              non-stationarity
  − Σ (B(x̂_{t+1}, x_t) + B(x_t, x̂_t)) / η_t              stability
"""

import numpy as np

from .._compile import Loop, fixed_lengths
from .._support.inputs import Array
from .._support.lazy import cached_property
from .._support.rows import row_dots, row_norms
from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities
from ..domains import Domain
from ..interval import Interval
from ..learners.omd import MirrorDescent, MirrorLearner, hints_along
from ._common import is_a, linearised, played_by


class MirrorTerms:
    """The terms of Theorem 1 on a run. Get them as `q.shared(MirrorTerms)`."""

    def __init__(self, q: Quantities) -> None:
        q.parameter("repeats_gradient")  # only mirror descent has these terms
        rule, domain, gradients = q.rule, q.problem.domain, q.played.gradients
        self.q, self.mirror, self.hints = q, rule.mirror, hints_along(rule, gradients)
        # Both in the mirror's own coordinates: x̂_1..x̂_{T+1}, and x_1..x_T.
        self.anchors = np.empty((q.horizon + 1, q.problem.dim))
        self.plays = np.empty_like(gradients)
        self.anchors[0] = rule.mirror.lift(q.run.start, domain)
        fixed = fixed_lengths(q.horizon / 25, q.problem.dim)
        _replay.run(fixed, rule, domain, gradients, self.hints, self.anchors, self.plays)
        pulls = self.mirror.dual_norms(gradients) + self.mirror.dual_norms(self.hints)
        self._blur = domain.rounding_length + q.step_size * pulls
        self._noise = q.played.gradient_norms.rounding + q.evaluator.unit * pulls

    def _approach(self, u: Array, old: Array, new: Array) -> Interval:
        return self.mirror.approach(u, old, new, self._blur) / self.q.step_size  # type: ignore[no-any-return]

    def divergence(self, x: Array, y: Array) -> Interval:
        """B(x_t, y_t)/η_t for each round."""
        return self._approach(self.mirror.points(x), y, x)

    @cached_property
    def adaptivity(self) -> Interval:
        misses = self.mirror.dual_norms(self.q.played.gradients - self.hints)
        terms: Interval = Interval(misses, misses, self._noise) ** 2 * self.q.step_size
        return terms.cumsum()

    @cached_property
    def non_stationarity(self) -> Interval:
        return self._approach(
            self.q.comparators.points, self.anchors[:-1], self.anchors[1:]
        ).cumsum()

    @cached_property
    def stability(self) -> Interval:
        """The third term, without its minus sign."""
        old, new = self.anchors[:-1], self.anchors[1:]
        return (self.divergence(new, self.plays) + self.divergence(self.plays, old)).cumsum()

    @cached_property
    def movement(self) -> Interval:
        """Σ‖x_t − x_{t−1}‖² in the mirror's norm."""
        moves = self.mirror.norms(np.diff(self.q.run.decisions, axis=0))
        return (
            (Interval(moves, moves, 2 * self.q.played.point_rounding[1:]) ** 2).delayed().cumsum()
        )

    @property
    def bound(self) -> Interval:
        return self.adaptivity + self.non_stationarity - self.stability

    def proof(self) -> Chain:
        """Split ⟨g, x − u⟩ as ⟨g − M, x − x̂'⟩ + ⟨M, x − x̂'⟩ + ⟨g, x̂' − u⟩, and bound each part."""
        q, old, new = self.q, self.anchors[:-1], self.anchors[1:]
        x, moved = q.run.decisions, self.mirror.points(new)
        rounding = self._noise * q.diameter + 2 * row_norms(self.hints) * q.played.point_rounding
        hinted = Interval(row_dots(self.hints, x - moved), None, rounding).cumsum()
        rest = self.adaptivity + q.products(q.played, moved, q.comparators.points).cumsum()
        three_points = self.divergence(new, old).cumsum() - self.stability
        return [
            *linearised(q),
            ("the two steps lie close together", rest + hinted),
            ("three points, for the hint step", rest + three_points),
        ]


@Loop
def _replay(
    rule: MirrorDescent,
    domain: Domain,
    gradients: Array,
    hints: Array,
    anchors: Array,
    plays: Array,
) -> None:
    for t in range(len(gradients)):
        plays[t] = rule.follow_hint(anchors[t], t, hints[t], domain)
        anchors[t + 1] = rule.follow_gradient(anchors[t], t, gradients[t], domain)


CLAIMS = [
    Claim(
        "omd.regret",
        lambda q: q.shared(MirrorTerms).bound,
        hypotheses=played_by("optimistic mirror descent", is_a(MirrorLearner)),
        source="A Thm 1",
        statement="R ≤ adaptivity + non-stationarity − stability, eq. (7)",
        proof=lambda q: q.shared(MirrorTerms).proof(),
        last_step="three points, for the gradient step",
        reported_for=is_a(MirrorLearner),
    )
]
