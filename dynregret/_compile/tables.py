"""Entries and rows of compiled tables, and their products with vectors."""

import operator
from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from numba import types
from numba.core import cgutils
from numba.extending import overload

from .kinds import INDEX, Table, Vector, address_of, at_address, new_vector
from .passes import (
    OPERANDS,
    Pass,
    common_length,
    define,
    llvm,
    multiply,
    refuse_if,
    rolled_loop,
    subtract,
)

MOST_UNROLLED = 24 * 24  # entries; with more, LLVM runs out of registers
_INDICES = (types.Integer, types.BaseTuple)


def _item_type(container: Any, index: Any) -> Any:
    indices = list(index) if isinstance(index, types.BaseTuple) else [index]
    if not 0 < len(indices) <= len(container.shape) or getattr(container, "mask", False):
        return None
    if not all(isinstance(i, types.Integer) for i in indices):
        return None
    rest = container.shape[len(indices) :]
    return Table(rest, container.writable) if rest else types.float64


def _locate(context: Any, builder: Any, kinds: Any, values: Any) -> tuple[Any, list[Any]]:
    """The address of container[index], and the shape of what lies there."""
    data, shape = address_of(context, builder, kinds[0], values[0])
    indices = [(kinds[1], values[1])]
    if isinstance(kinds[1], types.BaseTuple):
        indices = list(zip(kinds[1], cgutils.unpack_tuple(builder, values[1]), strict=True))
    offset = INDEX(0)
    for axis, size in enumerate(shape):
        offset = builder.mul(offset, size)
        if axis < len(indices):
            index = context.cast(builder, indices[axis][1], indices[axis][0], types.intp)
            from_end = builder.icmp_signed("<", index, INDEX(0))
            index = builder.select(from_end, builder.add(index, size), index)
            outside = builder.icmp_unsigned(">=", index, size)
            refuse_if(context, builder, outside, IndexError, "index is out of bounds")
            offset = builder.add(offset, index)
    return builder.gep(data, [offset]), shape[len(indices) :]


def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data, shape = _locate(context, builder, signature.args, values)
    return (
        at_address(context, builder, signature.return_type, data, shape)
        if shape
        else builder.load(data)
    )


def _set_item_type(table: Table, index: Any, value: Any) -> Any:
    item = _item_type(table, index) if table.writable else None
    if isinstance(item, Table):
        return common_length(item, value) and types.none
    return item and (types.none if isinstance(value, types.Integer | types.Float) else None)


def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (table, index, kind), value = signature.args, values[2]
    data, shape = _locate(context, builder, signature.args, values)
    if shape and kind == Vector(None):  # the C library copies long rows quickest
        source, (length,) = address_of(context, builder, kind, value)
        refuse_if(
            context,
            builder,
            builder.icmp_signed("!=", length, shape[0]),
            ValueError,
            "vectors differ in length",
        )
        cgutils.raw_memmove(builder, data, source, length, 8)
    elif shape:
        row = _item_type(table, index)
        operands = [at_address(context, builder, row, data, shape), value]
        Pass(context, builder, [row, kind], operands, True).write(lambda _, old, new: new, data)
    else:
        builder.store(context.cast(builder, value, kind, types.float64), data)
    return context.get_dummy_value()


def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return address_of(context, builder, signature.args[0], values[0])[1][0]


define(operator.getitem, _item_type, _get_item, (Vector, Table), _INDICES)
define(operator.setitem, _set_item_type, _set_item, (Table,), _INDICES, OPERANDS)
define(len, lambda kind: types.intp, _length, (Vector, Table))


