"""Losses on a domain, with everything that a bound may ask about them."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from .._support.inputs import Array, as_array, require_kind
from .._support.labels import UNLABELLED, aligned
from .._support.lazy import cached_property
from .._support.sealed import Sealed
from ..domains import Domain
from ..interval import Interval
from ..losses import Loss
from . import suprema
from .audit import audit
from .comparators import Comparators
from .evaluator import Evaluator
from .minimizers import find_best_fixed_point, find_minimizers

UNCERTIFIED_ADVICE = (
    "Smooth the loss, scale its coordinates alike, or pass comparators of your own. "
    "verify works with the bracket as it is"
)


class Problem(Sealed):
    """An instance of online convex optimization. Each property is computed on first use.

    With `solver="cvxpy"` the search for each minimizer starts from cvxpy's solution. `"auto"`
    starts from a closed form or a projection, which is much quicker. Both give the same
    points: of tied minimizers, the one nearest the domain's center.
    """

    def __init__(self, losses: Loss, domain: Domain, solver: str = "auto") -> None:
        require_kind("losses", losses, Loss, "a loss such as Quadratic(...)")
        require_kind("domain", domain, Domain, "a domain such as Ball()")
        if solver not in ("auto", "cvxpy"):
            raise ValueError(f'solver must be "auto" or "cvxpy", not {solver!r}')
        self.losses, self.solver = losses, solver
        self.domain = domain.sized(losses.dim, losses.coordinates)
        self.rounds, self.dim = losses.rounds, losses.dim
        losses.require_defined_on(self.domain)

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self.losses, self.domain)

    @cached_property
    def _trusted(self) -> Evaluator:
        """The evaluator, once a black box's gradient and constants have passed a first test."""
        if self.losses.black_box:
            audit(self.evaluator, self.losses.starting_points(self.domain))
        return self.evaluator

    @property
    def diameter(self) -> float:
        """D."""
        return float(self.domain.diameter)

    @cached_property
    def smoothness(self) -> float:
        """An upper end of L; infinite if a custom loss declares none."""
        return float(self.evaluator.smoothness.max())

    @cached_property
    def strong_convexity(self) -> float:
        """A lower end of λ."""
        return float(self.evaluator.convexity.min())

    @cached_property
    def certified_minimizers(self) -> Comparators:
        """The minimizers, with brackets on their values and their distance from the true ones."""
        return self._audited(partial(find_minimizers, solver=self.solver))

    @cached_property
    def certified_fixed_point(self) -> Comparators:
        """The best fixed point in every round, with such brackets."""
        return self._audited(find_best_fixed_point)

    def _audited(self, solve: Callable[[Evaluator], Comparators]) -> Comparators:
        """A certificate takes a black box at its word, so test that word around the result."""
        found = solve(self._trusted)
        if self.losses.black_box:
            audit(self.evaluator, found.points)
        return found

    @property
    def minimizers(self) -> Array:
        """x_t*, shape (T, d)."""
        return self._settled("minimizers", self.certified_minimizers).points

    @property
    def best_fixed_point(self) -> Array:
        """A minimizer of Σ f_t, shape (d,)."""
        return self._settled("best fixed point", self.certified_fixed_point).points[0]  # type: ignore[no-any-return]

    def _settled(self, name: str, found: Comparators) -> Comparators:
        """A plain array has no room for a bracket, so refuse one beyond rounding level."""
        values = found.values
        if not values.exact:
            t = int(np.argmax(values.upper - values.lower))
            least, where = (values.sum(), "") if found.fixed else (values[t], f" in round {t + 1}")
            raise ValueError(
                f"the {name} cannot be certified: the least loss{where} is known only to lie in "
                f"[{least.lower:.17g}, {least.upper:.17g}]. {UNCERTIFIED_ADVICE}"
            )
        return found

    @cached_property
    def gradient_bound(self) -> Interval:
        """G = max_t sup ‖∇f_t‖."""
        return self.gradient_norms.max()

    @cached_property
    def gradient_norms(self) -> Interval:
        """sup ‖∇f_t‖ for each round."""
        return suprema.gradient_norms(self._trusted)

    @cached_property
    def minimizer_moves(self) -> Interval:
        """‖x_t* − x_{t−1}*‖ for each round, 0 for the first."""
        moves = self.certified_minimizers.moves()
        if moves.exact:
            return moves
        # A repeated loss has the same minimizer, however loosely that is known.
        upper = np.where(self.losses.repeats(), moves.lower, moves.upper)
        return Interval(moves.lower, upper, moves.rounding)

    @cached_property
    def function_changes(self) -> Interval:
        """sup |f_t − f_{t−1}| for each round, 0 for the first."""
        return suprema.function_changes(self._trusted, search=True)

    @cached_property
    def gradient_changes(self) -> Interval:
        """sup ‖∇f_t − ∇f_{t−1}‖ for each round, 0 for the first."""
        return suprema.gradient_changes(self._trusted, search=True)

    @cached_property
    def path_length(self) -> Interval:
        """P = Σ ‖x_t* − x_{t−1}*‖."""
        return self.minimizer_moves.cumsum()[-1]

    @cached_property
    def squared_path_length(self) -> Interval:
        """S = Σ ‖x_t* − x_{t−1}*‖²."""
        return (self.minimizer_moves**2).cumsum()[-1]

    @cached_property
    def function_variation(self) -> Interval:
        """V = Σ sup |f_t − f_{t−1}|, paper B's V_T."""
        return self.function_changes.cumsum()[-1]

    @cached_property
    def gradient_variation(self) -> Interval:
        """V∇ = Σ sup ‖∇f_t − ∇f_{t−1}‖², paper A's V_T."""
        return (self.gradient_changes**2).cumsum()[-1]

    @cached_property
    def max_path_length(self) -> Interval:
        """P̄: the largest P over all choices among tied minimizers."""
        return self._over_selections(self.path_length, 1)

    @cached_property
    def max_squared_path_length(self) -> Interval:
        """S̄: the largest S over all choices among tied minimizers."""
        return self._over_selections(self.squared_path_length, 2)

    def _over_selections(self, selected: Interval, power: int) -> Interval:
        directions = self.losses.descent_directions()
        ends = None if directions is None else self.domain.longest_paths(directions, power)
        if ends is not None:
            return Interval(*ends, selected.rounding + self.evaluator.unit * ends[1])
        unique = self.evaluator.convexity > 0
        both_unique = np.append(True, unique[1:] & unique[:-1])
        longest = np.where(both_unique, self.minimizer_moves.upper, self.diameter)
        upper = selected.upper if unique.all() else (longest**power).sum()
        return Interval(selected.lower, upper, selected.rounding)

    def as_sequence(self, comparators: Any) -> Array:
        """One point or one a round, checked and returned with shape (T, d)."""
        points = as_array("comparators", comparators)
        if points.shape in ((), (self.dim,), (1, self.dim)):
            sides = [UNLABELLED] * (points.ndim - 1) + [self.domain.coordinates]
            points = aligned("comparators", comparators, points, *sides)
            point = self.domain.require_inside("the comparator", np.full((1, self.dim), points))
            return np.tile(point, (self.rounds, 1))
        if points.shape not in ((self.rounds, self.dim), (self.rounds,) * (self.dim == 1)):
            raise ValueError(
                f"comparators must be one point, of shape ({self.dim},), or one a round, of shape "
                f"{(self.rounds, self.dim)}, not {points.shape}"
            )
        sides = [self.losses.round_labels, self.domain.coordinates]
        points = aligned("comparators", comparators, points, *sides)
        return self.domain.require_inside("the comparator", points.reshape(self.rounds, self.dim))

    def __repr__(self) -> str:
        return f"Problem({self.losses}, {self.domain})"
