"""Turns what users pass into float64 arrays and numbers, or refuses it by name and round."""

import math
import numbers
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .labels import UNLABELLED, Axis, aligned, as_frame, axes_of
from .memory import require_memory
from .sealed import read_only

Array = NDArray[np.float64]
WORTH_A_CACHE_LINE = 1000  # numbers


def as_array(name: str, data: Any, first_axis: str = "round") -> Array:
    """A finite, C-ordered float64 copy. `first_axis` is the word for a position in messages."""
    if (frame := as_frame(data)) is not None:
        _require_complete_numbers(name, data, frame, first_axis)
    elif hasattr(data, "toarray"):  # a sparse matrix
        require_memory(f"the entries of {name}", math.prod(data.shape), "pass fewer columns")
        data = data.toarray()
    elif isinstance(data, np.ma.MaskedArray):
        data = np.ma.filled(data.astype(object), math.nan)
    try:
        raw = np.asarray(data)
    except ValueError:
        raise ValueError(f"{name} has rows of different lengths") from None
    if raw.dtype.kind not in "fiub":
        raw = _from_objects(name, data, raw, first_axis)
    array = cache_friendly_copy(raw)
    finite = np.isfinite(array)
    if not finite.all():
        index = tuple(np.argwhere(~finite)[0])
        what = "NaN" if np.isnan(array[index]) else "infinity"
        raise ValueError(f"{name} holds {what}{_place(data, index, first_axis)}")
    return array


def _require_complete_numbers(name: str, data: Any, frame: Any, first_axis: str) -> None:
    """NumPy would turn a date or a missing category into a number that looks like any other."""
    for column, series in enumerate(frame.iter_columns()):
        index = (column,) if len(data.shape if hasattr(data, "shape") else ()) == 2 else ()
        if series.dtype.is_temporal():
            where = f" in column {_column_label(data, column)!r}" if index else ""
            raise TypeError(f"{name} holds dates or durations{where}; it needs real numbers")
        if series.null_count():
            row = int(series.is_null().arg_true()[0])
            raise ValueError(
                f"{name} holds NaN or a missing value{_place(data, (row, *index), first_axis)}"
            )


def _column_label(data: Any, column: int) -> Any:
    labels = axes_of("the data", data, 2)[1].labels
    return column if labels is None else list(labels)[column]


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
        elif isinstance(item, numbers.Number | np.bool_) and not isinstance(item, np.timedelta64):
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
    rows = axes_of("the data", data, 1)[0].labels
    place = f"index {index[0]}" if rows is None else f"row {rows[index[0]]}"
    column = _column_label(data, index[1]) if len(index) == 2 else getattr(data, "name", None)
    return f" in {first_axis} {index[0] + 1} ({place})" + f", column {column!r}" * (
        column not in (None, "")
    )


def as_rows(name: str, data: Any) -> Array:
    """One row a round, (T, d). A 1-D series means d = 1."""
    array = as_array(name, data)
    axes_of(name, data, 2)  # refuses a list of rows whose labels disagree
    if array.ndim not in (1, 2):
        raise ValueError(f"{name} must have shape (rounds, dim) or (rounds,), not {array.shape}")
    if array.size == 0:
        raise ValueError(f"{name} has no {'rounds' if len(array) == 0 else 'coordinates'}")
    return read_only(array.reshape(len(array), -1))


def as_series(name: str, data: Any, rounds: int) -> Array:
    """One number a round, (T,). A single column is accepted too."""
    array = as_array(name, data)
    if array.shape not in ((rounds,), (rounds, 1)):
        raise ValueError(
            f"{name} must hold one number for each of {rounds} rounds, not {array.shape}"
        )
    return read_only(array.reshape(rounds))


def as_point(name: str, data: Any, dim: int | None = None, order: Axis = UNLABELLED) -> Array:
    """A point, (d,), with its coordinates in this order if it labels them. A scalar is repeated."""
    array = as_array(name, data, "coordinate")
    if array.ndim == 0:
        return np.full(dim or 1, array)
    if array.ndim != 1 or array.size == 0 or dim not in (None, array.size):
        raise ValueError(f"{name} must have shape ({dim or 'dim'},), not {array.shape}")
    return aligned(name, data, array, order)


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


def as_flag(name: str, value: Any) -> bool:
    if not isinstance(value, int | np.bool_) or value not in (True, False):
        raise TypeError(f"{name} must be True or False, not {value!r:.60}")
    return bool(value)


def as_seed(value: Any) -> int:
    if not isinstance(value, numbers.Integral) or int(value) < 0:
        raise ValueError(f"seed must be a whole number from 0, not {value!r:.60}")
    return int(value)


def as_condition(value: Any) -> float:
    condition = as_number("condition", value)
    if condition < 1:
        raise ValueError(f"condition is L/λ, so it must be at least 1, not {condition:g}")
    return condition


def require_kind(name: str, value: Any, kind: type, example: str) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be {example}, not {value!r:.60}")


def cache_friendly_empty(shape: tuple[int, ...]) -> Array:
    """A large array starts on a cache line, so that fewer vector loads straddle two."""
    size = math.prod(shape)
    if size < WORTH_A_CACHE_LINE:
        return np.empty(shape)
    memory = np.empty(size + 8)
    return np.ndarray(shape, float, memory, -memory.ctypes.data % 64)


def cache_friendly_copy(data: NDArray[Any]) -> Array:
    if data.size < WORTH_A_CACHE_LINE:
        return np.array(data, dtype=float, order="C")
    array = cache_friendly_empty(data.shape)
    array[...] = data
    return array
