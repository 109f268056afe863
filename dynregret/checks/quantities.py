"""What a bound may be written in: the quantities of one run, for each prefix t = 1..T."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

import numpy as np

from .._support.inputs import Array
from .._support.lazy import cached_property
from .._support.rows import row_dots, row_norms
from .._support.sealed import Sealed, read_only
from ..game.play import Run
from ..interval import Interval
from ..problem import suprema
from ..problem.comparators import Comparators, as_comparators
from ..problem.costs import supremum_cost
from ..problem.evaluator import Samples

Result = TypeVar("Result")
Against = Literal["minimizers", "best fixed point", "given"]
QUICK_SEARCH = 1e9  # ns; a costlier search for suprema is put off until a verdict needs it


class UndefinedError(AttributeError):
    """A claim asks for a parameter that the run's learner does not have."""


class Quantities(Sealed):
    """Each attribute is computed on first use. Sums over rounds are Intervals with T entries.

    Regret and path lengths refer to the comparators: the minimizers, unless others were given.
    G, D, L and λ are those of the whole problem at every prefix.
    """

    def __init__(self, run: Run, against: Against, given: Array | None, thorough: bool) -> None:
        self.run, self.problem, self.learner = run, run.problem, run.learner
        self.evaluator, self.against, self.given = run.problem.evaluator, against, read_only(given)
        self.horizon = run.problem.rounds
        self.diameter = np.float64(run.problem.diameter)
        self.strong_convexity = np.float64(run.problem.strong_convexity)
        cost = self.horizon * supremum_cost(run.problem.losses, run.problem.domain)
        self.thorough = thorough or cost <= QUICK_SEARCH
        self._shared: dict[Any, Any] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy that has computed nothing yet."""
        return Quantities, (self.run, self.against, self.given, self.thorough)

    @property
    def rounds(self) -> Array:
        """t = 1..T, as a new array."""
        return np.arange(1.0, self.horizon + 1)

    def noise_level(self) -> float:
        """The size below which this run cannot tell a quantity from 0."""
        return self._noise_level

    @cached_property
    def _noise_level(self) -> float:
        return max(self.evaluator.noise_levels(self.played.gradient_norms.upper))

    def shared(self, compute: Callable[["Quantities"], Result]) -> Result:
        """compute(self), computed once for all the claims that ask."""
        if compute not in self._shared:
            self._shared[compute] = read_only(compute(self))
        return self._shared[compute]  # type: ignore[no-any-return]

    # The learner

    def parameter(self, name: str) -> Any:
        """A parameter of the tuned learner, or of its rule."""
        value = getattr(self.learner, name, None)
        if value is None and (value := getattr(self.rule, name, None)) is None:
            raise UndefinedError(f"{type(self.learner).__name__} has no {name}")
        return value

    @cached_property
    def rule(self) -> Any:
        return self.run.rule

    @cached_property
    def step_size(self) -> Any:
        """η, or η_t for each round."""
        return np.float64(self.parameter("step_size"))

    # The problem

    @cached_property
    def smoothness(self) -> Any:
        """L; a bracket with no upper end if a custom loss declares none."""
        if self.problem.smoothness == np.inf:
            return Interval(self.strong_convexity, np.float64(np.inf))
        return np.float64(self.problem.smoothness)

    @cached_property
    def gradient_bound(self) -> Interval:
        """G."""
        bound = self.problem.gradient_bound
        if bound.exact:
            return bound
        return bound.raised_to(self.played.gradient_norms.max())

    @cached_property
    def function_variation(self) -> Interval:
        """V. Where it is not exact, its values at the points played raise its lower end."""
        evaluator = self.evaluator
        changes = (
            self.problem.function_changes
            if self.thorough
            else suprema.function_changes(evaluator, search=False)
        )
        if not changes.exact:
            changes = changes.raised_to(abs(self.drift))
            for shift in (0, -1):
                at = suprema.function_changes_at(evaluator, self.comparators.points, shift)
                changes = changes.raised_to(abs(at))
        return changes.cumsum()

    @cached_property
    def gradient_variation(self) -> Interval:
        """V∇, likewise."""
        evaluator = self.evaluator
        changes = (
            self.problem.gradient_changes
            if self.thorough
            else suprema.gradient_changes(evaluator, search=False)
        )
        for shift in () if changes.exact else (0, -1):
            at = suprema.gradient_changes_at(evaluator, self.run.decisions, shift)
            changes = changes.raised_to(at)
        return (changes**2).cumsum()

    # The comparators

    @cached_property
    def comparators(self) -> Comparators:
        if self.against == "best fixed point":
            return self.problem.certified_fixed_point
        if self.against == "minimizers" or self.given is None:
            return self.problem.certified_minimizers
        return as_comparators(self.evaluator, self.given)

    @cached_property
    def moves(self) -> Interval:
        """‖u_t − u_{t−1}‖ for each round."""
        if self.against == "minimizers":
            return self.problem.minimizer_moves
        return self.comparators.moves()

    @cached_property
    def path_length(self) -> Interval:
        """P."""
        return self.moves.cumsum()

    @cached_property
    def squared_path_length(self) -> Interval:
        """S."""
        return (self.moves**2).cumsum()

    @cached_property
    def comparator_loss(self) -> Interval:
        """F = Σ f_t(u_t)."""
        offsets, values = self.problem.losses.offsets, self.comparators.values
        return (values if offsets is None else values + offsets).cumsum()

    @cached_property
    def comparator_slopes(self) -> Interval:
        """‖∇f_t(u_t)‖ within the domain's affine hull, for each round."""
        samples, radii = self.at_comparators, self.comparators.radii
        norms = row_norms(self.problem.domain.tangent(samples.gradients))
        slopes = Interval(norms, norms, samples.gradient_norms.rounding)
        uncertain = Interval(-radii.upper, radii.upper, radii.rounding)
        smoothness = Interval(self.evaluator.smoothness)
        return (
            abs(slopes + uncertain * smoothness)
            if self.strong_convexity or radii.upper.any()
            else slopes
        )

    @cached_property
    def comparator_gradients(self) -> Interval:
        """g₂ = Σ‖∇f_t(u_t)‖² within the domain's affine hull."""
        return (self.comparator_slopes**2).cumsum()

    @property  # as large as the decisions and cheap to form, so not kept
    def at_comparators(self) -> Samples:
        return self.evaluator.sample(self.comparators.points, gradients=True)

    # The run

    @cached_property
    def played(self) -> Samples:
        """The losses and gradients at the decisions."""
        return self.evaluator.sample(self.run.decisions, gradients=True)

    @property
    def path(self) -> Array:
        """x_1, ..., x_{T+1}."""
        return np.concatenate([self.run.decisions, self.run.next_decision[None]])

    @cached_property
    def gaps(self) -> Interval:
        """f_t(x_t) − f_t(u_t) for each round."""
        return self.played.values - self.comparators.values

    @cached_property
    def regret(self) -> Interval:
        """R."""
        return self.gaps.cumsum()

    @cached_property
    def linear_regret(self) -> Interval:
        """Σ⟨∇f_t(x_t), x_t − u_t⟩."""
        return self.products(self.played, self.run.decisions, self.comparators.points).cumsum()

    @cached_property
    def squared_gradients(self) -> Interval:
        """Σ‖∇f_t(x_t)‖²."""
        return (self.played.gradient_norms**2).cumsum()

    @cached_property
    def initial_gap(self) -> Interval:
        """r₁ = f_1(x_1) − f_1(u_1)."""
        return self.gaps[0]

    @cached_property
    def initial_distance(self) -> Interval:
        """d₁ = ‖x_1 − u_1‖."""
        return self.comparators.distances(self.run.decisions[:1], slice(1))[0]

    @cached_property
    def after_update(self) -> Interval:
        """f_t(x_{t+1}) − b_t for each round."""
        return self.evaluator.sample(self.path, 1).values

    @cached_property
    def loss_drop(self) -> Interval:
        """E = f_1(x_1) − f_t(x_{t+1})."""
        return self.drop_to(self.after_update)

    @cached_property
    def drift(self) -> Interval:
        """f_t(x_t) − f_{t−1}(x_t) for each round."""
        return suprema.function_changes_at(self.evaluator, self.run.decisions, 0)

    def drop_to(self, values: Interval) -> Interval:
        """f_1(x_1) minus each round's value, which lacks its offset."""
        drop, offsets = self.played.values[0] - values, self.problem.losses.offsets
        return drop if offsets is None else drop + (offsets[0] - offsets)

    def products(self, at: Samples, x: Array, y: Array) -> Interval:
        """⟨g_t, x_t − y_t⟩ for each round, with the gradients in `at`."""
        norms, difference = at.gradient_norms, x - y
        noise = self.evaluator.unit * (row_norms(x) + row_norms(y) + self.evaluator.rounding_length)
        rounding = norms.rounding * row_norms(difference) + norms.upper * noise
        return Interval(row_dots(at.gradients, difference), None, rounding)
