"""Emits the product of a table and a vector."""

from collections.abc import Callable, Iterator
from functools import reduce
from typing import Any

from numba.core import cgutils, types

from .lanes import LANE, filled, intrinsic, mix, multiply_add, pick
from .layout import (
    DOUBLE,
    INDEX,
    Access,
    TableType,
    VectorType,
    allocate,
    borrow,
    chunks,
    load,
    pack,
    store,
    table_parts,
)
from .passes import Operand, Pass, keep_rolled, require_equal

LARGEST_BY_DIAGONALS = 9  # past this, the sums across lanes cost less than the diagonals' set-up
MOST_UNROLLED = 24 * 24  # entries; with more, LLVM runs out of registers
_opaque = intrinsic("arithmetic.fence")  # stops LLVM from merging a shuffle into a slower one


class Matrix:
    """A 2-D table."""

    def __init__(self, context: Any, builder: Any, kind: TableType, value: Any) -> None:
        self.context, self.builder, self.kind = context, builder, kind
        self.data, (self.rows, self.columns) = table_parts(context, builder, kind, value)

    def _address(self, row: Any) -> Any:
        return self.builder.gep(self.data, [self.builder.mul(row, self.columns)])

    def _row(self, index: Any) -> Operand:
        return self._operand(self._address(index), self.kind.shape[1], self.columns)

    def _operand(self, data: Any, fixed: int | None, length: Any) -> Operand:
        kind = VectorType(fixed)
        view = borrow(self.context, self.builder, kind, data, [length])
        return Operand(self.context, self.builder, kind, view)

    def _scratch(self, fixed: int | None, length: Any) -> tuple[Any, Callable[[], Any]]:
        """Memory for a result, and a function that turns it into a vector once it is filled."""
        if fixed is None:
            vector = allocate(self.context, self.builder, length)
            return vector.data, vector._getvalue
        data = cgutils.alloca_once(self.builder, DOUBLE, size=fixed)
        return data, lambda: self._operand(data, fixed, length).value

    def _blocks(self) -> Iterator[list[Any]]:
        """Yield the row indices, four at a time and then fewer, inside loops over them."""
        builder, begin, rows = self.builder, INDEX(0), self.kind.shape[0]
        for count in (4, 1) if rows is None else dict.fromkeys(width for _, width in chunks(rows)):
            end = builder.and_(self.rows, INDEX(-count))
            with cgutils.for_range_slice(builder, begin, end, INDEX(count)) as (first, _):
                yield [builder.add(first, INDEX(i)) for i in range(count)]
            keep_rolled(builder)
            begin = end

    def times(self, vector: Operand) -> Any:
        """matrix @ vector. Rows share each read of the vector, and their sums across lanes."""

        def partial_products(indices: list[Any]) -> list[Any]:
            rows = map(self._row, indices)
            return Pass(self.context, self.builder, [vector, *rows]).partial_products()

        return self._by_rows(partial_products, vector.fixed)

    def _by_rows(self, partial_products: Callable[..., list[Any]], columns: int | None) -> Any:
        builder, rows = self.builder, self.kind.shape[0]
        if rows and columns and rows * columns <= MOST_UNROLLED:
            blocks = [[INDEX(start + i) for i in range(width)] for start, width in chunks(rows)]
            return pack(builder, [_sum_each(builder, partial_products(block)) for block in blocks])
        data, finish = self._scratch(rows, self.rows)
        for block in self._blocks():
            store(builder, data, block[0], _sum_each(builder, partial_products(block)))
        return finish()

    def weighted_by(self, weights: Operand) -> Any:
        """weights @ matrix: a sum of scaled rows, which needs no sum across lanes."""
        context, builder, columns = self.context, self.builder, self.kind.shape[1]
        require_equal(context, builder, weights.length, self.rows)
        if weights.fixed is not None and columns is not None:
            return self._in_registers(weights, weights.fixed, columns, by_diagonals=False)
        data, finish = self._scratch(columns, self.columns)
        cgutils.memset(builder, data, builder.mul(self.columns, INDEX(8)), 0)
        for indices in self._blocks():
            operands = [self._operand(data, columns, self.columns)]
            for i in indices:
                weight = Operand(context, builder, types.float64, weights.element(i))
                operands += [weight, self._row(i)]
            Pass(context, builder, operands).write(_add_products, data)
        return finish()

    def symmetric_times(self, vector: Operand) -> Any:
        """For a finite symmetric matrix both products are the same, so take the quicker."""
        builder, size = self.builder, vector.fixed
        if size is None or self.kind.shape != (size, size):
            return self.times(vector)
        if size <= LARGEST_BY_DIAGONALS:
            return self._in_registers(vector, size, size, by_diagonals=True)
        parts = {start: vector.read(INDEX(start), 4) for start in range(0, size - 3, 4)}
        # A row's last four entries take one load. Those among them already counted meet zeros.
        for i in range(size - size % 4, size):
            tail, entry = parts.get(size - 4, filled(parts[0], 0.0)), vector.element(INDEX(i))
            parts[size - 4] = builder.insert_element(tail, entry, LANE(i - size + 4))

        def partial_products(indices: list[Any]) -> list[Any]:
            totals: list[Any] = [None] * len(indices)
            for start, lanes in parts.items():
                rows = [load(builder, self._address(i), INDEX(start), 4) for i in indices]
                totals = [multiply_add(builder, lanes, *p) for p in zip(rows, totals, strict=True)]
            return totals

        return self._by_rows(partial_products, size)

    def _in_registers(self, weights: Operand, rows: int, columns: int, by_diagonals: bool) -> Any:
        """Term k of a block of rows gives lane l the entry of row k, or else that of row l XOR k.

        The first way broadcasts each weight, which is slow. The second only swaps weights, and
        half of its terms can start at once; it blends rows instead, which LLVM does once for all
        the products in a loop.
        """
        builder, registers = self.builder, []
        for start, width in chunks(columns):
            terms = []
            for first, count in chunks(rows):
                lanes = weights.read(INDEX(first), count)
                block = [self._entries(first + i, start, width) for i in range(count)]
                for k in range(count):
                    order = [(lane * by_diagonals ^ k) % count for lane in range(width)]
                    crosses_halves = k > 1 or width > max(count, 2)
                    arranged = _arranged(builder, lanes, order)
                    terms.append((crosses_halves, arranged, _blend(builder, block, order)))
            sums: list[Any] = []  # they take turns, and the terms that are ready first lead
            for _, a, b in sorted(terms, key=lambda term: term[0]):
                so_far = sums.pop(0) if len(sums) == (2 if rows < 8 else 3) else None
                sums.append(multiply_add(builder, a, b, so_far))
            registers.append(reduce(builder.fadd, sums))
        return pack(builder, registers)

    def _entries(self, row: int, start: int, width: int) -> Any:
        lanes = load(self.builder, self._address(INDEX(row)), INDEX(start), width)
        if self.kind.access is Access.READ:  # lets LLVM take the load out of a loop
            lanes.set_metadata("invariant.load", self.builder.module.add_metadata([]))
        return lanes


