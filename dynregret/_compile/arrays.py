"""Turns vectors into arrays and back: for Python, and for what `operations` does not cover.

A user's call such as np.sort(x) copies the vector into an array, and costs an allocation or two.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import box, intrinsic, lower_cast, overload, overload_attribute

from .lanes import same
from .layout import ARRAY, INDEX, Access, VectorType, borrow, new_array, peek
from .passes import Operand, Pass, require_equal

_FLOAT64 = np.dtype(float).num
_THROUGH_ARRAYS = (
    np.sort, np.argsort, np.argmax, np.argmin, np.cumsum, np.mean, np.prod, np.diff,
    np.array, np.copy, np.zeros_like, np.ones_like, np.empty_like,
    np.tanh, np.cosh, np.log1p, np.sin, np.cos,
)  # fmt: skip


def _is_numbers(kind: Any) -> bool:
    return isinstance(kind, VectorType) and not kind.mask


@box(VectorType)
def _box_vector(kind: VectorType, value: Any, c: Any) -> Any:
    """Through NumPy's C interface: numba's own way runs Python, which would swallow a Ctrl-C."""
    builder, word = c.builder, ir.IntType(32)
    sweep = Pass(c.context, builder, [Operand(c.context, builder, kind, value)])
    shape = cgutils.alloca_once_value(builder, sweep.length)
    arguments = [word(1), shape, shape.type(None), c.pyapi.voidptr(None), word(_FLOAT64), word(8)]
    creator = ir.FunctionType(c.pyapi.pyobj, [argument.type for argument in arguments])
    create = cgutils.get_or_insert_function(builder.module, creator, "numba_ndarray_new")
    obj = builder.call(create, arguments)
    with cgutils.if_likely(builder, cgutils.is_not_null(builder, obj)):
        sweep.write(same, peek(obj, 1, c).data)
    c.context.nrt.decref(builder, kind, value)
    return obj


@intrinsic
def _as_array(typing_context: Any, kind: Any) -> Any:
    def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        sweep = Pass(context, builder, [Operand(context, builder, kind, args[0])])
        array = new_array(context, builder, sweep.length)
        sweep.write(same, array.data)
        return array._getvalue()

    return ARRAY(kind), lower


@lower_cast(types.Array, VectorType)
def _as_vector(context: Any, builder: Any, source: Any, kind: VectorType, value: Any) -> Any:
    """A cast borrows its argument's reference, so the vector shares the array's memory."""
    array = context.make_array(source)(context, builder, value)
    vector = borrow(context, builder, VectorType(None), array.data, [array.nitems])
    if kind.length is None:
        return builder.insert_value(vector, array.meminfo, 0)
    require_equal(context, builder, array.nitems, INDEX(kind.length))
    return borrow(context, builder, kind, array.data, [array.nitems])


@lower_cast(VectorType, VectorType)
def _read_view(context: Any, builder: Any, source: Any, kind: VectorType, value: Any) -> Any:
    view = Operand(context, builder, source, value)
    return borrow(context, builder, kind, view.data, [view.length])


def _through_array(function: Any) -> None:
    @overload(function, strict=False)
    def on_vector(x: Any) -> Any:
        return (lambda x: function(_as_array(x))) if _is_numbers(x) else None


for _function in _THROUGH_ARRAYS:
    _through_array(_function)


@overload(operator.getitem, strict=False)
def _slice(x: Any, index: Any) -> Any:
    if _is_numbers(x) and x.view is not Access.SHARE and isinstance(index, types.SliceType):
        return lambda x, index: _as_array(x)[index]
    return None


@overload(np.linalg.norm, strict=False, jit_options={"forceinline": True})
def _norm(x: Any) -> Any:
    return (lambda x: np.sqrt(x @ x)) if _is_numbers(x) else None


overload_attribute(VectorType, "size", inline="always")(lambda x: lambda x: len(x))
overload_attribute(VectorType, "shape", inline="always")(lambda x: lambda x: (len(x),))
