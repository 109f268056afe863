"""`q.slowest_step`: the inner steps of OMGD, which a run does not record, taken again."""

from typing import TYPE_CHECKING

import numpy as np

from .._compile import Loop, fixed_lengths
from .._support.inputs import Array
from .._support.progress import blocks
from .._support.sealed import Sealed, read_only
from ..domains import Domain
from ..interval import Interval
from ..losses import Loss
from ..problem.costs import gradient_cost
from ..problem.evaluator import roundings

if TYPE_CHECKING:
    from .quantities import Quantities


class SlowestSteps(Sealed):
    """For each round, the inner step that comes nearest to breaking a decay bound."""

    before: Interval  # f_t − f_t* before that step
    after: Interval

    def __init__(self, q: "Quantities") -> None:
        steps, problem, evaluator = q.learner.inner_steps, q.problem, q.evaluator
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
                fixed, float(q.step_size), steps, problem.losses, problem.domain, table, scales,
                first, stop, self.origins, found,
            )  # fmt: skip
        read_only(self.origins)
        self.before = Interval(found[0], None, found[1]) - least
        self.after = Interval(found[2], None, found[3]) - least


@Loop
def _replay(
    step_size: float,
    steps: int,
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
        for k in range(steps + 1):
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
            z = domain.nearest(z - step_size * g)
