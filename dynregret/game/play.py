"""The game: in each round the learner decides, pays the loss, and learns."""

from typing import Any

import numpy as np

from .._support.inputs import as_seed, cache_friendly_empty, require_kind
from .._support.memory import require_memory
from .._support.sealed import read_only
from ..learners import Learner, Setting
from ..problem import Problem
from .game import Game
from .oracle import QUERIES
from .run import Run
from .state import checked_start, tuned_for


def play(
    learner: Learner,
    problem: Problem,
    start: Any = None,
    *,
    keep_decisions: bool = True,
    seed: int = 0,
) -> Run:
    """Run a learner on a problem, from `start` or the domain's center.

    With `keep_decisions=False` the run keeps only its losses, and cannot be verified. `seed` seeds
    the `loss.rng` of a random learner.
    """
    require_kind("problem", problem, Problem, "a Problem(losses, domain)")
    rounds, dim, domain = problem.rounds, problem.dim, problem.domain
    if keep_decisions:
        require_memory(f"{rounds} × {dim} decisions", rounds * dim, "pass keep_decisions=False")
    start, seed = checked_start(domain, start), as_seed(seed)
    learner = tuned_for(learner, Setting(domain, problem))

    game = Game(learner, problem, start, seed)
    decisions, values = (
        cache_friendly_empty((rounds if keep_decisions else 0, dim)),
        np.empty(rounds),
    )
    game.play(decisions, values)

    offsets = problem.losses.offsets
    losses = values if offsets is None else values + offsets
    arrays = read_only((start, decisions, np.array(game.state[0], float), losses))
    queries = int(game.oracle.counts[QUERIES]) + rounds * learner.uses_gradient
    return Run(learner, problem, *arrays, queries, seed, read_only(values))
