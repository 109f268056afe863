"""The round loop, which a run, a stream and a replay all share."""

import math
from typing import Any

import numpy as np
from numba.extending import overload

from .._compile import Loop, inline, is_built_in, named_like, unnamed
from .._compile.sources import INLINED
from .._support.inputs import Array
from ..domains import Domain
from ..learners import Learner
from ..learners.base import State
from .oracle import FIRST, NOW, Oracle


@Loop
def play_rounds(
    learner: Learner,
    oracle: Oracle,
    domain: Domain,
    begun: State,
    first: int,
    slack: float,
    decisions: Array,
    values: Array,
) -> tuple[int, State]:
    """Play one round for each entry of `values`, beginning with round `first`.

    Returns the next round and the state. It stops early at a decision that misses the domain by
    more than `slack`, unless that is infinite.
    """
    state, offset = unnamed(begun), int(oracle.counts[FIRST])
    for t in range(first, first + len(values)):
        if len(decisions) > 0:
            decisions[t] = state[0]
        values[t - first], gradient = oracle.losses.evaluate(t - offset, state[0])
        oracle.counts[NOW] = t
        state = _advanced(learner, begun, state, t, gradient, oracle, domain)
        if slack < np.inf and _is_outside(domain, state, slack):
            return t + 1, state
    return first + len(values), state


@inline
def _advanced(
    learner: Learner,
    begun: State,
    state: State,
    t: int,
    gradient: Array,
    oracle: Oracle,
    domain: Domain,
) -> State:
    return unnamed(learner.advance(named_like(begun, state), t, gradient, oracle, domain))


def _is_outside(domain: Domain, state: Any, slack: float) -> bool:
    """A state that is malformed counts too. Compiled, it would not have got this far."""
    return not _is_well_formed(state, domain) or _misses(domain, state[0], slack)


overload(_is_outside, strict=False, jit_options=INLINED)(
    lambda *kinds: lambda domain, state, slack: _misses(domain, state[0], slack)
)


@inline
def _misses(domain: Domain, x: Array, slack: float) -> bool:
    miss = x - domain.nearest(x.copy())
    return not miss @ miss <= slack * slack


def _is_well_formed(state: Any, domain: Domain) -> bool:
    x = state[0] if isinstance(state, tuple) and state else None
    return isinstance(x, np.ndarray) and x.shape == domain.center.shape


def slack_for(learner: Learner, domain: Domain) -> float:
    """The built-in updates end in a projection or a mean of projections, which the tests check."""
    return math.inf if is_built_in(type(learner)) else 1e-13 * domain.diameter


def require_playable(learner: Learner, state: Any, domain: Domain, t: int) -> None:
    """Refuse the state for round t, from 0, unless it begins with a point of the domain."""
    name = type(learner).__name__
    if not _is_well_formed(state, domain):
        raise TypeError(
            f"{name} must return a tuple such as (x,), whose first entry is the next decision, "
            f"an array of shape {domain.center.shape}; it returned {state!r:.80}"
        )
    x = np.array(state[0], float)
    if not np.isfinite(x).all():
        raise overflow(max(t - 1, 0))
    if _misses(domain, x, slack_for(learner, domain)):
        domain.require_inside(f"{name}'s decision for round {t + 1}", x[None])


def overflow(t: int) -> OverflowError:
    return OverflowError(f"round {t + 1} overflowed or gave NaN, in the loss or in the update")
