"""Teaches numba a function for vectors and tables, and leaves its own arrays to it."""

from collections.abc import Callable
from typing import Any

from numba.core import types
from numba.core.imputils import lower_builtin
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import overload

from .inlining import Function
from .lanes import Emit
from .layout import TableType, VectorType
from .passes import Operand, Pass


def define(function: Any, result_type: Callable[..., Any], emit: Emit, arity: int) -> None:
    """Teach numba `function` for the argument types that `result_type` accepts."""

    def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        return emit(context, builder, sig.args, args)

    class Template(AbstractTemplate):
        key = function

        def get_impl_key(self, sig: Any) -> Any:
            return lower  # a key of its own keeps numba's other versions out of the way

        def generic(self, args: Any, kws: Any) -> Any:
            # On its own arrays, numba's version of a NumPy function stays in charge.
            fits = _any_is_ours(args) and not kws and len(args) == arity
            result = result_type(*args) if fits else None
            return None if result is None else signature(result, *args)

    infer_global(function, types.Function(Template))
    lower_builtin(lower, *[types.Any] * arity)(lower)


def primitive(function: Function) -> Function:
    """Decorates a function that `define` speeds up on vectors; on arrays its source is used."""

    @overload(function, strict=False)
    def on_arrays(*kinds: Any) -> Any:
        return None if _any_is_ours(kinds) else function

    return function


def _any_is_ours(kinds: Any) -> bool:
    return any(isinstance(kind, VectorType | TableType) for kind in kinds)


def is_number(kind: Any) -> bool:
    return isinstance(kind, types.Integer | types.Float | types.Boolean)


def is_vector(kind: Any) -> bool:
    if isinstance(kind, types.Array):
        return (kind.dtype, kind.ndim, kind.layout) == (types.float64, 1, "C")
    return isinstance(kind, VectorType)


def pass_over(context: Any, builder: Any, kinds: Any, args: Any) -> Pass:
    operands = [Operand(context, builder, k, value) for k, value in zip(kinds, args, strict=True)]
    return Pass(context, builder, operands)
