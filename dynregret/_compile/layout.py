"""How float64 arrays are held in compiled code, and how they cross to and from Python.

A vector is an immutable value. If its length is known at compile time it lives in SIMD registers.
Otherwise it is a buffer times a scale, so that `a * x` costs no pass over memory. A table is a
borrowed array whose rows are vectors; it has no reference count to maintain.
"""

import math
from enum import Enum, auto
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import NativeValue, box, models, register_model, unbox
from numba.np.arrayobj import populate_array

from .buffers import count_without_locks, take

DOUBLE = ir.DoubleType()
INDEX = ir.IntType(64)
ARRAY = types.Array(types.float64, 1, "C")
MEMINFO = types.MemInfoPointer(types.voidptr)
Shape = tuple[int | None, ...]


class Access(Enum):
    READ = auto()  # a piece's own data
    WRITE = auto()  # the package's source, which never uses a row after overwriting it
    SHARE = auto()  # a user's source, for which a row must be a view, as in NumPy


class VectorType(types.Type):
    def __init__(self, length: int | None, mask: bool = False, view: Access | None = None) -> None:
        self.length = length
        self.mask = mask  # the result of a comparison, held as zeros and ones
        self.view = view  # if set, it stays in someone else's memory and is read at each use
        self.in_registers = length is not None and not view
        super().__init__(f"{view.name if view else 'Mask' if mask else 'Vector'}({length})")

    def unify(self, context: Any, other: Any) -> Any:
        """What is a vector on one branch may be an array or a piece's own data on another."""
        value = VectorType(self.length)
        alike = (value, VectorType(self.length, view=Access.READ), ARRAY)
        return value if self in alike and other in alike else None


class TableType(types.Type):
    """Sizes, and whether there are any rows, are None unless known at compile time."""

    def __init__(self, shape: Shape, access: Access, empty: bool | None = None) -> None:
        self.shape, self.access, self.empty = shape, access, empty
        super().__init__(f"Table({shape}, {access.name}, {empty=})")

    def part(self, axes: int) -> Any:
        """The type of what this many indices pick."""
        rest = self.shape[axes:]
        if len(rest) == 1:
            return VectorType(rest[0], view=self.access if self.access is Access.SHARE else None)
        return TableType(rest, self.access) if rest else types.float64


def array_type(shape: Shape, access: Access = Access.READ, empty: bool | None = None) -> Any:
    return VectorType(shape[0]) if len(shape) == 1 else TableType(shape, access, empty)


def chunks(length: int) -> list[tuple[int, int]]:
    """Split a length into (start, width) registers of 4, 2 and 1 lanes, with no padding."""
    widths = [4] * (length // 4) + [width for width in (2, 1) if length & width]
    return [(sum(widths[:i]), width) for i, width in enumerate(widths)]


def registers_type(length: int) -> Any:
    return ir.LiteralStructType([ir.VectorType(DOUBLE, width) for _, width in chunks(length)])


class _BufferModel(models.StructModel):
    def traverse(self, builder: Any) -> Any:
        """numba calls this just before it emits a count."""
        count_without_locks(builder.module)
        return super().traverse(builder)


@register_model(VectorType)
def _vector_model(manager: Any, vector: VectorType) -> Any:
    if vector.length is not None and vector.in_registers:
        return models.PrimitiveModel(manager, vector, registers_type(vector.length))
    members = [
        ("meminfo", MEMINFO),
        ("data", types.CPointer(types.float64)),
        ("length", types.intp),
        ("scale", types.float64),
        ("squares", types.float64),  # the squared norm, or NaN if it is not known
    ]
    return _BufferModel(manager, vector, members)


@register_model(TableType)
def _table_model(manager: Any, table: TableType) -> Any:
    members = [
        ("data", types.CPointer(types.float64)),
        ("shape", types.UniTuple(types.intp, len(table.shape))),
        ("parent", types.voidptr),
    ]
    return models.StructModel(manager, table, members)


def load(builder: Any, data: Any, start: Any, width: int) -> Any:
    lanes = ir.VectorType(DOUBLE, width)
    return builder.load(builder.bitcast(builder.gep(data, [start]), lanes.as_pointer()), align=8)


def store(builder: Any, data: Any, start: Any, lanes: Any, align: int = 8) -> Any:
    pointer = builder.bitcast(builder.gep(data, [start]), lanes.type.as_pointer())
    return builder.store(lanes, pointer, align=align)


def prefetch_lines(builder: Any, data: Any, count: int) -> None:
    """A hint that this many numbers will be read soon. Any address is safe."""
    word = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [data.type, word, word, word])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    for offset in range(0, count, 8):
        builder.call(hint, [builder.gep(data, [INDEX(offset)]), word(0), word(2), word(1)])


