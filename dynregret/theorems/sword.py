"""Sword and Sword++, against any comparators. The constants are derived in the companion paper.

With Q = D² + 2DP, Y = G² + 2V∇, F = Σ f_t(u_t), β = 3D√(ln N) + 1.5√Q, A = Σ‖g_t − M_t‖² and
C = 8D²L ln N + max‖g_t − M_t‖²/(8L) + 4LQ, the self-confident rate gives

    Sword++    R ≤ β√A + C        R ≤ β√Y + Lβ²/2 + C        R ≤ β√(8L(F + C)) + 8Lβ² + C
    Sword      R ≤ β√Y + 8.5D²L ln N + G²/L + 2LQ

L is the value that the learner was tuned to.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from .._support.rows import row_dots, row_norms
from ..checks.claim import Claim, Formula
from ..checks.quantities import Quantities
from ..interval import Interval, at_most, running_max
from ..learners import Sword, SwordPlusPlus
from ..learners.ensemble import SwordLearner
from ._common import (
    SMOOTH,
    SMOOTH_EVERYWHERE,
    TUNED_G,
    TUNED_T,
    Hypotheses,
    linearised,
    path_cost,
    played_by,
    smallest,
    sqrt,
    variation_cost,
)


def _log_size(q: Quantities) -> float:
    q.parameter("rate_cap")  # only the Swords have this pool
    return math.log(len(q.rule.steps))


def _beta(q: Quantities) -> Any:
    return 3 * q.diameter * math.sqrt(_log_size(q)) + 1.5 * sqrt(path_cost(q))


def _misses(q: Quantities) -> Interval:
    """‖g_t − g_{t−1}‖² for each round."""
    norms = row_norms(np.diff(q.played.gradients, axis=0, prepend=0.0))
    return Interval(norms, norms, 2 * q.played.gradient_norms.rounding.max()) ** 2


def _constant(q: Quantities) -> Any:
    smoothness, worst = q.parameter("smoothness"), running_max(q.shared(_misses))
    return smoothness * (8 * q.diameter**2 * _log_size(q) + 4 * path_cost(q)) + worst / (
        8 * smoothness
    )


def _observed(q: Quantities) -> Any:
    return q.shared(_beta) * sqrt(q.shared(_misses).cumsum()) + q.shared(_constant)


def _variation(q: Quantities) -> Any:
    beta = q.shared(_beta)
    return (
        beta * sqrt(variation_cost(q))
        + q.parameter("smoothness") / 2 * beta**2
        + q.shared(_constant)
    )


def _small_loss(q: Quantities) -> Any:
    beta, constant, smoothness = q.shared(_beta), q.shared(_constant), q.parameter("smoothness")
    root = sqrt(8 * smoothness * (q.comparator_loss + constant))
    return beta * root + 8 * smoothness * beta**2 + constant


def _sword(q: Quantities) -> Any:
    smoothness = q.parameter("smoothness")
    fixed_costs = smoothness * (8.5 * q.diameter**2 * _log_size(q) + 2 * path_cost(q))
    return _beta(q) * sqrt(variation_cost(q)) + fixed_costs + q.gradient_bound**2 / smoothness


def _sword_small(q: Quantities) -> Any:
    smoothness, loss, cost = q.parameter("smoothness"), q.comparator_loss, path_cost(q)
    spread = smoothness * q.diameter**2 * _log_size(q)
    each = [(cost / (2 * s) + s * smoothness * loss) / (1 - s * smoothness) for s in q.rule.steps]
    a, b = 18 * spread, smallest(each) + 4 * spread + q.gradient_bound**2 / (4 * smoothness)
    return a + b + sqrt(a * (loss + b))


def _fixed_rate(q: Quantities) -> Any:
    rate, variation, cost = q.parameter("meta_rate"), variation_cost(q), path_cost(q)
    each = [step * variation + cost / (2 * step) for step in q.rule.steps]
    return rate * q.diameter**2 * variation + _log_size(q) / rate + smallest(each)


def _meta_sides(q: Quantities) -> tuple[Interval, Any]:
    """The meta learner's regret to its best base learner, and self-confident Hedge's bound."""
    log_size, cap, unit = _log_size(q), q.parameter("rate_cap"), q.evaluator.unit
    weights, totals = q.run.trace("weights")[:-1], q.run.trace("totals")
    deviation = q.run.trace("deviation")
    mixed = row_dots(weights, np.diff(totals, axis=0))
    regret = Interval(mixed, None, unit * abs(totals[1:]).max(axis=1)).cumsum() - totals[1:].min(
        axis=1
    )
    misses = q.diameter**2 * Interval(np.diff(deviation), None, unit * deviation[1:])
    shifts = Interval.of(abs(np.diff(weights, axis=0)).sum(axis=1) ** 2).delayed().cumsum()
    slack = log_size / cap + cap * running_max(misses) - shifts / (4 * cap)
    return regret, 3 * sqrt(log_size * misses.cumsum()) + slack


def _kind(
    cls: type, *, fixed_rate: bool = False, hints: bool | None = True
) -> Callable[[Any], bool]:
    def fits(learner: Any) -> bool:
        return (
            isinstance(learner, cls)
            and (learner.meta_rate is not None) == fixed_rate  # type: ignore[attr-defined]
            and hints in (None, getattr(learner, "optimistic", True))
        )

    return fits


_TUNED: Hypotheses = SMOOTH | {
    "L ≤ the learner's smoothness": lambda q: at_most(q.smoothness, q.parameter("smoothness")),
    **TUNED_G,
    **TUNED_T,
}
_NONNEGATIVE: Hypotheses = SMOOTH_EVERYWHERE | {
    "losses that are ≥ 0 on all of R^d": lambda q: q.problem.losses.is_nonnegative()
}
_SLOW_RATE: Hypotheses = {
    "meta_rate ≤ its cap": lambda q: at_most(
        q.parameter("meta_rate"),
        1 / (q.parameter("caution") * q.parameter("smoothness") * q.diameter**2),
    )
}


def _claim(
    name: str,
    bound: Formula,
    statement: str,
    who: str,
    fits: Callable[[Any], bool],
    extra: Hypotheses,
) -> Claim:
    return Claim(
        name,
        bound,
        hypotheses=played_by(who, fits) | _TUNED | extra,
        source="derived",
        statement=statement,
        proof=None if extra is _NONNEGATIVE else linearised,
        last_step="the meta and base learners' bounds",
        reported_for=fits,
    )


_SWORD = ("self-confident Sword", _kind(Sword))
_PLUS = ("self-confident Sword++", _kind(SwordPlusPlus))
_FIXED = "R ≤ εD²Y + (ln N)/ε + min_i [η_i Y + Q/(2η_i)]"

CLAIMS = [
    _claim("sword.gradient-variation", _sword, "R ≤ β√Y + 8.5D²L ln N + G²/L + 2LQ", *_SWORD, {}),
    _claim(
        "sword.fixed-rate", _fixed_rate, _FIXED,
        "Sword with a meta_rate", _kind(Sword, fixed_rate=True), _SLOW_RATE,
    ),
    _claim(
        "sword.small-loss", _sword_small, "R ≤ a + b + √(a(F + b)), with a = 18LD² ln N",
        "self-confident Sword with optimistic=False", _kind(Sword, hints=False), _NONNEGATIVE,
    ),
    _claim("sword++.observed", _observed, "R ≤ β√A + C", *_PLUS, {}),
    _claim("sword++.gradient-variation", _variation, "R ≤ β√Y + Lβ²/2 + C", *_PLUS, {}),
    _claim("sword++.small-loss", _small_loss, "R ≤ β√(8L(F + C)) + 8Lβ² + C", *_PLUS, _NONNEGATIVE),
    _claim(
        "sword++.fixed-rate", _fixed_rate, _FIXED,
        "Sword++ with a meta_rate", _kind(SwordPlusPlus, fixed_rate=True), _SLOW_RATE,
    ),
    Claim(  # in no default report: it replays the run round by round
        "sword.meta-regret",
        lambda q: q.shared(_meta_sides)[1],
        lambda q: q.shared(_meta_sides)[0],
        played_by("a self-confident Sword or Sword++", _kind(SwordLearner, hints=None)),
        source="derived",
        statement="meta regret ≤ 3D√(A ln N) + (ln N)/ε̄ + ε̄D² max‖g − M‖² "
        "− Σ‖p_t − p_{t−1}‖₁²/(4ε̄)",
        measures="regret to the best base learner",
    ),
]  # fmt: skip
