"""The numba type of an argument: first as a description, which is far quicker to make."""

import inspect
from functools import cache, lru_cache
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import is_jitted

from .kinds import Shape, Table, Vector
from .pieces import Piece, class_attributes, is_built_in, methods_of, piece_type
from .sources import names_used, snapshot

Fixed = tuple[int, ...] | None  # lengths known when compiling; None asks for numba's own arrays
_NUMBERS: dict[type, Any] = {float: types.float64, int: types.int64, bool: types.boolean}
_NUMBERS |= {np.float64: types.float64, np.int64: types.int64, np.bool_: types.boolean}
_READABLE = (int, float, np.number, np.bool_, np.ndarray, np.random.Generator, Piece)
_FLOAT = np.dtype(float)
_BUILT_IN_FIELDS: dict[type, tuple[str, ...]] = {}  # empty for a class that lists its own
_WITHOUT_SIZES: dict[type, Any] = {}  # classes whose instances differ in nothing but sizes


class PlainPythonError(Exception):
    """An argument can only run interpreted."""


def describe(value: Any, fixed: Fixed, role: str, foreign: list[type]) -> Any:
    """Hashable, and equal for two values only if their types are.

    An array's `role` is "argument", "attribute", which is read-only, or "state", where a 1-D array
    is a `Vector`. Classes that hold a user's code are added to `foreign`.
    """
    cls: Any = type(value)
    if (
        cls is np.ndarray
        and fixed is not None
        and value.dtype == _FLOAT
        and value.flags.c_contiguous
        and value.ndim
    ):
        return _array_type, _known_sizes(value.shape, fixed), role
    if fixed == () and cls in _WITHOUT_SIZES:
        return _WITHOUT_SIZES[cls]
    if isinstance(value, Piece):
        names, own = _BUILT_IN_FIELDS.get(cls) or value.fields, ()
        if cls not in _BUILT_IN_FIELDS:
            names, own = _inspect(value, foreign)
        if value.black_box:
            foreign.append(cls)
        head, items = (_piece_type, cls, names, own), [getattr(value, name) for name in names]
        role = "argument" if value.writable else "attribute"
    elif isinstance(value, tuple):
        head, items, role = (_tuple_type, cls), value, "state" if role == "argument" else role  # type: ignore[assignment]
    elif callable(value) and not is_jitted(value):
        raise PlainPythonError
    else:
        return cls if cls in _NUMBERS else numba.typeof(value)
    description = (
        *head,
        *[
            kind if (kind := type(item)) in _NUMBERS else describe(item, fixed, role, foreign)
            for item in items
        ],
    )
    if (
        fixed == ()
        and _BUILT_IN_FIELDS.get(cls) == ()
        and all(isinstance(item, float | int | np.ndarray) for item in items)
    ):
        _WITHOUT_SIZES[cls] = description
    return description


def _inspect(piece: Piece, foreign: list[type]) -> tuple[tuple[str, ...], Any]:
    """The attributes that compiled code may read, and the methods that a user wrote."""
    cls: Any = type(piece)
    if not vars(cls).get("compiled"):
        raise PlainPythonError
    if is_built_in(cls) and piece.fields:
        _BUILT_IN_FIELDS[cls] = ()
        return piece.fields, ()
    mentioned = dict.fromkeys(
        (*piece.fields, *attributes_used(cls), *([] if is_built_in(cls) else vars(piece)))
    )
    shared, own = class_attributes(cls), vars(piece)
    names = tuple(
        name
        for name in mentioned
        if _is_readable(own.get(name, shared.get(name)))
        and not inspect.isdatadescriptor(shared.get(name))
    )
    if is_built_in(cls):
        _BUILT_IN_FIELDS[cls] = names
        return names, ()
    foreign.append(cls)
    methods = methods_of(cls).items()
    return names, tuple(
        (n, snapshot(m))
        for n, m in methods
        if not m.__globals__["__name__"].startswith("dynregret.")
    )


def numba_type(description: Any) -> Any:
    if isinstance(description, tuple):
        return description[0](*description[1:])
    return _NUMBERS.get(description, description)


def _array_type(shape: Shape, role: str) -> Any:
    is_vector = role == "state" and len(shape) == 1
    return Vector(shape[0]) if is_vector else Table(shape, role != "attribute")


def _tuple_type(cls: type, *items: Any) -> Any:
    return types.BaseTuple.from_types([numba_type(item) for item in items], cls)


def _piece_type(cls: type, names: tuple[str, ...], own: Any, *members: Any) -> Any:
    return piece_type(cls, tuple(zip(names, map(numba_type, members), strict=True)), own)


@lru_cache(maxsize=1024)
def _known_sizes(shape: tuple[int, ...], fixed: tuple[int, ...]) -> Shape:
    return tuple(size if size in fixed else None for size in shape)


def _is_readable(value: Any) -> bool:
    """A property is not: nothing would keep the array that it returns alive."""
    if isinstance(value, tuple):
        return all(map(_is_readable, value))
    return isinstance(value, _READABLE) or is_jitted(value)


@cache
def attributes_used(cls: type) -> tuple[str, ...]:
    """The names that the methods of a class mention, besides those methods."""
    methods = methods_of(cls)
    return tuple(sorted(frozenset().union(*map(names_used, methods.values())) - methods.keys()))
