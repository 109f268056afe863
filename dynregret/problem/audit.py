"""Tests a user's gradient and constants against the values, before anything rests on them."""

from contextlib import suppress

import numpy as np

from .._support.inputs import Array
from .._support.rows import row_dots, row_norms
from ..interval import Interval
from .evaluator import Evaluator

SHORT_STEP = 1e-5  # of the way to a random point; gradients wrong by about this share are caught


def audit(evaluator: Evaluator, points: Array, *partners: Array) -> None:
    """Raise if the losses break a promise between `points` and near, far or partner points."""
    domain = evaluator.domain
    directions = np.random.default_rng(0).normal(size=points.shape)
    far = domain.support_points(directions)
    # Random points of X, and not only vertices, so that a short step is seldom of length 0.
    far = (far + domain.support_points(np.roll(directions, 1, axis=1)) + domain.center) / 3
    pairs = [
        (points, points + SHORT_STEP * (far - points)),
        (far, far + SHORT_STEP * (points - far)),
    ]
    if evaluator.losses.regular_everywhere or evaluator.losses.is_nonnegative():
        _audit_outside(evaluator, directions / row_norms(directions)[:, None])
    for x, y in pairs + [(points, other) for other in (far, *partners)]:
        _audit_pair(evaluator, x, y)


def _audit_outside(evaluator: Evaluator, directions: Array) -> None:
    """Promises about all of R^d are tried from one to ten diameters away."""
    domain, rounds = evaluator.domain, len(directions)
    for distances in (np.geomspace(1, 3, rounds), np.geomspace(10, 3, rounds)):
        for sign in (1, -1):
            x = domain.center + sign * domain.diameter * distances[:, None] * directions
            if evaluator.losses.regular_everywhere:
                _audit_pair(evaluator, x, x + SHORT_STEP * (domain.center - x))
            else:
                with suppress(OverflowError):  # a loss that overflows is not thereby negative
                    _audit_pair(evaluator, x, x)


def _audit_pair(evaluator: Evaluator, x: Array, y: Array) -> None:
    here, there = evaluator.sample(x, gradients=True), evaluator.sample(y, gradients=True)
    step, rise = y - x, there.values.lower - here.values.lower
    squared = row_dots(step, step)
    noise = 16 * (here.values.rounding + there.values.rounding)
    noise += 16 * evaluator.unit * evaluator.finite_smoothness * evaluator.rounding_length**2
    # How far each end lies above the other's tangent: between λ/2 and L/2 times ‖y − x‖².
    above = np.array(
        [rise - row_dots(here.gradients, step), row_dots(there.gradients, step) - rise]
    )
    turn = row_norms(there.gradients - here.gradients)
    turn_noise = 16 * (here.gradient_norms.rounding + there.gradient_norms.rounding)
    with np.errstate(all="ignore"):
        faults = [
            (
                above.min(axis=0) < -noise,
                "the gradient disagrees with the values, or the loss is not convex: "
                "the loss falls below its tangent by",
                -above.min(axis=0),
            ),
            (
                turn > evaluator.smoothness * np.sqrt(squared) * (1 + 1e-12) + turn_noise,
                "the declared smoothness is too small: the gradient changes at a rate of",
                turn / np.sqrt(squared),
            ),
            (
                above.sum(axis=0) < evaluator.convexity * squared * (1 - 1e-12) - noise,
                "the declared strong_convexity is too large: the curvature is only",
                above.sum(axis=0) / squared,
            ),
            (
                (here.values.lower < -noise) & evaluator.losses.is_nonnegative(),
                "the loss is declared nonnegative, but its value is",
                here.values.lower,
            ),
        ]
    for failing, cause, amount in faults:
        if failing.any():
            t = int(np.argmax(failing))
            near = np.array2string(x[t], precision=4, threshold=8)
            raise ValueError(f"in round {t + 1} (t = {t}), {cause} {amount[t]:.4g} near x = {near}")


def require_unchanged(before: Array, now: Interval) -> None:
    """Refuse a black box whose values at the same points are no longer what they were."""
    changed = abs(now.upper - before) > 16 * now.rounding
    if changed.any():
        t = np.argmax(changed)
        raise ValueError(
            f"the loss of round {t + 1} was {before[t]:.6g} and is now {now.upper[t]:.6g} at the "
            "same point: it is random, or a variable that it reads has changed"
        )
