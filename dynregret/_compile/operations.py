"""The part of NumPy's arithmetic that compiled vectors and tables support.

Nothing here changes a vector in place, so `x[0] = 1` and `x += y` do not compile: source that
needs them is compiled on numba's own arrays instead (see `loops`).
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import overload_method

from .._support.inputs import Array
from .lanes import Emit, add, filled, intrinsic, multiply, same, subtract
from .layout import DOUBLE, INDEX, TableType, VectorType
from .matrices import Matrix
from .overloads import define, is_number, is_vector, pass_over, primitive
from .passes import Operand


@primitive
def squared_distance(x: Array, y: Array) -> float:
    """‖x − y‖², in one pass when compiled."""
    difference = x - y
    return float(difference @ difference)


@primitive
def symmetric_product(matrix: Array, x: Array) -> Array:
    """matrix @ x, for a finite symmetric matrix that the loop does not change."""
    return matrix @ x


def _common_type(*kinds: Any, mask: bool = False) -> Any:
    lengths = {getattr(kind, "length", None) for kind in kinds} - {None}
    # NumPy's arithmetic on booleans alone is logic, which zeros and ones would get wrong.
    logical = all(getattr(kind, "mask", isinstance(kind, types.Boolean)) for kind in kinds)
    if len(lengths) > 1 or logical or not all(is_number(k) or is_vector(k) for k in kinds):
        return None
    return VectorType(lengths.pop() if lengths else None, mask)


# Elementwise operations


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), b, a)  # a NaN in `a` stays


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), b, a)


def _comparison(symbol: str) -> Emit:
    def emit(builder: Any, a: Any, b: Any) -> Any:
        return builder.select(builder.fcmp_ordered(symbol, a, b), filled(a, 1.0), filled(a, 0.0))

    return emit


def _where(builder: Any, mask: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_unordered("!=", mask, filled(mask, 0.0)), a, b)


def _sign(builder: Any, a: Any) -> Any:
    one = intrinsic("copysign")(builder, filled(a, 1.0), a)
    return builder.select(builder.fcmp_ordered("!=", a, filled(a, 0.0)), one, a)


def _exp(builder: Any, a: Any) -> Any:
    """e^a = 2^k e^r with |r| ≤ ln(2)/2, on all lanes at once; libm would take them one by one."""
    a = _smaller(builder, _larger(builder, a, filled(a, -746.0)), filled(a, 710.0))
    shift = filled(a, 1.5 * 2**52)  # adding it rounds to an integer, left in the low bits
    shifted = add(builder, multiply(builder, a, filled(a, 1 / math.log(2))), shift)
    k = builder.fsub(shifted, shift)
    r = a
    for part_of_ln2 in (0.6931471803691238, 1.9082149292705877e-10):
        r = subtract(builder, r, multiply(builder, k, filled(a, part_of_ln2)))
    # The Taylor series of (e^r − 1)/r by Estrin's scheme, whose products run side by side.
    terms, power = [filled(a, 1 / math.factorial(n)) for n in range(1, 14)], r
    while len(terms) > 1:
        pairs = zip(terms[::2], terms[1::2], strict=False)
        merged = [add(builder, low, multiply(builder, high, power)) for low, high in pairs]
        terms, power = merged + terms[2 * len(merged) :], multiply(builder, power, power)
    result = add(builder, multiply(builder, terms[0], r), filled(a, 1.0))
    # 2^k as two factors, since k can pass the range of one exponent field.
    integers = ir.VectorType(INDEX, a.type.count)
    biased = builder.sub(builder.bitcast(shifted, integers), builder.bitcast(shift, integers))
    biased = builder.add(biased, integers([2 * 1023] * integers.count))
    half = builder.lshr(biased, integers([1] * integers.count))
    for exponent in (half, builder.sub(biased, half)):
        bits = builder.shl(exponent, integers([52] * integers.count))
        result = builder.fmul(result, builder.bitcast(bits, a.type))
    return result


def _elementwise(function: Any, emit: Emit, arity: int, mask: bool = False) -> None:
    define(
        function,
        lambda *kinds: _common_type(*kinds, mask=mask),
        lambda *call: pass_over(*call).map(emit),
        arity,
    )


def _product(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    for this, other in ((0, 1), (1, 0)):
        if kinds[this] == VectorType(None) and is_number(kinds[other]):
            vector = context.make_helper(builder, kinds[this], args[this])
            factor = context.cast(builder, args[other], kinds[other], types.float64)
            vector.scale = builder.fmul(vector.scale, factor)
            vector.squares = DOUBLE(math.nan)
            context.nrt.incref(builder, kinds[this], args[this])
            return vector._getvalue()
    return pass_over(context, builder, kinds, args).map(multiply)


def _extremum(emit: Emit) -> Emit:
    def lower(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
        order = -1 if is_number(kinds[0]) else 1  # the vector goes first, so its NaNs stay
        return pass_over(context, builder, kinds[::order], args[::order]).map(emit)

    return lower


define(operator.mul, _common_type, _product, 2)
define(np.maximum, _common_type, _extremum(_larger), 2)
define(np.minimum, _common_type, _extremum(_smaller), 2)
_elementwise(operator.add, add, 2)
_elementwise(operator.sub, subtract, 2)
_elementwise(operator.truediv, lambda builder, a, b: builder.fdiv(a, b), 2)
_elementwise(operator.pow, intrinsic("pow"), 2)
_elementwise(operator.neg, lambda builder, a: builder.fneg(a), 1)
_elementwise(abs, intrinsic("fabs"), 1)
_elementwise(np.abs, intrinsic("fabs"), 1)
_elementwise(np.sqrt, intrinsic("sqrt"), 1)
_elementwise(np.log, intrinsic("log"), 1)
_elementwise(np.exp, _exp, 1)
_elementwise(np.sign, _sign, 1)
_elementwise(np.where, _where, 3)
_elementwise(np.clip, lambda b, x, low, high: _smaller(b, _larger(b, x, low), high), 3)
for _function, _symbol in [
    (operator.lt, "<"),
    (operator.le, "<="),
    (operator.gt, ">"),
    (operator.ge, ">="),
    (operator.eq, "=="),
]:
    _elementwise(_function, _comparison(_symbol), 2, mask=True)


# Reductions and products


def _reduced_type(*kinds: Any) -> Any:
    fits = all(map(is_vector, kinds)) and (len(kinds) == 1 or _common_type(*kinds))
    return types.float64 if fits else None


def _reduction(function: Any, emit: Emit, combine: Emit, neutral: float, arity: int) -> None:
    define(
        function,
        _reduced_type,
        lambda *call: pass_over(*call).reduce(emit, combine, neutral),
        arity,
    )


def _inner_product(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    sweep = pass_over(context, builder, kinds, args)
    x, y = sweep.operands
    if x.squares is None or y.squares is None:
        return sweep.reduce(multiply, add, 0.0)
    result = cgutils.alloca_once_value(builder, x.squares)
    known = builder.and_(
        builder.icmp_unsigned("==", x.data, y.data),
        builder.fcmp_ordered("==", x.squares, y.squares),
    )
    with builder.if_then(builder.not_(known)):
        builder.store(sweep.reduce(multiply, add, 0.0), result)
    return builder.load(result)


def _squared_difference(builder: Any, a: Any, b: Any) -> Any:
    difference = subtract(builder, a, b)
    return multiply(builder, difference, difference)


def _is_matrix(kind: Any) -> bool:
    return isinstance(kind, TableType) and len(kind.shape) == 2


def _matrix_product_type(left: Any, right: Any) -> Any:
    if _is_matrix(left) and is_vector(right):
        return VectorType(left.shape[0])
    return VectorType(right.shape[1]) if is_vector(left) and _is_matrix(right) else None


def _matrix_product(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    side = 0 if _is_matrix(kinds[0]) else 1
    matrix = Matrix(context, builder, kinds[side], args[side])
    vector = Operand(context, builder, kinds[1 - side], args[1 - side])
    return matrix.times(vector) if side == 0 else matrix.weighted_by(vector)


def _symmetric_product(context: Any, builder: Any, kinds: Any, args: Any) -> Any:
    vector = Operand(context, builder, kinds[1], args[1])
    return Matrix(context, builder, kinds[0], args[0]).symmetric_times(vector)


define(symmetric_product, _matrix_product_type, _symmetric_product, 2)
define(
    np.array_equal,
    lambda *kinds: types.boolean if all(map(is_vector, kinds)) else None,
    lambda *call: pass_over(*call).all(lambda builder, a, b: builder.fcmp_ordered("==", a, b)),
    2,
)
_reduction(np.sum, same, add, 0.0, 1)
_reduction(np.max, same, _larger, -math.inf, 1)
_reduction(np.min, same, _smaller, math.inf, 1)
_reduction(squared_distance, _squared_difference, add, 0.0, 2)
for _product_function in (operator.matmul, np.dot):
    define(_product_function, _reduced_type, _inner_product, 2)
    define(_product_function, _matrix_product_type, _matrix_product, 2)

overload_method(VectorType, "sum", inline="always")(lambda x: lambda x: np.sum(x))
overload_method(VectorType, "max", inline="always")(lambda x: lambda x: np.max(x))
overload_method(VectorType, "min", inline="always")(lambda x: lambda x: np.min(x))
overload_method(VectorType, "copy", inline="always")(lambda x: lambda x: x + 0.0)
