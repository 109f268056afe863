"""A learner's state, from its first round on: what a run and a stream both need."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from .._compile import fixed_lengths
from .._support.inputs import WORTH_A_CACHE_LINE, Array, as_point, cache_friendly_copy, require_kind
from .._support.labels import UNLABELLED, Labelled, aligned
from ..domains import Domain
from ..learners.base import Learner, Rule, Setting, State


def resolve(learner: Learner, setting: Setting) -> tuple[Learner, Rule]:
    require_kind("learner", learner, Learner, "a learner such as OGD()")
    tuned = _with_labels_matched(learner, setting).tuned(setting)
    return tuned, tuned.rule(setting)


def _with_labels_matched(learner: Learner, setting: Setting) -> Learner:
    """With labelled step sizes and hints in the order of the rounds and the coordinates."""
    rounds = UNLABELLED if setting.problem is None else setting.problem.losses.round_labels
    matched = {
        name: aligned(name, given, given.values, rounds, setting.domain.coordinates)
        for name, given in vars(learner).items()
        if isinstance(given, Labelled)
    }
    return replace(learner, **matched) if matched else learner  # type: ignore[type-var]


def checked_start(domain: Domain, start: Any) -> Array:
    if start is None:
        return domain.center.copy()
    return domain.require_inside(  # type: ignore[no-any-return]
        "start", as_point("start", start, domain.dim, domain.coordinates)[None]
    )[0]


def begin(rule: Rule, start: Array, domain: Domain) -> State:
    with np.errstate(all="ignore"):
        state = rule.begin(start.copy(), domain)
    if not isinstance(state, tuple) or np.shape(state[0]) != start.shape:
        raise TypeError("begin() must return a tuple whose first entry is the first decision")
    return state


def lengths_to_fix(state: State, steps: float) -> tuple[int, ...]:
    return fixed_lengths(steps, *[part.shape[-1] for part in state if type(part) is np.ndarray])


def require_playable(rule: Rule, state: State, domain: Domain, t: int) -> None:
    """Refuse a user's state for round t, from 0, unless it begins with a point of the domain."""
    name, x = type(rule).__name__, state[0] if isinstance(state, tuple) and state else None
    if not isinstance(x, np.ndarray) or x.shape != domain.center.shape:
        raise TypeError(
            f"{name} must return a tuple such as (x,), whose first entry is the next decision, "
            f"an array of shape {domain.center.shape}; it returned {state!r:.80}"
        )
    # The quick test spares a stream the full one; a NaN is left to the caller.
    if np.isfinite(x).all() and math.dist(x, domain.nearest(x.copy())) > 1e-12 * domain.diameter:
        domain.require_inside(f"{name}'s decision for round {t + 1}", x[None])


def copied(state: State, axes: int = 0) -> State:
    """With copies of the arrays that have more than this many axes, for a rule to write into."""
    return tuple([_copy(p) if type(p) is np.ndarray and p.ndim > axes else p for p in state])


def _copy(array: Array) -> Array:
    is_large = array.size >= WORTH_A_CACHE_LINE and array.dtype == float
    return cache_friendly_copy(array) if is_large else array.copy()


def all_finite(state: State, values: Array) -> bool:
    numbers = [part for part in state if isinstance(part, (float, np.ndarray))]
    finite = np.isfinite(np.concatenate(numbers, axis=None)), np.isfinite(values)
    return all(np.count_nonzero(part) == part.size for part in finite)


def overflow(t: int) -> OverflowError:
    return OverflowError(f"round {t + 1} overflowed or gave NaN, in the loss or in the update")
