"""Suprema over X of one-sample losses, by branch and bound in a plane.

Two rounds see x only through the margins a = ⟨z, x⟩ and b = ⟨w, x⟩, so X can be replaced by its
image in the plane of z and w. Each objective takes its supremum over a convex region on the
boundary. The image lies inside a polygon of support lines, and `_ceiling` bounds the objective on
each side of that polygon. Sides that could beat the best point found so far are split.
"""

from typing import Any

import numpy as np

from .._compile import Loop, fixed_lengths, inline
from .._support.inputs import Array
from .._support.rounding import rounding_unit
from .._support.rows import row_dots, row_norms
from ..domains import Domain

VALUE_CHANGE, GRADIENT_CHANGE, GRADIENT_NORM = 0, 1, 2
TOLERANCE = 1e-7  # the relative width at which a bracket is left
MAX_ARCS = 4096

# t, then a = a0 + z1·p1 and b = b0 + w1·p1 + w2·p2 at the point p, then the center's coordinates.
Frame = tuple[int, float, float, float, float, float, float, float]
Point = tuple[float, float]


def changes(loss: Any, domain: Domain, objective: int) -> tuple[Array, Array, Array]:
    """Lower ends, upper ends and rounding of an objective that compares rounds t and t − 1."""
    z, w = loss.features[1:], loss.features[:-1]
    differs = (z != w).any(axis=1) | (loss.targets[1:] != loss.targets[:-1])
    ends = np.zeros((3, len(z)))
    rounds = np.flatnonzero(differs) + 1
    ends[:, differs] = _bracket(loss, domain, objective, rounds, z[differs], w[differs])
    return ends[0], ends[1], ends[2]


def gradient_norms(loss: Any, domain: Domain) -> tuple[Array, Array, Array]:
    """The same for ‖∇f_t‖ with a ridge, at d ≤ 2, where the plane is the whole space."""
    z = np.where(loss.features.any(axis=1)[:, None], loss.features, np.eye(loss.dim)[0])
    across = z[:, ::-1] * (1, -1) if loss.dim == 2 else 0 * z
    ends = _bracket(loss, domain, GRADIENT_NORM, np.arange(loss.rounds), z, across)
    return ends[0], ends[1], ends[2]


def _unit(rows: Array) -> Array:
    norms = row_norms(rows)[:, None]
    return rows / np.where(norms > 0, norms, 1.0)


def _bracket(loss: Any, domain: Domain, objective: int, rounds: Any, z: Array, w: Array) -> Array:
    first, second = _unit(z), w
    for _ in range(2):  # the second pass removes what rounding left of the first axis
        second = second - row_dots(second, first)[:, None] * first
    second = _unit(second * (row_norms(second) > 2.0**-52 * row_norms(w))[:, None])
    z, center = loss.features[rounds], domain.center
    frames = np.column_stack(
        [rounds, z @ center, row_norms(z), w @ center, row_dots(w, first), row_dots(w, second),
         first @ center, second @ center]
    )  # fmt: skip
    ends, arcs = np.empty((3, len(z))), np.empty((MAX_ARCS + 2, 2, 5))
    scales = rounding_unit(loss.dim), domain.extent
    shape, first, second = domain.planar_images(first, second)
    fixed = fixed_lengths(2 * len(z), first.shape[1])
    _search.run(fixed, loss, shape, objective, frames, first, second, *scales, arcs, ends)
    return ends


@inline
def _margins(frame: Frame, p: Point) -> Point:
    _, a0, z1, b0, w1, w2, _, _ = frame
    return a0 + z1 * p[0], b0 + w1 * p[0] + w2 * p[1]


@inline
def _height(loss: Any, objective: int, frame: Frame, p: Point, radius: float) -> Point:
    """The objective at p, and the size of its terms before cancellation."""
    t, _, z1, _, w1, w2, c1, c2 = frame
    a, b = _margins(frame, p)
    slope = loss.slope(t, a)
    if objective == GRADIENT_NORM:
        norm = np.sqrt(
            (slope * z1 + loss.ridge * (c1 + p[0])) ** 2 + (loss.ridge * (c2 + p[1])) ** 2
        )
        return norm, norm
    previous, w = loss.slope(t - 1, b), np.sqrt(w1 * w1 + w2 * w2)
    pulls = abs(slope) * z1 + abs(previous) * w
    if objective == GRADIENT_CHANGE:
        bends = loss.bend(t, a, a)[1] * z1 * z1 + loss.bend(t - 1, b, b)[1] * w * w
        norm = np.sqrt((slope * z1 - previous * w1) ** 2 + (previous * w2) ** 2)
        return norm, pulls + bends * radius
    now, before = loss.link(t, a), loss.link(t - 1, b)
    return abs(now - before), abs(now) + abs(before) + pulls * radius