class _Matrix:
    def __init__(self, context: Any, builder: Any, kind: Table, value: Any) -> None:
        self.context, self.builder = context, builder
        self.data, (self.rows, self.columns) = address_of(context, builder, kind, value)
        self.row_type = Table(kind.shape[1:], kind.writable)
        rows, columns = kind.shape
        self.unrolled = rows if rows and columns and rows * columns <= MOST_UNROLLED else 0

    def row(self, index: Any) -> Any:
        data = self.builder.gep(self.data, [self.builder.mul(index, self.columns)])
        return at_address(self.context, self.builder, self.row_type, data, [self.columns])

    def by_rows(self, result: Vector, entry: Callable[[Any], Any]) -> Any:
        """The vector with entry(i) for each row i."""
        data, finish = new_vector(self.context, self.builder, result, self.rows)
        for i in map(INDEX, range(self.unrolled)) if self.unrolled else self._loop():
            self.builder.store(entry(i), self.builder.gep(data, [i]))
        return finish()

    def _loop(self) -> Iterator[Any]:
        with rolled_loop(self.builder, INDEX(0), self.rows, 1) as index:
            yield index

    def weighted(self, result: Vector, weights: Any) -> Any:
        """Σ weights_i × row i, which needs no sum across lanes."""
        context, builder = self.context, self.builder

        def plus_row(total: Any, i: Any) -> Pass:
            operands = [self.row(i), builder.load(builder.gep(weights, [i])), total]
            kinds = [self.row_type, types.float64, result if result.length else self.row_type]
            return Pass(context, builder, kinds, operands)

        data, finish = new_vector(context, builder, result, self.columns)
        cgutils.memset(builder, data, builder.mul(self.columns, INDEX(8)), 0)
        if self.unrolled:
            sums = [finish()] * 3  # they take turns, so that no product waits for the one before
            for i in range(self.unrolled):
                sums[i % 3] = plus_row(sums[i % 3], INDEX(i)).map(
                    llvm("fmuladd") if i > 2 else lambda b, x, y, _: b.fmul(x, y)
                )
            return Pass(context, builder, [result] * 3, sums).map(
                lambda b, *parts: reduce(b.fadd, parts[: self.unrolled][::-1])
            )
        for i in self._loop():
            total = (
                finish()
                if result.length
                else at_address(context, builder, self.row_type, data, [self.columns])
            )
            plus_row(total, i).write(llvm("fmuladd"), data)
        return finish()


def product_type(left: Any, right: Any) -> Vector | None:
    """Of table @ vector or vector @ table."""
    for axis, table, vector in ((1, left, right), (0, right, left)):
        if isinstance(table, Table) and len(table.shape) == 2:
            fits = common_length(Vector(table.shape[axis]), vector)
            return fits and Vector(table.shape[1 - axis])
    return None


def table_product(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    side = 0 if len(getattr(signature.args[0], "shape", ())) == 2 else 1
    matrix = _Matrix(context, builder, signature.args[side], values[side])
    kind, vector = signature.args[1 - side], values[1 - side]
    if side == 0:
        return matrix.by_rows(
            signature.return_type,
            lambda i: Pass(
                context, builder, [matrix.row_type, kind], [matrix.row(i), vector]
            ).reduce(multiply),
        )
    weights, (length,) = address_of(context, builder, kind, vector)
    refuse_if(
        context,
        builder,
        builder.icmp_signed("!=", length, matrix.rows),
        ValueError,
        "vectors differ in length",
    )
    return matrix.weighted(signature.return_type, weights)


def squared_distances(first: Any, second: Any) -> Any:
    """‖first[i] − second[i]‖² for each row i, of two arrays of one shape."""
    return ((first - second) ** 2).sum(axis=1)  # type: ignore[no-any-return, unused-ignore]


def _squared_distances(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    first, second = (
        _Matrix(context, builder, *pair) for pair in zip(signature.args, values, strict=True)
    )

    def entry(i: Any) -> Any:
        sweep = Pass(context, builder, [first.row_type] * 2, [first.row(i), second.row(i)])
        return sweep.reduce(lambda b, x, y: multiply(b, *[subtract(b, x, y)] * 2))

    return first.by_rows(signature.return_type, entry)


define(squared_distances, lambda a, b: Vector(a.shape[0]), _squared_distances, (Table,), (Table,))
overload(squared_distances, strict=False)(
    lambda a, b: squared_distances if isinstance(a, types.Array) else None
)
