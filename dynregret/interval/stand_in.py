"""The base of whatever stands in for a NumPy array in a claim.

NumPy hands each call that involves one to the two hooks below. A function in `SUPPORTED` gets
NumPy's meaning, and any other is refused: left to itself, NumPy would treat the object as one
opaque item, and return a wrong answer in silence.
"""

import inspect
from collections.abc import Callable
from typing import Any, NoReturn

# By NumPy's function, or by (ufunc, method) for the likes of np.minimum.accumulate.
SUPPORTED: dict[Any, Callable[..., Any]] = {}
_WAY_OUT = "To work on plain arrays, without brackets or rounding, read .lower and .upper"


class StandIn:
    __slots__ = ()

    def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
        if method == "__call__":
            return _call(ufunc, ufunc.__name__, inputs, options)
        return _call((ufunc, method), f"{ufunc.__name__}.{method}", inputs, options)

    def __array_function__(self, function: Any, types: Any, inputs: Any, options: Any) -> Any:
        return _call(function, function.__name__, inputs, options)

    def __array__(self, *arguments: Any, **options: Any) -> NoReturn:
        raise TypeError(
            "a quantity or a comparison cannot become a plain array, alone or inside a list. "
            "Write np.maximum(a, b) for np.max([a, b]), a + b for np.sum([a, b]), a & b for "
            f"np.all([a, b]), and np.where(a <= b, 1, 0) to count. {_WAY_OUT}"
        )

    def __setattr__(self, name: str, value: Any = None) -> NoReturn:
        raise AttributeError(f"claims share their quantities, so {name} cannot be changed")

    __delattr__ = __setattr__


def _call(key: Any, name: str, inputs: Any, options: dict[str, Any]) -> Any:
    if key not in SUPPORTED:
        known = sorted({known.__name__ for known in SUPPORTED if not isinstance(known, tuple)})
        raise TypeError(
            f"np.{name} is not available on an Interval. Use {', '.join(known)}. {_WAY_OUT}"
        )
    if options and (unknown := options.keys() - inspect.signature(SUPPORTED[key]).parameters):
        remedy = ": write a = a + b in place of a += b" * ("out" in unknown)
        raise TypeError(f"np.{name} on an Interval takes no {min(unknown)}={remedy}")
    return SUPPORTED[key](*inputs, **options)
