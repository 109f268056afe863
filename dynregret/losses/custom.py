"""A loss given as two functions."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numba.extending import is_jitted

from .._compile import snapshot
from .._support.inputs import Array, as_count, as_number
from .._support.sealed import Sealed, read_only, reduce_with_functions
from ..domains import Domain
from .base import Loss


class CustomLoss(Loss):
    """f_t(x) = value(t, x), with its gradient(t, x); t counts from 0 and x has shape (dim,).

    Plain functions run as Python. If both are decorated with `numba.njit`, they are compiled into
    the learner's loop, with the values that their global variables have now.

    `smoothness` and `strong_convexity` are promises about every round on the
    domain, or on all of R^d if `everywhere` is true; `nonnegative` promises f_t ≥ 0 on R^d.
    Before it gives a verdict, `verify` tests the promises and the gradient at the points played.
    """

    compiled = True
    fields = ("value_function", "gradient_function", "times")
    per_round = ("times",)
    black_box = True

    def __init__(
        self,
        value: Callable[[int, Array], float],
        gradient: Callable[[int, Array], Array],
        rounds: int,
        dim: int,
        smoothness: float | None = None,
        strong_convexity: float = 0.0,
        *,
        everywhere: bool = False,
        nonnegative: bool = False,
    ) -> None:
        for name, function in (("value", value), ("gradient", gradient)):
            if not callable(function):
                raise TypeError(
                    f"{name} must be a function of (t, x), not {type(function).__name__}"
                )
        self.rounds, self.dim = as_count("rounds", rounds), as_count("dim", dim)
        self.times = read_only(np.arange(float(self.rounds)))
        self.smoothness = math.inf
        if smoothness is not None:
            self.smoothness = as_number("smoothness", smoothness, zero_allowed=True)
        self.strong_convexity = as_number("strong_convexity", strong_convexity, zero_allowed=True)
        if self.strong_convexity > self.smoothness:
            raise ValueError(
                f"strong_convexity {self.strong_convexity:g} exceeds smoothness {self.smoothness:g}"
            )
        self.regular_everywhere, self.nonnegative = bool(everywhere), bool(nonnegative)
        self.floor = 0.0 if nonnegative else -math.inf
        self.is_compiled = is_jitted(value) and is_jitted(gradient)
        # A jitted function would go on using the values that its globals had at its first call.
        value = snapshot(value) if is_jitted(value) else value
        gradient = snapshot(gradient) if is_jitted(gradient) else gradient
        self._checked = _Checked("value", value, ()), _Checked("gradient", gradient, (self.dim,))
        functions: tuple[Any, Any] = (value, gradient) if self.is_compiled else self._checked
        self.value_function, self.gradient_function = functions

    def evaluate(self, t: int, x: Array) -> tuple[float, Array]:
        gradient = self.gradient_at(t, x)
        # A gradient that is not finite spoils the value, which is what the callers watch.
        return self.value_function(int(self.times[t]), 1.0 * x) + 0.0 * np.sum(gradient), gradient

    def gradient_at(self, t: int, x: Array) -> Array:
        # Both lines copy: the functions may write into x, and the learner into the gradient.
        # Adding to a multiple of x keeps the copy in registers, if x is there.
        gradient: Array = self.gradient_function(int(self.times[t]), 1.0 * x)
        return 0.0 * x + gradient

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_with_functions(self)

    def require_defined_on(self, domain: Domain) -> None:
        if self.is_compiled:  # Python's errors are clearer, so let it try both ends first
            for checked in self._checked:
                in_python = _Checked(checked.name, checked.function.py_func, checked.shape, True)
                for t in (self.times[0], self.times[-1]):
                    in_python(int(t), domain.center)

    def curvature(self, domain: Domain) -> tuple[Array, Array]:
        return np.full(self.rounds, self.strong_convexity), np.full(self.rounds, self.smoothness)

    def is_nonnegative(self) -> bool:
        return self.nonnegative


class _Checked(Sealed):
    """Calls a user's function on a copy of x, and checks the shape of what comes back.

    Unless `strict`, a number and an array of one number stand for each other.
    """

    def __init__(
        self, name: str, function: Any, shape: tuple[int, ...], strict: bool = False
    ) -> None:
        self.name, self.function, self.shape, self.strict = name, function, shape, strict

    def __call__(self, t: int, x: Array) -> Any:
        result = np.asarray(self.function(t, np.array(x)))
        if result.dtype.kind not in "fiu" or result.size != math.prod(self.shape):
            wanted = f"{self.shape[0]} real numbers" if self.shape else "one real number"
            raise ValueError(f"{self.name}({t}, x) must return {wanted}, not {result!r}")
        if self.strict and result.shape != self.shape:
            wanted = f"an array of shape {self.shape}" if self.shape else "a number"
            raise ValueError(f"a compiled {self.name} must return {wanted}, not {result!r}")
        return result.astype(float).reshape(self.shape)[()]
