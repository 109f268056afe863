"""Holds a user's compiled learner or domain against the same source in plain Python.

numba departs from Python in a few corners: 2**-1 is 0, and whole numbers overflow. So the first
calls of each compiled loop try some rounds both ways, and Python's meaning wins.
"""

import copy
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np

from .._compile import is_built_in, named_like
from .._support.inputs import Array
from ..domains import Domain
from ..learners import Learner
from ..learners.base import State
from .oracle import Oracle
from .rounds import play_rounds
from .state import copied, private_copy

TRIALS = 48  # rounds, for each compiled loop
_trials_left: dict[Any, int] = {}  # negative for a loop that has failed one


def rehearsed(entry: Callable[..., Any], learner: Learner, domain: Domain) -> Callable[..., Any]:
    """`entry` is `play_rounds`, as compiled for this learner and domain."""
    if entry == play_rounds.interpret or (is_built_in(type(learner)) and is_built_in(type(domain))):
        return entry

    def call(*arguments: Any) -> Any:
        if _trials_left.setdefault(entry, TRIALS) > 0 and not _agrees(entry, *arguments):
            _trials_left[entry] = -1
            warnings.warn(
                f"compiled, {type(learner).__name__} on {domain} would not play as it does in "
                "Python, so it runs as Python. For a negative power write t**-1.0, not t**-1",
                stacklevel=2,
            )
        return (entry if _trials_left[entry] >= 0 else play_rounds.interpret)(*arguments)

    return call


def _agrees(
    entry: Callable[..., Any],
    learner: Learner,
    oracle: Oracle,
    domain: Domain,
    state: State,
    first: int,
    slack: float,
    decisions: Array,
    values: Array,
) -> bool:
    def one_round(function: Callable[..., Any], t: int) -> Any:
        own_oracle = copy.copy(oracle)
        own_oracle.counts, own_oracle.rng = oracle.counts.copy(), np.random.default_rng(t)
        pieces = private_copy(learner), own_oracle, domain
        return function(*pieces, copied(state), t, np.inf, decisions[:0], np.empty(1))[1]

    later = np.geomspace(1, len(values), TRIALS // 2).round().astype(int) - 1
    for t in sorted({*range(min(len(values), TRIALS // 2)), *later.tolist()}):
        _trials_left[entry] = max(_trials_left[entry] - 1, 0)
        try:
            plain, compiled = (one_round(f, first + t) for f in (play_rounds.interpret, entry))
        except Exception:  # skipping rounds may upset a learner; the run itself will tell
            break
        for ours, theirs in zip(plain, compiled, strict=True):
            if np.shape(ours) != np.shape(theirs) or not np.allclose(
                theirs, ours, 1e-7, 1e-9 * np.max(np.abs(ours)), True
            ):
                return False
        # A whole number that has become a fraction would need another compiled loop.
        parts = zip(state, compiled, strict=True)
        state = named_like(state, tuple(b if type(a) is type(b) else a for a, b in parts))
    return True
