"""The row and column labels of a user's data, kept until they have been compared.

Arrays pair up by position. Where both sides carry labels, the second is first put into the order
of the first, and labels that do not match are an error.
"""

from collections import Counter
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .sealed import StaysReadOnly


class Axis(NamedTuple):
    """What is known of one axis: its labels, and its name if it is a dimension in xarray."""

    labels: Any = None  # a pandas Index or a tuple
    name: Any = None

    def select(self, rows: Any) -> "Axis":
        if self.labels is None:
            return self
        picked = np.array(self.labels, object) if isinstance(self.labels, tuple) else self.labels
        return Axis(picked[rows], self.name)


UNLABELLED = Axis()


@dataclass(frozen=True, eq=False)
class Labelled(StaysReadOnly):
    """A learner's array with one entry a round, whose labels wait for a problem to match."""

    values: NDArray[np.float64]
    axes: tuple[Axis, ...]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.values, dtype, copy=copy)


def with_labels(
    name: str, data: Any, array: NDArray[np.float64]
) -> "NDArray[np.float64] | Labelled":
    """`array`, which holds the numbers of `data`, with its labels if it has any."""
    axes = axes_of(name, data, array.ndim)
    return array if all(axis.labels is None for axis in axes) else Labelled(array, axes)


def axes_of(name: str, data: Any, count: int) -> tuple[Axis, ...]:
    """The first `count` axes of a frame, a series, an xarray object, or a list of such."""
    return (*_own_axes(name, data), *[UNLABELLED] * count)[:count]


def _own_axes(name: str, data: Any) -> tuple[Axis, ...]:
    if isinstance(data, np.ndarray | float | int):
        return ()
    if isinstance(data, Labelled):
        return data.axes
    if isinstance(data, list | tuple):
        plain = (list, tuple, np.ndarray, np.generic, float, int)
        items = [
            axes for item in data if not isinstance(item, plain) and (axes := _own_axes(name, item))
        ]
        for axes in items[1:]:
            if not all(_same(a.labels, b.labels) for a, b in zip(items[0], axes, strict=False)):
                raise ValueError(
                    f"the items of {name} are labelled differently: join them into one frame, "
                    "or pass .to_numpy() of each to pair them by position"
                )
        return (UNLABELLED, *items[0]) if items else ()
    if hasattr(data, "indexes") and hasattr(data, "dims"):  # xarray
        return tuple(Axis(data.indexes.get(dim), dim) for dim in data.dims)
    if hasattr(data, "iloc"):  # pandas, the one frame library with row labels
        return tuple(map(Axis, data.axes))
    frame = as_frame(data)
    return () if frame is None or np.ndim(data) < 2 else (UNLABELLED, Axis(tuple(frame.columns)))


def as_frame(data: Any) -> Any:
    """A narwhals DataFrame, whichever library a frame or series is from; or else None."""
    if isinstance(data, np.ndarray | np.generic | list | tuple | float | int):
        return None
    import narwhals as nw  # on first use, since plain arrays do not need it

    if hasattr(data, "iloc") and data.ndim == 2:  # narwhals takes no repeated column names
        data = data.set_axis(range(data.shape[1]), axis=1)
    if hasattr(data, "column_names"):  # pyarrow's record batches, too
        return nw.from_arrow(data, backend="pyarrow")
    frame = nw.from_native(data, pass_through=True, allow_series=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("a lazy frame holds no data yet: pass its .collect() or .compute()")
    if isinstance(frame, nw.Series):
        return frame.alias("series").to_frame()
    return frame if isinstance(frame, nw.DataFrame) else None


def aligned(name: str, data: Any, array: NDArray[Any], *wanted: Axis) -> NDArray[Any]:
    """`array`, which holds the numbers of `data`, with its axes in the order of `wanted`."""
    for position, (given, axis) in enumerate(
        zip(axes_of(name, data, array.ndim), wanted, strict=False)
    ):
        if given.name not in (None, axis.name) and given.name in [other.name for other in wanted]:
            raise ValueError(f"{name} has its dimensions in another order: pass its .transpose()")
        if (order := order_of(name, given, axis)) is not None:
            array = array.take(order, position)
    return array


def order_of(name: str, given: Axis, wanted: Axis) -> list[int] | None:
    """Where in `given` each wanted label stands; None if positions already match."""
    if given.labels is None or wanted.labels is None or _same(given.labels, wanted.labels):
        return None
    if len(given.labels) != len(wanted.labels):
        return None  # the check of shapes will say so, and more clearly
    for one, other in ((given, wanted), (wanted, given)):
        if _is_numbering(one.labels) and not isinstance(other.labels[0], int | np.integer):
            return None
    if _is_numbering(given.labels):
        raise ValueError(
            f"{name} is numbered 0, 1, 2, …, and the data that it goes with otherwise. "
            "Give both the same labels, or pass .to_numpy() to pair them by position"
        )
    places = {label: place for place, label in enumerate(given.labels)}
    missing = [label for label in wanted.labels if label not in places]
    repeated = [label for label, count in Counter(wanted.labels).items() if count > 1]
    if missing or repeated:
        fault = f"has no label {missing[0]!r}" if missing else f"repeats the label {repeated[0]!r}"
        raise ValueError(
            f"{name} cannot be aligned with the data that it goes with: it {fault}. "
            "Give both the same labels, or pass .to_numpy() to pair them by position"
        )
    return [places[label] for label in wanted.labels]


def require_same_rows(names: str, first: Axis, second: Axis) -> None:
    """For two inputs of equal standing: neither can say what the order of the rounds is."""
    if (
        first.labels is not None
        and second.labels is not None
        and not _same(first.labels, second.labels)
    ):
        raise ValueError(
            f"{names} have different indexes: align them, "
            "or pass .to_numpy() to pair their rows by position"
        )


def first_labelled(*axes: Axis) -> Axis:
    """The axis that the others should follow: the first with labels of its user's choosing."""
    labelled = [axis for axis in axes if axis.labels is not None]
    if labelled and _is_numbering(labelled[0].labels):  # names beat it; other numbers follow it
        labelled.sort(key=lambda axis: isinstance(axis.labels[0], int | np.integer))
    return (*labelled, *axes)[0]


def _same(first: Any, second: Any) -> bool:
    if hasattr(first, "equals") and hasattr(second, "equals"):
        return bool(first.equals(second))
    return first is second or (
        first is not None and second is not None and list(first) == list(second)
    )


def _is_numbering(labels: Any) -> bool:
    """Whether these are 0, 1, 2, …, which pandas supplies where the user gave no labels."""
    return isinstance(labels[0], int | np.integer) and np.array_equal(labels, range(len(labels)))
