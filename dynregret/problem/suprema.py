"""The suprema over X behind G, V and V∇: from the loss's structure, or else from its smoothness."""

from collections.abc import Callable

import numpy as np

from .._support.inputs import Array
from .._support.progress import blocks
from .._support.rows import row_norms
from ..domains import Domain
from ..interval import Interval, concatenate
from ..losses import Loss
from .costs import least_block, supremum_cost
from .evaluator import Evaluator


def _in_blocks(
    evaluator: Evaluator, label: str, overlap: int, supremum: Callable[[Loss], Interval | None]
) -> Interval | None:
    losses = evaluator.losses
    # At least 100 ns a number held, which also keeps each block's temporaries small.
    cost = max(supremum_cost(losses, evaluator.domain), 100.0 * losses.dim)
    parts = []
    for first, stop in blocks(losses.rounds - overlap, cost, label, least_block(losses)):
        with np.errstate(over="ignore", invalid="ignore"):
            part = supremum(losses[first : stop + overlap])
        if part is None:
            return None
        if not np.isfinite(part.lower).all():
            t = first + overlap + np.argmin(np.isfinite(part.lower))
            raise OverflowError(f"the {label} overflows in round {t + 1}")
        parts.append(part)
    return concatenate(parts)


def gradient_norms(evaluator: Evaluator) -> Interval:
    """sup ‖∇f_t‖."""
    domain = evaluator.domain
    found = _in_blocks(evaluator, "gradient bound", 0, lambda part: part.gradient_norms(domain))
    if found is not None:
        return found
    at_center = evaluator.sample(domain.center[None]).gradient_norms
    upper = at_center.lower + evaluator.smoothness * domain.outer_radius
    return Interval.bracket(at_center.lower, upper, at_center.rounding)


def _searched(
    evaluator: Evaluator, label: str, supremum: Callable[[Loss, Domain], Interval | None]
) -> Interval | None:
    """A supremum over each pair of consecutive rounds, with 0 for the first round."""
    if evaluator.losses.rounds == 1:
        return Interval(np.zeros(1))
    found = _in_blocks(evaluator, label, 1, lambda part: supremum(part, evaluator.domain))
    return None if found is None else found.delayed()


def function_changes(evaluator: Evaluator, search: bool) -> Interval:
    """sup |f_t − f_{t−1}|, with 0 for the first round. Without `search`, only a cheap bracket."""
    supremum = type(evaluator.losses).function_changes
    if search and (found := _searched(evaluator, "function variation", supremum)) is not None:
        return found
    center, radius = evaluator.domain.center[None], evaluator.domain.outer_radius
    change = abs(function_changes_at(evaluator, center, 0))
    upper = change + gradient_changes_at(evaluator, center, 0) * radius
    bent = _bend(evaluator) * radius**2 / 2
    return Interval.bracket(change.lower, upper.upper + bent, upper.rounding)


def gradient_changes(evaluator: Evaluator, search: bool) -> Interval:
    """sup ‖∇f_t − ∇f_{t−1}‖, likewise."""
    supremum = type(evaluator.losses).gradient_changes
    if search and (found := _searched(evaluator, "gradient variation", supremum)) is not None:
        return found
    change = gradient_changes_at(evaluator, evaluator.domain.center[None], 0)
    upper = change.lower + 2 * _bend(evaluator) * evaluator.domain.outer_radius
    return Interval.bracket(change.lower, upper, change.rounding)


def _bend(evaluator: Evaluator) -> Array:
    """How much f_t − f_{t−1} can curve either way, with 0 for the first round."""
    most, least = evaluator.smoothness, evaluator.convexity
    return np.append(0.0, np.maximum(most[1:] - least[:-1], most[:-1] - least[1:]))


def function_changes_at(evaluator: Evaluator, points: Array, shift: int) -> Interval:
    """(f_t − f_{t−1})(points[t + shift]), with 0 for the first round."""
    now, before = (evaluator.sample(points, shift + lag).values for lag in (0, 1))
    change, offsets = now[1:] - before[:-1], evaluator.losses.offsets
    return (change if offsets is None else change + np.diff(offsets)).delayed()


def gradient_changes_at(evaluator: Evaluator, points: Array, shift: int) -> Interval:
    """‖(∇f_t − ∇f_{t−1})(points[t + shift])‖, with 0 for the first round."""
    now, before = (evaluator.sample(points, shift + lag, gradients=True) for lag in (0, 1))
    rounding = now.gradient_norms.rounding[1:] + before.gradient_norms.rounding[:-1]
    return Interval(row_norms(now.gradients[1:] - before.gradients[:-1]), None, rounding).delayed()