@inline
def _bulge(loss: Any, objective: int, frame: Frame, p: Point, q: Point) -> float:
    """How far the objective can rise, between p and q, above the larger of its two end values.

    A function with second derivative ≥ −c leaves its secant by at most c/8 on [0, 1]. A slope
    with derivative in [m, M] leaves its secant by at most (M − m)/4 per unit of margin, and the
    norm of the secants' combination is convex.
    """
    t, _, z1, _, w1, w2, _, _ = frame
    (a_p, b_p), (a_q, b_q) = _margins(frame, p), _margins(frame, q)
    da, db = abs(a_q - a_p), abs(b_q - b_p)
    least, most = loss.bend(t, min(a_p, a_q), max(a_p, a_q))
    if objective == GRADIENT_NORM:
        return float((most - least) * da * z1 / 4)
    least_b, most_b = loss.bend(t - 1, min(b_p, b_q), max(b_p, b_q))
    if most + most_b == np.inf:
        return np.inf
    # Those bounds take the rounds one at a time. Nearly equal rounds cancel, so also bound the
    # second derivative of their difference, through the distance between their margins.
    low, high = min(min(a_p, a_q), min(b_p, b_q)), max(max(a_p, a_q), max(b_p, b_q))
    third, fourth = loss.bend_changes(t, low, high)
    apart = max(abs(a_p - b_p), abs(a_q - b_q))
    if objective == GRADIENT_CHANGE:
        w = np.sqrt(w1 * w1 + w2 * w2)
        singly = ((most - least) * da * z1 + (most_b - least_b) * db * w) / 4
        mismatch = np.sqrt((da**2 * z1 - db**2 * w1) ** 2 + (db**2 * w2) ** 2)
        jointly = (third * mismatch + fourth * apart * db**2 * w) / 8 if third < np.inf else singly
    else:
        singly = max(most * da**2 - least_b * db**2, most_b * db**2 - least * da**2, 0.0) / 8
        mismatch = abs(da**2 - db**2)
        jointly = (most * mismatch + third * apart * db**2) / 8 if third < np.inf else singly
    return float(min(singly, jointly))


@inline
def _ceiling(loss: Any, objective: int, frame: Frame, arcs: Array, i: int) -> float:
    """An upper end on the two support lines that enclose arc i, which runs from p to q."""
    p, q = _point(arcs, i, 0), _point(arcs, i, 1)
    along, normal = (-arcs[i, 0, 3], arcs[i, 0, 2]), (arcs[i, 1, 2], arcs[i, 1, 3])
    rise = normal[0] * (q[0] - p[0]) + normal[1] * (q[1] - p[1])
    turn = normal[0] * along[0] + normal[1] * along[1]
    chord = np.sqrt((q[0] - p[0]) ** 2 + (q[1] - p[1]) ** 2)
    length = min(rise / turn, chord) if rise > 0 and turn > 0 else 0.0
    corner = (p[0] + length * along[0], p[1] + length * along[1])
    ceiling, at_corner = 0.0, _height(loss, objective, frame, corner, 0.0)[0]
    for end in range(2):
        bulge = _bulge(loss, objective, frame, _point(arcs, i, end), corner)
        if bulge == np.inf:  # the corner lies where the loss is not defined
            return np.inf
        ceiling = max(ceiling, max(arcs[i, end, 4], at_corner) + bulge)
    return ceiling


@inline
def _point(arcs: Array, i: int, end: int) -> Point:
    return arcs[i, end, 0], arcs[i, end, 1]


@inline
def _put(arcs: Array, i: int, end: int, p: Point, normal: Point, height: float) -> None:
    arcs[i, end, 0], arcs[i, end, 1] = p
    arcs[i, end, 2], arcs[i, end, 3] = normal
    arcs[i, end, 4] = height


@Loop
def _search(
    loss: Any,
    domain: Domain,
    objective: int,
    frames: Array,
    first: Array,
    second: Array,
    unit: float,
    radius: float,
    arcs: Array,
    ends: Array,
) -> None:
    """An arc has two ends, anticlockwise: each a point, its outward normal, and its height."""
    for row in range(len(frames)):
        f = frames[row]
        frame = (int(f[0]), f[1], f[2], f[3], f[4], f[5], f[6], f[7])
        lower = upper = rounding = 0.0
        i, count = -4, 4  # the four steps before arc 0 find the points that face each axis
        while i < count:
            p = q = (0.0, 0.0)
            normal, chord = (float((i == -4) - (i == -2)), float((i == -3) - (i == -1))), 0.0
            if i >= 0:
                p, q = _point(arcs, i, 0), _point(arcs, i, 1)
                chord = np.sqrt((q[0] - p[0]) ** 2 + (q[1] - p[1]) ** 2)
                ceiling = _ceiling(loss, objective, frame, arcs, i)
                settled = ceiling <= lower * (1 + TOLERANCE) + rounding
                if settled or count >= MAX_ARCS or chord <= unit * radius:
                    upper, i = max(upper, ceiling), i + 1
                    continue
                normal = ((q[1] - p[1]) / chord, (p[0] - q[0]) / chord)
            x = domain.support_point(normal[0] * first[row] + normal[1] * second[row])
            offset = x - domain.center
            new = (float(first[row] @ offset), float(second[row] @ offset))
            dx, dy = new[0] - p[0], new[1] - p[1]
            above, along = normal[0] * dx + normal[1] * dy, normal[0] * dy - normal[1] * dx
            # A short chord's normal is inexact, and can pick a vertex beyond the arc's ends.
            within = -unit * radius < along < chord + unit * radius
            if i >= 0 and (above <= unit * radius / 4 or not within):
                new = ((p[0] + q[0]) / 2, (p[1] + q[1]) / 2)  # the arc is a straight edge
            height, size = _height(loss, objective, frame, new, radius)
            before, after = ((i + 7) % 4, i + 4) if i < 0 else (count, count + 1)
            if i >= 0:
                arcs[before, 0], arcs[after, 1], count = arcs[i, 0], arcs[i, 1], count + 2
            _put(arcs, before, 1, new, normal, height)
            _put(arcs, after, 0, new, normal, height)
            lower, rounding, i = max(lower, height), max(rounding, unit * size), i + 1
        ends[0, row], ends[1, row], ends[2, row] = lower, max(lower, upper), rounding
