"""Emits one pass over vectors, a few SIMD lanes at a time: a map or a reduction.

The order of every sum is fixed here. The only liberty given to LLVM is to fuse a multiply with an
add, so checks for NaN and compensated sums keep their meaning.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from .kinds import DOUBLE, INDEX, Table, Vector, address_of, chunks, load, new_vector, store

Emit = Callable[..., Any]  # (builder, *lanes) -> lanes
WIDTHS = (16, 4, 1)  # lanes a trip, in the loops over a length that is known only when running
LANE = ir.IntType(32)
OPERANDS = (Vector, Table, types.Array, types.Number)


def define(function: Any, result_type: Any, emit: Emit, *kinds: tuple[type, ...]) -> None:
    """Teach numba `function` on these kinds of arguments. Its own arrays are left to it.

    `result_type` returns None for whatever would not mean what it means in NumPy.
    """

    def typer(*given: Any) -> Any:
        fits = all(isinstance(*pair) for pair in zip(given, kinds, strict=True))
        return (
            result_type(*given)
            if fits and any(isinstance(g, Vector | Table) for g in given)
            else None
        )

    by_arity = [lambda a: typer(a), lambda a, b: typer(a, b), lambda a, b, c: typer(a, b, c)]
    type_callable(function)(lambda context: by_arity[len(kinds) - 1])
    for combination in itertools.product(*kinds):
        if Vector in combination or Table in combination:
            lower_builtin(function, *combination)(emit)


def add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b, flags=("contract",))


def subtract(builder: Any, a: Any, b: Any) -> Any:
    return builder.fsub(a, b, flags=("contract",))


def multiply(builder: Any, a: Any, b: Any) -> Any:
    return builder.fmul(a, b, flags=("contract",))


def same(builder: Any, a: Any) -> Any:
    return a


def llvm(name: str) -> Emit:
    def emit(builder: Any, *lanes: Any) -> Any:
        kind = ir.FunctionType(lanes[0].type, [lanes[0].type] * len(lanes))
        full_name = f"llvm.{name}.v{lanes[0].type.count}f64"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, full_name), lanes)

    return emit


def pick(builder: Any, lanes: Any, indices: Sequence[int], more: Any = None) -> Any:
    """The chosen lanes, counting on into `more`."""
    order = ir.Constant(ir.VectorType(LANE, len(indices)), list(indices))
    return builder.shuffle_vector(lanes, more or lanes, order)


def broadcast(builder: Any, number: Any, width: int) -> Any:
    return pick(
        builder,
        builder.insert_element(ir.VectorType(DOUBLE, 1)(None), number, LANE(0)),
        [0] * width,
    )


def fold(builder: Any, combine: Emit, registers: list[Any]) -> Any:
    """Combine all lanes of all registers into one number, as a tree."""
    while len(registers) > 1 or registers[0].type.count > 1:
        first, *rest = sorted(registers, key=lambda lanes: -lanes.type.count)
        width = first.type.count
        if rest and rest[0].type.count == width:
            registers = [*rest[1:], combine(builder, first, rest[0])]
        else:
            halves = range(width // 2), range(width // 2, width)
            registers = [*rest, *(pick(builder, first, half) for half in halves)]
    return builder.extract_element(registers[0], LANE(0))


def refuse_if(context: Any, builder: Any, failing: Any, error: type, message: str) -> None:
    with cgutils.if_unlikely(builder, failing):
        context.call_conv.return_user_exc(builder, error, (message,))


@contextmanager
def rolled_loop(builder: Any, begin: Any, end: Any, step: int) -> Iterator[Any]:
    """A loop that LLVM leaves as it is. Unrolling it would only make compiling slow."""
    before = builder.block
    test, body, after = (builder.append_basic_block() for _ in range(3))
    builder.branch(test)
    builder.position_at_end(test)
    index = builder.phi(INDEX)
    index.add_incoming(begin, before)
    builder.cbranch(builder.icmp_signed("<", index, end), body, after)
    builder.position_at_end(body)
    yield index
    index.add_incoming(builder.add(index, INDEX(step)), builder.block)
    hint = builder.module.add_metadata(["llvm.loop.disable_nonforced"])
    name = builder.module.add_metadata([hint, INDEX(len(builder.module.metadata))])
    name.operands = (name, hint)  # LLVM wants a loop's metadata to begin with itself
    builder.branch(test).set_metadata("llvm.loop", name)
    builder.position_at_end(after)


class Pass:
    """One sweep over numbers, vectors and 1-D arrays of a common length."""

    def __init__(
        self,
        context: Any,
        builder: Any,
        kinds: Sequence[Any],
        values: Sequence[Any],
        broadcasts: bool = False,
    ) -> None:
        self.context, self.builder, self.broadcasts = context, builder, broadcasts
        pairs = list(zip(kinds, values, strict=True))
        ours = [pair for pair in pairs if isinstance(pair[0], Vector | Table)]
        self.fixed = ours[0][0].shape[0]
        self.length = (
            INDEX(self.fixed) if self.fixed else address_of(context, builder, *ours[0])[1][0]
        )
        self.readers = [self._reader(*pair) for pair in pairs]

    def _reader(self, kind: Any, value: Any) -> Callable[[Any, int], Any]:
        context, builder = self.context, self.builder
        if isinstance(kind, types.Number):
            number = context.cast(builder, value, kind, types.float64)
            return lambda start, width: broadcast(builder, number, width)
        if isinstance(kind, Vector) and kind.length:
            places = chunks(kind.length)
            return lambda at, width: builder.extract_value(
                value, places.index((at.constant, width))
            )
        data, (length,) = address_of(context, builder, kind, value)
        differs = builder.icmp_signed("!=", length, self.length)
        if not (self.broadcasts and isinstance(kind, types.Array)):
            refuse_if(context, builder, differs, ValueError, "vectors differ in length")
            return lambda start, width: load(builder, data, start, width)

        # One of numba's own arrays may have a single entry, which NumPy repeats.
        failing = builder.and_(differs, builder.icmp_signed("!=", length, INDEX(1)))
        refuse_if(context, builder, failing, ValueError, "vectors differ in length")
        repeated = cgutils.alloca_once(builder, DOUBLE, size=WIDTHS[0])
        with builder.if_then(differs):
            store(builder, repeated, INDEX(0), broadcast(builder, builder.load(data), WIDTHS[0]))
        source = builder.select(differs, repeated, data)
        return lambda at, width: load(builder, source, builder.select(differs, INDEX(0), at), width)

    def spans(self) -> Iterator[tuple[Any, int]]:
        """Yield (start, width); what the caller emits between yields is the body of a loop."""
        if self.fixed:
            yield from ((INDEX(start), width) for start, width in chunks(self.fixed))
            return
        begin = INDEX(0)
        for width in WIDTHS:
            end = self.builder.and_(self.length, INDEX(-width))
            with rolled_loop(self.builder, begin, end, width) as start:
                yield start, width
            begin = end

    def apply(self, emit: Emit, start: Any, width: int) -> Any:
        return emit(self.builder, *(read(start, width) for read in self.readers))

    def write(self, emit: Emit, data: Any) -> None:
        for start, width in self.spans():
            store(self.builder, data, start, self.apply(emit, start, width))

    def map(self, emit: Emit) -> Any:
        if self.fixed:
            registers = [self.apply(emit, *span) for span in self.spans()]
            return cgutils.make_anonymous_struct(self.builder, registers)
        data, finish = new_vector(self.context, self.builder, Vector(None), self.length)
        self.write(emit, data)
        return finish()

    def reduce(self, emit: Emit, combine: Emit = add, neutral: float = 0.0) -> Any:
        builder = self.builder
        if self.fixed:
            return fold(builder, combine, [self.apply(emit, *span) for span in self.spans()])
        totals = {
            width: cgutils.alloca_once_value(
                builder, ir.VectorType(DOUBLE, width)([neutral] * width)
            )
            for width in WIDTHS
        }
        for start, width in self.spans():
            total = combine(builder, builder.load(totals[width]), self.apply(emit, start, width))
            builder.store(total, totals[width])
        return fold(builder, combine, [builder.load(total) for total in totals.values()])


def common_length(*kinds: Any) -> Vector | None:
    """The type of an elementwise result, if these are numbers and vectors of one length."""
    arrays = [kind for kind in kinds if isinstance(kind, types.Array)]
    shapes = {kind.shape for kind in kinds if isinstance(kind, Vector | Table)}
    if any(isinstance(kind, types.Complex) for kind in kinds) or len(shapes) > 1:
        return None
    if any((array.dtype, array.ndim, array.layout) != (types.float64, 1, "C") for array in arrays):
        return None
    shape = shapes.pop()
    return Vector(shape[0]) if len(shape) == 1 and not (arrays and shape == (1,)) else None
