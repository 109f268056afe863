"""The package's own functions, as calls that vanish into the compiled loop.

numba would optimise each one and make machine code of it, and do so again inside every caller.
Here that waits until the loop has taken them all in.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from numba.core import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_internal
from numba.core.imputils import lower_builtin
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global

Function = TypeVar("Function", bound=Callable[..., Any])
INLINED = {
    "forceinline": True,
    "error_model": "numpy",
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}


class _ForLinking(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


@cache
def _compiled(function: Any, kinds: tuple[Any, ...]) -> Any:
    flags, target = Flags(), cpu_target.target_context
    for name, value in (INLINED | {"nrt": True, "no_compile": True}).items():
        setattr(flags, name, value)
    library = _ForLinking(target.codegen(), function.__name__)
    return compile_internal(
        cpu_target.typing_context, target, library, function, kinds, None, flags, {}
    )


@cache
def inlined_type(function: Any) -> Any:
    """What numba needs to call `function`."""

    def lower(context: Any, builder: Any, sig: Any, args: Any) -> Any:
        compiled = _compiled(function, sig.args)
        context.add_linking_libs([compiled.library])
        return context.call_internal(builder, compiled.fndesc, sig, args)

    class Template(AbstractTemplate):
        key = staticmethod(lower)

        def generic(self, args: Any, kws: Any) -> Any:
            return None if kws else _compiled(function, tuple(map(types.unliteral, args))).signature

    lower_builtin(lower, types.VarArg(types.Any))(lower)
    return types.Function(Template)


def inline(function: Function) -> Function:
    """Let compiled methods call a plain function."""
    infer_global(function, inlined_type(function))
    return function
