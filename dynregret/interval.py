"""Numbers known to lie between two ends, and arithmetic that keeps them there."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ._inputs import Array
from ._rounding import EPS, prefix_sums

_NUMBER = (float, int)


class Interval:
    """A quantity between `lower` and `upper`, each a float or an array with one entry a round.

    The ends coincide where the quantity is exact. `rounding` is how far floating-point error may
    have moved them; it is the quantity's share of a verdict's allowance τ.

    Intervals support `+ - * / **`, `abs`, and NumPy's `sqrt`, `log`, `log2`, `log10`, `log1p`,
    `exp`, `cbrt`, `floor`, `ceil`, `minimum` and `maximum`.
    """

    __slots__ = ("lower", "rounding", "upper")

    def __init__(self, lower: Any, upper: Any = None, rounding: Any = 0.0) -> None:
        self.lower = lower
        self.upper = lower if upper is None else upper
        self.rounding = rounding

    @staticmethod
    def of(value: Any) -> Interval:
        """`value` as an Interval; a plain number is taken to be a few roundings from exact."""
        if isinstance(value, Interval):
            return value
        if isinstance(value, _NUMBER):
            value = np.float64(value)
            return Interval(value, value, 4 * EPS * abs(value) if math.isfinite(value) else 0.0)
        value = np.asarray(value, float)
        return Interval(value, value, 4 * EPS * _finite(abs(value)))

    @staticmethod
    def bracket(lower: Array, upper: Array, rounding: Array | float) -> Interval:
        """Ends that differ by no more than rounding are made to coincide."""
        tight = upper - lower <= rounding
        return Interval(lower, lower if tight.all() else np.where(tight, lower, upper), rounding)

    @staticmethod
    def concatenate(parts: list[Interval]) -> Interval:
        if len(parts) == 1:
            return parts[0]
        lower = np.concatenate([part.lower for part in parts])
        upper = np.concatenate([part.upper for part in parts])
        rounding = np.concatenate([np.broadcast_to(p.rounding, p.lower.shape) for p in parts])
        return Interval(lower, lower if np.array_equal(lower, upper) else upper, rounding)

    @property
    def exact(self) -> bool:
        return self.lower is self.upper or bool(np.all(self.lower == self.upper))

    def _size(self) -> Any:
        if self.lower is self.upper:
            return abs(self.lower)
        return np.maximum(_finite(abs(self.lower)), _finite(abs(self.upper)))

    def _rounded(self) -> Interval:
        self.rounding = self.rounding + EPS * self._size()
        return self

    def _each_end(self, function: Callable[[Any], Any], rounding: Any) -> Interval:
        lower = function(self.lower)
        return Interval(
            lower, lower if self.lower is self.upper else function(self.upper), rounding
        )

    def __getitem__(self, index: Any) -> Interval:
        rounding = self.rounding[index] if _is_series(self.rounding) else self.rounding
        return self._each_end(lambda end: end[index], rounding)

    def over(self, rounds: int) -> Interval:
        """With one entry a round, repeating a single value."""
        if _is_series(self.lower) and _is_series(self.upper):
            return self
        return self._each_end(lambda end: np.full(rounds, end), self.rounding)

    def delayed(self) -> Interval:
        """With a zero in front: terms for t = 2..T become terms for t = 1..T."""
        rounding = _zero_first(self.rounding) if _is_series(self.rounding) else self.rounding
        return self._each_end(_zero_first, rounding)

    def cumsum(self) -> Interval:
        """The sum over each prefix."""
        if _is_series(self.rounding):
            rounding = self.rounding.cumsum()
        else:
            rounding = self.rounding * np.arange(1, len(self.lower) + 1)
        return self._each_end(prefix_sums, rounding)._rounded()

    def max(self) -> Interval:
        """The largest entry."""
        return self._each_end(np.maximum.reduce, np.maximum.reduce(self.rounding, None))

    def running_max(self) -> Interval:
        """The largest entry of each prefix."""
        rounding = (
            np.maximum.accumulate(self.rounding) if _is_series(self.rounding) else self.rounding
        )
        return self._each_end(np.maximum.accumulate, rounding)

    def raised_to(self, witness: Interval) -> Interval:
        """This supremum, given a value that is attained."""
        lower = np.maximum(self.lower, witness.lower)
        rounding = np.maximum(self.rounding, witness.rounding)
        return Interval.bracket(lower, np.maximum(self.upper, lower), rounding)

    def __neg__(self) -> Interval:
        lower = -self.upper
        return Interval(lower, lower if self.lower is self.upper else -self.lower, self.rounding)

    def __pos__(self) -> Interval:
        return self

    def __abs__(self) -> Interval:
        if self.lower is self.upper:
            return Interval(abs(self.lower), None, self.rounding)
        nearest = np.maximum(np.maximum(self.lower, -self.upper), 0.0)
        return Interval(nearest, np.maximum(-self.lower, self.upper), self.rounding)

    def __add__(self, other: Any) -> Interval:
        return _combine(np.add, self, Interval.of(other))._rounded()

    __radd__ = __add__

    def __sub__(self, other: Any) -> Interval:
        other = Interval.of(other)
        lower, exact = (
            self.lower - other.upper,
            self.lower is self.upper and other.lower is other.upper,
        )
        upper = lower if exact else self.upper - other.lower
        return Interval(lower, upper, self.rounding + other.rounding)._rounded()

    def __rsub__(self, other: Any) -> Interval:
        return Interval.of(other) - self

    def __mul__(self, other: Any) -> Interval:
        if isinstance(other, _NUMBER) and 0 < other < math.inf:  # the common case, kept short
            rounding = other * (self.rounding + 5 * EPS * self._size())
            return self._each_end(lambda end: other * end, rounding)
        other = Interval.of(other)
        rounding = (self._size() + self.rounding) * other.rounding + other._size() * self.rounding
        if self.lower is self.upper and other.lower is other.upper:
            return Interval(self.lower * other.lower, None, rounding)._rounded()
        with np.errstate(invalid="ignore"):  # an infinite end means unknown, so 0 × it is 0
            corners = [
                np.where((a == 0) | (b == 0), 0.0, a * b)
                for a in (self.lower, self.upper)
                for b in (other.lower, other.upper)
            ]
        return Interval(np.min(corners, axis=0), np.max(corners, axis=0), rounding)._rounded()

    __rmul__ = __mul__

    def __truediv__(self, other: Any) -> Interval:
        return self * (other**-1 if isinstance(other, Interval) else 1 / np.float64(other))

    def __rtruediv__(self, other: Any) -> Interval:
        return self._reciprocal() * Interval.of(other)

    def __pow__(self, exponent: Any) -> Interval:
        if isinstance(exponent, Interval) or np.ndim(exponent):
            return (self.log() * Interval.of(exponent)).exp()
        power = float(exponent)
        if power < 0:
            return (self**-power)._reciprocal()
        if power == 1:
            return self
        if power == 2 and self.lower is self.upper:
            return self * self
        if power.is_integer():
            return (self if power % 2 else abs(self))._increasing(lambda x: x**power)
        return self._not_below_zero()._increasing(lambda x: x**power)

    def __rpow__(self, base: Any) -> Interval:
        return (self * Interval.of(np.log(base))).exp()

    def sqrt(self) -> Interval:
        return self._not_below_zero()._increasing(np.sqrt)

    def exp(self) -> Interval:
        return self._increasing(np.exp)

    def log(self) -> Interval:
        return self._clear_of_zero()._not_below_zero()._increasing(np.log)

    def _increasing(self, function: Callable[[Any], Any]) -> Interval:
        with np.errstate(all="ignore"):
            result = self._each_end(function, 0.0)
            ends = [(self.lower, result.lower), (self.upper, result.upper)]
            for end, image in ends[: 1 if self.lower is self.upper else 2]:
                moved = np.fmax(
                    function(end + self.rounding) - image, image - function(end - self.rounding)
                )
                result.rounding = np.maximum(result.rounding, _finite(moved))
        return result._rounded()

    def _not_below_zero(self) -> Interval:
        """Clip at zero; what is negative beyond rounding becomes NaN, which decides nothing."""
        floor = np.where(self.upper + self.rounding < 0, np.nan, 0.0)
        return self._each_end(lambda end: np.maximum(end, floor), self.rounding)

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
            result = (-x)._increasing(lambda end: np.divide(-1.0, end))
        spans_zero = (x.lower <= 0) & (x.upper >= 0)
        if not np.any(spans_zero):
            return result
        lower = np.where(spans_zero, -np.inf, result.lower)
        return Interval(lower, np.where(spans_zero, np.inf, result.upper), result.rounding)

    def _stepped(self, function: Callable[[Any], Any]) -> Interval:
        return Interval(function(self.lower - self.rounding), function(self.upper + self.rounding))

    def __le__(self, other: Any) -> Comparison:
        return Comparison(self, Interval.of(other))

    def __ge__(self, other: Any) -> Comparison:
        return Comparison(Interval.of(other), self)

    def __lt__(self, other: Any) -> bool:
        raise TypeError(
            "quantities hold one value a round, so use np.minimum and np.maximum in place of "
            "min and max, and <= or >= in a hypothesis"
        )

    __gt__ = __lt__

    def __float__(self) -> float:
        if np.ndim(self.lower) or not self.exact:
            raise TypeError(
                "this Interval is not one exact number: use np.sqrt and np.log in place of the "
                "math module's, or read .lower and .upper"
            )
        return float(self.lower)

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options or ufunc not in _UFUNCS:
            raise TypeError(f"np.{ufunc.__name__} is not available on an Interval")
        if ufunc is np.multiply and inputs[1] is self:
            return self * inputs[0]
        if ufunc in (np.power, np.true_divide) and isinstance(inputs[0], Interval):
            return _UFUNCS[ufunc](*inputs)
        return _UFUNCS[ufunc](*map(Interval.of, inputs))

    def __format__(self, spec: str) -> str:
        if np.ndim(self.lower):
            return f"{self[-1]:{spec}} at t = {len(self.lower)}" if len(self.lower) else "empty"
        lower, upper = (
            format(0.0 if abs(end) <= self.rounding else end, spec or ".4g")
            for end in (self.lower, self.upper)
        )
        return lower if lower == upper else f"[{lower}, {upper}]"

    def __repr__(self) -> str:
        return f"Interval({self})"


class Comparison(NamedTuple):
    """left ≤ right, with the allowance τ: certainly true, certainly false, or neither."""

    left: Interval
    right: Interval

    @property
    def holds(self) -> bool:
        """Whether it is certainly true at every prefix."""
        certain = self.certain
        return bool(np.count_nonzero(certain) == certain.size if _is_series(certain) else certain)

    @property
    def allowance(self) -> Any:
        return self.left.rounding + self.right.rounding

    @property
    def certain(self) -> Any:
        return self.left.upper <= self.right.lower + self.allowance

    @property
    def refuted(self) -> Any:
        return self.left.lower > self.right.upper + self.allowance

    def __bool__(self) -> bool:
        if self.holds or np.any(self.refuted):
            return self.holds
        raise ValueError(f"the brackets do not decide whether {self.left} ≤ {self.right}")


def at_most(left: Any, right: Any) -> Comparison:
    """The hypothesis left ≤ right, tolerant of rounding and able to quote its numbers."""
    return Comparison(Interval.of(left), Interval.of(right))


def _is_series(value: Any) -> bool:
    return type(value) is np.ndarray and value.ndim > 0


def _finite(size: Any) -> Any:
    if isinstance(size, float):
        return size if size < math.inf else 0.0
    return size if size.size == 0 or size.max() < math.inf else np.where(size < math.inf, size, 0.0)


def _zero_first(terms: Array) -> Array:
    return np.concatenate(([0.0], terms))


def _combine(function: Any, a: Interval, b: Interval) -> Interval:
    lower = function(a.lower, b.lower)
    upper = lower if a.lower is a.upper and b.lower is b.upper else function(a.upper, b.upper)
    return Interval(lower, upper, a.rounding + b.rounding)


def _minimum(a: Interval, b: Interval) -> Interval:
    """A side that is clearly the larger brings no rounding with it."""
    result = _combine(np.minimum, a, b)
    result.rounding = np.maximum(
        np.where(at_most(a, b).refuted | (a.lower == np.inf), 0.0, a.rounding),
        np.where(at_most(b, a).refuted | (b.lower == np.inf), 0.0, b.rounding),
    )
    return result


_UFUNCS: dict[Any, Callable[..., Any]] = {
    np.add: Interval.__add__,
    np.subtract: Interval.__sub__,
    np.multiply: Interval.__mul__,
    np.true_divide: Interval.__truediv__,
    np.power: Interval.__pow__,
    np.negative: Interval.__neg__,
    np.absolute: Interval.__abs__,
    np.square: lambda x: x**2,
    np.sqrt: Interval.sqrt,
    np.cbrt: lambda x: x._increasing(np.cbrt),
    np.exp: Interval.exp,
    np.log: Interval.log,
    np.log2: lambda x: x.log() / math.log(2),
    np.log10: lambda x: x.log() / math.log(10),
    np.log1p: lambda x: (1 + x).log(),
    np.floor: lambda x: x._stepped(np.floor),
    np.ceil: lambda x: x._stepped(np.ceil),
    np.minimum: _minimum,
    np.maximum: lambda a, b: -_minimum(-a, -b),
    np.less_equal: Interval.__le__,
    np.greater_equal: Interval.__ge__,
    np.less: Interval.__lt__,
    np.greater: Interval.__gt__,
}
