"""The NumPy functions that compiled vectors support, each with NumPy's meaning.

Source that does anything else, such as `x[0] = 1`, `x += y` or `x[1:]`, does not compile on
vectors. `Loop` then compiles it on numba's own arrays.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.errors import TypingError
from numba.extending import lower_builtin, overload, overload_method

from .kinds import INDEX, Table, Vector
from .passes import (
    OPERANDS,
    Emit,
    Pass,
    add,
    common_length,
    define,
    llvm,
    multiply,
    refuse_if,
    same,
    subtract,
)
from .sources import INLINED
from .tables import product_type, table_product

_VECTORS = (Vector, Table, types.Array)


def _filled(like: Any, number: float) -> Any:
    return ir.Constant(like.type, [number] * like.type.count)


def _is_float(kind: Any) -> bool:
    return not isinstance(kind, types.Integer) and not getattr(kind, "mask", False)


def _floats(*kinds: Any) -> Any:
    """With no float among its operands, NumPy's result would be whole numbers or logic."""
    return common_length(*kinds) if any(map(_is_float, kinds)) else None


def _logic(*kinds: Any) -> Any:
    return _mask(*kinds) if all(getattr(kind, "mask", False) for kind in kinds) else None


def _choice(condition: Any, a: Any, b: Any) -> Any:
    if _is_float(a) or _is_float(b):
        return common_length(condition, a, b)
    return _logic(a, b) and _mask(condition, a, b)


def _extremum(symbol: str) -> Emit:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        chosen = builder.select(builder.fcmp_ordered(symbol, b, a), b, a)  # keeps a NaN in a
        return builder.select(builder.fcmp_unordered("uno", b, b), b, chosen)

    return emit


_larger, _smaller = _extremum(">"), _extremum("<")


def _clip(builder: Any, a: Any, low: Any, high: Any) -> Any:
    return _smaller(builder, _larger(builder, a, low), high)


def _comparison(symbol: str) -> Emit:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        compare = builder.fcmp_unordered if symbol == "!=" else builder.fcmp_ordered
        return builder.select(compare(symbol, a, b), _filled(a, 1.0), _filled(a, 0.0))

    return emit


def _where(builder: Any, mask: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_unordered("!=", mask, _filled(mask, 0.0)), a, b)


def _sign(builder: Any, a: Any) -> Any:
    one = llvm("copysign")(builder, _filled(a, 1.0), a)
    return builder.select(
        builder.fcmp_ordered("!=", a, _filled(a, 0.0)), one, llvm("fabs")(builder, a)
    )


def _exp(builder: Any, a: Any) -> Any:
    """e^a = 2^k e^r with |r| ≤ ln(2)/2, on all lanes at once; libm would take them one by one."""
    a = _clip(builder, a, _filled(a, -746.0), _filled(a, 710.0))
    shift = _filled(a, 1.5 * 2**52)  # adding it rounds to an integer, left in the low bits
    shifted = add(builder, multiply(builder, a, _filled(a, 1 / math.log(2))), shift)
    k = builder.fsub(shifted, shift)
    r = a
    for part_of_ln2 in (0.6931471803691238, 1.9082149292705877e-10):
        r = subtract(builder, r, multiply(builder, k, _filled(a, part_of_ln2)))
    # The Taylor series of (e^r − 1)/r by Estrin's scheme, whose products run side by side.
    terms, power = [_filled(a, 1 / math.factorial(n)) for n in range(1, 14)], r
    while len(terms) > 1:
        pairs = zip(terms[::2], terms[1::2], strict=False)
        merged = [add(builder, low, multiply(builder, high, power)) for low, high in pairs]
        terms, power = merged + terms[2 * len(merged) :], multiply(builder, power, power)
    result = add(builder, multiply(builder, terms[0], r), _filled(a, 1.0))
    # 2^k as two factors, since k can pass the range of one exponent field.
    integers = ir.VectorType(INDEX, a.type.count)
    biased = builder.sub(builder.bitcast(shifted, integers), builder.bitcast(shift, integers))
    biased = builder.add(biased, integers([2 * 1023] * integers.count))
    half = builder.lshr(biased, integers([1] * integers.count))
    for exponent in (half, builder.sub(biased, half)):
        bits = builder.shl(exponent, integers([52] * integers.count))
        result = builder.fmul(result, builder.bitcast(bits, a.type))
    return result


def _elementwise(function: Any, emit: Emit, arity: int, result_type: Any = _floats) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sweep = Pass(context, builder, signature.args, values, broadcasts=True)
        if not signature.return_type.mask:
            return sweep.map(emit)
        return sweep.map(
            lambda *call: _smaller(builder, x := emit(*call), _filled(x, 1.0))
        )  # True + True

    define(function, result_type, lower, *[OPERANDS] * arity)


