"""The NumPy functions that Intervals support. Any other is refused; see `stand_in`."""

import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .arithmetic import Interval, where
from .conditions import Condition
from .stand_in import SUPPORTED

_of = Interval.of


def minimum(a: Any, b: Any) -> Interval:
    """A side that is clearly the larger brings no rounding with it."""
    a, b = _of(a), _of(b)
    rounding = np.maximum(
        np.where((a <= b).refuted | (a.lower == np.inf), 0.0, a.rounding),
        np.where((b <= a).refuted | (b.lower == np.inf), 0.0, b.rounding),
    )
    upper = None if a.exact and b.exact else np.minimum(a.upper, b.upper)
    return Interval(np.minimum(a.lower, b.lower), upper, rounding)


def maximum(a: Any, b: Any) -> Interval:
    return -minimum(-_of(a), -_of(b))


def concatenate(arrays: Sequence[Any]) -> Interval:
    parts = [_of(part) for part in arrays]
    if len(parts) == 1:
        return parts[0]
    lower = np.concatenate([part.lower for part in parts])
    exact = all(part.exact for part in parts)
    upper = None if exact else np.concatenate([part.upper for part in parts])
    return Interval(lower, upper, np.concatenate([np.full(p.shape, p.rounding) for p in parts]))


def running_max(a: Interval) -> Interval:
    return a.each_entry(np.maximum.accumulate)


def _series(name: str, a: Any) -> Interval:
    series = _of(a)
    if len(series.shape) != 1:
        raise TypeError(
            f"np.{name} needs one entry a round, not an Interval of shape {series.shape}"
        )
    return series


def _clip(a: Any, a_min: Any = None, a_max: Any = None) -> Interval:
    raised = _of(a) if a_min is None else maximum(a, a_min)
    return raised if a_max is None else minimum(raised, a_max)


def _diff(a: Any, n: int = 1, *, prepend: Any = None, append: Any = None) -> Interval:
    series = _series("diff", a)
    if operator.index(n) < 0:
        raise ValueError(f"np.diff needs n ≥ 0, not {n}")
    if n > 0:
        series = concatenate([_of(p).over(1) for p in (prepend, series, append) if p is not None])
    for _ in range(n):
        series = series[1:] - series[:-1]
    return series


def _norm(x: Any, ord: float | None = None) -> Interval:
    sizes = abs(_series("linalg.norm", x))
    if ord not in (None, 1, 2, math.inf):
        raise TypeError(f"np.linalg.norm on an Interval takes ord 1, 2 or np.inf, not {ord!r}")
    return sizes.sum() if ord == 1 else sizes.max() if ord == math.inf else (sizes**2).sum().sqrt()


def _dot(a: Any, b: Any) -> Interval:
    a, b = _series("dot", a), _series("dot", b)
    if a.shape != b.shape:
        raise ValueError(f"np.dot needs equal lengths, not {len(a)} and {len(b)}")
    return _of(a * b).sum()


def _stepped(function: Callable[[Any], Any]) -> Callable[[Interval], Interval]:
    return lambda x: Interval(function(x.lower - x.rounding), function(x.upper + x.rounding))


def _along(method: Callable[..., Any], convert: Callable[[Any], Any]) -> Callable[..., Any]:
    def reduce(a: Any, axis: int | None = None) -> Any:
        a = convert(a)
        if axis is not None:
            np.lib.array_utils.normalize_axis_index(operator.index(axis), np.ndim(a))
        return method(a, axis)

    return reduce


def _shape(a: Interval | Condition) -> tuple[int, ...]:
    return a.shape if isinstance(a, Interval) else tuple(a.certain.shape)


def _binary(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    """Keeps NumPy from being asked again when its own array or number comes first."""
    return lambda a, b: operation(_of(a), b)


def _logical(operation: Callable[..., Condition]) -> Callable[..., Condition]:
    return lambda *operands: operation(*map(Condition.of, operands))


def _bitwise(operation: Callable[..., Condition]) -> Callable[..., Condition]:
    """&, | and ~ mean and, or and not on truth values alone."""

    def apply(*operands: Any) -> Condition:
        if not all(isinstance(x, Condition) or np.asarray(x).dtype == bool for x in operands):
            raise TypeError("&, | and ~ join comparisons: write (a <= b) & (c <= d)")
        return operation(*map(Condition.of, operands))

    return apply


SUPPORTED.update(
    {
        np.add: _binary(operator.add),
        np.subtract: _binary(operator.sub),
        np.multiply: lambda a, b: a * b if isinstance(a, Interval) else _of(b) * a,
        np.true_divide: _binary(operator.truediv),
        np.power: _binary(operator.pow),
        np.negative: lambda x: -_of(x),
        np.absolute: lambda x: abs(_of(x)),
        np.square: lambda x: _of(x) ** 2,
        np.sqrt: lambda x: _of(x).sqrt(),
        np.cbrt: lambda x: _of(x).increasing(np.cbrt),
        np.exp: lambda x: _of(x).exp(),
        np.expm1: lambda x: _of(x).increasing(np.expm1),
        np.log: lambda x: _of(x).log(),
        np.log2: lambda x: _of(x).log() / math.log(2),
        np.log10: lambda x: _of(x).log() / math.log(10),
        np.log1p: lambda x: (1 + _of(x)).log(),
        np.floor: lambda x: _stepped(np.floor)(_of(x)),
        np.ceil: lambda x: _stepped(np.ceil)(_of(x)),
        np.minimum: minimum,
        np.maximum: maximum,
        np.clip: _clip,
        np.where: where,
        np.sum: _along(Interval.sum, _of),
        np.mean: _along(Interval.mean, _of),
        np.max: _along(Interval.max, _of),
        np.amax: _along(Interval.max, _of),
        np.min: _along(Interval.min, _of),
        np.amin: _along(Interval.min, _of),
        np.cumsum: lambda a: _of(a).cumsum(),
        (np.add, "accumulate"): lambda a: _series("add.accumulate", a).cumsum(),
        (np.maximum, "accumulate"): lambda a: running_max(_of(a)),
        (np.minimum, "accumulate"): lambda a: -running_max(-_of(a)),
        np.diff: _diff,
        np.linalg.norm: _norm,
        np.dot: _dot,
        np.concatenate: concatenate,
        np.shape: _shape,
        np.ndim: lambda a: len(_shape(a)),
        np.less_equal: _binary(operator.le),
        np.greater_equal: _binary(operator.ge),
        np.less: _binary(operator.lt),
        np.greater: _binary(operator.gt),
        np.equal: _binary(operator.eq),
        np.not_equal: _binary(operator.ne),
        np.all: _along(Condition.all, Condition.of),
        np.any: _along(Condition.any, Condition.of),
        np.logical_and: _logical(operator.and_),
        np.logical_or: _logical(operator.or_),
        np.logical_not: _logical(operator.invert),
        np.bitwise_and: _bitwise(operator.and_),
        np.bitwise_or: _bitwise(operator.or_),
        np.invert: _bitwise(operator.invert),
    }
)
