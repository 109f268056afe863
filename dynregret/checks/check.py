"""One claim against one run: the verdict, and where the proof loses."""

import copy
import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from .._support.inputs import Array
from .._support.lazy import cached_property
from .._support.sealed import Sealed, StaysReadOnly, read_only
from ..interval import Condition, Inequality, Interval
from ..interval.conditions import RUN_NOISE
from .claim import Claim, Formula
from .quantities import Quantities
from .undefined import UndefinedError

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HOLDS, VIOLATED, INCONCLUSIVE, NOT_APPLICABLE = (
    "holds",
    "violated",
    "inconclusive",
    "not applicable",
)


# What a formula may run into on a learner that it is not about, and so lacks its parameters.
_UNDEFINED = (AttributeError, TypeError, ValueError, ArithmeticError)


def judge(condition: Condition) -> str:
    if condition.holds:
        return HOLDS
    return VIOLATED if np.any(condition.refuted) else INCONCLUSIVE


@contextmanager
def evaluating(q: Quantities) -> Iterator[None]:
    """Surrounds a claim's formulas: comparisons know their run, and errors say what to type."""
    token = RUN_NOISE.set(q.noise_level)
    try:
        with np.errstate(all="ignore"):
            yield
    except (TypeError, ValueError) as error:
        if not any(
            words in str(error) for words in ("to Python scalars", "truth value of an array")
        ):
            raise
        raise TypeError(
            "q.rounds holds one number a round: use np.sqrt, np.log, np.minimum and np.where in "
            "place of math.sqrt, math.log, min and if. For T as one number, use q.horizon"
        ) from error
    finally:
        RUN_NOISE.reset(token)


@dataclass(frozen=True, repr=False, eq=False)
class Step(StaysReadOnly):
    """One line of a proof, left ≤ right, on this run. `slack` is right − left at each prefix."""

    label: str
    left: Interval
    right: Interval
    slack: Array
    verdict: str

    def __repr__(self) -> str:
        return f"{self.label}: {self.left[-1]} ≤ {self.right[-1]}"


