"""Takes points near the minimizers down to rounding level, and applies the tie rule."""

import numpy as np

from .._compile import Loop, fixed_lengths
from .._support.inputs import Array
from .._support.progress import blocks
from .._support.rounding import EPS
from ..domains import Domain
from ..losses import Loss
from .costs import gradient_cost
from .evaluator import Evaluator

MAX_ITERATIONS = 2_000_000
TIE_ITERATIONS = 20_000  # enough unless units differ hugely, and any minimizer is a valid choice


def polish(evaluator: Evaluator, points: Array, most_steps: int = MAX_ITERATIONS) -> Array:
    """Restarted FISTA from each row of `points`."""
    losses, domain, points = evaluator.losses, evaluator.domain, np.array(points, order="C")
    # Without a condition number, backtracking finds the step and there is no rate to wait for.
    searches = (evaluator.convexity == 0) | (evaluator.smoothness == np.inf)
    patience = np.where(searches, 300.0, 20 + 20 * np.sqrt(evaluator.condition))
    plan = np.array([evaluator.finite_smoothness, searches, patience])
    fixed = fixed_lengths(5 * losses.rounds, losses.dim)
    budget = int(min(most_steps, max(2000, 2e9 / gradient_cost(losses))))
    reach = (float(evaluator.rounding_length), float(domain.diameter))
    for first, stop in blocks(
        losses.rounds, 2 * patience.mean() * gradient_cost(losses), "minimizers"
    ):
        _descend.run(fixed, losses, domain, plan, reach, budget, first, stop, points)
    return points


def nearest_ties(evaluator: Evaluator, points: Array, projectors: Array) -> Array:
    """The point of {x in X : P x = P points[t]} nearest the center, for each t."""
    domain = evaluator.domain
    dual = _SliceDual(domain, np.ascontiguousarray(projectors), points)
    multipliers = polish(Evaluator(dual, _Everywhere(domain.diameter)), 0 * points, TIE_ITERATIONS)
    return domain.project_rows(domain.center + multipliers)


class _SliceDual(Loss):
    """The dual of that problem, whose solution μ gives x = Π(center + μ). It is 1-smooth."""

    compiled = True
    fields = ("domain", "projectors", "targets", "diameter")

    def __init__(self, domain: Domain, projectors: Array, targets: Array) -> None:
        self.domain, self.projectors, self.targets = domain, projectors, targets
        self.diameter = float(domain.diameter + np.linalg.norm(domain.center))
        self.rounds, self.dim = targets.shape

    def gradient_at(self, t: int, x: Array) -> Array:
        miss = self.domain.nearest(self.domain.center + x) - self.targets[t]
        return miss @ self.projectors[min(t, len(self.projectors) - 1)]  # type: ignore[no-any-return]

    def displacement(self, t: int, x: Array) -> Array:
        return 0.0 * x + self.diameter / np.sqrt(len(x))  # type: ignore[no-any-return]

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        return np.zeros(self.rounds), np.ones(self.rounds)


class _Everywhere(Domain):
    compiled = True
    fields = ("diameter",)

    def __init__(self, diameter: float) -> None:
        self.diameter = float(diameter)

    def nearest(self, y: Array) -> Array:
        return y

    @property
    def rounding_length(self) -> float:
        return 0.0


@Loop
def _descend(
    loss: Loss,
    domain: Domain,
    plan: Array,
    reach: tuple[float, float],
    budget: int,
    first: int,
    stop: int,
    points: Array,
) -> None:
    rounding_length, diameter = reach
    for t in range(first, stop):
        smoothness, searches, patience = plan[0, t], plan[1, t] > 0, plan[2, t]
        x = y = domain.nearest(points[t].copy())
        streak, longest, least, waited, noise = 0, 0, np.inf, 0, 0.0
        for iteration in range(budget):
            g = loss.gradient_at(t, y)
            if iteration % 8 == 0 or searches:
                slope = float(np.sqrt(g @ g))
                if slope == 0:
                    x = y
                    break
                # A longer step than this cannot help, and would round y away.
                smoothness = max(smoothness, 1e-3 * slope / diameter) if searches else smoothness
                length, away = float(np.sqrt(y @ y)), loss.displacement(t, y)
                length += rounding_length + float(np.sqrt(away @ away))
                noise = EPS * (length + slope / smoothness)
            z = domain.nearest(y - (1 / smoothness) * g)
            move = y - z
            residual = float(move @ move)
            if searches and (g - loss.gradient_at(t, z)) @ move > smoothness * residual:
                smoothness *= 2
                continue
            waited = 0 if residual < least else waited + 1
            least = min(least, residual)
            # The residual may rise for as long as momentum builds, which is still progress.
            longest = max(longest, streak)
            circling = waited > 8 and residual <= (4 * noise) ** 2  # among a few roundings
            if not residual > noise**2 or circling or waited > patience + 3 * longest:
                x = z
                break
            streak = streak + 1 if move @ (z - x) < 0 else 0  # restart unless momentum descends
            # The extrapolation is projected too, since a loss need not be defined outside X.
            x, y = z, domain.nearest(z + (streak / (streak + 3)) * (z - x))
            smoothness *= 0.95 if searches else 1.0
        points[t] = x
