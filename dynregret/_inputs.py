"""Turns what users pass into float64 arrays and numbers, or refuses it by name and round."""

import math
import numbers
import os
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
WORTH_ALIGNING = 1000  # numbers


def as_array(name: str, data: Any, first_axis: str = "round") -> Array:
    """A finite, C-ordered float64 copy. `first_axis` is the word for a position in messages."""
    if isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(object), math.nan)
    try:
        raw = np.asarray(data)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    if raw.dtype.kind not in "fiub":
        raw = _from_objects(name, data, raw, first_axis)
    array = aligned_copy(raw)
    finite = np.isfinite(array)
    if not finite.all():
        index = tuple(np.argwhere(~finite)[0])
        what = "NaN" if np.isnan(array[index]) else "infinity"
        raise ValueError(f"{name} holds {what}{_place(data, index, first_axis)}")
    return array


def _from_objects(name: str, data: Any, raw: Any, first_axis: str) -> Array:
    if raw.dtype.kind in "mM":
        raise TypeError(f"{name} holds dates or durations; it needs real numbers")
    items = np.asarray(data, dtype=object)
    array = np.empty(items.shape)
    for index, item in np.ndenumerate(items):
        if item is None or type(item).__name__ == "NAType":
            array[index] = math.nan
        elif isinstance(item, complex | np.complexfloating):
            raise TypeError(
                f"{name} holds the complex number {item}{_place(data, index, first_axis)}"
            )
        elif isinstance(item, numbers.Number | np.bool_):
            array[index] = float(item)  # type: ignore[arg-type]
        else:
            what = f"the text {item!r}" if isinstance(item, str) else f"a {type(item).__name__}"
            raise TypeError(
                f"{name} holds {what}{_place(data, index, first_axis)}; it needs numbers"
            )
    return array


def _place(data: Any, index: tuple[Any, ...], first_axis: str) -> str:
    if not index:
        return ""
    place = f" in {first_axis} {index[0] + 1} (index {index[0]})"
    if hasattr(data, "iloc"):
        place = f" in {first_axis} {index[0] + 1} (row {data.index[index[0]]})"
        column = data.columns[index[1]] if len(index) == 2 else data.name
        return place if column is None else f"{place}, column {column!r}"
    return f"{place}, column {index[1]}" if len(index) == 2 else place


def as_rows(name: str, data: Any) -> Array:
    """One row a round, (T, d). A 1-D series means d = 1."""
    array = as_array(name, data)
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have shape (rounds, dim) or (rounds,), not {array.shape}")
    if array.size == 0:
        raise ValueError(f"{name} has no {'rounds' if len(array) == 0 else 'coordinates'}")
    return frozen(array.reshape(len(array), -1))


def as_series(name: str, data: Any, rounds: int) -> Array:
    """One number a round, (T,). A single column is accepted too."""
    array = as_array(name, data)
    if array.shape not in ((rounds,), (rounds, 1)):
        raise ValueError(
            f"{name} must hold one number for each of {rounds} rounds, not {array.shape}"
        )
    return frozen(array.reshape(rounds))


def as_point(name: str, data: Any, dim: int | None = None) -> Array:
    """A point, (d,). A scalar is repeated."""
    array = as_array(name, data, "coordinate")
    if array.ndim == 0:
        return np.full(dim or 1, array)
    if array.ndim != 1 or array.size == 0 or dim not in (None, array.size):
        raise ValueError(f"{name} must have shape ({dim or 'dim'},), not {array.shape}")
    return array


def as_number(name: str, value: Any, *, zero_allowed: bool = False) -> float:
    """A finite number above zero, or from zero."""
    if type(value) is not float or not math.isfinite(value):
        array = as_array(name, value)
        if array.ndim:
            raise ValueError(f"{name} must be a single number, not an array of shape {array.shape}")
        value = float(array)
    if value < 0 or (value == 0 and not zero_allowed):
        raise ValueError(f"{name} must be {'≥' if zero_allowed else '>'} 0, not {value:g}")
    return float(value)


def as_count(name: str, value: Any) -> int:
    """A whole number from 1."""
    if type(value) is int and value > 0:
        return value
    number = as_number(name, value)
    if not number.is_integer():
        raise ValueError(f"{name} must be a whole number, not {number:g}")
    return int(number)


def as_condition(value: Any) -> float:
    condition = as_number("condition", value)
    if condition < 1:
        raise ValueError(f"condition is L/λ, so it must be at least 1, not {condition:g}")
    return condition


def require_kind(name: str, value: Any, kind: type, example: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {example}, not {value!r:.60}")


def require_aligned(names: str, first: Any, second: Any) -> None:
    """Rows pair up by position, so pandas objects with different indexes are ambiguous."""
    if hasattr(first, "iloc") and hasattr(second, "iloc") and not first.index.equals(second.index):
        raise ValueError(
            f"{names} have different pandas indexes: align them, "
            "or pass .to_numpy() to pair their rows by position"
        )


def require_memory(what: str, numbers_needed: int, remedy: str) -> None:
    """Refuse an array that is larger than this computer's memory."""
    if numbers_needed > 2**27 and hasattr(os, "sysconf"):
        available = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
        if 8 * numbers_needed > available:
            raise ValueError(
                f"{what} need {8e-9 * numbers_needed:,.0f} GB of memory, and this computer has "
                f"{1e-9 * available:,.0f} GB: {remedy}"
            )


def aligned_empty(shape: tuple[int, ...]) -> Array:
    """A large array starts on a cache line, so that fewer vector loads straddle two."""
    size = math.prod(shape)
    if size < WORTH_ALIGNING:
        return np.empty(shape)
    memory = np.empty(size + 8)
    return np.ndarray(shape, float, memory, -memory.ctypes.data % 64)


def aligned_copy(data: NDArray[Any]) -> Array:
    if data.size < WORTH_ALIGNING:
        return np.array(data, dtype=float, order="C")
    array = aligned_empty(data.shape)
    array[...] = data
    return array


def frozen(array: Array) -> Array:
    array.flags.writeable = False
    return array
