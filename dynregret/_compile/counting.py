"""Reference counts without locks.

numba counts references with atomic instructions, each of which waits for all earlier stores to
reach memory. No buffer of a compiled loop is ever seen by a second thread, so that wait is wasted.
"""

from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.core.runtime.nrtdynmod import incref_decref_ty


def count_without_locks(module: Any) -> None:
    """Give the module private versions of numba's two counting functions."""
    for name, change in (("NRT_incref", 1), ("NRT_decref", -1)):
        function = cgutils.get_or_insert_function(module, incref_decref_ty, name)
        if not function.is_declaration:
            return
        function.linkage = "internal"
        builder, (meminfo,) = ir.IRBuilder(function.append_basic_block()), function.args
        with builder.if_then(cgutils.is_not_null(builder, meminfo)):
            slot = builder.bitcast(meminfo, cgutils.intp_t.as_pointer())  # the count comes first
            count = builder.add(builder.load(slot), cgutils.intp_t(change))
            builder.store(count, slot)
            if change < 0:
                with builder.if_then(cgutils.is_scalar_zero(builder, count)):
                    release = "NRT_MemInfo_call_dtor"
                    builder.call(
                        cgutils.get_or_insert_function(module, incref_decref_ty, release), [meminfo]
                    )
        builder.ret_void()
