"""Comparisons of Intervals. Each entry is certainly true, certainly false, or undecided."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from typing import Any

import numpy as np

from .._support.lazy import cached_property
from .._support.sealed import read_only
from .stand_in import StandIn

RESOLUTION = 1e-3  # the largest share of two sides that τ may be, if they are to count as equal
FEW = 16  # roundings
# While a claim is evaluated, this gives the size below which its run cannot tell a number from 0.
RUN_NOISE: ContextVar[Callable[[], float] | None] = ContextVar("run_noise", default=None)


class Condition(StandIn):
    """`certain` and `refuted` are bools, or arrays of them. Where neither is true, the brackets
    or the rounding leave the answer open."""

    certain: Any
    refuted: Any

    def __init__(self, certain: Any, refuted: Any) -> None:
        vars(self).update(certain=certain, refuted=refuted)

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(read_only(state))

    @staticmethod
    def of(value: Any) -> Condition:
        if isinstance(value, Condition):
            return value
        if isinstance(value, StandIn):
            return Condition.of(operator.ne(value, 0))
        truth = np.asarray(value, dtype=bool)
        return Condition(truth, ~truth)

    @property
    def holds(self) -> bool:
        """Whether every entry is certainly true."""
        return bool(np.count_nonzero(self.certain) == self.certain.size)

    def all(self, axis: int | None = None) -> Condition:
        return Condition(np.all(self.certain, axis), np.any(self.refuted, axis))

    def any(self, axis: int | None = None) -> Condition:
        return ~(~self).all(axis)

    def __invert__(self) -> Condition:
        return Condition(self.refuted, self.certain)

    def __and__(self, other: Any) -> Condition:
        other = Condition.of(other)
        return Condition(self.certain & other.certain, self.refuted | other.refuted)

    def __or__(self, other: Any) -> Condition:
        return ~(~self & ~Condition.of(other))

    __rand__, __ror__ = __and__, __or__

    def __eq__(self, other: Any) -> Any:
        raise TypeError("combine comparisons with &, | and ~, and not with == or !=")

    def __len__(self) -> int:
        return len(self.certain)

    def __getitem__(self, index: Any) -> Condition:
        return Condition(self.certain[index], self.refuted[index])

    def __iter__(self) -> Iterator[Condition]:
        return map(Condition, self.certain, self.refuted)

    def __bool__(self) -> bool:
        if self.certain.size != 1:
            raise TypeError(
                "this comparison has one answer a round. Use np.minimum and np.maximum in place "
                "of min and max, np.where in place of if, & and | in place of and and or, "
                "or else np.all or np.any"
            )
        if not (self.certain | self.refuted):
            raise ValueError(f"the brackets or the rounding do not decide {self}")
        return self.holds

    def __repr__(self) -> str:
        return "a comparison of Intervals"


class Inequality(Condition):
    """left ≤ right, for two Intervals. The allowance τ is the sum of their roundings."""

    left: Any
    right: Any
    _run_noise: Callable[[], float] | None

    def __init__(self, left: Any, right: Any) -> None:
        vars(self).update(left=left, right=right, _run_noise=RUN_NOISE.get())

    @cached_property
    def allowance(self) -> Any:
        return np.add(self.left.rounding, self.right.rounding)

    @cached_property
    def refuted(self) -> Any:
        return self.left.lower > self.right.upper + self.allowance

    @cached_property
    def within_allowance(self) -> Any:
        return self.left.upper <= self.right.lower + self.allowance

    @cached_property
    def certain(self) -> Any:
        """True by a margin of τ, or a tie within τ that can be believed.

        A tie says nothing if τ is as large as the sides, unless the run has converged to 0.
        """
        left, right = self.left.upper, self.right.lower
        size = np.maximum(abs(left), abs(right))
        clear = left + self.allowance <= right
        certain = clear | (self.within_allowance & (self.allowance <= RESOLUTION * size))
        if np.count_nonzero(self.within_allowance & ~certain):
            certain = certain | (self.within_allowance & self._both_vanish(size))
        return certain

    def _both_vanish(self, size: Any) -> Any:
        left, right, own = self.left.upper, self.right.lower, self.left.rounding
        if self._run_noise is None:
            return (abs(left) <= FEW * own) & (abs(right) <= FEW * self.right.rounding)
        # A bound can magnify its rounding, as G·P does. That must not excuse a real excess.
        excused = (left - right <= FEW * own) | (abs(left) <= own)
        return excused & (np.maximum(size, own) <= self._run_noise())

    def __bool__(self) -> bool:
        if self.holds or np.all(self.refuted):
            return self.holds
        return super().__bool__()

    def __repr__(self) -> str:
        return f"{self.left} ≤ {self.right}"


class Hypothesis(Inequality):
    """An inequality that speaks of all its entries at once, also in `if`, `and` and `or`."""

    def __bool__(self) -> bool:
        if not self.holds and not np.any(self.refuted):
            raise ValueError(f"the brackets or the rounding do not decide {self}")
        return self.holds