def pack(builder: Any, registers: list[Any]) -> Any:
    return cgutils.make_anonymous_struct(builder, registers)


def allocate(context: Any, builder: Any, length: Any) -> Any:
    """A new vector of run-time length, as a struct whose `data` is still to be filled."""
    vector = context.make_helper(builder, VectorType(None))
    vector.meminfo = take(context, builder, builder.mul(length, INDEX(8)))
    vector.data = builder.bitcast(
        context.nrt.meminfo_data(builder, vector.meminfo), DOUBLE.as_pointer()
    )
    vector.length = length
    vector.scale, vector.squares = DOUBLE(1.0), DOUBLE(math.nan)
    return vector


def borrow(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    """The vector or table at `data`, which someone else keeps alive."""
    if isinstance(kind, VectorType) and kind.length is not None and kind.in_registers:
        return pack(builder, [load(builder, data, INDEX(i), w) for i, w in chunks(kind.length)])
    view = context.make_helper(builder, kind)
    view.data = data
    if isinstance(kind, VectorType):
        view.length = shape[0]
        view.scale, view.squares = DOUBLE(1.0), DOUBLE(math.nan)
    else:
        view.shape = cgutils.pack_array(builder, shape)
    return view._getvalue()


def table_parts(context: Any, builder: Any, kind: TableType, value: Any) -> tuple[Any, list[Any]]:
    """The data pointer and the shape, with constants where the type knows them."""
    table = context.make_helper(builder, kind, value)
    sizes = cgutils.unpack_tuple(builder, table.shape)
    if kind.empty is not None:  # then LLVM can drop a branch on it, and hoist what that guarded
        positive = builder.select(builder.icmp_signed(">", sizes[0], INDEX(0)), sizes[0], INDEX(1))
        sizes[0] = INDEX(0) if kind.empty else positive
    return table.data, [
        s if n is None else INDEX(n) for s, n in zip(sizes, kind.shape, strict=True)
    ]


def peek(obj: Any, ndim: int, c: Any) -> Any:
    """An ndarray's pointer and shape, without a reference: the caller keeps it alive."""
    array = c.context.make_array(types.Array(types.float64, ndim, "C"))(c.context, c.builder)
    adaptor = ir.FunctionType(ir.IntType(32), [c.pyapi.pyobj, c.pyapi.voidptr])
    c.builder.call(
        cgutils.get_or_insert_function(c.builder.module, adaptor, "numba_adapt_ndarray"),
        [obj, c.builder.bitcast(array._getpointer(), c.pyapi.voidptr)],
    )
    return array


@unbox(VectorType)
@unbox(TableType)
def _unbox_array(kind: Any, obj: Any, c: Any) -> Any:
    array = peek(obj, len(kind.shape) if isinstance(kind, TableType) else 1, c)
    shape = cgutils.unpack_tuple(c.builder, array.shape)
    value = borrow(c.context, c.builder, kind, array.data, shape)
    if isinstance(kind, TableType):
        value = c.builder.insert_value(value, c.builder.bitcast(obj, c.pyapi.voidptr), 2)
    return NativeValue(value)


@box(TableType)
def _box_table(kind: TableType, value: Any, c: Any) -> Any:
    parent = c.builder.bitcast(c.context.make_helper(c.builder, kind, value).parent, c.pyapi.pyobj)
    with c.builder.if_else(cgutils.is_null(c.builder, parent)) as (is_slice, is_whole):
        with is_slice:
            c.pyapi.err_set_string("PyExc_TypeError", "a state cannot keep a slice of a 3-D array")
        with is_whole:
            c.pyapi.incref(parent)
    return parent


def new_array(context: Any, builder: Any, length: Any) -> Any:
    """One of numba's own arrays, as a struct whose `data` is still to be filled."""
    vector = allocate(context, builder, length)
    array = context.make_array(ARRAY)(context, builder)
    return populate_array(array, vector.data, [length], [INDEX(8)], INDEX(8), vector.meminfo)
