"""`q.mirror`: the terms of paper A's Theorem 1, on a run of mirror descent or a special case."""

from typing import TYPE_CHECKING

import numpy as np

from .._compile import Loop, fixed_lengths
from .._support.inputs import Array
from .._support.lazy import cached_property
from .._support.rounding import rounding_unit
from .._support.rows import row_dots, row_norms
from .._support.sealed import Sealed, read_only
from ..domains import Domain
from ..interval import Interval
from ..learners import OEGD, OMD, Hedge, Learner, Setting
from ..learners.mirrors import Euclidean
from ..learners.ogd import GradientDescent
from .undefined import UndefinedError

if TYPE_CHECKING:
    from .quantities import Quantities


def as_mirror_descent(learner: Learner) -> OMD | None:
    """The OMD that plays the same decisions (paper A, Remark 1), if there is one."""
    if isinstance(learner, OMD):
        return learner
    if isinstance(learner, Hedge):
        return OMD(learner.step_size, "entropy", learner.hints)
    if isinstance(learner, OEGD):
        return OMD(learner.step_size, hints="last")
    return OMD(learner.step_size) if isinstance(learner, GradientDescent) else None


class MirrorTerms(Sealed):
    """Sums over each prefix. Norms are those of the mirror: ℓ₂, or ℓ₁ for points and ℓ∞ for
    gradients."""

    def __init__(self, q: "Quantities") -> None:
        if (learner := as_mirror_descent(q.learner)) is None:
            raise UndefinedError(f"{type(q.learner).__name__} is no mirror descent")
        domain, gradients = q.problem.domain, q.played.gradients
        learner = learner.tuned(Setting(domain))
        self._q, self._psi = q, learner.regularizer
        self.hints = read_only(learner.guesses.along(gradients))
        # Both in the mirror's own coordinates: x̂_1..x̂_{T+1}, and x_1..x_T.
        anchors, self._plays = np.empty((q.horizon + 1, q.problem.dim)), np.empty_like(gradients)
        anchors[0] = self._psi.lift(q.run.start, domain)
        fixed = fixed_lengths(q.horizon / 25, q.problem.dim)
        _replay.run(fixed, learner, domain, gradients, self.hints, anchors, self._plays)
        self._old, self._new = anchors[:-1], anchors[1:]
        pulls = self._dual_norms(gradients) + self._dual_norms(self.hints)
        self._rounded_by_step = domain.rounding_length + q.step_size * pulls
        self._noise = q.played.gradient_norms.rounding + q.evaluator.unit * pulls

    @cached_property
    def adaptivity(self) -> Interval:
        """Σ η_t‖g_t − M_t‖²."""
        misses = self._dual_norms(self._q.played.gradients - self.hints)
        return (Interval(misses, None, self._noise) ** 2 * self._q.step_size).cumsum()  # type: ignore[no-any-return]

    @cached_property
    def non_stationarity(self) -> Interval:
        """Σ (B(u_t, x̂_t) − B(u_t, x̂_{t+1}))/η_t."""
        return self._approach(self._q.comparators.points, self._old, self._new).cumsum()

    @cached_property
    def stability(self) -> Interval:
        """Σ (B(x̂_{t+1}, x_t) + B(x_t, x̂_t))/η_t."""
        return (
            self._divergence(self._new, self._plays) + self._divergence(self._plays, self._old)
        ).cumsum()

    @cached_property
    def movement(self) -> Interval:
        """Σ‖x_t − x_{t−1}‖²."""
        moves = np.linalg.norm(np.diff(self._q.run.decisions, axis=0), self._psi.norm, axis=1)
        return (
            (Interval(moves, None, 2 * self._q.played.point_rounding[1:]) ** 2).delayed().cumsum()
        )

    @cached_property
    def initial_divergence(self) -> Interval:
        """B(u_1, x̂_1)."""
        u, start = self._q.comparators.points[0], self._q.run.start
        if isinstance(self._psi, Euclidean):
            return self._q.comparators.distances(start[None], slice(1))[0] ** 2 / 2
        terms = u[u > 0] * np.log(u[u > 0] / start[u > 0])
        return Interval(terms.sum(), None, self._q.evaluator.unit * (abs(terms).sum() + 1))

    def split_regret(self) -> tuple[Interval, Interval, Interval]:
        """For the proof: Σ⟨M_t, x_t − x̂_{t+1}⟩, Σ⟨g_t, x̂_{t+1} − u_t⟩ and Σ B(x̂_{t+1}, x̂_t)/η_t."""
        q, moved = self._q, self._points(self._new)
        rounding = self._noise * q.diameter + 2 * row_norms(self.hints) * q.played.point_rounding
        return (
            Interval(row_dots(self.hints, q.run.decisions - moved), None, rounding).cumsum(),
            q.products(q.played, moved, q.comparators.points).cumsum(),
            self._divergence(self._new, self._old).cumsum(),
        )

    def _dual_norms(self, rows: Array) -> Array:
        return row_norms(rows) if self._psi.dual_norm == 2 else abs(rows).max(axis=1)

    def _points(self, anchors: Array) -> Array:
        return anchors if isinstance(self._psi, Euclidean) else np.exp(_normalised(anchors))

    def _divergence(self, x: Array, y: Array) -> Interval:
        return self._approach(self._points(x), y, x)

    def _approach(self, u: Array, old: Array, new: Array) -> Interval:
        """(B(u, old) − B(u, new))/η_t for each round."""
        if isinstance(self._psi, Euclidean):
            return euclidean_approach(u, old, new, self._rounded_by_step) / self._q.step_size  # type: ignore[no-any-return]
        old, new = _normalised(old), _normalised(new)
        terms = row_dots(u + np.exp(new), abs(old) + abs(new)) + self._rounded_by_step
        return (  # type: ignore[no-any-return]
            Interval(row_dots(u, new - old), None, self._q.evaluator.unit * terms)
            / self._q.step_size
        )


def euclidean_approach(u: Array, old: Array, new: Array, rounded_by_step: Array) -> Interval:
    """½‖u − old‖² − ½‖u − new‖² for each row, given the size of what the step rounded."""
    reach = row_norms(u - old) + row_norms(u - new)
    noise = rounding_unit(u.shape[1]) * (row_norms(old) + row_norms(new) + rounded_by_step)
    return Interval(row_dots(new - old, u - (old + new) / 2), None, noise * (reach + noise))


def _normalised(logarithms: Array) -> Array:
    return logarithms - np.log(np.exp(logarithms).sum(axis=1, keepdims=True))  # type: ignore[no-any-return, unused-ignore]


@Loop
def _replay(
    learner: OMD, domain: Domain, gradients: Array, hints: Array, anchors: Array, plays: Array
) -> None:
    for t in range(len(gradients)):
        anchor, step = anchors[t], learner.step(t)
        plays[t] = learner.regularizer.step(anchor, step * hints[t], domain)
        anchors[t + 1] = learner.regularizer.step(anchor, step * gradients[t], domain)
