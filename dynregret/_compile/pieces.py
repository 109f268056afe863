"""Objects in compiled code: attributes are copied into a struct, and method calls are inlined."""

import inspect
import sys
from collections.abc import Callable
from contextlib import ExitStack
from functools import cache, wraps
from typing import Any, ClassVar, TypeVar

import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import (
    NativeValue,
    intrinsic,
    make_attribute_wrapper,
    models,
    overload,
    overload_method,
    register_jitable,
    register_model,
    unbox,
)

from .sources import CHECKED, INLINED

Function = TypeVar("Function", bound=Callable[..., Any])
Object = TypeVar("Object")


class Piece:
    """An object whose methods run inside a compiled loop, if its class's own body asks for it."""

    compiled: ClassVar[bool] = False
    # Attributes that compiled code reads. Without a list, those that its methods mention.
    fields: tuple[str, ...] = ()
    writable: ClassVar[bool] = False  # whether compiled methods write into its arrays
    black_box = False  # whether it holds a user's functions


def is_built_in(cls: type) -> bool:
    """Whether a class is the package's own. Its source is then fixed, and tested."""
    name = cls.__module__
    return name.startswith("dynregret.") and getattr(sys.modules.get(name), cls.__name__, 0) is cls


def built_in_ancestor(cls: type) -> type:
    """The nearest of the package's own classes that this one is, or inherits from."""
    return next(base for base in cls.__mro__ if is_built_in(base))


def inline(function: Function) -> Function:
    """Let compiled methods call a plain function."""
    return register_jitable(**INLINED)(function)  # type: ignore[no-any-return]


def class_attributes(cls: type) -> dict[str, Any]:
    """Those of the class and its parents, without running any property."""
    return {name: item for owner in reversed(cls.__mro__) for name, item in vars(owner).items()}


def methods_of(cls: type) -> dict[str, Any]:
    """Those that compiled code may call. `begin` and `tuned` always run as Python."""
    return {
        name: item
        for name, item in class_attributes(cls).items()
        if inspect.isfunction(item) and not name.startswith("__") and name not in ("begin", "tuned")
    }


class PieceType(types.Type):
    """Each class of piece gets a subclass of this, on which its methods are registered."""

    def __init__(self, cls: type, members: tuple[tuple[str, Any], ...], own: Any) -> None:
        self.cls, self.members, self.own = cls, dict(members), own
        # A re-run cell makes a new class under the old name, and must not get the old code.
        serial = "" if is_built_in(cls) else f"#{id(type(self))}"
        super().__init__(f"{cls.__name__}{serial}({self.members})")

    def __reduce__(self) -> tuple[Any, ...]:  # for numba's disk cache
        return piece_type, (self.cls, tuple(self.members.items()), self.own)


def piece_type(cls: type, members: tuple[tuple[str, Any], ...], own: Any) -> PieceType:
    """`own` pairs the name of each method that a user wrote with its `snapshot`."""
    return _registered(cls, tuple(dict(members)), own)(cls, members, own)


@cache
def _registered(cls: type, names: tuple[str, ...], own: Any) -> type[PieceType]:
    kind: Any = type(cls.__name__, (PieceType,), {})
    register_model(kind)(_model)
    for name in names:
        make_attribute_wrapper(kind, f"field_{name}", name)
    for name, method in (methods_of(cls) | {n: jitted.py_func for n, jitted in own}).items():
        if name not in names:
            options = CHECKED if name in dict(own) else INLINED
            overload_method(kind, name, strict=False, jit_options=options)(_choosing(method))
    return kind  # type: ignore[no-any-return]


def _choosing(method: Any) -> Any:
    """What `overload_method` wants: a function with the same parameters, that picks the source."""
    return wraps(method)(lambda *kinds, **keywords: method)


def _model(manager: Any, piece: PieceType) -> Any:
    members = [(f"field_{name}", kind) for name, kind in piece.members.items()]
    return models.StructModel(manager, piece, members or [("unused", types.int8)])


@unbox(PieceType)
def _unbox(piece: PieceType, obj: Any, c: Any) -> Any:
    builder = c.builder
    struct = cgutils.create_struct_proxy(piece)(c.context, builder)
    failed = cgutils.alloca_once_value(builder, cgutils.true_bit)
    with ExitStack() as stack:
        for name, kind in piece.members.items():
            attribute = c.pyapi.object_getattr_string(obj, name)
            with cgutils.early_exit_if_null(builder, stack, attribute):
                pass
            native = c.unbox(kind, attribute)
            c.pyapi.decref(attribute)  # the piece itself holds it
            with cgutils.early_exit_if(builder, stack, native.is_error):
                pass
            setattr(struct, f"field_{name}", native.value)
        builder.store(cgutils.false_bit, failed)
    return NativeValue(struct._getvalue(), builder.load(failed))


# Three things that Python does in a line, and that compiled code must settle by type.


def with_step(learner: Object, steps: Any, index: int) -> Object:
    """The learner with steps[index] as its `step_size`; or as it is, if `steps` is one number."""
    if not isinstance(steps, np.ndarray):
        return learner
    changed = object.__new__(type(learner))
    vars(changed).update(vars(learner), step_size=steps[index])
    return changed


@overload(with_step, strict=False, jit_options=INLINED)
def _with_step(learner: Any, steps: Any, index: Any) -> Any:
    if isinstance(steps, types.Number):
        return lambda learner, steps, index: learner
    return lambda learner, steps, index: _replace_step(learner, steps[index])


@intrinsic
def _replace_step(typing_context: Any, piece: PieceType, step: Any) -> Any:
    result = piece_type(piece.cls, tuple((piece.members | {"step_size": step}).items()), piece.own)

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        old = cgutils.create_struct_proxy(piece)(context, builder, values[0])
        new = cgutils.create_struct_proxy(result)(context, builder)
        for name in map("field_{}".format, result.members):
            setattr(new, name, values[1] if name == "field_step_size" else getattr(old, name))
        context.nrt.incref(builder, result, new._getvalue())
        return new._getvalue()

    return result(piece, step), lower


def named_like(example: Any, parts: Any) -> Any:
    """The tuple `parts` with the names of `example`, if that is a NamedTuple of its length."""
    fits = type(parts) is tuple and hasattr(example, "_make") and len(parts) == len(example)
    return example._make(parts) if fits else parts


@overload(named_like, strict=False, jit_options=INLINED)
def _named_like(example: Any, parts: Any) -> Any:
    if not isinstance(example, types.BaseNamedTuple) or len(example) != len(parts):
        return lambda example, parts: parts
    cls = example.instance_class
    return lambda example, parts: cls(*parts)


def unnamed(state: Object) -> Object:
    """In compiled code, a plain tuple: numba lets only those change their types in a loop."""
    return state


overload(unnamed, strict=False, inline="always")(lambda state: lambda state: state[:])
