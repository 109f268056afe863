"""Sets of small instances for `falsify` to search.

Every family takes two options. `search_start=True` lets the search choose x₁, which is otherwise
the domain's center. `search_comparators=True` lets it choose a comparator for each round, and
`"fixed"` one for all; otherwise they are those that the claim is about.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._support.inputs import Array, as_condition, as_count, as_flag, as_number, require_kind
from ..domains import Domain
from ..losses import Huber, Linear, Logistic, Loss, Quadratic, Squared
from ..problem import Problem
from ..problem.part import ProblemPart
from .instance import POINTS, Instance

__all__ = ["Family", "linear", "quadratic", "regression"]

# Worst cases tend to lie on a boundary. Knobs turn past it, so that it is hit exactly and often.
OVERSHOOT = 1.25
MAX_KNOBS = 10_000


class SearchedArray(NamedTuple):
    """An array that the search chooses. `from_knobs` makes it, and `confine` keeps it in range."""

    shape: tuple[int, ...]
    from_knobs: Callable[[Array], Array]
    confine: Callable[[Array, Domain], Array]


class Family:
    """A set of instances. The optimiser sees each as `size` numbers in [−1, 1], its knobs."""

    def __init__(self, loss: type[Loss], domain: Domain, dim: int, rounds: int) -> None:
        require_kind("domain", domain, Domain, "a domain such as Ball()")
        self.dim, self.rounds = as_count("dim", dim), as_count("rounds", rounds)
        _require_small(self.dim * self.rounds)
        self.loss, self.domain, self.sized_domain = loss, domain, domain.sized(self.dim)
        self.parts: dict[str, SearchedArray] = {}
        self.constants: dict[str, Any] = {}

    @property
    def size(self) -> int:
        return sum(math.prod(part.shape) for part in self.parts.values())

    def instance(self, knobs: Array) -> Instance:
        data, first = {}, 0
        for name, (shape, from_knobs, confine) in self.parts.items():
            stop = first + math.prod(shape)
            data[name] = confine(from_knobs(knobs[first:stop].reshape(shape)), self.sized_domain)
            first = stop
        return Instance(self.loss, self.domain, data | self.constants)

    def problems(self, instances: list[Instance]) -> list[Problem]:
        """Their problems, as the parts of one long problem."""
        names = [name for name in self.parts if name not in POINTS]
        stacked = {name: np.concatenate([each.data[name] for each in instances]) for name in names}
        whole = Instance(self.loss, self.domain, stacked | self.constants).problem()
        firsts = range(0, whole.rounds, self.rounds)
        return [ProblemPart(whole, first, first + self.rounds) for first in firsts]

    def sample(self, rng: np.random.Generator) -> Array:
        """Random knobs. Uniform ones are almost never all extreme or small, so some are made so."""
        style, pieces = rng.choice(["extreme", "small", "plain", "plain"]), []
        for name, part in self.parts.items():
            knobs = rng.uniform(-1, 1, part.shape)
            if name != "start" and len(knobs) == self.rounds:
                knobs = _patterned(knobs, rng)
            if style == "extreme":
                knobs = np.sign(knobs) * rng.uniform(1 / OVERSHOOT, 1, part.shape)
            elif style == "small" and name not in POINTS:
                knobs = 0.3 * knobs
            pieces.append(knobs.ravel())
        return np.concatenate(pieces)

    def __repr__(self) -> str:
        return (
            f"Family({self.loss.__name__} on {self.domain}, dim={self.dim}, rounds={self.rounds}; "
            f"searches {', '.join(self.parts)})"
        )


def linear(
    domain: Domain,
    dim: int,
    rounds: int,
    *,
    search_start: bool = False,
    search_comparators: bool | str = False,
) -> Family:
    """f_t(x) = ⟨w_t, x⟩, with every entry of w_t in [−1, 1]."""
    family = Family(Linear, domain, dim, rounds)
    family.parts["weights"] = _reaching((family.rounds, family.dim), 1.0, 1.0)
    return _with_points(family, search_start, search_comparators)


def quadratic(
    domain: Domain,
    dim: int,
    rounds: int,
    condition: float = 1.0,
    *,
    reach: float = 20.0,
    interior: bool = False,
    search_hessians: bool = False,
    search_offsets: bool = False,
    search_start: bool = False,
    search_comparators: bool | str = False,
) -> Family:
    """f_t(x) = ½(x − c_t)ᵀA_t(x − c_t) + b_t, with the eigenvalues of A_t in [1/condition, 1].

    Each coordinate of c_t lies within `reach` radii of the domain's center, so c_t may lie
    outside X. With `interior=True` it stays in X, where it is the minimizer and ∇f_t vanishes.

    The rounds share one diagonal A that runs from 1 down to 1/condition, and b_t = 0, unless
    these are searched too.
    In one dimension only a changing A_t has a condition above 1, so there it is always searched.
    V depends on b_t, so search the offsets to test a claim about V.
    """
    family = Family(Quadratic, domain, dim, rounds)
    dim, rounds, radius = family.dim, family.rounds, family.sized_domain.outer_radius
    condition, reach = as_condition(condition), as_number("reach", reach)
    centers = _reaching((rounds, dim), radius, reach, family.sized_domain)
    if as_flag("interior", interior):
        centers = _reaching((rounds, dim), radius, min(reach, 1), family.sized_domain)
        centers = centers._replace(confine=partial(_confine_inside, centers.confine))
    family.parts["centers"] = centers
    if (as_flag("search_hessians", search_hessians) or dim == 1) and condition > 1:
        family.parts["hessian"] = _hessians(rounds, dim, 1 / condition)
    elif condition > 1:
        family.constants["hessian"] = np.diag(np.geomspace(1, 1 / condition, dim))
    if as_flag("search_offsets", search_offsets):
        family.parts["offset"] = _reaching((rounds,), radius**2, reach**2)
    return _with_points(family, search_start, search_comparators)


def regression(
    domain: Domain,
    dim: int,
    rounds: int,
    loss: type[Loss] = Squared,
    *,
    ridge: float = 0.0,
    reach: float = 20.0,
    search_start: bool = False,
    search_comparators: bool | str = False,
) -> Family:
    """One sample (z_t, y_t) a round under `Squared`, `Huber` or `Logistic`, with z_t in [−1, 1]^d.

    |y_t| is at most `reach` times the domain's extent from 0. Logistic labels are all 1, since
    negating z_t has the effect of the other label.
    """
    if loss not in (Squared, Huber, Logistic):
        raise ValueError(f"loss must be the class Squared, Huber or Logistic, not {loss!r:.60}")
    family, reach = Family(loss, domain, dim, rounds), as_number("reach", reach)
    family.parts["features"] = _reaching((family.rounds, family.dim), 1.0, 1.0)
    if loss is Logistic:
        family.constants["labels"] = np.ones(family.rounds)
    else:
        family.parts["targets"] = _reaching((family.rounds,), family.sized_domain.extent, reach)
    if ridge := as_number("ridge", ridge, zero_allowed=True):
        family.constants["ridge"] = ridge
    return _with_points(family, search_start, search_comparators)


def _with_points(family: Family, start: bool, comparators: bool | str) -> Family:
    if comparators not in (False, True, "fixed"):
        raise ValueError(f'search_comparators must be True, False or "fixed", not {comparators!r}')
    from_knobs = partial(
        _from_knobs, family.sized_domain.center, family.sized_domain.outer_radius, 0.0
    )
    if as_flag("search_start", start):
        family.parts["start"] = SearchedArray((family.dim,), from_knobs, project)
    if comparators:
        rounds = () if comparators == "fixed" else (family.rounds,)
        family.parts["comparators"] = SearchedArray((*rounds, family.dim), from_knobs, project)
    _require_small(family.size)
    return family


def _patterned(rows: Array, rng: np.random.Generator) -> Any:
    """The rows made static, flipping in sign or alternating between two, or left as they are."""
    t = np.arange(len(rows))
    patterns = [(1, 1), (1, 1), (1, -1), (2, 1), (len(rows), 1), (len(rows), 1)]
    period, sign = patterns[rng.choice(len(patterns))]
    return (rows[t % period].T * sign**t).T


def _reaching(
    shape: tuple[int, ...], unit: float, reach: float, about: Domain | None = None
) -> SearchedArray:
    """Within `reach` units of 0 or a domain's center; much of a knob's range is in the first."""
    middle = 0.0 if about is None else about.center
    from_knobs = partial(_from_knobs, middle, unit * min(reach, 1), unit * max(reach - 1, 0))
    return SearchedArray(shape, from_knobs, partial(_clip, unit * reach, about is not None))


def _hessians(rounds: int, dim: int, least: float) -> SearchedArray:
    from_knobs = partial(_from_knobs, (1 + least) / 2 * np.eye(dim), (1 - least) / 2, 0.0)
    return SearchedArray((rounds, dim, dim), from_knobs, partial(_clip_eigenvalues, least))


def _from_knobs(middle: Any, near: float, far: float, knobs: Array) -> Any:
    return middle + OVERSHOOT * knobs * (near + far * knobs**4 if far else near)


def _clip(limit: float, about_center: bool, values: Array, domain: Domain) -> Any:
    middle = domain.center if about_center else 0.0
    return np.minimum(np.maximum(values, middle - limit), middle + limit)


def _confine_inside(
    first: Callable[[Array, Domain], Array], values: Array, domain: Domain
) -> Array:
    return project(first(values, domain), domain)


def _clip_eigenvalues(least: float, matrices: Array, domain: Domain) -> Any:
    values, axes = np.linalg.eigh(matrices)  # reads the lower triangle alone
    rebuilt = (axes * values.clip(least, 1)[:, None]) @ axes.transpose(0, 2, 1)
    return (rebuilt + rebuilt.transpose(0, 2, 1)) / 2


def project(points: Array, domain: Domain) -> Array:
    """One point, or one a round."""
    return domain.project_rows(np.atleast_2d(points)).reshape(points.shape)


def _require_small(knobs: int) -> None:
    if knobs > MAX_KNOBS:
        raise ValueError(
            f"a search over {knobs:,} numbers is hopeless, and the limit is {MAX_KNOBS:,}: "
            "use fewer rounds or dimensions"
        )
