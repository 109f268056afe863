"""The memory behind vectors of run-time length: numba's reference-counted buffers, made cheap.

numba counts references with atomic instructions, each of which waits for all earlier stores to
reach memory. No buffer of a compiled loop is ever seen by a second thread, so ours take no lock.
A thread can also keep the last buffer that it freed, and so skip the next malloc.
"""

import ctypes
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils
from numba.core.runtime.nrtdynmod import incref_decref_ty

WORD, POINTER = cgutils.intp_t, cgutils.voidptr_t
_COUNT, _DESTRUCTOR, _SIZE = 0, 1, 4  # words of numba's MemInfo
_OFF, _EMPTY = 0, 1  # what a thread's slot holds, if not a spare buffer

_new_key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
_SLOT_KEY = _new_key()
ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(_SLOT_KEY))
binding.add_symbol("dynregret_slot_key", _SLOT_KEY)  # by name, so that cached code finds it too


def take(context: Any, builder: Any, size: Any) -> Any:
    """A buffer of this many bytes, with one reference."""
    spare, found = _slot(builder), cgutils.alloca_once_value(builder, POINTER(None))
    with builder.if_then(_is_buffer(builder, spare)):
        fits = builder.icmp_unsigned("==", builder.load(_word(builder, spare, _SIZE)), size)
        with builder.if_then(fits):
            _set_slot(builder, WORD(_EMPTY).inttoptr(POINTER))
            builder.store(WORD(1), _word(builder, spare, _COUNT))
            builder.store(spare, found)
    with builder.if_then(cgutils.is_null(builder, builder.load(found))):
        builder.store(context.nrt.meminfo_alloc_aligned(builder, size, 64), found)
    return builder.load(found)


def switch_spare(builder: Any, on: Any) -> None:
    state = builder.select(on, WORD(_EMPTY), WORD(_OFF))
    _replace_spare(builder, _slot(builder), builder.inttoptr(state, POINTER))


def count_without_locks(module: Any) -> None:
    """Give the module private versions of numba's two counting functions."""

    def count(builder: Any, buffer: Any, change: int) -> None:
        with builder.if_then(cgutils.is_not_null(builder, buffer)):
            word = _word(builder, buffer, _COUNT)
            left = builder.add(builder.load(word), WORD(change))
            builder.store(left, word)
            if change < 0:
                with builder.if_then(cgutils.is_scalar_zero(builder, left)):
                    builder.call(release, [buffer])

    release = _private(module, "dynregret_release", _release)
    release.attributes.add("noinline")
    _private(module, "NRT_incref", partial(count, change=1))
    _private(module, "NRT_decref", partial(count, change=-1))


def _private(module: Any, name: str, emit: Callable[..., None]) -> Any:
    function = cgutils.get_or_insert_function(module, incref_decref_ty, name)
    if function.is_declaration:
        function.linkage = "internal"
        builder = ir.IRBuilder(function.append_basic_block())
        emit(builder, *function.args)
        builder.ret_void()
    return function


def _release(builder: Any, buffer: Any) -> None:
    spare = _slot(builder)
    is_plain = cgutils.is_scalar_zero(builder, builder.load(_word(builder, buffer, _DESTRUCTOR)))
    with builder.if_else(builder.and_(is_plain, cgutils.is_not_null(builder, spare))) as branches:
        with branches[0]:
            _replace_spare(builder, spare, buffer)
        with branches[1]:
            _free(builder, buffer)


def _replace_spare(builder: Any, old: Any, new: Any) -> None:
    _set_slot(builder, new)
    with builder.if_then(_is_buffer(builder, old)):
        _free(builder, old)


def _free(builder: Any, buffer: Any) -> None:
    _call(builder, "NRT_MemInfo_call_dtor", ir.VoidType(), buffer)


def _is_buffer(builder: Any, spare: Any) -> Any:
    return builder.icmp_unsigned(">", builder.ptrtoint(spare, WORD), WORD(_EMPTY))


def _word(builder: Any, buffer: Any, index: int) -> Any:
    return builder.gep(builder.bitcast(buffer, WORD.as_pointer()), [WORD(index)])


def _slot(builder: Any) -> Any:
    return _call(builder, "PyThread_tss_get", POINTER, _key(builder.module))


def _set_slot(builder: Any, value: Any) -> None:
    _call(builder, "PyThread_tss_set", ir.IntType(32), _key(builder.module), value)


def _key(module: Any) -> Any:
    name = "dynregret_slot_key"
    return module.globals.get(name) or ir.GlobalVariable(module, ir.IntType(8), name)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)
