"""Objects in compiled code: attributes are copied into a struct, and method calls are inlined."""

import inspect
import itertools
from functools import cache
from types import CellType, FunctionType
from typing import Any, ClassVar, NamedTuple

import numba
import numpy as np
from numba.core import cgutils, types
from numba.core.imputils import impl_ret_borrowed, lower_builtin, lower_constant
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr
from numba.extending import (
    NativeValue,
    lower_getattr_generic,
    models,
    register_model,
    typeof_impl,
    unbox,
)

from .inlining import INLINED, inlined_type
from .layout import DOUBLE, INDEX, Access, TableType, VectorType, array_type, borrow, table_parts


class Piece:
    """An object whose methods can run inside a compiled loop.

    The package's own pieces always do. A subclass from elsewhere runs as plain Python unless its
    own body sets `compiled = True`.
    """

    compiled: ClassVar[bool] = False
    # The attributes that compiled methods read; None means every number, array and piece.
    fields: ClassVar[tuple[str, ...] | None] = None
    writable: ClassVar[bool] = False  # whether compiled methods write into its tables
    writes_state: ClassVar[bool] = False  # and into those of a tuple that follows it in a call


def is_built_in(cls_or_function: Any) -> bool:
    return bool(cls_or_function.__module__.startswith("dynregret."))


@cache
def _serial_number(owner: Any, counter: Any = itertools.count()) -> int:  # noqa: B008
    return int(next(counter))


class PieceType(types.Type):
    """`functions` are attributes that hold a user's jitted function; they are part of the type."""

    def __init__(
        self,
        cls: type,
        members: tuple[tuple[str, Any], ...],
        functions: tuple[tuple[str, Any], ...],
        fixed: tuple[int, ...] | None,
    ) -> None:
        self.cls, self.functions = cls, dict(functions)
        self.members = {name: _as_attribute(kind) for name, kind in members}
        self.fixed = fixed
        name = f"{cls.__module__}.{cls.__qualname__}"
        if functions or not is_built_in(cls):
            # A re-run cell makes a new class under the old name, and must not get the old code.
            name += f"#{_serial_number((cls, functions, fixed))}"
        super().__init__(f"{name}({', '.join(f'{field}: {kind}' for field, kind in members)})")


def _as_attribute(kind: Any) -> Any:
    """A short vector stays in memory, where one entry is cheap to pick."""
    is_short = isinstance(kind, VectorType) and kind.in_registers
    return VectorType(kind.length, view=Access.READ) if is_short else kind


def _held_as(kind: Any) -> Any:
    """A piece borrows its vectors, so that passing it on counts no references."""
    return TableType((kind.length,), Access.READ) if isinstance(kind, VectorType) else kind


@register_model(PieceType)
def _piece_model(manager: Any, piece: PieceType) -> Any:
    members = [(f"field_{name}", _held_as(kind)) for name, kind in piece.members.items()]
    return models.StructModel(manager, piece, members or [("unused", types.int8)])


@unbox(PieceType)
def _unbox_piece(piece: PieceType, obj: Any, c: Any) -> Any:
    struct = c.context.make_helper(c.builder, piece)
    failed = cgutils.false_bit
    for name, kind in piece.members.items():
        attribute = c.pyapi.object_getattr_string(obj, name)
        native = c.unbox(_held_as(kind), attribute)
        c.pyapi.decref(attribute)
        setattr(struct, f"field_{name}", native.value)
        failed = c.builder.or_(failed, native.is_error)
    return NativeValue(struct._getvalue(), is_error=failed)


class _Constant(NamedTuple):
    array: Any
    kind: Any


@typeof_impl.register(_Constant)
def _constant_type(constant: _Constant, context: Any) -> Any:
    return constant.kind


@lower_constant(VectorType)
@lower_constant(TableType)
def _lower_constant(context: Any, builder: Any, kind: Any, constant: _Constant) -> Any:
    address = context.add_dynamic_addr(builder, constant.array.ctypes.data, info="array")
    shape = [INDEX(size) for size in constant.array.shape]
    return borrow(context, builder, kind, builder.bitcast(address, DOUBLE.as_pointer()), shape)


@cache
def _jitted(function: Any, fixed: tuple[int, ...] | None) -> Any:
    """Compile a user's function, reading the float arrays it closes over as vectors and tables."""

    def adopt(value: Any) -> Any:
        if fixed is None or not isinstance(value, np.ndarray) or value.dtype != np.float64:
            return value
        shape = tuple(size if size and size in fixed else None for size in value.shape)
        return _Constant(np.ascontiguousarray(value), array_type(shape)) if shape else value

    names = function.__globals__
    adopted = {name: adopt(names[name]) for name in function.__code__.co_names if name in names}
    cells = tuple(CellType(adopt(cell.cell_contents)) for cell in function.__closure__ or ())
    copy = FunctionType(function.__code__, names | adopted, None, function.__defaults__, cells)
    return numba.njit(**INLINED)(copy)


def _callee(piece: PieceType, name: str) -> tuple[Any, int]:
    """The compiled function behind `piece.name(...)`, and 1 if it takes no `self`."""
    if name in piece.functions:
        return types.Dispatcher(_jitted(piece.functions[name].py_func, piece.fixed)), 1
    method = getattr(piece.cls, name)
    if is_built_in(method):
        return inlined_type(method), 0
    return types.Dispatcher(_jitted(method, piece.fixed)), 0


@cache
def _method_template(name: str) -> Any:
    def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        callee, skip = _callee(sig.args[0], name)
        inner = callee.get_call_type(context.typing_context, sig.args[skip:], {})
        call = context.get_function(callee, inner)
        context.add_linking_libs(getattr(call, "libs", ()))
        return call(builder, args[skip:])

    class Template(AbstractTemplate):
        key = staticmethod(lower)

        def generic(self, args: Any, kws: Any) -> Any:
            if kws:
                return None
            callee, skip = _callee(self.this, name)
            kinds = (self.this, *map(types.unliteral, args))
            inner = callee.get_call_type(self.context, kinds[skip:], {})
            return signature(inner.return_type, *kinds[1:], recvr=self.this)

    lower_builtin(lower, types.VarArg(types.Any))(lower)
    return Template


@infer_getattr
class _PieceAttributes(AttributeTemplate):
    key = PieceType

    def generic_resolve(self, piece: PieceType, name: str) -> Any:
        if name in piece.members:
            return piece.members[name]
        if name in piece.functions or inspect.isfunction(getattr(piece.cls, name, None)):
            return types.BoundFunction(_method_template(name), piece)
        return None


@lower_getattr_generic(PieceType)
def _get_attribute(context: Any, builder: Any, piece: PieceType, value: Any, name: str) -> Any:
    kind = piece.members[name]
    member = getattr(context.make_helper(builder, piece, value), f"field_{name}")
    if isinstance(kind, VectorType):
        data, shape = table_parts(context, builder, _held_as(kind), member)
        return borrow(context, builder, kind, data, shape)
    return impl_ret_borrowed(context, builder, kind, member)
