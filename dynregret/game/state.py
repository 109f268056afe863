"""From a learner as the user wrote it to its state in round 1, and copies of that state."""

import copy
from dataclasses import replace
from typing import Any

import numpy as np

from .._compile import fixed_lengths, is_built_in, named_like
from .._support.inputs import WORTH_A_CACHE_LINE, Array, as_point, cache_friendly_copy, require_kind
from .._support.labels import UNLABELLED, Labelled, aligned
from ..domains import Domain
from ..learners import Learner, Setting
from ..learners.base import State
from .rounds import require_playable


def tuned_for(learner: Learner, setting: Setting) -> Learner:
    """With its labelled parameters in the order of the problem's, and every parameter known."""
    require_kind("learner", learner, Learner, "a learner such as OGD()")
    problem = setting.problem
    rounds = UNLABELLED if problem is None else problem.losses.round_labels
    given = {name: getattr(learner, name) for name in learner.per_round}
    labelled = vars(learner).get("_labelled", {}) | {
        n: v for n, v in given.items() if isinstance(v, Labelled)
    }
    matched = {
        name: aligned(name, data, data.values, rounds, setting.domain.coordinates)
        for name, data in labelled.items()
    }
    learner = replace(learner, **matched) if matched else learner  # type: ignore[type-var]
    for name, length in scheduled_rounds(learner).items():
        if problem is not None and length != problem.rounds:
            raise ValueError(f"{name} has {length} rounds, but the problem has {problem.rounds}")
    tuned = private_copy(learner).tuned(setting)
    require_kind("the result of tuned()", tuned, Learner, "a learner")
    if labelled:  # so that the tuned learner can be aligned with another problem
        vars(tuned)["_labelled"] = labelled
    return tuned


def scheduled_rounds(learner: Learner) -> dict[str, int]:
    """The length of each parameter that has one entry a round."""
    given = {name: getattr(learner, name) for name in learner.per_round}
    return {name: len(value) for name, value in given.items() if isinstance(value, np.ndarray)}


def private_copy(learner: Learner) -> Learner:
    """A learner may write into itself, and one run must not leak into the next."""
    return learner if is_built_in(type(learner)) else copy.deepcopy(learner)  # ours never write


def checked_start(domain: Domain, start: Any) -> Array:
    if start is None:
        return domain.center.copy()
    return domain.require_inside(  # type: ignore[no-any-return]
        "start", as_point("start", start, domain.dim, domain.coordinates)[None]
    )[0]


def begin(learner: Learner, start: Array, domain: Domain) -> State:
    with np.errstate(all="ignore"):
        state = learner.begin(start.copy(), domain)
    if not is_built_in(type(learner)):
        require_playable(learner, state, domain, 0)
    return state


def lengths_to_fix(state: State, steps: float) -> tuple[int, ...]:
    return fixed_lengths(
        steps, *[part.shape[-1] for part in state if type(part) is np.ndarray and part.ndim]
    )


def copied(state: State) -> State:
    """For an update to write into."""
    parts = [
        _copy(part)
        if type(part) is np.ndarray
        else part
        if type(part) is float
        else copy.deepcopy(part)
        for part in state
    ]
    return named_like(state, tuple(parts))  # type: ignore[no-any-return]


def _copy(array: Array) -> Array:
    is_large = array.size >= WORTH_A_CACHE_LINE and array.dtype == float
    return cache_friendly_copy(array) if is_large else array.copy()


def all_finite(state: State, values: Array) -> bool:
    numbers = [part for part in state if isinstance(part, (float, np.ndarray))]
    finite = np.isfinite(np.concatenate(numbers, axis=None)), np.isfinite(values)
    return all(np.count_nonzero(part) == part.size for part in finite)