def _mask(*kinds: Any) -> Any:
    return (vector := common_length(*kinds)) and Vector(vector.length, mask=True)


_elementwise(operator.add, add, 2, lambda *kinds: _floats(*kinds) or _logic(*kinds))
_elementwise(operator.sub, subtract, 2)
_elementwise(operator.mul, multiply, 2, lambda *kinds: _floats(*kinds) or _logic(*kinds))
_elementwise(operator.truediv, lambda builder, a, b: builder.fdiv(a, b), 2, common_length)
_elementwise(operator.pow, llvm("pow"), 2)
_elementwise(operator.neg, lambda builder, a: builder.fneg(a), 1)
_elementwise(abs, llvm("fabs"), 1)
_elementwise(np.abs, llvm("fabs"), 1)
_elementwise(np.sqrt, llvm("sqrt"), 1)
_elementwise(np.log, llvm("log"), 1)
_elementwise(np.exp, _exp, 1)
_elementwise(np.sign, _sign, 1)
_elementwise(np.maximum, _larger, 2)
_elementwise(np.minimum, _smaller, 2)
_elementwise(np.clip, _clip, 3)
_elementwise(np.where, _where, 3, _choice)
_elementwise(operator.and_, multiply, 2, _logic)
_elementwise(operator.or_, add, 2, _logic)
for _name, _symbol in {
    "lt": "<",
    "le": "<=",
    "gt": ">",
    "ge": ">=",
    "eq": "==",
    "ne": "!=",
}.items():
    _elementwise(getattr(operator, _name), _comparison(_symbol), 2, _mask)


def _sum(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Of one vector's entries, or of two vectors' products. A mask's sum is a whole number."""
    total = Pass(context, builder, signature.args, values).reduce(
        same if len(values) == 1 else multiply
    )
    return context.cast(builder, total, types.float64, signature.return_type)


def _extreme(symbol: str, neutral: float) -> Emit:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        sweep = Pass(context, builder, signature.args, values)
        empty = builder.icmp_signed("==", sweep.length, INDEX(0))
        refuse_if(context, builder, empty, ValueError, "an empty vector has no largest or least")
        # Looking for NaN on the side is quicker than carrying it through every comparison.
        best = sweep.reduce(
            same, lambda b, x, y: b.select(b.fcmp_ordered(symbol, y, x), y, x), neutral
        )
        sizes = sweep.reduce(llvm("fabs"))
        return builder.select(builder.fcmp_unordered("uno", sizes, sizes), sizes, best)

    return lower


def _number(*kinds: Any) -> Any:
    return _floats(*kinds) and types.float64


define(
    np.sum,
    lambda x: common_length(x) and (types.float64 if _is_float(x) else types.intp),
    _sum,
    _VECTORS,
)
define(np.max, _number, _extreme(">", -math.inf), _VECTORS)
define(np.min, _number, _extreme("<", math.inf), _VECTORS)


def _product(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    emit = table_product if isinstance(signature.return_type, Vector) else _sum
    return emit(context, builder, signature, values)


define(
    operator.matmul, lambda a, b: product_type(a, b) or _number(a, b), _product, _VECTORS, _VECTORS
)


def _refuse_identity(*call: Any) -> None:
    raise TypingError("a vector has no identity, so `is` needs numba's own arrays")


def _in_terms_of(function: Any, source: Any) -> None:
    def choose(x: Any, *more: Any) -> Any:
        return source if isinstance(x, Vector | Table) and _floats(x) else None

    overload(function, strict=False, jit_options=INLINED)(choose)


def _on_array(function: Any) -> Any:
    def source(x: Any) -> Any:
        array = np.empty(len(x))
        for i in range(len(x)):
            array[i] = x[i]
        return function(array)

    return source


overload(abs)(lambda x: (lambda x: np.abs(x)) if isinstance(x, types.Array) else None)
_in_terms_of(np.dot, lambda x, y: x @ y)
_in_terms_of(np.linalg.norm, lambda x: np.sqrt(x @ x))
# These make a new array, so they may as well work on a copy that is one of numba's own.
for _function in (np.sort, np.argsort, np.argmax, np.argmin, np.cumsum, np.mean, np.tanh, np.cosh):
    _in_terms_of(_function, _on_array(_function))
for _kind in (Vector, Table):
    for _other in (Vector, Table, types.Array):
        lower_builtin(operator.is_, _kind, _other)(_refuse_identity)
        lower_builtin(operator.is_, _other, _kind)(_refuse_identity)
    overload_method(_kind, "sum", inline="always")(lambda x: lambda x: np.sum(x))
    overload_method(_kind, "max", inline="always")(lambda x: lambda x: np.max(x))
    overload_method(_kind, "min", inline="always")(lambda x: lambda x: np.min(x))
    overload_method(_kind, "copy", inline="always")(
        lambda x: (lambda x: 1.0 * x) if _is_float(x) else None
    )