def _arranged(builder: Any, lanes: Any, order: list[int]) -> Any:
    """The lanes in this order. Swapping the halves is quicker as a mix of two registers."""
    if order not in ([2, 3, 0, 1], [3, 2, 1, 0]):
        return pick(builder, lanes, order)
    swapped = _opaque(builder, mix(builder, lanes, _opaque(builder, lanes), [2, 3, 4, 5]))
    return pick(builder, swapped, [lane ^ 2 for lane in order])


def _blend(builder: Any, registers: list[Any], order: list[int]) -> Any:
    """Lane l of registers[order[l]], for each l."""
    lanes, width = registers[order[0]], len(order)
    for source in set(order) - {order[0]}:
        taken = [lane + width * (order[lane] == source) for lane in range(width)]
        lanes = mix(builder, lanes, registers[source], taken)
    return lanes


def _sum_each(builder: Any, registers: list[Any]) -> Any:
    """Lane i is the sum of the four lanes of registers[i]."""
    pairs = []
    for a, b in zip(registers[::2], registers[1::2] or registers, strict=True):
        straight, crossed = mix(builder, a, b, [0, 5, 2, 7]), mix(builder, a, b, [1, 4, 3, 6])
        pairs.append(builder.fadd(_opaque(builder, straight), crossed))  # not a horizontal add
    halves = [[0, 1, 6, 7][: len(registers)], [2, 3, 4, 5][: len(registers)]]
    return builder.fadd(*(mix(builder, pairs[0], pairs[-1], half) for half in halves))


def _add_products(builder: Any, so_far: Any, *factors: Any) -> Any:
    for a, b in zip(factors[::2], factors[1::2], strict=True):
        so_far = multiply_add(builder, a, b, so_far)
    return so_far
