"""What a bound may be written in: the quantities of one run, for each prefix t = 1..T."""

from typing import Any, Literal

import numpy as np

from .._support.inputs import Array
from .._support.lazy import cached_property
from .._support.rows import row_dots, row_norms
from .._support.sealed import Sealed, read_only
from ..game.run import Run
from ..interval import Interval
from ..learners import OMGD
from ..problem import suprema
from ..problem.comparators import Comparators, as_comparators
from ..problem.costs import supremum_cost
from ..problem.evaluator import Samples
from .inner_steps import SlowestSteps
from .meta_terms import MetaTerms
from .mirror_terms import MirrorTerms
from .undefined import UndefinedError

Against = Literal["minimizers", "best fixed point", "given"]
QUICK_SEARCH = 1e9  # ns; a costlier search for suprema is put off until a verdict needs it


class Quantities(Sealed):
    """Each attribute is computed on first use. Sums over rounds are Intervals with T entries.

    Regret and path lengths refer to the comparators: the minimizers, unless others were given.
    G, D, L and λ are those of the whole problem at every prefix.
    """

    def __init__(self, run: Run, against: Against, given: Array | None, thorough: bool) -> None:
        self.run, self.problem = run, run.problem
        self.learner: Any = run.learner
        self.evaluator, self.against, self.given = run.problem.evaluator, against, read_only(given)
        self.horizon = run.problem.rounds
        self.diameter = np.float64(run.problem.diameter)
        self.strong_convexity = np.float64(run.problem.strong_convexity)
        cost = self.horizon * supremum_cost(run.problem.losses, run.problem.domain)
        self.thorough = thorough or cost <= QUICK_SEARCH

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy that has computed nothing yet."""
        return Quantities, (self.run, self.against, self.given, self.thorough)

    @property
    def rounds(self) -> Array:
        """t = 1..T, as a new array."""
        return np.arange(1.0, self.horizon + 1)

    def noise_level(self) -> float:
        """The size below which this run cannot tell a quantity from 0."""
        return max(self._noise_levels)

    def loss_noise_level(self) -> float:
        """The same for a quantity that is known to be a sum of losses."""
        return self._noise_levels[0]

    @cached_property
    def _noise_levels(self) -> tuple[float, float]:
        return self.evaluator.noise_levels(self.played.gradient_norms.upper)

    # The learner

    @cached_property
    def step_size(self) -> Any:
        """η, or η_t for each round."""
        if (step := getattr(self.learner, "step_size", None)) is None:
            raise UndefinedError(f"{type(self.learner).__name__} has no step_size")
        return np.float64(step)

    @cached_property
    def step_sum(self) -> Interval:
        """Σ η_t."""
        return Interval.of(self.step_size).over(self.horizon).cumsum()

    @cached_property
    def condition(self) -> float:
        """κ with 1/η read as L, as any upper bound of the smoothness may be. If the step is too
        long for that, the true L serves, to show what then breaks."""
        if not self.strong_convexity or np.ndim(self.step_size):
            raise UndefinedError("there is no condition number")
        smoothness = self.problem.smoothness if self.problem.smoothness < np.inf else 0.0
        return float(
            max(1 / self.step_size, smoothness, self.strong_convexity) / self.strong_convexity
        )

    @cached_property
    def mirror(self) -> MirrorTerms:
        return MirrorTerms(self)

    @cached_property
    def slowest_step(self) -> SlowestSteps:
        return SlowestSteps(self)

    @cached_property
    def meta(self) -> MetaTerms:
        return MetaTerms(self)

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
        return self._with_inner_rounding(self.evaluator.sample(self.run.decisions, gradients=True))

    def _with_inner_rounding(self, at: Samples) -> Samples:
        """Each of OMGD's steps rounds its result, and later steps shrink that error by only
        1 − ηλ. Its decisions thus lie up to κ roundings from those of exact arithmetic."""
        if not isinstance(self.learner, OMGD):
            return at
        steps = self.learner.inner_steps * self.rounds
        steps = np.minimum(steps, self.condition) if self.strong_convexity else steps
        start = self.evaluator.unit * np.linalg.norm(self.run.start)
        away = steps * np.maximum.accumulate(np.maximum(at.point_rounding, start))
        slopes = at.gradient_norms.upper + self.evaluator.finite_smoothness * away
        return at._replace(values=at.values + Interval(0.0, None, slopes * away))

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
        return (self.gradient_norms**2).cumsum()

    @property
    def gradient_norms(self) -> Interval:
        """‖∇f_t(x_t)‖ for each round."""
        return self.played.gradient_norms

    @cached_property
    def gradient_jumps(self) -> Interval:
        """‖∇f_t(x_t) − ∇f_{t−1}(x_{t−1})‖ for each round, with 0 before the first."""
        norms = row_norms(np.diff(self.played.gradients, axis=0, prepend=0.0))
        return Interval(norms, None, 2 * self.gradient_norms.rounding.max())

    @cached_property
    def initial_gap(self) -> Interval:
        """r₁ = f_1(x_1) − f_1(u_1)."""
        return self.gaps[0]

    @cached_property
    def initial_distance(self) -> Interval:
        """d₁ = ‖x_1 − u_1‖."""
        return self.comparators.distances(self.run.decisions[:1], slice(1))[0]

    @cached_property
    def distances(self) -> Interval:
        """‖x_t − u_t‖ for each round."""
        lengths = self.comparators.distances(self.run.decisions)
        return lengths + Interval(0.0, None, self.played.point_rounding)

    @cached_property
    def after_update(self) -> Interval:
        """f_t(x_{t+1}) − b_t for each round."""
        return self._with_inner_rounding(self.evaluator.sample(self.path, 1)).values

    @cached_property
    def loss_drop(self) -> Interval:
        """E = f_1(x_1) − f_t(x_{t+1})."""
        return self._drop_to(self.after_update)

    @cached_property
    def drop_to_comparator(self) -> Interval:
        """f_1(x_1) − f_t(u_t)."""
        return self._drop_to(self.comparators.values)

    @cached_property
    def gaps_after_update(self) -> Interval:
        """f_t(x_{t+1}) − f_t(u_t) for each round."""
        return self.after_update - self.comparators.values

    @cached_property
    def drift(self) -> Interval:
        """f_t(x_t) − f_{t−1}(x_t) for each round."""
        return suprema.function_changes_at(self.evaluator, self.run.decisions, 0)

    def _drop_to(self, values: Interval) -> Interval:
        """f_1(x_1) minus each round's value, which lacks its offset."""
        drop, offsets = self.played.values[0] - values, self.problem.losses.offsets
        return drop if offsets is None else drop + (offsets[0] - offsets)

    def products(self, at: Samples, x: Array, y: Array) -> Interval:
        """⟨g_t, x_t − y_t⟩ for each round, with the gradients in `at`."""
        norms, difference = at.gradient_norms, x - y
        noise = self.evaluator.unit * (row_norms(x) + row_norms(y) + self.evaluator.rounding_length)
        rounding = norms.rounding * row_norms(difference) + norms.upper * noise
        return Interval(row_dots(at.gradients, difference), None, rounding)
