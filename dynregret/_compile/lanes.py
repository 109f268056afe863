"""Instructions on SIMD registers, whose lanes each hold a float64.

We fix the order of every sum, and the only liberty given to LLVM is to fuse a multiply with an add.
NaN checks and compensated sums elsewhere therefore keep their meaning.
"""

from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils

from .layout import DOUBLE

Emit = Callable[..., Any]  # (builder, *lanes) -> lanes
LANE = ir.IntType(32)


def add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b, flags=("contract",))


def subtract(builder: Any, a: Any, b: Any) -> Any:
    return builder.fsub(a, b, flags=("contract",))


def multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.fmul(a, b, flags=("contract",))


def intrinsic(name: str) -> Emit:
    def emit(builder: Any, *lanes: Any) -> Any:
        kind = ir.FunctionType(lanes[0].type, [lanes[0].type] * len(lanes))
        full_name = f"llvm.{name}.v{lanes[0].type.count}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), lanes)

    return emit


def multiply_add(builder: Any, a: Any, b: Any, so_far: Any = None) -> Any:
    """In this order: given a sum of two products, LLVM may start with the one that comes late."""
    return builder.fmul(a, b) if so_far is None else intrinsic("fmuladd")(builder, a, b, so_far)


def same(builder: Any, a: Any) -> Any:
    return a


def filled(like: Any, number: float) -> Any:
    return ir.Constant(like.type, [number] * like.type.count)


def mix(builder: Any, a: Any, b: Any, indices: Sequence[int]) -> Any:
    """The chosen lanes of a, counted from 0, and of b, counted on from there."""
    order = ir.Constant(ir.VectorType(LANE, len(indices)), list(indices))
    return builder.shuffle_vector(a, b, order)


def pick(builder: Any, lanes: Any, indices: Sequence[int]) -> Any:
    return mix(builder, lanes, lanes, indices)


def broadcast(builder: Any, scalar: Any, width: int) -> Any:
    single = builder.insert_element(ir.VectorType(DOUBLE, 1)(None), scalar, LANE(0))
    return pick(builder, single, [0] * width)


def widened(builder: Any, lanes: Any) -> Any:
    """To four lanes, with zeros."""
    return mix(builder, lanes, filled(lanes, 0.0), [min(i, lanes.type.count) for i in range(4)])


def fold(builder: Any, combine: Emit, registers: list[Any], until: int = 1) -> Any:
    """Combine all lanes of all registers as a tree, into a number or `until` lanes."""
    while len(registers) > 1 or registers[0].type.count > until:
        first, *rest = sorted(registers, key=lambda lanes: -lanes.type.count)
        width = first.type.count
        if rest and rest[0].type.count == width:
            registers = [*rest[1:], combine(builder, first, rest[0])]
        else:
            low = pick(builder, first, range(width // 2))
            high = pick(builder, first, range(width // 2, width))
            registers = [*rest, low, high]
    return builder.extract_element(registers[0], LANE(0)) if until == 1 else registers[0]
