"""Numbers known to lie between two ends, and arithmetic that keeps them there."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import numpy as np

from .._support.inputs import Array
from .._support.rounding import EPS, prefix_sums
from .conditions import Condition, Hypothesis, Inequality
from .stand_in import StandIn

_NUMBER = (float, int)
_set = object.__setattr__


class Interval(StandIn):
    """A quantity between `lower` and `upper`, each a float or an array with one entry a round.

    The ends coincide where the quantity is exact. `rounding` is how far floating-point error may
    have moved them; it is the quantity's share of a verdict's allowance τ.

    An operation on an Interval means what it means on an array, or raises. docs/extending.md
    lists those that are supported.
    """

    __slots__ = ("lower", "rounding", "upper")
    lower: Any
    upper: Any
    rounding: Any

    def __init__(self, lower: Any, upper: Any = None, rounding: Any = 0.0) -> None:
        kept = _read_only(lower)
        _set(self, "lower", kept)
        _set(self, "upper", kept if upper is None or upper is lower else _read_only(upper))
        _set(self, "rounding", _read_only(rounding))

    def __reduce__(self) -> tuple[Any, ...]:
        return Interval, (self.lower, self.upper, self.rounding)

    @staticmethod
    def of(value: Any) -> Interval:
        """`value` as an Interval; a plain number is taken to be a few roundings from exact."""
        if isinstance(value, Interval):
            return value
        if isinstance(value, _NUMBER):
            return Interval(value, None, 4 * EPS * abs(value) if math.isfinite(value) else 0.0)
        value = np.array(value, float)
        return Interval(value, None, 4 * EPS * _finite(abs(value)))

    @staticmethod
    def bracket(lower: Array, upper: Array, rounding: Array | float) -> Interval:
        """Ends that differ by no more than rounding are made to coincide, and the difference
        counts as rounding."""
        width = upper - lower
        tight = width <= rounding
        upper = lower if tight.all() else np.where(tight, lower, upper)
        return Interval(lower, upper, rounding + np.where(tight, np.maximum(width, 0), 0))

    @property
    def exact(self) -> bool:
        return self.lower is self.upper or bool(np.all(self.lower == self.upper))

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(self.lower.shape)

    def each_end(self, function: Callable[[Any], Any], rounding: Any) -> Interval:
        """Apply a function that never falls when an entry rises."""
        lower = function(self.lower)
        return Interval(lower, None if self.lower is self.upper else function(self.upper), rounding)

    def each_entry(self, function: Callable[[Any], Any]) -> Interval:
        """Apply one that picks or adds entries, and so does the same to their roundings."""
        rounding = self.rounding
        if np.shape(rounding) != self.shape:
            rounding = np.full(self.shape, rounding)
        return self.each_end(function, function(rounding))

    def magnitude(self) -> Any:
        """The larger of the finite ends, without its sign."""
        return _magnitude(self.lower, self.upper)

    # Series, with one entry a round

    def __len__(self) -> int:
        return len(self.lower)

    def __iter__(self) -> Iterator[Interval]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: Any) -> Interval:
        if self.rounding.ndim == 0:
            return self.each_end(lambda end: end[index], self.rounding)
        return self.each_entry(lambda entries: entries[index])

    def over(self, rounds: int) -> Interval:
        """With one entry a round, repeating a single value."""
        if self.lower.ndim and self.upper.ndim:
            return self
        return self.each_end(lambda end: np.full(rounds, end), self.rounding)

    def delayed(self) -> Interval:
        """With a zero in front: terms for t = 2..T become terms for t = 1..T."""
        return self.each_entry(lambda terms: np.concatenate(([0.0], terms)))

    def cumsum(self) -> Interval:
        """The sum over each prefix."""
        lower = prefix_sums(self.lower.ravel())
        upper = lower if self.lower is self.upper else prefix_sums(self.upper.ravel())
        return _rounded(lower, upper, np.full(self.shape, self.rounding).cumsum())

    def sum(self, axis: int | None = None) -> Interval:
        if axis is None or self.lower.ndim == 1:
            return self.cumsum()[-1] if self.lower.size else Interval(0.0)
        added = self.shape[axis] * EPS * self.magnitude()
        return Interval(self.lower, self.upper, self.rounding + added).each_entry(
            lambda entries: entries.sum(axis)
        )

    def mean(self, axis: int | None = None) -> Interval:
        return self.sum(axis) / np.size(self.lower, axis)

    def max(self, axis: int | None = None) -> Interval:
        return self.each_entry(lambda entries: np.maximum.reduce(entries, axis))

    def min(self, axis: int | None = None) -> Interval:
        return -(-self).max(axis)

    def raised_to(self, witness: Interval) -> Interval:
        """This supremum, given a value that is attained."""
        lower = np.maximum(self.lower, witness.lower)
        rounding = np.maximum(self.rounding, witness.rounding)
        return Interval.bracket(lower, np.maximum(self.upper, lower), rounding)

    # Arithmetic

    def __neg__(self) -> Interval:
        lower = -self.upper
        return Interval(lower, None if self.lower is self.upper else -self.lower, self.rounding)

    def __pos__(self) -> Interval:
        return self

    def __abs__(self) -> Interval:
        if self.lower is self.upper:
            return Interval(abs(self.lower), None, self.rounding)
        nearest = np.maximum(np.maximum(self.lower, -self.upper), 0.0)
        return Interval(nearest, np.maximum(-self.lower, self.upper), self.rounding)

    def __add__(self, other: Any) -> Interval:
        other = Interval.of(other)
        lower = self.lower + other.lower
        upper = lower if _both_exact(self, other) else self.upper + other.upper
        return _rounded(lower, upper, self.rounding + other.rounding)

    __radd__ = __add__

    def __sub__(self, other: Any) -> Interval:
        other = Interval.of(other)
        lower = self.lower - other.upper
        upper = lower if _both_exact(self, other) else self.upper - other.lower
        return _rounded(lower, upper, self.rounding + other.rounding)

    def __rsub__(self, other: Any) -> Interval:
        return Interval.of(other) - self

    def __mul__(self, other: Any) -> Interval:
        if isinstance(other, _NUMBER) and 0 < other < math.inf:  # the common case, kept short
            rounding = other * (self.rounding + 5 * EPS * self.magnitude())
            return self.each_end(lambda end: other * end, rounding)
        other = Interval.of(other)
        rounding = (self.magnitude() + self.rounding) * other.rounding
        rounding = rounding + other.magnitude() * self.rounding
        if _both_exact(self, other):
            return _rounded(product := self.lower * other.lower, product, rounding)
        with np.errstate(invalid="ignore"):  # an infinite end means unknown, so 0 × it is 0
            corners = [
                np.where((a == 0) | (b == 0), 0.0, a * b)
                for a in (self.lower, self.upper)
                for b in (other.lower, other.upper)
            ]
        return _rounded(np.min(corners, axis=0), np.max(corners, axis=0), rounding)

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Interval:
        return self * (other**-1 if isinstance(other, Interval) else 1 / np.float64(other))

    def __rtruediv__(self, other: Any) -> Interval:
        return self._reciprocal() * Interval.of(other)

    def __pow__(self, exponent: Any) -> Interval:
        if isinstance(exponent, Interval):
            if not exponent.exact:
                return (self.log() * exponent).exp()
            power = self**exponent.lower
            with np.errstate(all="ignore"):  # x^p moves by x^p ln x for each unit of p
                moved = _finite(abs(power.magnitude() * np.log(self.magnitude())))
            return Interval(power.lower, power.upper, power.rounding + moved * exponent.rounding)
        if isinstance(exponent, _NUMBER) and exponent in (1, 2) and self.lower is self.upper:
            return self * self if exponent == 2 else self
        p = np.asarray(exponent, float)
        base = self if (p % 2 == 1).all() else where(p % 2 == 0, abs(self), self)
        base = base if (p % 1 == 0).all() else where(p % 1 == 0, base, base._not_below_zero())
        power = base.increasing(lambda x: x ** abs(p))
        return where(p < 0, power._reciprocal(), power) if (p < 0).any() else power

    def __rpow__(self, base: Any) -> Interval:
        return Interval.of(base) ** self

    def sqrt(self) -> Interval:
        return self._not_below_zero().increasing(np.sqrt)

    def exp(self) -> Interval:
        return self.increasing(np.exp)

    def log(self) -> Interval:
        return self._clear_of_zero()._not_below_zero().increasing(np.log)

    def increasing(self, function: Callable[[Any], Any]) -> Interval:
        """Apply a continuous, increasing function to each entry."""
        rounding: Any = 0.0
        images = []
        with np.errstate(all="ignore"):
            for end in [self.lower] if self.lower is self.upper else [self.lower, self.upper]:
                images.append(image := function(end))
                up, down = function(end + self.rounding), function(end - self.rounding)
                rounding = np.maximum(rounding, _finite(np.fmax(up - image, image - down)))
        return _rounded(images[0], images[-1], rounding)

    def _not_below_zero(self) -> Interval:
        """Clip at zero; what is negative beyond rounding becomes NaN, which decides nothing."""
        floor = np.where(self.upper + self.rounding < 0, np.nan, 0.0)
        return self.each_end(lambda end: np.maximum(end, floor), self.rounding)

    def _clear_of_zero(self) -> Interval:
        """Near a pole rounding is no longer small, so it moves into the bracket."""
        near = self.rounding > 1e-6 * abs(self).lower
        if not np.any(near):
            return self
        margin = np.where(near, self.rounding, 0.0)
        return Interval(self.lower - margin, self.upper + margin, self.rounding - margin)

    def _reciprocal(self) -> Interval:
        x = self._clear_of_zero()
        with np.errstate(all="ignore"):
            result = (-x).increasing(lambda end: np.divide(-1.0, end))
        spans_zero = (x.lower <= 0) & (x.upper >= 0)
        if not np.any(spans_zero):
            return result
        lower = np.where(spans_zero, -np.inf, result.lower)
        return Interval(lower, np.where(spans_zero, np.inf, result.upper), result.rounding)

    # Comparisons. Numbers within rounding of each other count as equal.

    def __le__(self, other: Any) -> Inequality:
        return Inequality(self, Interval.of(other))

    def __ge__(self, other: Any) -> Inequality:
        return Inequality(Interval.of(other), self)

    def __lt__(self, other: Any) -> Condition:
        return ~self.__ge__(other)

    def __gt__(self, other: Any) -> Condition:
        return ~self.__le__(other)

    def __eq__(self, other: Any) -> Any:
        if other is None or isinstance(other, str):
            return NotImplemented
        return (self <= other) & (self >= other)

    def __ne__(self, other: Any) -> Any:
        equal = self.__eq__(other)
        return equal if equal is NotImplemented else ~equal

    def __bool__(self) -> bool:
        return bool(self != 0)

    # To and from plain numbers

    def __float__(self) -> float:
        if self.lower.ndim or not self.exact:
            raise TypeError(
                "this Interval is not one exact number: use np.sqrt and np.log in place of the "
                "math module's, or read .lower and .upper"
            )
        return float(self.lower)

    def _refuse_steps(self, *arguments: Any) -> NoReturn:
        raise TypeError(
            "rounding could move this result by a whole step: use np.floor or np.ceil, "
            "which allow for that, or read .lower and .upper"
        )

    __int__ = __round__ = __floor__ = __ceil__ = __trunc__ = _refuse_steps
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _refuse_steps

    def __format__(self, spec: str) -> str:
        if self.lower.ndim:
            return f"{self[-1]:{spec}} at t = {len(self)}" if len(self) else "empty"
        lower, upper = (
            format(0.0 if abs(end) <= self.rounding else end, spec or ".4g")
            for end in (self.lower, self.upper)
        )
        return lower if lower == upper else f"[{lower}, {upper}]"

    def __repr__(self) -> str:
        return f"Interval({self})"


def at_most(left: Any, right: Any) -> Hypothesis:
    """The hypothesis left ≤ right, tolerant of rounding and able to quote its numbers."""
    return Hypothesis(Interval.of(left), Interval.of(right))


def where(condition: Any, yes: Any, no: Any) -> Interval:
    """As np.where. Where the condition is undecided, the result spans both choices."""
    condition, yes, no = Condition.of(condition), Interval.of(yes), Interval.of(no)

    def choose(first: Any, second: Any, either: Any) -> Any:
        otherwise = np.where(condition.refuted, second, either(first, second))
        return np.where(condition.certain, first, otherwise)

    lower, upper = choose(yes.lower, no.lower, np.minimum), choose(yes.upper, no.upper, np.maximum)
    rounding = choose(yes.rounding, no.rounding, np.maximum)
    return Interval(lower, None if np.array_equal(lower, upper) else upper, rounding)


def _read_only(value: Any) -> Any:
    if type(value) is np.float64:
        return value
    if type(value) is not np.ndarray or value.dtype != float or not value.ndim:
        value = np.float64(value)  # of a list, this makes an array
    if value.ndim and value.flags.writeable:
        value = value.view()  # so that the caller's own array stays as it was
        value.setflags(write=False)
    return value


def _both_exact(a: Interval, b: Interval) -> bool:
    return a.lower is a.upper and b.lower is b.upper


def _finite(size: Any) -> Any:
    if isinstance(size, float):
        return size if size < math.inf else 0.0
    return size if size.size == 0 or size.max() < math.inf else np.where(size < math.inf, size, 0.0)


def _magnitude(lower: Any, upper: Any) -> Any:
    return abs(lower) if lower is upper else np.maximum(_finite(abs(lower)), _finite(abs(upper)))


def _rounded(lower: Any, upper: Any, rounding: Any) -> Interval:
    """The result of one more floating-point operation."""
    return Interval(lower, upper, rounding + EPS * _magnitude(lower, upper))
