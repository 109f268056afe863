"""Paper B, Lemma 1 and eq. (11), and the sharp form of the lemma.

    f(v) − f* ≤ γ(f(u) − f*)               for each inner step v = Π(u − ∇f(u)/L)
    f_t(x_{t+1}) − f_t* ≤ ¼(f_t(x_t) − f_t*)        with Theorem 2's K

Any upper bound of the smoothness may serve as L, so 1/η is read as L. The two sides shown for a
round are those of its inner step with the least decay.
"""

from typing import Any

import numpy as np

from .._compile import Loop, fixed_lengths
from .._support.inputs import Array
from .._support.progress import blocks
from ..checks.claim import Chain, Claim
from ..checks.quantities import Quantities, UndefinedError
from ..domains import Domain
from ..interval import Inequality, Interval, at_most
from ..learners import OMGD
from ..learners.omgd import printed_rate, sharp_rate, steps_for_value
from ..losses import Loss
from ..problem.costs import gradient_cost
from ..problem.evaluator import roundings
from ._common import SHORT_STEP, STRONGLY_CONVEX, Hypotheses, is_a, played_by


def condition(q: Quantities) -> float:
    """κ with 1/η as L; with the true L if the step is too long, to show what then breaks."""
    if not q.strong_convexity or np.ndim(q.step_size):
        raise UndefinedError("there is no condition number")
    smoothness = q.problem.smoothness if q.problem.smoothness < np.inf else 0.0
    return float(max(1 / q.step_size, smoothness, q.strong_convexity) / q.strong_convexity)


CONTRACTS: Hypotheses = played_by("OMGD", is_a(OMGD)) | STRONGLY_CONVEX | SHORT_STEP
QUARTERS: Hypotheses = CONTRACTS | {
    "⌈4(κ + 1) ln 4⌉ ≤ K": lambda q: at_most(
        steps_for_value(condition(q)), q.parameter("inner_steps")
    )
}


def point_slip(q: Quantities) -> Interval:
    """Zero, with the rounding of x_{t+1} for each round.

    Each of the K steps rounds its result, and later steps shrink that error by only 1 − ηλ. With a
    short step, the iterate therefore stalls up to 1/(ηλ) roundings from the minimizer.
    """
    steps = q.learner.inner_steps if isinstance(q.learner, OMGD) else 0
    if steps and q.strong_convexity:
        steps = min(steps, condition(q))
    each = q.played.point_rounding
    return Interval(np.zeros(q.horizon), None, steps * np.maximum(each, np.append(each[1:], 0)))


def value_slip(q: Quantities) -> Interval:
    """Zero, with what that rounding can add to f_t(x_{t+1})."""
    slip = q.shared(point_slip)
    slopes = q.played.gradient_norms.upper + q.evaluator.finite_smoothness * slip.rounding
    return Interval(slip.lower, None, slopes * slip.rounding)


class SlowestSteps:
    """For each round, the inner step that comes nearest to breaking a decay bound."""

    before: Interval
    after: Interval

    def __init__(self, q: Quantities) -> None:
        steps, problem, evaluator = q.parameter("inner_steps"), q.problem, q.evaluator
        least = q.comparators.values
        table = np.array([least.upper, least.rounding, evaluator.finite_smoothness])
        self.origins, found = np.array(q.run.decisions), np.empty((4, q.horizon))
        fixed, scales = (
            fixed_lengths(q.horizon * steps, problem.dim),
            (evaluator.unit, float(evaluator.rounding_length)),
        )
        for first, stop in blocks(
            q.horizon, 2 * steps * gradient_cost(problem.losses), "inner steps"
        ):
            _replay.run(
                fixed, q.learner, problem.losses, problem.domain, table, scales, first, stop,
                self.origins, found,
            )  # fmt: skip
        self.before = Interval(found[0], None, found[1]) - least
        self.after = Interval(found[2], None, found[3]) - least


@Loop
def _replay(
    learner: Any,
    loss: Loss,
    domain: Domain,
    table: Array,
    scales: tuple[float, float],
    first: int,
    stop: int,
    origins: Array,
    found: Array,
) -> None:
    """A step breaks the factor γ exactly if (after − τ)/(before + τ) > γ, so keep the largest."""
    for t in range(first, stop):
        least, least_rounding = table[0, t], table[1, t]
        u = z = origins[t].copy()
        before = before_rounding = slowest = 0.0
        for k in range(learner.inner_steps + 1):
            value, g = loss.evaluate(t, z)
            # z was computed from u, and keeps its rounding even if it lands much nearer to 0.
            sizes = np.maximum(np.abs(z), np.abs(u))
            rounding = roundings(loss, t, z, sizes, value, g, table[2, t], scales)[0]
            factor = (value - least - rounding - least_rounding) / max(
                before - least + before_rounding + least_rounding, 1e-300
            )
            if k == 1 or (k > 1 and factor > slowest):
                slowest, origins[t] = factor, u
                found[0, t], found[1, t] = before, before_rounding
                found[2, t], found[3, t] = value, rounding
            before, before_rounding, u = value, rounding, z
            z = learner.inner_step(z, g, domain)


def _round_sides(q: Quantities) -> Inequality:
    return Inequality(q.after_update - q.comparators.values, q.gaps / 4 + q.shared(value_slip))


def _printed_sides(q: Quantities) -> Inequality:
    """Lemma 1's sides, except in a round where K suffices for eq. (11) and that fails."""
    steps, kappa = q.shared(SlowestSteps), condition(q)
    sides = Inequality(steps.after, printed_rate(kappa) * steps.before)
    if q.parameter("inner_steps") < steps_for_value(kappa):
        return sides
    whole = q.shared(_round_sides)
    if not (fails := whole.refuted).any():
        return sides

    def merged(a: Interval, b: Interval) -> Interval:
        return Interval(*(np.where(fails, getattr(a, n), getattr(b, n)) for n in _PARTS))

    return Inequality(merged(whole.left, sides.left), merged(whole.right, sides.right))


_PARTS = ("lower", "upper", "rounding")


def _proof(q: Quantities) -> Chain:
    """The lines of the paper's proof, at its point w = u + α(x* − u)."""
    steps, evaluator, best = q.shared(SlowestSteps), q.evaluator, q.comparators
    u, gap, convexity = steps.origins, steps.before, q.strong_convexity
    smoothness = condition(q) * convexity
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
    rate = printed_rate(condition(q)) ** q.parameter("inner_steps")
    return [("Lemma 1, K times", rate * q.gaps + q.shared(value_slip))]


CLAIMS = [
    Claim(
        "omgd.decay",
        lambda q: q.shared(_printed_sides).right,
        lambda q: q.shared(_printed_sides).left,
        CONTRACTS,
        comparators="minimizers",
        source="B Lemma 1",
        statement="each inner step shrinks f − f* by γ; with Theorem 2's K, each round by ¼",
        measures="f − f* after the slowest inner step",
        proof=_proof,
        last_step="rounding γ up to ½",
        reported_for=is_a(OMGD),
    ),
    Claim(
        "omgd.decay-round",
        lambda q: q.shared(_round_sides).right,
        lambda q: q.shared(_round_sides).left,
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
        lambda q: sharp_rate(condition(q)) * q.shared(SlowestSteps).before,
        lambda q: q.shared(SlowestSteps).after,
        CONTRACTS,
        comparators="minimizers",
        source="sharp B Lemma 1",
        statement="each inner step shrinks f − f* by (1 − 1/κ)²",
        measures="f − f* after the slowest inner step",
        reported_for=is_a(OMGD),
    ),
]
