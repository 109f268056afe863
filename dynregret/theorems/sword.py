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

from ..checks.claim import Claim, Formula
from ..checks.quantities import Quantities
from ..interval import at_most
from ..learners import Sword, SwordPlusPlus
from ._common import (
    SMOOTH,
    SMOOTH_EVERYWHERE,
    TUNED_G,
    TUNED_T,
    Hypotheses,
    is_a,
    linearised,
    path_cost,
    played_by,
    smallest,
    variation_cost,
)


def _log_size(q: Quantities) -> float:
    """ln N."""
    return math.log(len(q.learner.step_sizes))


def _beta(q: Quantities) -> Any:
    return 3 * q.diameter * np.sqrt(_log_size(q)) + 1.5 * np.sqrt(path_cost(q))


def _constant(q: Quantities) -> Any:
    L, worst_miss = q.learner.smoothness, np.maximum.accumulate(q.gradient_jumps**2)
    return 8 * q.diameter**2 * L * _log_size(q) + worst_miss / (8 * L) + 4 * L * path_cost(q)


def _observed(q: Quantities) -> Any:
    return _beta(q) * np.sqrt(np.cumsum(q.gradient_jumps**2)) + _constant(q)


def _variation(q: Quantities) -> Any:
    beta, L = _beta(q), q.learner.smoothness
    return beta * np.sqrt(variation_cost(q)) + L * beta**2 / 2 + _constant(q)


def _small_loss(q: Quantities) -> Any:
    beta, C, L = _beta(q), _constant(q), q.learner.smoothness
    return beta * np.sqrt(8 * L * (q.comparator_loss + C)) + 8 * L * beta**2 + C


def _sword(q: Quantities) -> Any:
    D, G, L, Q, Y = (
        q.diameter,
        q.gradient_bound,
        q.learner.smoothness,
        path_cost(q),
        variation_cost(q),
    )
    return _beta(q) * np.sqrt(Y) + 8.5 * D**2 * L * _log_size(q) + G**2 / L + 2 * L * Q


def _sword_small(q: Quantities) -> Any:
    D, G, L, Q, F = (
        q.diameter,
        q.gradient_bound,
        q.learner.smoothness,
        path_cost(q),
        q.comparator_loss,
    )
    each = [(Q / (2 * eta) + eta * L * F) / (1 - eta * L) for eta in q.learner.step_sizes]
    a = 18 * L * D**2 * _log_size(q)
    b = smallest(each) + 4 * D**2 * L * _log_size(q) + G**2 / (4 * L)
    return a + b + np.sqrt(a * (F + b))


def _fixed_rate(q: Quantities) -> Any:
    epsilon, Y, Q = q.learner.meta_rate, variation_cost(q), path_cost(q)
    each = [eta * Y + Q / (2 * eta) for eta in q.learner.step_sizes]
    return epsilon * q.diameter**2 * Y + _log_size(q) / epsilon + smallest(each)


def _meta_bound(q: Quantities) -> Any:
    D, cap, misses = q.diameter, q.learner.meta.cap, q.meta.misses
    return (
        3 * D * np.sqrt(np.cumsum(misses) * _log_size(q))
        + _log_size(q) / cap
        + cap * D**2 * np.maximum.accumulate(misses)
        - q.meta.movement / (4 * cap)
    )


def _kind(
    *kinds: type, fixed_rate: bool = False, hints: bool | None = True
) -> Callable[[Any], bool]:
    return lambda learner: (
        is_a(*kinds)(learner)
        and (learner.meta_rate is not None) == fixed_rate
        and hints in (None, getattr(learner, "optimistic", True))
    )


_TUNED: Hypotheses = SMOOTH | {
    "L ≤ the learner's smoothness": lambda q: at_most(q.smoothness, q.learner.smoothness),
    **TUNED_G,
    **TUNED_T,
}
_NONNEGATIVE: Hypotheses = SMOOTH_EVERYWHERE | {
    "losses that are ≥ 0 on all of R^d": lambda q: q.problem.losses.is_nonnegative()
}
_SLOW_RATE: Hypotheses = {
    "meta_rate ≤ its cap": lambda q: at_most(
        q.learner.meta_rate,
        1 / ((4 if isinstance(q.learner, Sword) else 8) * q.learner.smoothness * q.diameter**2),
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
        _meta_bound,
        lambda q: q.meta.regret,
        played_by("a self-confident Sword or Sword++", _kind(Sword, SwordPlusPlus, hints=None)),
        source="derived",
        statement="meta regret ≤ 3D√(A ln N) + (ln N)/ε̄ + ε̄D² max‖g − M‖² "
        "− Σ‖p_t − p_{t−1}‖₁²/(4ε̄)",
        measures="regret to the best base learner",
    ),
]  # fmt: skip
