"""How far a computed point can be from a minimizer, in loss and in distance."""

import numpy as np

from .._compile import Loop, fixed_lengths
from .._support.inputs import Array
from .._support.progress import blocks
from .._support.sealed import read_only
from ..domains import Domain
from ..interval import Interval
from ..losses import Loss
from .comparators import Comparators
from .costs import gradient_cost
from .evaluator import NEGLIGIBLE, Evaluator, roundings

# A radius counts as rounding up to a share of the diameter, plus a few roundings of the point
# itself, which matter far from the origin. A larger one is a bracket, whatever its cause.
MAX_ROUNDING_RADIUS, MAX_ROUNDINGS = 1e-8, 100


def certify(evaluator: Evaluator, points: Array, known_gaps: Array | None = None) -> Comparators:
    """The points as stand-ins for the minimizers. A solver may know their excess loss already."""
    losses, domain, samples = evaluator.losses, evaluator.domain, evaluator.sample(points)
    values, rounds = samples.values, losses.rounds
    known_gaps = np.full(rounds, np.inf) if known_gaps is None else known_gaps
    facts = np.array(
        [
            evaluator.convexity, evaluator.smoothness, evaluator.finite_smoothness,
            np.minimum(known_gaps, np.maximum(values.upper - losses.floor, 0.0)),
        ]
    )  # fmt: skip
    sizes = evaluator.unit, float(evaluator.rounding_length), float(domain.diameter)
    found, fixed = np.zeros((4, rounds)), fixed_lengths(rounds / 25, losses.dim)
    for first, stop in blocks(rounds, 3 * gradient_cost(losses), "certificates"):
        _certificates.run(
            fixed, losses, domain, bool(losses.black_box), sizes, points, facts, first, stop, found
        )
    gaps, value_rounding, radii, point_rounding = found
    lower = values.lower - gaps if np.count_nonzero(gaps) else values.lower
    return Comparators(
        read_only(points),
        Interval(lower, values.upper, value_rounding),
        Interval(np.zeros(rounds), radii, point_rounding),
    )


@Loop
def _certificates(
    loss: Loss,
    domain: Domain,
    black_box: bool,
    sizes: tuple[float, float, float],
    points: Array,
    facts: Array,
    first: int,
    stop: int,
    found: Array,
) -> None:
    """Bound each point's excess loss, and where λ > 0 its distance to the minimizer.

        f(x) − min f ≤ max ⟨g, x − y⟩ − (λ/2)‖x − y‖² over y in X
        ‖x − x*‖ ≤ κ‖x − Π(x − g/L)‖, because that map contracts by 1 − 1/κ

    A certificate no larger than rounding explains counts as rounding; any other is a bracket.
    The rows of `found` are the gap's bracket and rounding, then the radius's.
    """
    unit, length, diameter = sizes
    for t in range(first, stop):
        x, convexity, smoothness, curvature = points[t], facts[0, t], facts[1, t], facts[2, t]
        value, g = loss.evaluate(t, x)
        value_noise, slope_noise, point_noise = roundings(
            loss, t, x, np.abs(x), value, g, curvature, (unit, length)
        )
        across = x - domain.support_point(-g)
        gap = min(max(g @ across, 0.0), facts[3, t])
        if convexity > 0:
            move = x - domain.nearest(x - g / convexity)
            gap = max(min(gap, g @ move - convexity / 2 * (move @ move)), 0.0)

        # The gradient's rounding times D explains a gap too. With one huge feature it would
        # explain any gap, so it counts only for one that is negligible beside the loss, or
        # where a black box has reached 0.
        explained, scale = value_noise, NEGLIGIBLE * abs(value)
        if not black_box:
            explained = roundings(loss, t, x, np.abs(x), value, g, curvature, (unit, 0.0))[0]
        elif abs(value) <= value_noise:
            scale = 4 * unit * curvature * np.sqrt(x @ x) * diameter
        settled = gap <= 4 * explained + min(scale, 4 * slope_noise * diameter)

        # Without λ, any minimizer may be selected, but a point that is none says nothing.
        radius, polished = 0.0 if settled else diameter, settled
        if convexity > 0:
            radius, polished = np.sqrt(2 * (gap + value_noise) / convexity), False
            if smoothness < np.inf:
                move = x - domain.nearest(x - g / smoothness)
                residual, noise = np.sqrt(move @ move), point_noise + slope_noise / smoothness
                radius = min(radius, smoothness / convexity * (residual + noise))
                limit = MAX_ROUNDING_RADIUS * diameter + MAX_ROUNDINGS * noise
                polished = residual <= noise and radius <= limit
        found[1, t], found[3, t] = value_noise, point_noise
        found[1 if settled else 0, t] += gap
        found[3 if polished else 2, t] += min(radius, diameter)
