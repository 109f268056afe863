"""Runs a claim's own formulas on symbols, to find what it says of each round."""

import math
from fractions import Fraction
from types import SimpleNamespace
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ...checks import Claim
from ...learners import Learner
from .algebra import ARITHMETIC, Exact, Sum, UnsupportedError, as_fraction, following, is_number

# A round has norms, which may be multiplied in pairs, and values, which must stand alone.
NORMS = ("move", "distance", "slope", "gradient")  # of u_t − u_{t−1}, x_t − u_t, ∇f_t(u_t), g_t
VALUES = ("paid", "best", "after", "change", "gradient change", "linear")
NEEDS_TWO_ROUNDS = ("move", "change", "gradient change")


class LossClass(NamedTuple):
    """Convex losses with these constants on X, or on all of R^d if `everywhere`."""

    smoothness: Fraction | None
    strong_convexity: Fraction
    everywhere: bool


class Term(NamedTuple):
    """A product of D, G and a round's norms or values: in the "first" round, in the "last", or as
    a "sum" over all. "horizon" is the sum of 1 up to T, even at an earlier prefix. "two sums" is
    Σa² Σb² on its way into a square root."""

    constants: tuple[str, ...] = ()
    where: str = ""
    factors: tuple[str, ...] = ()

    def times(self, other: "Term") -> "Term":
        pair = (self, other)
        if all(
            t.where == "sum" and not t.constants and (is_square(t) or not t.factors) for t in pair
        ):
            return Term((), "two sums", tuple(sorted(self.factors[:1] + other.factors[:1])))
        if (
            self.where
            and other.where
            and (self.where != other.where or self.where not in ("first", "last"))
        ):
            raise UnsupportedError("it multiplies a sum over the rounds by another that varies")
        constants, factors = (
            sorted(self.constants + other.constants),
            sorted(self.factors + other.factors),
        )
        return Term(tuple(constants), self.where or other.where, tuple(factors))


