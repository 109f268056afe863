"""What a Python function reads besides its arguments.

numba compiles a global variable's value into the code, and never looks at it again. A user's
function is therefore compiled anew whenever one of those values has changed.
"""

import hashlib
from collections.abc import Hashable
from functools import cache
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.extending import is_jitted

INLINED = {"forceinline": True, "error_model": "numpy"}
CHECKED = INLINED | {"boundscheck": True}
_SNAPSHOTS: dict[Any, Any] = {}


@cache
def _names(code: CodeType) -> frozenset[str]:
    inner = [_names(constant) for constant in code.co_consts if isinstance(constant, CodeType)]
    return frozenset(code.co_names).union(*inner)


def outside_values(function: Any) -> dict[Any, Any]:
    """The globals that it mentions by name, and its closure's variables by position."""
    known = function.__globals__
    values = {name: known[name] for name in _names(function.__code__) if name in known}
    return values | dict(enumerate(cell.cell_contents for cell in function.__closure__ or ()))


def names_used(function: Any, seen: tuple[Any, ...] = ()) -> frozenset[str]:
    """The attributes and globals that a function mentions, or a jitted helper of it does."""
    helpers = [h.py_func for h in outside_values(function).values() if is_jitted(h)]
    inner = [names_used(helper, (*seen, function)) for helper in helpers if helper not in seen]
    return _names(function.__code__).union(*inner)


def snapshot(function: Any, callers: tuple[Any, ...] = ()) -> Any:
    """A jitted copy that has today's values of what it reads, and checks its indices."""
    source = getattr(function, "py_func", function)
    if source in callers:  # it calls itself
        return function
    values = {
        name: snapshot(value, (*callers, source)) if is_jitted(value) else value
        for name, value in outside_values(source).items()
    }
    # A function that was given signatures converts its arguments to them.
    signatures = (
        () if getattr(function, "_can_compile", True) else tuple(function.nopython_signatures)
    )
    read = (source.__defaults__, *values.values())
    key = source.__code__, signatures, _identity(read, _names(source.__code__))
    if key not in _SNAPSHOTS:
        values = {name: _with_own_arrays(value) for name, value in values.items()}
        cells = tuple(CellType(values.pop(i)) for i in range(len(source.__closure__ or ())))
        defaults = _with_own_arrays(source.__defaults__)
        copy = FunctionType(source.__code__, source.__globals__ | values, None, defaults, cells)
        _SNAPSHOTS[key] = numba.njit(*[list(signatures)] * bool(signatures), **CHECKED)(copy)
    return _SNAPSHOTS[key]


def _with_own_arrays(value: Any) -> Any:
    if isinstance(value, tuple):
        return getattr(value, "_make", tuple)(map(_with_own_arrays, value))
    return value.copy() if isinstance(value, np.ndarray) else value


def _identity(value: Any, names: frozenset[str]) -> Any:
    """Hashable, and different whenever the compiled code would be."""
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, tuple):
        return type(value), *(_identity(item, names) for item in value)
    if isinstance(value, ModuleType):  # as in settings.RATE
        read = [v for name in names if not isinstance(v := vars(value).get(name), ModuleType)]
        return value, _identity(tuple(read), names)
    return (type(value), value) if isinstance(value, Hashable) else id(value)
