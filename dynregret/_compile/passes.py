"""Emits one pass over vectors: an elementwise map or a reduction."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from .lanes import LANE, Emit, add, broadcast, fold, multiply, multiply_add, subtract, widened
from .layout import DOUBLE, INDEX, VectorType, allocate, chunks, load, pack, prefetch_lines, store

# Lanes a trip, then the tails. A sum needs eight registers in flight to hide its latency.
WRITING, REDUCING = (16, 4, 1), (32, 4, 1)
LONGEST_PREFETCHED = 1024  # a fourth vector that is longer would push the others out of the cache


class Operand:
    """A number, a vector or a 1-D array, read a few lanes at a time."""

    def __init__(self, context: Any, builder: Any, kind: Any, value: Any) -> None:
        self.builder = builder
        self.fixed: int | None = getattr(kind, "length", None)
        self.value = value
        self.length = self.data = self.scale = self.squares = self.is_row = None
        if isinstance(kind, VectorType):
            if not kind.in_registers:
                vector = context.make_helper(builder, kind, value)
                self.data, self.length = vector.data, vector.length
                self.scale, self.squares = vector.scale, vector.squares
                self.is_row = cgutils.is_null(builder, vector.meminfo)
            if self.fixed is not None:
                self.length = INDEX(self.fixed)
        elif isinstance(kind, types.Array):
            array = context.make_array(kind)(context, builder, value)
            self.data, self.length, self.scale = array.data, array.nitems, DOUBLE(1.0)
        else:
            self.value = context.cast(builder, value, kind, types.float64)

    def read(self, start: Any, width: int) -> Any:
        builder = self.builder
        if self.data is not None:
            lanes = load(builder, self.data, start, width)
            return multiply(builder, broadcast(builder, self.scale, width), lanes)
        if self.fixed is None:
            return broadcast(builder, self.value, width)
        return builder.extract_value(self.value, chunks(self.fixed).index((start.constant, width)))

    def prefetch_next_row(self, start: Any, width: int) -> None:
        """In x − ηz_t, fetch z_{t+1}: memory would stand idle now, and be waited for later."""
        if self.is_row is not None:
            builder = self.builder
            fits = builder.icmp_signed("<=", self.length, INDEX(LONGEST_PREFETCHED))
            jump = builder.select(builder.and_(self.is_row, fits), self.length, INDEX(0))
            ahead = builder.add(start, jump)
            prefetch_lines(builder, builder.gep(self.data, [ahead]), width)

    def element(self, index: Any) -> Any:
        builder = self.builder
        if self.data is not None or self.fixed is None:
            return builder.extract_element(self.read(index, 1), LANE(0))
        spill = cgutils.alloca_once(builder, DOUBLE, size=self.fixed)
        for start, width in chunks(self.fixed):
            store(builder, spill, INDEX(start), self.read(INDEX(start), width))
        return builder.load(builder.gep(spill, [index]))


class Pass:
    """One sweep over operands of a common length."""

    def __init__(self, context: Any, builder: Any, operands: Sequence[Operand]) -> None:
        self.context, self.builder, self.operands = context, builder, operands
        self.fixed = next((o.fixed for o in operands if o.fixed is not None), None)
        self.length, *others = [o.length for o in operands if o.length is not None]
        for other in others:
            require_equal(context, builder, self.length, other)

    def _spans(self, widths: tuple[int, ...] = WRITING) -> Iterator[tuple[Any, int]]:
        """Yield (start, width); what the caller emits between yields is the loop's body."""
        if self.fixed is not None:
            yield from ((INDEX(start), width) for start, width in chunks(self.fixed))
            return
        begin = INDEX(0)
        for width in widths:
            end = self.builder.and_(self.length, INDEX(-width))
            with cgutils.for_range_slice(self.builder, begin, end, INDEX(width)) as (start, _):
                yield start, width
            keep_rolled(self.builder)
            begin = end

    def _apply(self, emit: Emit, start: Any, width: int) -> Any:
        return emit(self.builder, *(operand.read(start, width) for operand in self.operands))

    def write(self, emit: Emit, data: Any) -> None:
        for start, width in self._spans():
            store(self.builder, data, start, self._apply(emit, start, width))

    def stream(self, data: Any) -> None:
        """Copy the one operand past the caches, which must be done in whole cache lines.

        Other threads see these stores once the loop has taken Python's lock again.
        """
        builder, (source,) = self.builder, self.operands
        to_line = builder.and_(builder.neg(builder.ptrtoint(data, INDEX)), INDEX(63))
        head = builder.lshr(to_line, INDEX(3))
        tail = builder.add(head, builder.and_(builder.sub(self.length, head), INDEX(-8)))
        past_caches = builder.module.add_metadata([LANE(1)])
        for begin, end, width in ((INDEX(0), head, 1), (head, tail, 8), (tail, self.length, 1)):
            with cgutils.for_range_slice(builder, begin, end, INDEX(width)) as (start, _):
                written = store(builder, data, start, source.read(start, width), 8 * width)
                if width > 1:
                    written.set_metadata("nontemporal", past_caches)
            keep_rolled(builder)

    def map(self, emit: Emit) -> Any:
        builder = self.builder
        if self.fixed is not None:
            return pack(builder, [self._apply(emit, *span) for span in self._spans()])
        result = allocate(self.context, builder, self.length)

        def write(start: Any, width: int) -> Any:
            if width == WRITING[0]:
                self.operands[-1].prefetch_next_row(start, width)
            lanes = self._apply(emit, start, width)
            store(builder, result.data, start, lanes)
            return lanes

        # A projection asks for the norm next. If nothing does, LLVM drops the sum.
        result.squares = self._sum_of_squares(write)
        return result._getvalue()

    def overwrite(self, data: Any) -> Any:
        """Write the first operand over the second, at `data`; return their squared distance."""

        def write(start: Any, width: int) -> Any:
            new, old = (operand.read(start, width) for operand in self.operands)
            store(self.builder, data, start, new)
            return subtract(self.builder, new, old)

        return self._sum_of_squares(write)

    def _sum_of_squares(self, term: Callable[[Any, int], Any]) -> Any:
        builder = self.builder

        def step(start: Any, width: int, totals: list[Any]) -> list[Any]:
            lanes = term(start, width)
            return [multiply_add(builder, lanes, lanes, totals[0])]

        if self.fixed is not None:
            terms = [term(*span) for span in self._spans()]
            return fold(builder, add, [multiply(builder, lanes, lanes) for lanes in terms])
        return fold(builder, add, self._accumulate(step, WRITING)[0])

    def reduce(self, emit: Emit, combine: Emit, neutral: float) -> Any:
        builder = self.builder
        if self.fixed is not None:
            return fold(builder, combine, [self._apply(emit, *span) for span in self._spans()])

        def step(start: Any, width: int, totals: list[Any]) -> list[Any]:
            return [combine(builder, totals[0], self._apply(emit, start, width))]

        return fold(builder, combine, self._accumulate(step, REDUCING, neutral)[0])

    def all(self, test: Emit) -> Any:
        """Whether a comparison is true in every lane."""
        builder = self.builder
        so_far = cgutils.alloca_once_value(builder, cgutils.true_bit)
        for start, width in self._spans():
            bits = builder.bitcast(self._apply(test, start, width), ir.IntType(width))
            passed = builder.icmp_unsigned("==", bits, bits.type(-1))
            builder.store(builder.and_(builder.load(so_far), passed), so_far)
        return builder.load(so_far)

    def partial_products(self) -> list[Any]:
        """For each operand after the first, four lanes that sum to its product with the first."""
        builder, rows = self.builder, self.operands[1:]

        def step(start: Any, width: int, totals: list[Any]) -> list[Any]:
            shared, *others = (operand.read(start, width) for operand in self.operands)
            if self.fixed is not None:
                shared, *others = (widened(builder, lanes) for lanes in (shared, *others))
            return [multiply_add(builder, shared, *p) for p in zip(others, totals, strict=True)]

        if self.fixed is None:
            widths = (REDUCING[0] // len(rows), 4, 1)
            partial = self._accumulate(step, widths, count=len(rows))
            return [
                fold(builder, add, [widened(builder, last), *others], 4)
                for *others, last in partial
            ]
        totals: list[Any] = [None] * len(rows)
        for span in self._spans():
            totals = step(*span, totals)
        return totals

    def _accumulate(
        self, step: Any, widths: tuple[int, ...], neutral: float = 0.0, count: int = 1
    ) -> list[list[Any]]:
        """Loop over a run-time length. Each of `count` totals ends as a register of each width."""
        builder = self.builder
        slots = {
            width: [
                cgutils.alloca_once_value(builder, ir.VectorType(DOUBLE, width)([neutral] * width))
                for _ in range(count)
            ]
            for width in widths
        }
        for start, width in self._spans(widths):
            totals = step(start, width, [builder.load(slot) for slot in slots[width]])
            for total, slot in zip(totals, slots[width], strict=True):
                builder.store(total, slot)
        return [[builder.load(slots[width][i]) for width in widths] for i in range(count)]


def require_equal(context: Any, builder: Any, length: Any, other: Any) -> None:
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", length, other)):
        context.call_conv.return_user_exc(builder, ValueError, ("vectors differ in length",))


def keep_rolled(builder: Any) -> None:
    """Stop LLVM unrolling the loop just closed: it is already as wide as it should be."""
    module = builder.module
    hint = module.add_metadata([ir.MetaDataString(module, "llvm.loop.disable_nonforced")])
    loop = ir.values.MDValue(module, [hint], name=str(len(module.metadata)))
    loop.operands = (loop, hint)
    header = next(
        block
        for block in reversed(builder.function.blocks)
        if block.terminator is not None and builder.block in block.terminator.operands
    )
    _, latch = header.instructions[0].incomings
    latch[1].terminator.set_metadata("llvm.loop", loop)
