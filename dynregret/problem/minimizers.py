"""Finds minimizers: by a closed form or gradient steps, and by slower means where those fail."""

from typing import Any

import numpy as np

from .._support.inputs import Array
from .._support.progress import progress
from ..interval import Interval
from ..losses.base import STIFF
from .certificates import certify
from .comparators import Comparators, as_comparators
from .convex_programs import solve_with_cvxpy
from .ellipsoid import ellipsoid
from .evaluator import Evaluator
from .newton import newton
from .polish import nearest_ties, polish


def find_minimizers(evaluator: Evaluator, solver: str = "auto") -> Comparators:
    """Each round's minimizer, with its certificate."""
    losses, domain = evaluator.losses, evaluator.domain
    points, gaps = losses.minimizers(domain), np.full(losses.rounds, np.inf)
    if solver == "cvxpy":
        if (starts := solve_with_cvxpy(losses, domain)) is None:
            raise ValueError(f'solver="cvxpy" needs a cvxpy form of {losses} and of {domain}')
        # Gradient steps could neither apply the tie rule nor finish a stiff round.
        if points is None or (evaluator.smoothness < STIFF * evaluator.convexity).all():
            points, gaps = _finish(evaluator, starts)
    elif points is None:
        points, gaps = _finish(evaluator, losses.starting_points(domain))
    found = certify(evaluator, points, gaps)
    for method in (_newton_rounds, ellipsoid):
        if found.values.exact:
            break
        widths = found.values.upper - found.values.lower
        rounds = np.flatnonzero(widths)
        new_points, new_gaps = method(evaluator.for_rounds(rounds), points[rounds])
        better, points = new_gaps < widths[rounds], points.copy()
        points[rounds[better]], gaps[rounds[better]] = new_points[better], new_gaps[better]
        found = certify(evaluator, points, gaps)
    return found


def find_best_fixed_point(evaluator: Evaluator) -> Comparators:
    """A minimizer of Σ f_t as the comparator of every round.

    The certificate speaks of the whole sum. It is charged to the first round, and so widens the
    regret at every prefix.
    """
    sums = Evaluator(evaluator.losses.total(), evaluator.domain)
    total = find_minimizers(sums)
    points, values, radii, _ = as_comparators(
        evaluator, np.tile(total.points, (evaluator.losses.rounds, 1))
    )
    lower, rounding = values.lower.copy(), values.rounding.copy()
    lower[0] -= total.values.upper[0] - total.values.lower[0]
    rounding[0] += total.values.rounding[0] - sums.sample(total.points).values.rounding[0]
    radii = Interval(
        radii.lower, radii.upper + total.radii.upper, radii.rounding + total.radii.rounding
    )
    return Comparators(points, Interval(lower, values.upper, rounding), radii, fixed=True)


def _finish(evaluator: Evaluator, starts: Array) -> tuple[Array, Array]:
    """Descend, then move to the minimizer nearest the center wherever there may be several."""
    if not evaluator.domain.diameter:
        return starts, np.zeros(len(starts))
    stiff = evaluator.losses.stiff_rounds()
    points, gaps = _descend(evaluator, starts, stiff)
    if evaluator.convexity.all() or (projectors := evaluator.losses.curved_directions()) is None:
        return points, gaps
    return _descend(evaluator, nearest_ties(evaluator, points, projectors), stiff)


def _descend(evaluator: Evaluator, starts: Array, stiff: Any) -> tuple[Array, Array]:
    """Newton's method in the stiff rounds, and gradient steps wherever it has no answer."""
    points, gaps = starts.copy(), np.full(len(starts), np.inf)
    if stiff.any():
        gaps[evaluator.sample(starts).gradient_norms.upper == 0] = 0.0
        if len(rounds := np.flatnonzero(stiff & (gaps > 0))):
            points[rounds], gaps[rounds] = _newton_rounds(
                evaluator.for_rounds(rounds), starts[rounds]
            )
    if len(rounds := np.flatnonzero(gaps == np.inf)) == len(starts):
        return polish(evaluator, points), gaps
    if len(rounds):
        points[rounds] = polish(evaluator.for_rounds(rounds), points[rounds])
    return points, gaps


def _newton_rounds(evaluator: Evaluator, starts: Array) -> tuple[Array, Array]:
    points, gaps = starts.copy(), np.full(len(starts), np.inf)
    for t in progress(range(len(starts)), len(starts), "minimizers"):
        if (samples := evaluator.losses[t].as_samples()) is None:
            break
        with np.errstate(all="ignore"):  # the certificate judges whatever comes of an overflow
            points[t], gaps[t] = newton(samples, evaluator.domain, starts[t])
    return points, np.where(gaps >= 0, gaps, np.inf)