class Check(Sealed):
    """`verdict` is "holds", "violated", "inconclusive" or "not applicable"; `reason` says why.

    `measured` and `bound` have one entry for each prefix. A side that does not exist is the
    Interval from −∞ to ∞. `round` is the first prefix at which the bound is certainly exceeded,
    whether or not the hypotheses hold, or None.
    """

    def __init__(self, claim: Claim, q: Quantities, obstacle: str | None = None) -> None:
        self.claim, self.id, self.source, self.quantities = claim, claim.name, claim.source, q
        with evaluating(q):
            obstacle, doubt = (obstacle, None) if obstacle else self._test_hypotheses()
            self.measured = self._side(claim.measured, obstacle)
            self.bound = self._side(claim.bound, obstacle)
            if self.measured is vars(q).get("regret"):  # then its unit is known
                RUN_NOISE.set(q.loss_noise_level)
            self._inequality = self.measured <= self.bound
            self.verdict = NOT_APPLICABLE if obstacle else judge(self._inequality)
        self._obstacle, self._doubt = obstacle, doubt
        if self.verdict == VIOLATED and doubt:
            self.verdict = INCONCLUSIVE

    @property
    def is_in_doubt(self) -> bool:
        """Whether narrower brackets could change the verdict."""
        return self.verdict == INCONCLUSIVE or self._doubt is not None

    def _test_hypotheses(self) -> tuple[str | None, str | None]:
        """The first hypothesis that fails, and one that the brackets cannot decide."""
        doubt = None
        for description, hypothesis in self.claim.hypotheses.items():
            try:
                outcome = hypothesis(self.quantities)
            except UndefinedError as error:
                return f"needs {description}, but {error}", None
            if outcome is True or outcome is np.True_:
                continue
            if not isinstance(outcome, Condition):
                if isinstance(outcome, Interval) or np.asarray(outcome).dtype != bool:
                    raise TypeError(
                        f"the hypothesis {description!r} must be a bool or a comparison"
                    )
                outcome = Condition.of(outcome)
            if (verdict := judge(outcome)) == VIOLATED:
                numbers = _quote(outcome, outcome.refuted, ">")
                return f"needs {description}" + (numbers and f", but {numbers}"), None
            if verdict == INCONCLUSIVE:
                numbers = _quote(outcome, ~outcome.certain, "against")
                doubt = f"the hypothesis {description} is undecided" + (numbers and f": {numbers}")
        return None, doubt

    def _side(self, formula: Formula, obstacle: str | None) -> Interval:
        try:
            return self._per_prefix(formula(self.quantities))
        except _UNDEFINED:
            if obstacle is None:
                raise
            return self._per_prefix(np.nan)

    def _per_prefix(self, value: Any) -> Interval:
        rounds = self.quantities.horizon
        if (
            value is None
            or isinstance(value, Condition)
            or np.shape((side := Interval.of(value)).lower) not in ((), (rounds,))
        ):
            raise ValueError(f"each side of {self.id!r} must be one number, or one for each round")
        side = side.over(rounds)
        if math.isfinite(np.add.reduce(side.lower + side.upper + side.rounding)):
            return side
        # What overflowed or has no value must decide nothing.
        unknown = ~(side.lower < np.inf) | ~(side.upper > -np.inf) | ~np.isfinite(side.rounding)
        return Interval(
            np.where(unknown, -np.inf, side.lower),
            np.where(unknown, np.inf, side.upper),
            np.where(unknown, 0.0, side.rounding),
        )

    @cached_property
    def round(self) -> int | None:
        refuted = self._inequality.refuted
        return int(refuted.argmax()) + 1 if refuted.any() else None

    @cached_property
    def reason(self) -> str:
        if self._obstacle:
            return self._obstacle
        if self.verdict == HOLDS:
            return "measured ≤ bound at every prefix" + (f"; {self._doubt}" if self._doubt else "")
        sides = self._inequality
        if self.round is not None:
            return _quote(sides, sides.refuted, ">") + (
                f", but {self._doubt}" if self._doubt else ""
            )
        t = int(np.argmin(sides.certain))
        if sides.within_allowance[t] and np.isfinite(self.bound.lower[t] - self.measured.upper[t]):
            return (
                f"{self.measured.upper[t]:.4g} against {self.bound.lower[t]:.4g} at round {t + 1}: "
                f"the allowance for rounding, τ = {self.allowance[t]:.2g}, is too large to tell"
            )
        return f"{_quote(sides, ~sides.certain, 'against')}: {self._wide_brackets()}"

    def _wide_brackets(self) -> str:
        q = copy.copy(self.quantities)  # it will hold only what this claim uses
        Check(self.claim, q)
        wide = [
            f"{name} = {value[-1] if np.ndim(value.lower) else value}"
            for name in _BRACKETS
            if isinstance(value := vars(q).get(name), Interval) and not value.exact
        ]
        if not wide and not q.comparators.values.exact:
            wide = ["the minimum of the losses"]
        return f"too wide a bracket on {', '.join(wide)}" if wide else "a side has no finite value"

    @cached_property
    def ratios(self) -> Array:
        """measured/bound at each prefix, upper end over lower end.

        Where the bound is 0 to rounding, it is 0 if measured is no more, and infinite otherwise.
        """
        measured, bound, allowance = (
            self.measured.upper,
            self.bound.lower,
            self._inequality.allowance,
        )
        ratios = np.where(measured <= bound + allowance, 0.0, np.inf)
        usable = (abs(bound) > allowance) & np.isfinite(bound)
        return np.divide(measured, bound, out=ratios, where=usable)  # type: ignore[no-any-return]

    @property
    def ratio(self) -> float:
        """measured/bound at the last round."""
        return float(self.ratios[-1])

    @property
    def peak_ratio(self) -> float:
        """The largest ratio over the prefixes whose bound exceeds τ; 0 if there is none."""
        counted = self.ratios[self.bound.lower > self._inequality.allowance]
        return float(counted.max()) if counted.size else 0.0

    @property
    def allowance(self) -> Array:
        """τ at each prefix."""
        return np.full(self.quantities.horizon, self._inequality.allowance)

    @cached_property
    def steps(self) -> tuple[Step, ...]:
        """The proof's lines on this run. Their slacks add up to bound.lower − measured.upper."""
        with evaluating(self.quantities):
            try:
                chain = self.claim.proof(self.quantities) if self.claim.proof else []
            except _UNDEFINED:
                if self._obstacle is None:
                    raise
                chain = []
            lines = [(label, self._per_prefix(value)) for label, value in chain]
            steps, left, level = [], self.measured, self.measured.upper
            for label, right in [*lines, (self.claim.last_step, self.bound)]:
                slack = read_only(right.lower - level)
                steps.append(Step(label, left, right, slack, judge(left <= right)))
                left, level = right, right.lower
        return tuple(steps)

    def plot(self, ax: "Axes | None" = None, *, log: bool = False) -> "Axes":
        """Both sides against the round."""
        return plot_checks([self], ax, log)

    def plot_steps(self, ax: "Axes | None" = None) -> "Axes":
        """How the gap between the two sides divides among the lines of the proof."""
        from .. import plots

        return plots.slacks({step.label: step.slack for step in self.steps}, ax=ax)

    def __repr__(self) -> str:
        return f"Check({self.id}: {self.verdict}; {self.reason})"


def plot_checks(checks: list[Check], ax: "Axes | None", log: bool) -> "Axes":
    """The bounds of checks that measure the same thing, and that thing."""
    from .. import plots

    name = checks[0].claim.measured_name
    curves = {name: (checks[0].measured.lower, checks[0].measured.upper)}
    violations = {}
    for check in checks:
        label = (
            check.id
            if check.verdict == HOLDS and check.id != name
            else f"{check.id} ({check.verdict})"
        )
        curves[label] = (check.bound.lower, check.bound.upper)
        if check.round is not None:
            violations[label] = check.round
    return plots.bounds(curves, [name], ylabel=name, log=log, violations=violations, ax=ax)


_BRACKETS = (
    "regret", "path_length", "squared_path_length", "function_variation", "gradient_variation",
    "gradient_bound", "smoothness", "initial_gap", "initial_distance", "comparator_gradients",
)  # fmt: skip


def _quote(condition: Condition, failing: Any, relation: str) -> str:
    """Both sides where `failing` is first true, with enough digits to tell them apart."""
    if not isinstance(condition, Inequality) or np.ndim(failing) > 1:
        return ""
    sides, where = [condition.left, condition.right], ""
    if np.ndim(failing):
        t = int(np.argmax(failing))
        sides, where = [side.over(len(failing))[t] for side in sides], f" at round {t + 1}"
    digits = next((n for n in range(4, 17) if f"{sides[0]:.{n}g}" != f"{sides[1]:.{n}g}"), 4)
    return f"{sides[0]:.{digits}g} {relation} {sides[1]:.{digits}g}{where}"
