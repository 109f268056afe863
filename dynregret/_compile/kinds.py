"""The two numba types that stand in for float64 arrays, and their way to and from Python.

A `Vector` is the result of arithmetic. Nothing can write into it, so if its length is known when
compiling it can live in SIMD registers. A `Table` is an array that Python owns, or a row of one;
as in NumPy, a row is a view.
"""

from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import NativeValue, box, lower_cast, models, register_model, unbox

DOUBLE, INDEX = ir.DoubleType(), ir.IntType(64)
Shape = tuple[int | None, ...]  # None for a size that is known only when running


class Vector(types.Type):
    def __init__(self, length: int | None, mask: bool = False) -> None:
        self.length, self.shape = length, (length,)
        self.mask = mask  # the result of a comparison, held as zeros and ones
        super().__init__(f"{'Mask' if mask else 'Vector'}({length})")

    def unify(self, context: Any, other: Any) -> Any:
        """A view may become a vector, which is a copy, only if nothing can write into it."""
        return self if not self.mask and other == Table(self.shape, False) else None


class Table(types.Type):
    def __init__(self, shape: Shape, writable: bool) -> None:
        self.shape, self.writable = shape, writable
        super().__init__(f"Table({shape}, {writable=})")


def chunks(length: int) -> list[tuple[int, int]]:
    """Split a length into (start, width) registers of 4, 2 and 1 lanes, with no padding."""
    widths = [4] * (length // 4) + [width for width in (2, 1) if length & width]
    return [(sum(widths[:i]), width) for i, width in enumerate(widths)]


@register_model(Vector)
@register_model(Table)
def _model(manager: Any, kind: Any) -> Any:
    if isinstance(kind, Vector) and kind.length:
        registers = [ir.VectorType(DOUBLE, width) for _, width in chunks(kind.length)]
        return models.PrimitiveModel(manager, kind, ir.LiteralStructType(registers))
    members = [
        ("data", types.CPointer(types.float64)),
        ("shape", types.UniTuple(types.intp, len(kind.shape))),
    ]
    memory = [("meminfo", types.MemInfoPointer(types.voidptr))]  # numba counts its references
    return models.StructModel(manager, kind, members + memory * isinstance(kind, Vector))


def load(builder: Any, data: Any, start: Any, width: int) -> Any:
    lanes = ir.VectorType(DOUBLE, width)
    return builder.load(builder.bitcast(builder.gep(data, [start]), lanes.as_pointer()), align=8)


def store(builder: Any, data: Any, start: Any, lanes: Any) -> None:
    builder.store(lanes, builder.bitcast(builder.gep(data, [start]), lanes.type.as_pointer()), 8)


def at_address(context: Any, builder: Any, kind: Any, data: Any, shape: list[Any]) -> Any:
    """The vector or table at `data`, which someone else keeps alive."""
    if isinstance(kind, Vector) and kind.length:
        registers = [load(builder, data, INDEX(i), width) for i, width in chunks(kind.length)]
        return cgutils.make_anonymous_struct(builder, registers)
    struct = cgutils.create_struct_proxy(kind)(context, builder)
    struct.data, struct.shape = data, cgutils.pack_array(builder, shape)
    return struct._getvalue()


def address_of(context: Any, builder: Any, kind: Any, value: Any) -> tuple[Any, list[Any]]:
    """The data and the shape. Registers are put on the stack, which LLVM undoes where it can."""
    if isinstance(kind, Vector) and kind.length:
        data = cgutils.alloca_once(builder, DOUBLE, size=kind.length)
        for i, (start, _) in enumerate(chunks(kind.length)):
            store(builder, data, INDEX(start), builder.extract_value(value, i))
        return data, [INDEX(kind.length)]
    struct = cgutils.create_struct_proxy(kind)(context, builder, value)
    sizes = cgutils.unpack_tuple(builder, struct.shape)
    known = getattr(kind, "shape", [None] * len(sizes))
    return struct.data, [s if n is None else INDEX(n) for s, n in zip(sizes, known, strict=True)]


def new_vector(context: Any, builder: Any, kind: Vector, length: Any) -> tuple[Any, Any]:
    """Memory to fill in, and a function that then gives the vector."""
    if kind.length:
        data = cgutils.alloca_once(builder, DOUBLE, size=kind.length)
        return data, lambda: at_address(context, builder, kind, data, [length])
    struct = cgutils.create_struct_proxy(kind)(context, builder)
    struct.meminfo = context.nrt.meminfo_alloc_aligned(builder, builder.mul(length, INDEX(8)), 64)
    data = context.nrt.meminfo_data(builder, struct.meminfo)
    struct.data = builder.bitcast(data, DOUBLE.as_pointer())
    struct.shape = cgutils.pack_array(builder, [length])
    return struct.data, struct._getvalue


@lower_cast(Table, Vector)
def _read(context: Any, builder: Any, table: Table, vector: Vector, value: Any) -> Any:
    return at_address(context, builder, vector, *address_of(context, builder, table, value))


def _address_of_object(kind: Any, obj: Any, c: Any) -> tuple[Any, list[Any]]:
    array = types.Array(types.float64, len(kind.shape), "C")
    value = c.pyapi.to_native_value(array, obj).value
    c.context.nrt.decref(c.builder, array, value)  # the caller holds the object itself
    return address_of(c.context, c.builder, array, value)


@unbox(Vector)
@unbox(Table)
def _unbox(kind: Any, obj: Any, c: Any) -> Any:
    return NativeValue(at_address(c.context, c.builder, kind, *_address_of_object(kind, obj, c)))


@box(Vector)
@box(Table)
def _box(kind: Any, value: Any, c: Any) -> Any:
    """A copy in np.empty(shape). numba's own way runs Python, which would swallow a Ctrl-C."""
    builder = c.builder
    data, shape = address_of(c.context, builder, kind, value)
    sizes = c.box(types.UniTuple(types.intp, len(shape)), cgutils.pack_array(builder, shape))
    find_module = ir.FunctionType(c.pyapi.pyobj, [c.pyapi.cstring])
    numpy = builder.call(
        cgutils.get_or_insert_function(builder.module, find_module, "PyImport_AddModule"),
        [c.context.insert_const_string(builder.module, "numpy")],
    )
    empty = c.pyapi.object_getattr_string(numpy, "empty")
    obj = c.pyapi.call_function_objargs(empty, [sizes])
    c.pyapi.decref(empty)
    c.pyapi.decref(sizes)
    with cgutils.if_likely(builder, cgutils.is_not_null(builder, obj)):
        target = _address_of_object(kind, obj, c)[0]
        cgutils.memcpy(builder, target, data, reduce(builder.mul, shape))
    c.context.nrt.decref(builder, kind, value)
    return obj


#
