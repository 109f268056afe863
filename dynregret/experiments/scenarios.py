"""Seeded problems. Each takes the seed first, so that it can be passed to `compare` as it is.

The first five are quadratics ½(x − c_t)ᵀA(x − c_t) that differ in how c_t moves. Their options:

- `rounds`, `dim`
- `condition`: A has eigenvalues from 1/condition to 1, on random axes
  (4 by default; at d = 1 it can only be 1)
- `reach`: how far c_t strays from the domain's center; past its boundary, constraints bind
- `domain`: the unit ball by default
- `solver`: as in `Problem`
"""

from collections.abc import Callable
from typing import TypedDict, Unpack

import numpy as np

from .._support.inputs import Array, as_condition, as_count, as_number
from .._support.rows import row_norms
from ..domains import Ball, Domain
from ..losses import Huber, Quadratic
from ..problem import Problem

# From a generator, T and d to one point of the unit ball for each round.
Path = Callable[[np.random.Generator, int, int], Array]


class Options(TypedDict, total=False):
    rounds: int
    dim: int
    condition: float
    reach: float
    domain: Domain | None
    solver: str


def static(seed: int = 0, **options: Unpack[Options]) -> Problem:
    """The same loss in every round."""
    return _tracking(seed, lambda rng, T, d: np.tile(_directions(rng, 1, d), (T, 1)), **options)


def smooth_drift(seed: int = 0, *, speed: float = 0.02, **options: Unpack[Options]) -> Problem:
    """c_t circles in a random plane, by `speed` radians a round."""
    speed = as_number("speed", speed, zero_allowed=True)

    def path(rng: np.random.Generator, rounds: int, dim: int) -> Array:
        angles = speed * np.arange(rounds) + rng.uniform(0, 2 * np.pi)
        return np.column_stack([np.cos(angles), np.sin(angles)])[:, :dim] @ _axes(rng, dim)[:2]  # type: ignore[no-any-return, unused-ignore]

    return _tracking(seed, path, **options)


def random_walk(seed: int = 0, *, speed: float = 0.05, **options: Unpack[Options]) -> Problem:
    """c_t takes Gaussian steps of about `speed` × `reach`, reflected by the walls of a cube."""
    speed = as_number("speed", speed, zero_allowed=True)

    def path(rng: np.random.Generator, rounds: int, dim: int) -> Array:
        free = rng.uniform(-1, 1, dim) + speed * rng.normal(size=(rounds, dim)).cumsum(axis=0)
        return (abs((free - 1) % 4 - 2) - 1) / np.sqrt(dim)  # type: ignore[no-any-return]

    return _tracking(seed, path, **options)


def abrupt_switches(seed: int = 0, *, switches: int = 5, **options: Unpack[Options]) -> Problem:
    """c_t rests, and jumps to a new random point `switches` times, at even intervals."""
    stages = as_count("switches", switches) + 1
    return _tracking(seed, lambda rng, T, d: _in_stages(rng, stages, T, d), **options)


def alternating(seed: int = 0, **options: Unpack[Options]) -> Problem:
    """c_t flips between two opposite points in every round."""

    def path(rng: np.random.Generator, rounds: int, dim: int) -> Array:
        return (-1.0) ** np.arange(rounds)[:, None] * _directions(rng, 1, dim)

    return _tracking(seed, path, **options)


def switching_regression(
    seed: int = 0,
    *,
    rounds: int = 20_000,
    dim: int = 10,
    stages: int = 10,
    noise: float = 0.05,
    solver: str = "auto",
) -> Problem:
    """The synthetic stream of paper A's Figure 1: Huber regression on the unit ball.

    It is drawn as in the example of the authors' library, PyNOL, which matches the figure.
    Features are uniform in the ball, so L ≤ 1. Each stage's true model is a random direction times
    a radius uniform on [0, 1]. Targets carry Gaussian noise. The Huber threshold is 2, so G ≤ 2.
    """
    rng, rounds, dim = np.random.default_rng(seed), as_count("rounds", rounds), as_count("dim", dim)
    models = _in_stages(rng, as_count("stages", stages), rounds, dim)
    features = _directions(rng, rounds, dim)
    features *= rng.uniform(size=(rounds, 1)) ** (1 / dim)
    errors = as_number("noise", noise, zero_allowed=True) * rng.normal(size=rounds)
    targets = np.einsum("td,td->t", features, models) + errors
    return Problem(Huber(features, targets, threshold=2.0), Ball(), solver)


def _tracking(
    seed: int,
    path: Path,
    *,
    rounds: int = 1000,
    dim: int = 2,
    condition: float | None = None,
    reach: float = 0.8,
    domain: Domain | None = None,
    solver: str = "auto",
) -> Problem:
    rng, rounds, dim = np.random.default_rng(seed), as_count("rounds", rounds), as_count("dim", dim)
    condition = as_condition((4.0 if dim > 1 else 1.0) if condition is None else condition)
    if dim == 1 and condition > 1:
        raise ValueError(
            f"one Hessian in one dimension has condition 1, not {condition:g}: raise dim"
        )
    domain, axes = Ball() if domain is None else domain, _axes(rng, dim)
    hessian = axes * np.geomspace(1, 1 / condition, dim) @ axes.T if condition > 1 else 1.0
    offsets = as_number("reach", reach, zero_allowed=True) * path(rng, rounds, dim)
    return Problem(Quadratic(domain.sized(dim).center + offsets, hessian), domain, solver)


def _directions(rng: np.random.Generator, count: int, dim: int) -> Array:
    points = rng.normal(size=(count, dim))
    points /= row_norms(points)[:, None]
    return points


def _in_stages(rng: np.random.Generator, stages: int, rounds: int, dim: int) -> Array:
    points = _directions(rng, stages, dim) * rng.uniform(size=(stages, 1))
    return points.take(np.arange(rounds) * stages // rounds, axis=0)


def _axes(rng: np.random.Generator, dim: int) -> Array:
    axes, triangle = np.linalg.qr(rng.normal(size=(dim, dim)))
    return axes * np.sign(np.diag(triangle))  # type: ignore[no-any-return, unused-ignore]
