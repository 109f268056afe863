"""An adaptive adversary that forces R ≥ (G/4)√(T(D² + DB)) with comparators of path length ≤ B.

X is the ball of diameter D, and f_t = ⟨g_t, ·⟩ with ‖g_t‖ = G. Time is cut into ⌊B/D⌋ + 1 blocks.
Each g_t is orthogonal to the decision, so the learner pays nothing. It also makes no obtuse angle
with the sum of the block's earlier gradients, so in a block of n rounds that sum reaches length
G√n, and the point opposite to it gains (GD/2)√n. The rate is that of Zhang, Lu and Zhou (2018);
the constants are derived in the companion paper.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._support.inputs import Array, as_count, as_number, require_kind
from .._support.memory import require_memory
from .._support.progress import progress
from .._support.sealed import StaysReadOnly, read_only
from ..domains import Ball, Domain
from ..game.player import Player
from ..learners import Setting
from ..learners.base import Learner
from ..learners.tuning import as_size
from ..losses import Linear
from ..problem import Problem


@dataclass(frozen=True, eq=False, repr=False)
class Duel(StaysReadOnly):
    """What the adversary did to a learner: `regret` ≥ `forced` ≥ `bound`, up to rounding.

    `play(duel.learner, duel.problem)` repeats the game as a run that can be verified.
    """

    learner: Learner  # with every parameter filled in
    problem: Problem
    decisions: Array
    comparators: Array
    regret: float  # measured, against the comparators
    forced: float  # (GD/2) Σ √n over the blocks; the regret equals it when d ≥ 3
    bound: float  # (G/4)√(T(D² + DB))

    def __repr__(self) -> str:
        return f"Duel(regret={self.regret:.4g}, forced={self.forced:.4g}, bound={self.bound:.4g})"


def adversary(
    learner: Learner,
    rounds: int,
    *,
    dim: int = 3,
    path_budget: float = 0.0,
    gradient_bound: float = 1.0,
    diameter: float = 2.0,
) -> Duel:
    """Play the adversary against a learner, which starts at the center of the ball.

    A tuning that needs the horizon, the gradient bound or the path budget is told them.
    """
    require_kind("learner", learner, Learner, "a learner such as OGD()")
    rounds, dim = as_count("rounds", rounds), as_count("dim", dim)
    budget = as_size("path_budget", path_budget)
    slope, diameter = as_number("gradient_bound", gradient_bound), as_number("diameter", diameter)
    if dim < 2:
        raise ValueError(
            "dim must be at least 2: on a line no gradient is orthogonal to a decision"
        )
    if budget > diameter * rounds:
        raise ValueError(f"path_budget must be at most DT = {diameter * rounds:g}, not {budget:g}")
    require_memory(f"{rounds} × {dim} gradients", 4 * rounds * dim, "play fewer rounds")

    ball = Ball(diameter / 2).sized(dim)
    setting = _Announced(ball, horizon=rounds, gradient_bound=slope, path_budget=budget)
    player = Player(learner.tuned(setting), ball)
    needs_loss = player.learner.needs_loss
    count = min(rounds, math.floor(budget / diameter) + 1)
    blocks = np.arange(rounds) * count // rounds
    decisions, gradients = np.empty((2, rounds, dim))
    sums = np.zeros((count, dim))
    for t in progress(range(rounds), rounds, "adversary"):
        decisions[t] = player.decision
        gradients[t] = slope * _reply(decisions[t], sums[blocks[t]])
        sums[blocks[t]] += gradients[t]
        player.update(Linear(gradients[[t]]) if needs_loss else gradients[t])

    comparators = ball.support_points(-sums)[blocks]
    return Duel(
        player.learner,
        Problem(Linear(gradients), ball),
        read_only(decisions),
        read_only(comparators),
        regret=float(np.sum(gradients * (decisions - comparators))),
        forced=slope * diameter / 2 * float(np.sqrt(np.bincount(blocks)).sum()),
        bound=slope / 4 * math.sqrt(rounds * diameter * (diameter + budget)),
    )


def _reply(decision: Array, block_sum: Array) -> Array:
    """A unit vector orthogonal to the decision, and to the block's sum too if there is room."""
    used = min(3, len(decision))  # three coordinates leave room in any dimension
    avoided = np.array([decision, block_sum])[: used - 1, :used]
    reply = np.zeros(len(decision))
    reply[:used] = np.linalg.qr(avoided.T, "complete").Q[:, -1]
    return -reply if used == 2 and reply @ block_sum < 0 else reply


class _Announced(Setting):
    """A stream, some of whose constants are known before it begins."""

    def __init__(self, domain: Domain, **known: float) -> None:
        super().__init__(domain)
        self.known = known

    def constant(self, learner: Learner, name: str, *, positive: bool = False) -> Any:
        if name in self.known and getattr(learner, name, None) is None:
            return self.known[name]
        return super().constant(learner, name, positive=positive)