class Polynomial:
    """What a quantity is when a formula runs on symbols. `lowered` marks terms that hold a root
    which was replaced by something smaller; that is sound only where they add to a bound."""

    def __init__(self, terms: Sum, lowered: bool = False) -> None:
        self.terms, self.lowered = terms, lowered

    @staticmethod
    def of(value: Any) -> "Polynomial":
        if isinstance(value, Polynomial):
            return value
        return Polynomial(as_fraction(value) * Sum.of(Term()))

    def __add__(self, other: Any) -> "Polynomial":
        other = Polynomial.of(other)
        return Polynomial(self.terms + other.terms, self.lowered or other.lowered)

    def __mul__(self, other: Any) -> "Polynomial":
        other = Polynomial.of(other)
        for root, factor in ((self, other), (other, self)):
            if root.lowered and (factor.lowered or not factor._is_nonnegative()):
                raise UnsupportedError("a square root of sums is subtracted, or raised to a power")
        pairs = ((a.times(b), x * y) for a, x in self.terms.items() for b, y in other.terms.items())
        return Polynomial(Sum.total(pairs), self.lowered or other.lowered)

    __radd__, __rmul__ = __add__, __mul__

    def _is_nonnegative(self) -> bool:
        return all(c > 0 and set(term.factors) <= set(NORMS) for term, c in self.terms.items())

    def __neg__(self) -> "Polynomial":
        return self * -1

    def __sub__(self, other: Any) -> "Polynomial":
        return self + -Polynomial.of(other)

    def __rsub__(self, other: Any) -> "Polynomial":
        return -self + other  # type: ignore[no-any-return]

    def __truediv__(self, other: Any) -> "Polynomial":
        if isinstance(other, Polynomial):
            raise UnsupportedError("it divides by a quantity of the run")
        return self * (1 / as_fraction(other))

    def __rtruediv__(self, other: Any) -> NoReturn:
        raise UnsupportedError("it divides by a quantity of the run")

    def __pow__(self, exponent: Any) -> "Polynomial":
        if not is_number(exponent) or exponent not in (0.5, 1, 2):
            raise UnsupportedError("it has a power other than a square")
        return self.sqrt() if exponent == 0.5 else self * self if exponent == 2 else self

    def sqrt(self) -> "Polynomial":
        """By Cauchy–Schwarz, √(Σa² Σb²) is at least Σab."""
        if len(self.terms) != 1 or self.lowered or not self._is_nonnegative():
            raise UnsupportedError("it has the square root of a sum of several terms")
        ((term, factor),) = self.terms.items()
        if term.where != "two sums" or term.constants:
            raise UnsupportedError("it has a square root, other than of two sums of squares")
        top, bottom = factor.as_integer_ratio()
        root = Fraction(math.isqrt(top * bottom * 10**12), bottom * 10**6)  # rounded down
        return Polynomial(root * Sum.of(term._replace(where="sum")), lowered=True)

    def cumsum(self) -> "Polynomial":
        if self.lowered or {term.where for term in self.terms} - {""} != {"last"}:
            raise UnsupportedError("it sums something other than one term a round")
        return Polynomial(Sum.total((t._replace(where="sum"), c) for t, c in self.terms.items()))

    def __le__(self, other: Any) -> "Assumption":
        return Assumption(Polynomial.of(other) - self)

    def __eq__(self, other: Any) -> Any:
        if is_number(other) and other == 0 and self._is_nonnegative():
            return self <= 0
        raise UnsupportedError("it tests quantities for equality")

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        known = ARITHMETIC | {np.sqrt: lambda x: x.sqrt(), np.square: lambda x: x * x}
        if (
            ufunc not in known
            or method != "__call__"
            or options
            or (ufunc is np.power and inputs[0] is not self)
        ):
            raise UnsupportedError(f"it has np.{ufunc.__name__} of a quantity of the run")
        first, *others = inputs
        return known[ufunc](
            first if isinstance(first, Polynomial) else Exact(as_fraction(first)), *others
        )

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        if function is not np.cumsum or len(inputs) > 1 or options:
            raise UnsupportedError(f"it has np.{function.__name__} of a quantity of the run")
        return self.cumsum()

    def __bool__(self, *_: Any, **__: Any) -> NoReturn:
        raise UnsupportedError("it branches on a quantity of the run, or takes it for a number")

    __array__ = __float__ = __index__ = __lt__ = __gt__ = __getitem__ = __bool__


class Assumption:
    """slack ≥ 0."""

    def __init__(self, slack: Polynomial) -> None:
        self.slack = slack

    def __bool__(self) -> NoReturn:
        raise UnsupportedError("it branches on a quantity of the run")


def _quantity(where: str, *factors: str) -> Polynomial:
    return Polynomial(Sum.of(Term((), where, factors)))


class SymbolicQuantities:
    """The `q` of a claim, for every run at once. L and λ are those of the class."""

    diameter, gradient_bound = (Polynomial(Sum.of(Term((name,)))) for name in "DG")
    rounds, horizon = _quantity("sum"), _quantity("horizon")
    gaps = _quantity("last", "paid") - _quantity("last", "best")
    gaps_after_update = _quantity("last", "after") - _quantity("last", "best")
    moves, distances, comparator_slopes, gradient_norms = (_quantity("last", n) for n in NORMS)
    regret, linear_regret = gaps.cumsum(), _quantity("sum", "linear")
    path_length, squared_path_length = moves.cumsum(), (moves**2).cumsum()
    function_variation = _quantity("sum", "change")
    gradient_variation = _quantity("sum", "gradient change")
    squared_gradients, comparator_gradients = (
        (gradient_norms**2).cumsum(),
        (comparator_slopes**2).cumsum(),
    )
    initial_gap = _quantity("first", "paid") - _quantity("first", "best")
    initial_distance = _quantity("first", "distance")
    loss_drop = _quantity("first", "paid") - _quantity("last", "after")
    drop_to_comparator = _quantity("first", "paid") - _quantity("last", "best")

    def __init__(self, learner: Any, losses: LossClass) -> None:
        self.learner, self.strong_convexity = learner, Exact(losses.strong_convexity)
        self._smoothness = losses.smoothness
        self.problem = SimpleNamespace(  # for the hypotheses of the built-in claims
            smoothness=math.inf if losses.smoothness is None else losses.smoothness,
            losses=SimpleNamespace(regular_everywhere=losses.everywhere),
        )

    @property
    def smoothness(self) -> Exact:
        if self._smoothness is None:
            raise UnsupportedError("it needs L: pass smoothness=")
        return Exact(self._smoothness)

    @property
    def step_size(self) -> Exact:
        return Exact(as_fraction(self.learner.step_size))

    @property
    def step_sum(self) -> Polynomial:
        return self.rounds * self.step_size

    @property
    def condition(self) -> Any:
        return max(1 / self.step_size, self.smoothness) / self.strong_convexity


