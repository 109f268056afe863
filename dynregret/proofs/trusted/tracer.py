"""Runs a learner's own `begin` and `advance` on symbols, and writes down what they did."""

import copy
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..._compile import methods_of, named_like, outside_values
from ...learners import Learner
from .algebra import Exact, Sum, UnsupportedError, as_fraction, following, is_number

# A member lies in X. Members and points move with the origin; directions and gradients do not.
MEMBER, POINT, DIRECTION, GRADIENT = "member", "point", "direction", "gradient"
MAX_STEPS = 4000


class Operation(NamedTuple):
    action: str  # "project", "gradient" or "minimize"
    result: str
    argument: Sum


class Recipe(NamedTuple):
    """One round of a learner, as a straight line of operations. "x" is the decision, "g" its
    gradient, and every vector is a `Sum` of the state's entries and of earlier results."""

    kinds: dict[str, str]  # of the state's entries
    begin: dict[str, Sum]  # in terms of "x", the start
    operations: tuple[Operation, ...]
    update: dict[str, Sum]


def kind_of(vector: Sum, kinds: Mapping[str, str]) -> str:
    """A convex combination of members is a member."""
    weight = sum(c for name, c in vector.items() if kinds[name] in (MEMBER, POINT))
    if weight not in (0, 1):
        raise UnsupportedError(
            f"a point is multiplied by {weight}, as in weight decay, which ties it to the origin"
        )
    is_convex = all(c > 0 and kinds[name] == MEMBER for name, c in vector.items())
    return DIRECTION if weight == 0 else MEMBER if is_convex else POINT


def trace(learner: Any) -> Recipe:
    """The learner has all its parameters, as `Exact` numbers."""
    with following(f"{type(learner).__name__} cannot be traced"):
        before = _memory(learner)
        state = learner.begin(Traced(Sum.of("x")), _Tape({"x": MEMBER}, None, begun=False))
        names = _names(state)
        begin = _vectors(names, state)
        kinds = {name: kind_of(vector, {"x": MEMBER}) for name, vector in begin.items()}
        # Entries that begin in X may leave it. Take that back until the rest are seen to stay.
        while True:
            recipe, reached = _round(learner, state, names, kinds, begin, _Opaque("the round t"))
            if all(
                reached[name] in (kind, MEMBER if kind == POINT else kind)
                for name, kind in kinds.items()
            ):
                break
            if any((kinds[name] == DIRECTION) != (reached[name] == DIRECTION) for name in kinds):
                raise UnsupportedError(
                    "an entry of the state changes between a point and a direction"
                )
            kinds = {
                name: POINT if reached[name] == POINT else kind for name, kind in kinds.items()
            }
        if kinds["x"] != MEMBER:
            raise UnsupportedError("its decision is not provably in X: end with domain.nearest")
        repeats = all(_round(learner, state, names, kinds, begin, t)[0] == recipe for t in (0, 1))
        if not repeats or _memory(learner) != before:
            raise UnsupportedError("it is random, or remembers something outside its state")
    return recipe


def _round(
    learner: Any,
    begun: Any,
    names: list[str],
    kinds: dict[str, str],
    begin: dict[str, Sum],
    t: Any,
) -> tuple[Recipe, dict[str, str]]:
    tape = _Tape(kinds | {"g": GRADIENT}, t)
    parts = tuple(
        Traced(Sum.of(n)) if n in kinds else part for n, part in zip(names, begun, strict=True)
    )
    state = learner.advance(named_like(begun, parts), t, Traced(Sum.of("g")), tape, tape)
    for name, old, new in zip(names, parts, state, strict=True):
        if name not in kinds and not (is_number(new) and new == old):
            raise UnsupportedError("a number in its state changes, as in an adaptive step")
    update = _vectors(names, state)
    reached = {name: kind_of(update[name], tape.kinds) for name in kinds}
    return Recipe(kinds, begin, tuple(tape.operations), update), reached


def _names(state: Any) -> list[str]:
    """The state's own names, where they cannot be taken for one of ours."""
    given = getattr(state, "_fields", [""] * len(state))
    usable = [re.fullmatch("[a-z]+", n) and n not in ("f", "g", "u", "x") for n in given]
    return ["x", *(given[i] if usable[i] else f"w{i}" for i in range(1, len(state)))]


def _vectors(names: list[str], state: Any) -> dict[str, Sum]:
    if not all(isinstance(part, Traced) or is_number(part) for part in state):
        raise UnsupportedError("its state holds an array: write 0 * start for a vector of zeros")
    return {n: part._sum for n, part in zip(names, state, strict=True) if isinstance(part, Traced)}


def _memory(learner: Learner) -> bytes:
    """Changes if the learner writes into itself, its class or a variable that it reads."""
    methods = methods_of(type(learner)).values()
    read = [value for method in methods for value in outside_values(method).values()]
    read += [value for cls in type(learner).__mro__ for value in vars(cls).values()]
    data = [
        x for x in read if isinstance(x, int | float | list | set | np.ndarray) or type(x) is dict
    ]
    return repr((vars(learner), data)).encode()


