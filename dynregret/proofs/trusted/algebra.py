"""Exact linear combinations of named things, and the numbers that multiply them."""

import math
import numbers
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from fractions import Fraction
from typing import Any

import numpy as np

SNAP = Fraction(1, 10**14)
_REFUSALS: ContextVar[list[str]] = ContextVar("refusals")


class UnsupportedError(Exception):
    """Something that the prover cannot follow. It says nothing about whether a claim is true."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        _REFUSALS.get([]).append(reason)


@contextmanager
def following(what: str) -> Iterator[None]:
    """Surrounds a user's code on symbols. A refusal counts even if that code catches it."""
    refusals: list[str] = []
    token = _REFUSALS.set(refusals)
    try:
        yield
    except Exception as error:
        refusals.append(f"{type(error).__name__}: {error}")
    finally:
        _REFUSALS.reset(token)
    if refusals:
        raise UnsupportedError(f"{what}: {refusals[0]}")


def simplest_near(number: float | Fraction, distance: float | Fraction) -> Fraction:
    """The first of the number's continued fractions that comes within this distance."""
    exact = rest = Fraction(number)
    before, now = (0, 1), (1, 0)
    while True:
        whole = math.floor(rest)
        before, now = now, (whole * now[0] + before[0], whole * now[1] + before[1])
        if abs(Fraction(*now) - exact) <= distance:
            return Fraction(*now)
        rest = 1 / (rest - whole)


def as_fraction(number: Any) -> Fraction:
    """A float stands for the simple fraction that it rounds, so that 0.1 means 1/10."""
    if isinstance(number, numbers.Rational):
        return Fraction(int(number.numerator), int(number.denominator))
    if not isinstance(number, float) or not math.isfinite(number):
        kind = "an array" if isinstance(number, np.ndarray) else f"{number!r:.40}"
        raise UnsupportedError(f"{kind} stands where one finite number should")
    return simplest_near(number, SNAP * abs(Fraction(number)))


def is_number(value: Any) -> bool:
    return isinstance(value, numbers.Rational | float)


class Exact(Fraction):
    """A parameter that stays a fraction when it meets a float."""

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if ufunc in ARITHMETIC and method == "__call__" and all(map(is_number, inputs)):
            return ARITHMETIC[ufunc](*(Exact(as_fraction(x)) for x in inputs))
        plain = [float(x) if isinstance(x, Exact) else x for x in inputs]
        return getattr(ufunc, method)(*plain, **options)


ARITHMETIC: dict[Any, Callable[[Any, Any], Any]] = {
    np.add: operator.add,
    np.subtract: operator.sub,
    np.multiply: operator.mul,
    np.true_divide: operator.truediv,
    np.power: operator.pow,
}


def _staying_exact(name: str) -> Any:
    def apply(self: Exact, *others: Any) -> Any:
        if not all(map(is_number, others)):
            return NotImplemented
        result = getattr(as_fraction(self), name)(*map(as_fraction, others))
        return Exact(as_fraction(result))

    return apply


for _name in "add radd sub rsub mul rmul truediv rtruediv pow rpow neg abs".split():  # noqa: SIM905
    setattr(Exact, f"__{_name}__", _staying_exact(f"__{_name}__"))


class Sum(dict[Any, Fraction]):
    """Σ coefficient × key, with no zero coefficients.

    A vector's keys are the names of vectors, and a scalar's the names of norms. A quadratic form's
    are ("vectors", a, b) for ⟨a, b⟩, ("scalars", a, b) for ab, and ("value", name).
    """

    @staticmethod
    def of(key: Any) -> "Sum":
        return Sum({key: Fraction(1)})

    @staticmethod
    def total(terms: Iterable[tuple[Any, Fraction]]) -> "Sum":
        found: dict[Any, Fraction] = {}
        for key, coefficient in terms:
            found[key] = found[key] + coefficient if key in found else coefficient
        return Sum({key: coefficient for key, coefficient in found.items() if coefficient})

    def __add__(self, other: "Sum") -> "Sum":
        return Sum.total([*self.items(), *other.items()])

    def __sub__(self, other: "Sum") -> "Sum":
        return self + -other

    def __neg__(self) -> "Sum":
        return Sum({key: -coefficient for key, coefficient in self.items()})

    def __rmul__(self, factor: Fraction | int) -> "Sum":
        return Sum({key: factor * c for key, c in self.items()} if factor else {})

    def substituted(self, values: Mapping[Any, "Sum"]) -> "Sum":
        return Sum.total(
            (k, c * inner) for key, c in self.items() for k, inner in values[key].items()
        )

    def key(self) -> frozenset[Any]:
        return frozenset(self.items())


def product(block: str, first: Sum, second: Sum) -> Sum:
    """The quadratic form first × second, in the block "vectors" or "scalars"."""
    return Sum.total(
        ((block, a, b) if a <= b else (block, b, a), x * y)
        for a, x in first.items()
        for b, y in second.items()
    )


def squares(form: Sum) -> list[tuple[Fraction, str, Sum]] | None:
    """The form as Σ weight × (combination)², by completing squares; None if it can be negative."""
    found, rest = [], form
    while rest:
        block, name = next(iter(rest))[:2]
        weight = rest.get((block, name, name), Fraction(0))
        if weight <= 0:  # a loss value is left over, or a cross term has no square to lean on
            return None
        row = Sum(
            {
                (key[2] if key[1] == name else key[1]): c / weight / (1 if key[1] == key[2] else 2)
                for key, c in rest.items()
                if key[0] == block and name in key[1:]
            }
        )
        found.append((weight, block, row))
        rest = rest - product(block, weight * row, row)
    return found