class Statement(NamedTuple):
    """measured ≤ bound, at every prefix."""

    measured: Sum
    bound: Sum
    comparators: str
    interior: bool  # whether it assumes that ∇f_t(u_t) = 0

    def mentions(self, *names: str) -> bool:
        return any(set(names) & {*t.constants, *t.factors} for t in [*self.measured, *self.bound])

    def lone_norms(self) -> set[str]:
        """Those that appear other than squared, and so need a symbol of their own."""
        terms = [t for t in [*self.measured, *self.bound] if not is_square(t)]
        return {name for term in terms for name in term.factors if name in NORMS}


def is_square(term: Term) -> bool:
    return not term.constants and len(term.factors) == 2 and term.factors[0] == term.factors[1]


def is_interior(assumption: Any) -> bool:
    """Whether it says that the gradients at the comparators vanish."""
    if not isinstance(assumption, Assumption) or len(assumption.slack.terms) != 1:
        return False
    ((term, coefficient),) = assumption.slack.terms.items()
    return coefficient < 0 and not term.constants and set(term.factors) == {"slope"}


def quadratic_terms(value: Any) -> Sum:
    """A side of a claim, if each of its terms is a quadratic form."""
    terms = Polynomial.of(value).terms
    for term in terms:
        names = (*term.constants, *term.factors)
        if term.where == "two sums":
            raise UnsupportedError("it multiplies two sums over the rounds")
        if len(names) > (1 if set(names) & set(VALUES) else 2):
            raise UnsupportedError(
                "it has a product of more than two norms, or of a loss and a norm"
            )
    return terms


def read_claim(claim: Claim, learner: Learner, losses: LossClass) -> Statement:
    q: Any = SymbolicQuantities(learner, losses)
    interior = False
    for description, hypothesis in claim.hypotheses.items():
        with following(f"the hypothesis “{description}” does not follow from the class"):
            if is_interior(outcome := hypothesis(q)):
                interior = True
            elif isinstance(outcome, Assumption) or not outcome:
                raise UnsupportedError("give the class that it needs, or leave it out of the claim")
    with following(f"{claim.name} cannot be put into symbols"):
        if (measured := Polynomial.of(claim.measured(q))).lowered:
            raise UnsupportedError("its measured side has a square root")
        statement = Statement(
            quadratic_terms(measured), quadratic_terms(claim.bound(q)), claim.comparators, interior
        )
        for term, coefficient in (statement.bound - statement.measured).items():
            if term.where == "last" and set(term.factors) & set(NEEDS_TWO_ROUNDS):
                raise UnsupportedError("it has one round's move outside a sum")
            # The proof takes t for T, and ∇f within X's affine hull, as q.comparator_slopes does.
            projected = "gradient" in term.factors and (interior or statement.mentions("slope"))
            if (coefficient < 0 or set(term.factors) - set(NORMS)) and (
                term.where == "horizon" or projected
            ):
                raise UnsupportedError("it falls as the horizon or the gradients grow")
    return statement
