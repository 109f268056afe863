"""Tests a user's gradient and constants against the values, before anything rests on them."""

import numpy as np

from .._inputs import Array
from .._rows import row_dots, row_norms
from .landscape import Landscape

SHORT_STEP = 1e-5  # of the way to a random point; gradients wrong by about this share are caught


def audit(landscape: Landscape, points: Array, *partners: Array) -> None:
    """Raise if the losses break a promise between `points` and near, far or partner points."""
    domain = landscape.domain
    directions = np.random.default_rng(0).normal(size=points.shape)
    far = domain.support_points(directions)
    # Random points of X, and not only vertices, so that a short step is seldom of length 0.
    far = (far + domain.support_points(np.roll(directions, 1, axis=1)) + domain.center) / 3
    pairs = [
        (points, points + SHORT_STEP * (far - points)),
        (far, far + SHORT_STEP * (points - far)),
    ]
    for x, y in pairs + [(points, other) for other in (far, *partners)]:
        _audit_pair(landscape, x, y)


def _audit_pair(landscape: Landscape, x: Array, y: Array) -> None:
    here, there = landscape.sample(x, gradients=True), landscape.sample(y, gradients=True)
    step, rise = y - x, there.values.lower - here.values.lower
    squared = row_dots(step, step)
    noise = 16 * (here.values.rounding + there.values.rounding)
    noise += 16 * landscape.unit * landscape.finite_smoothness * landscape.blur**2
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
                turn > landscape.smoothness * np.sqrt(squared) * (1 + 1e-12) + turn_noise,
                "the declared smoothness is too small: the gradient changes at a rate of",
                turn / np.sqrt(squared),
            ),
            (
                above.sum(axis=0) < landscape.convexity * squared * (1 - 1e-12) - noise,
                "the declared strong_convexity is too large: the curvature is only",
                above.sum(axis=0) / squared,
            ),
            (
                (here.values.lower < -noise) & landscape.losses.is_nonnegative(),
                "the loss is declared nonnegative, but its value is",
                here.values.lower,
            ),
        ]
    for failing, cause, amount in faults:
        if failing.any():
            t = int(np.argmax(failing))
            near = np.array2string(x[t], precision=4, threshold=8)
            raise ValueError(f"in round {t + 1} (t = {t}), {cause} {amount[t]:.4g} near x = {near}")
