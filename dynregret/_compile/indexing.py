"""Reads and writes the entries and rows of compiled vectors and tables, with hints on memory."""

import math
import operator
from typing import Any

from numba.core import cgutils, types

from .._support.inputs import Array
from .buffers import switch_spare
from .lanes import same
from .layout import INDEX, Access, TableType, VectorType, borrow, prefetch_lines, table_parts
from .overloads import define, is_number, is_vector, pass_over, primitive
from .passes import Operand, Pass, require_equal

WIDE_ROW, LARGE_TABLE = 128, 2**18  # numbers; from these sizes on, records bypass the caches


@primitive
def record(table: Array, index: int, x: Array) -> None:
    """table[index] = x, for a row that will not be read soon."""
    table[index] = x


@primitive
def move_row(table: Array, index: int, x: Array) -> float:
    """table[index] = x; the result is the squared distance that the row has moved."""
    move, table[index] = x - table[index], x
    return float(move @ move)


@primitive
def prefetch(table: Array, index: int, turn: int) -> None:
    """A hint that table[index] will be read soon. The index may lie past the end.

    Each turn fetches the next sixteenth, because asking for it all at once would stall.
    """


@primitive
def keep_spare(table: Array, on: bool) -> None:
    """While on, a freed vector's memory serves the next. Any table of the loop tells its kind."""


def _indices(kind: Any) -> list[Any]:
    return list(kind) if isinstance(kind, types.BaseTuple) else [kind]


def _item_type(container: Any, index: Any) -> Any:
    if not isinstance(container, VectorType | TableType):
        return None
    shape = container.shape if isinstance(container, TableType) else (container.length,)
    indices = _indices(index)
    if len(indices) > len(shape) or not all(isinstance(i, types.Integer) for i in indices):
        return None
    return container.part(len(indices)) if isinstance(container, TableType) else types.float64


def _position(context: Any, builder: Any, kind: Any, value: Any, size: Any) -> Any:
    index = context.cast(builder, value, kind, types.intp)
    return builder.select(cgutils.is_neg_int(builder, index), builder.add(index, size), index)


def _locate(context: Any, builder: Any, kinds: Any, args: Any) -> tuple[Any, list[Any]]:
    """The address of table[index], and the shape of what lies there."""
    data, shape = table_parts(context, builder, kinds[0], args[0])
    is_tuple = isinstance(kinds[1], types.BaseTuple)
    values = cgutils.unpack_tuple(builder, args[1]) if is_tuple else [args[1]]
    offset = INDEX(0)
    for axis, size in enumerate(shape):
        offset = builder.mul(offset, size)
        if axis < len(values):
            index = _position(context, builder, _indices(kinds[1])[axis], values[axis], size)
            offset = builder.add(offset, index)
    return builder.gep(data, [offset]), shape[len(values) :]


def _get_item(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    if isinstance(kinds[0], VectorType):
        vector = Operand(context, builder, kinds[0], args[0])
        index_kind = _indices(kinds[1])[0]
        index = builder.extract_value(args[1], 0) if index_kind is not kinds[1] else args[1]
        return vector.element(_position(context, builder, index_kind, index, vector.length))
    data, shape = _locate(context, builder, kinds, args)
    return (
        borrow(context, builder, _item_type(*kinds), data, shape) if shape else builder.load(data)
    )


def _set_item_type(table: Any, index: Any, value: Any) -> Any:
    is_writable = isinstance(table, TableType) and table.access is not Access.READ
    item = _item_type(table, index) if is_writable else None
    is_row = isinstance(item, VectorType) and is_vector(value)
    return types.none if is_row or (item == types.float64 and is_number(value)) else None


def _set_item(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    data, shape = _locate(context, builder, kinds, args)
    item = Operand(context, builder, kinds[2], args[2])
    if shape:
        require_equal(context, builder, shape[0], item.length)
        Pass(context, builder, [item]).write(same, data)
    else:
        builder.store(item.value, data)
    return context.get_dummy_value()


def _record(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    """An ordinary store first reads the memory that it replaces, and evicts what is in use."""
    if kinds[2] != VectorType(None):
        return _set_item(context, builder, kinds, args)
    rows, columns = table_parts(context, builder, kinds[0], args[0])[1]
    is_wide = builder.icmp_signed(">=", columns, INDEX(WIDE_ROW))
    is_large = builder.icmp_signed(">=", builder.mul(rows, columns), INDEX(LARGE_TABLE))
    with builder.if_else(builder.and_(is_wide, is_large)) as (past_caches, as_usual):
        with past_caches:
            sweep = pass_over(context, builder, kinds[2:], args[2:])
            require_equal(context, builder, columns, sweep.length)
            sweep.stream(_locate(context, builder, kinds, args)[0])
        with as_usual:
            _set_item(context, builder, kinds, args)
    return context.get_dummy_value()


def _move_row(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    data, shape = _locate(context, builder, kinds, args)
    kind = _item_type(*kinds[:2])
    row = borrow(context, builder, kind, data, shape)
    return pass_over(context, builder, [kinds[2], kind], [args[2], row]).overwrite(data)


def _length(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    if isinstance(kinds[0], TableType):
        return table_parts(context, builder, kinds[0], args[0])[1][0]
    return Operand(context, builder, kinds[0], args[0]).length


def _prefetch(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    """Only slices of a size known at compile time are small enough to gain."""
    if isinstance(kinds[0], TableType) and None not in kinds[0].shape[1:]:
        data = _locate(context, builder, kinds, args)[0]
        share = 8 * math.ceil(math.prod(n or 1 for n in kinds[0].shape[1:]) / (8 * 16))
        start = builder.mul(builder.and_(args[2], INDEX(15)), INDEX(share))
        prefetch_lines(builder, builder.gep(data, [start]), share)
    return context.get_dummy_value()


def _keep_spare(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    switch_spare(builder, args[1])
    return context.get_dummy_value()


define(prefetch, lambda *kinds: types.none, _prefetch, 3)
define(operator.getitem, _item_type, _get_item, 2)
define(operator.setitem, _set_item_type, _set_item, 3)
define(record, _set_item_type, _record, 3)
define(keep_spare, lambda *kinds: types.none, _keep_spare, 2)
define(move_row, lambda *kinds: _set_item_type(*kinds) and types.float64, _move_row, 3)
define(len, lambda kind: types.intp, _length, 1)