class _Opaque:
    """Whatever is done to it is refused."""

    def __init__(self, what: str) -> None:
        self._what = what

    def _refuse(self, use: str) -> NoReturn:
        raise UnsupportedError(f"it uses {use} on {self._what}")

    def __getattr__(self, name: str) -> Any:
        self._refuse(f".{name}")

    def __array_ufunc__(self, ufunc: Any, *rest: Any, **options: Any) -> Any:
        self._refuse(f"np.{ufunc.__name__}")

    def __array_function__(self, function: Any, *rest: Any) -> Any:
        self._refuse(f"{function.__module__}.{function.__name__}")


_REFUSED = {
    "a comparison or a branch": "eq ne lt le gt ge bool hash contains",
    "an inner product or a norm": "matmul rmatmul abs",
    "indexing or len, as for a schedule or a coordinate": "getitem setitem len iter index",
    "a conversion": "array float int str format",
    "an update in place": "iadd isub imul itruediv",
    "arithmetic other than sums and multiples of vectors": "add radd sub rsub mul rmul truediv "
    "rtruediv floordiv rfloordiv mod rmod pow rpow neg and rand",
}
for _use, _methods in _REFUSED.items():
    for _method in _methods.split():
        setattr(_Opaque, f"__{_method}__", lambda self, *_, use=_use, **__: self._refuse(use))


class Traced(_Opaque):
    """A vector of any dimension. It can be added to another, and multiplied by a number."""

    def __init__(self, combination: Sum) -> None:
        self._what, self._sum = "a vector", combination

    def __add__(self, other: Any) -> "Traced":
        if is_number(other) and other == 0:  # as Python's sum begins
            return self
        if not isinstance(other, Traced):
            self._refuse("a sum with a fixed number or array")
        return Traced(self._sum + other._sum)

    def __mul__(self, factor: Any) -> "Traced":
        if not is_number(factor):
            self._refuse("a coordinatewise product")
        return Traced(as_fraction(factor) * self._sum)

    __radd__, __rmul__ = __add__, __mul__

    def __truediv__(self, divisor: Any) -> "Traced":
        return self * (1 / as_fraction(divisor) if is_number(divisor) else divisor)

    def __neg__(self) -> "Traced":
        return self * -1

    def __sub__(self, other: Any) -> "Traced":
        return self + -other  # type: ignore[no-any-return]

    def copy(self) -> "Traced":
        return self

    def __array_ufunc__(self, ufunc: Any, *rest: Any, **options: Any) -> Any:
        method, *inputs = rest  # NumPy comes here for np.float64(0.1) * vector
        if ufunc is np.multiply and method == "__call__" and not options:
            return self * inputs[inputs[0] is self]
        self._refuse(f"np.{ufunc.__name__}")

    def __array_function__(self, function: Any, *rest: Any) -> Any:
        if function is np.zeros_like and len(rest[1]) == 1 and not rest[2]:
            return self * 0
        self._refuse(f"{function.__module__}.{function.__name__}")


class _Tape(_Opaque):
    """Stands for the domain and for the loss, and records what is asked of them."""

    def __init__(self, kinds: dict[str, str], t: Any, begun: bool = True) -> None:
        self._what, self.kinds, self._t, self._begun = "the domain or the loss", kinds, t, begun
        self.operations: list[Operation] = []
        self._counts: Counter[str] = Counter()

    def nearest(self, y: Traced) -> Traced:
        return y if self._point(y) == MEMBER else self._record("project", "p", MEMBER, y._sum)

    def gradient(self, t: Any, x: Traced) -> Traced:
        self._require_now(t)
        self._point(x)
        return self._record("gradient", "g", GRADIENT, x._sum)

    def minimizer(self, t: Any) -> Traced:
        self._require_now(t)
        return self._record("minimize", "m", MEMBER, Sum())

    def _require_now(self, t: Any) -> None:
        if t is not self._t:
            raise UnsupportedError("it asks about another round than the present one")

    def _point(self, vector: Traced) -> str:
        if (kind := kind_of(vector._sum, self.kinds)) == DIRECTION:
            raise UnsupportedError("it uses a direction as a point, which ties it to the origin")
        return kind

    def _record(self, action: str, letter: str, kind: str, argument: Sum) -> Traced:
        if not self._begun:
            raise UnsupportedError("it projects in begin")
        if len(self.operations) >= MAX_STEPS:
            raise UnsupportedError(f"a round has more than {MAX_STEPS} projections and gradients")
        self._counts[action] += 1
        name = f"{letter}{self._counts[action]}"
        self.kinds[name] = kind
        self.operations.append(Operation(action, name, argument))
        return Traced(Sum.of(name))


def with_exact_parameters(learner: Learner) -> Learner:
    exact = copy.deepcopy(learner)
    floats = {
        name: value
        for name, value in vars(exact).items()
        if isinstance(value, float) and np.isfinite(value)
    }
    vars(exact).update({name: Exact(as_fraction(value)) for name, value in floats.items()})
    return exact
