"""The numba type of an argument, and a summary that tells such types apart far more quickly."""

from functools import lru_cache
from typing import Any

import numpy as np
from numba.core import types
from numba.extending import is_jitted

from .layout import Access, Shape, array_type
from .pieces import Piece, PieceType, is_built_in

Fixed = tuple[int, ...] | None  # lengths known at compile time; None asks for numba's own arrays

_SCALARS = {
    float: types.float64,
    np.float64: types.float64,
    int: types.int64,
    np.int64: types.int64,
    bool: types.boolean,
    np.bool_: types.boolean,
}
_FLOAT = np.dtype(float)
# For each built-in class, the fields whose types can vary: without fixed lengths, and with them.
_VARYING: dict[type, tuple[list[str], list[str]]] = {}


class PlainPythonError(Exception):
    """An argument can only run interpreted."""


def summary(value: Any, fixed: Fixed) -> Any:
    """Hashable, and equal for two arguments only if their types are."""
    cls = type(value)
    if cls is np.ndarray:
        if value.dtype != _FLOAT or not value.flags.c_contiguous or value.ndim == 0:
            raise TypeError(
                f"compiled code takes C-ordered float64 arrays, not {value.dtype} of shape "
                f"{value.shape}: use np.ascontiguousarray(array, dtype=float)"
            )
        return _known_sizes(value.shape, fixed) if fixed else value.ndim
    if cls in _SCALARS:
        return cls
    if (varying := _VARYING.get(cls)) is not None:
        names = varying[bool(fixed)]
        return (cls, *[summary(getattr(value, name), fixed) for name in names]) if names else cls
    if isinstance(value, tuple):
        return (cls, *[summary(item, fixed) for item in value])
    if is_jitted(value):
        return value
    if not isinstance(value, Piece) or not (is_built_in(cls) or vars(cls).get("compiled")):
        raise PlainPythonError
    fields = _fields(value)
    if not is_built_in(cls):
        return (cls, *[(name, summary(item, fixed)) for name, item in fields.items()])
    not_numbers = [name for name, item in fields.items() if type(item) not in _SCALARS]
    _VARYING[cls] = [n for n in not_numbers if type(fields[n]) is not np.ndarray], not_numbers
    return summary(value, fixed)


def numba_type(value: Any, fixed: Fixed, foreign: list[Any], access: Access = Access.WRITE) -> Any:
    """Build the type; note in `foreign` whatever does not come from this package."""
    cls = type(value)
    if cls in _SCALARS:
        return _SCALARS[cls]
    if cls is np.ndarray:
        if fixed is None:
            return types.Array(types.float64, value.ndim, "C")
        shape, empty = _known_sizes(value.shape, fixed)
        return array_type(shape, access, empty)
    if isinstance(value, tuple):
        access = Access.SHARE if any(own.writes_state for own in foreign) else access
        items = [numba_type(item, fixed, foreign, access) for item in value]
        return types.BaseTuple.from_types(items, cls)
    fields, access = _fields(value).items(), Access.WRITE if value.writable else Access.READ
    functions = tuple((name, item) for name, item in fields if is_jitted(item))
    members = [(n, numba_type(v, fixed, foreign, access)) for n, v in fields if not is_jitted(v)]
    if functions or not is_built_in(cls):
        foreign.append(cls)
    return PieceType(cls, tuple(members), functions, fixed)


@lru_cache(maxsize=1024)
def _known_sizes(shape: tuple[int, ...], fixed: tuple[int, ...]) -> tuple[Shape, bool | None]:
    """What is compiled in of an array's shape, and of whether it is empty."""
    empty = shape[0] == 0 if 0 in fixed else None
    return tuple(size if size and size in fixed else None for size in shape), empty


def _fields(piece: Piece) -> dict[str, Any]:
    declared = {name: getattr(piece, name) for name in piece.fields or ()}
    if piece.fields is not None and is_built_in(type(piece)):
        return declared
    own_classes = [cls for cls in reversed(type(piece).__mro__) if not is_built_in(cls)]
    found = {name: item for owner in (*own_classes, piece) for name, item in vars(owner).items()}
    usable = (*_SCALARS, np.ndarray, Piece)
    return declared | {name: item for name, item in found.items() if isinstance(item, usable)}
