"""The suprema over X behind G, V and V∇: from the loss's structure, or else from its smoothness."""

from collections.abc import Callable

import numpy as np

from .._inputs import Array
from .._progress import blocks
from .._rows import row_norms
from ..domains import Domain
from ..interval import Interval
from ..losses import Loss
from .landscape import Landscape


def _in_blocks(
    landscape: Landscape, label: str, overlap: int, supremum: Callable[[Loss], Interval | None]
) -> Interval | None:
    losses = landscape.losses
    # At least 100 ns a number held, which also keeps each block's temporaries small.
    cost = max(losses.search_cost(landscape.domain), 100.0 * losses.dim)
    parts = []
    for first, stop in blocks(losses.rounds - overlap, cost, label, losses.rounds_a_block()):
        with np.errstate(over="ignore", invalid="ignore"):
            part = supremum(losses[first : stop + overlap])
        if part is None:
            return None
        if not np.isfinite(part.lower).all():
            t = first + overlap + np.argmin(np.isfinite(part.lower))
            raise OverflowError(f"the {label} overflows in round {t + 1}")
        parts.append(part)
    return Interval.concatenate(parts)


def gradient_norms(landscape: Landscape) -> Interval:
    """sup ‖∇f_t‖."""
    domain = landscape.domain
    found = _in_blocks(landscape, "gradient bound", 0, lambda part: part.gradient_norms(domain))
    if found is not None:
        return found
    at_center = landscape.sample(domain.center[None]).gradient_norms
    upper = at_center.lower + landscape.smoothness * domain.outer_radius
    return Interval.bracket(at_center.lower, upper, at_center.rounding)


def _searched(
    landscape: Landscape, label: str, supremum: Callable[[Loss, Domain], Interval | None]
) -> Interval | None:
    """A supremum over each pair of consecutive rounds, with 0 for the first round."""
    if landscape.losses.rounds == 1:
        return Interval(np.zeros(1))
    found = _in_blocks(landscape, label, 1, lambda part: supremum(part, landscape.domain))
    return found and found.delayed()


def function_changes(landscape: Landscape, search: bool) -> Interval:
    """sup |f_t − f_{t−1}|, with 0 for the first round. Without `search`, only a cheap bracket."""
    supremum = type(landscape.losses).function_changes
    if search and (found := _searched(landscape, "function variation", supremum)):
        return found
    center, radius = landscape.domain.center[None], landscape.domain.outer_radius
    change = abs(function_changes_at(landscape, center, 0))
    upper = change + gradient_changes_at(landscape, center, 0) * radius
    bent = _bend(landscape) * radius**2 / 2
    return Interval.bracket(change.lower, upper.upper + bent, upper.rounding)


def gradient_changes(landscape: Landscape, search: bool) -> Interval:
    """sup ‖∇f_t − ∇f_{t−1}‖, likewise."""
    supremum = type(landscape.losses).gradient_changes
    if search and (found := _searched(landscape, "gradient variation", supremum)):
        return found
    change = gradient_changes_at(landscape, landscape.domain.center[None], 0)
    upper = change.lower + 2 * _bend(landscape) * landscape.domain.outer_radius
    return Interval.bracket(change.lower, upper, change.rounding)


def _bend(landscape: Landscape) -> Array:
    """How much f_t − f_{t−1} can curve either way, with 0 for the first round."""
    most, least = landscape.smoothness, landscape.convexity
    return np.append(0.0, np.maximum(most[1:] - least[:-1], most[:-1] - least[1:]))


def function_changes_at(landscape: Landscape, points: Array, shift: int) -> Interval:
    """(f_t − f_{t−1})(points[t + shift]), with 0 for the first round."""
    now, before = (landscape.sample(points, shift + lag).values for lag in (0, 1))
    change, offsets = now[1:] - before[:-1], landscape.losses.offsets
    return (change if offsets is None else change + np.diff(offsets)).delayed()


def gradient_changes_at(landscape: Landscape, points: Array, shift: int) -> Interval:
    """‖(∇f_t − ∇f_{t−1})(points[t + shift])‖, with 0 for the first round."""
    now, before = (landscape.sample(points, shift + lag, gradients=True) for lag in (0, 1))
    rounding = now.gradient_norms.rounding[1:] + before.gradient_norms.rounding[:-1]
    return Interval(row_norms(now.gradients[1:] - before.gradients[:-1]), None, rounding).delayed()
