"""Semidefinite programs of the form: find unknowns that make some quadratic forms ≥ 0.

Nothing here is trusted. The data stay fractions, in units that make them all of like size.
"""

import math
import time
from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from .._support.inputs import Array
from .trusted.algebra import Sum
from .trusted.statement import LossClass
from .trusted.tracer import DIRECTION, GRADIENT, MEMBER, POINT, Recipe
from .trusted.window import ONE, Window

CONSTANT = None  # the key of the term that no unknown multiplies
Entry = tuple[str, tuple[str, ...]]  # a form's name, and one of its monomials


class OutOfTimeError(Exception):
    """An attempt has passed its deadline."""


class Solution(NamedTuple):
    solved: bool
    values: Array  # of the unknowns
    nonnegative_duals: Array
    matrices: list[Array]  # for each block
    duals: list[Array]
    equality_duals: Array


class Program:
    """`forms[name][unknown]` is what one unit of that unknown adds to a form. Loss values must
    cancel, and the rest must be a sum of squares."""

    def __init__(
        self,
        forms: Mapping[str, Mapping[Any, Sum]],
        units: Mapping[str, Fraction],
        is_weight: Callable[[Any], bool],
        deadline: float,
    ) -> None:
        """`units` gives each symbol's typical size. A weight is an unknown that must be ≥ 0."""
        self.deadline, self.units = deadline, units
        columns: dict[Any, dict[Entry, Fraction]] = {CONSTANT: {}}
        unit = cache(lambda monomial: math.prod(units[name] for name in monomial[1:]))
        for name, form in forms.items():
            for unknown, terms in form.items():
                column = columns.setdefault(unknown, {})
                column.update(
                    ((name, m), c if unit(m) == 1 else c * unit(m)) for m, c in terms.items()
                )
        sizes = {
            key: max(map(abs, column.values()), default=Fraction(1))
            for key, column in columns.items()
        }
        self.size = sizes[CONSTANT]
        self.scales = {key: self.size / size for key, size in sizes.items()}
        self.columns = {
            key: column
            if sizes[key] == 1
            else {entry: c / sizes[key] for entry, c in column.items()}
            for key, column in columns.items()
            if column or key is CONSTANT
        }
        self.unknowns = [key for key in self.columns if key is not CONSTANT]
        self.weights = set(filter(is_weight, self.unknowns))

    def blocks(self, unknowns: Iterable[Any]) -> dict[tuple[str, str], list[str]]:
        """The symbols of each form's "vectors" and "scalars", and the names of its values."""
        found: dict[tuple[str, str], dict[str, None]] = {}
        for unknown in (CONSTANT, *unknowns):
            for name, (block, *symbols) in self.columns[unknown]:
                found.setdefault((name, block), {}).update(dict.fromkeys(symbols))
        return {key: list(symbols) for key, symbols in found.items()}

    def minimize(self, costs: Mapping[Any, float]) -> tuple[dict[Any, float], Solution]:
        """Σ cost × |unknown|, over just the unknowns in `costs`."""
        from scipy import sparse

        unknowns, blocks = list(costs), self.blocks(costs)
        values = [
            (name, (block, s))
            for (name, block), symbols in blocks.items()
            if block == "value"
            for s in symbols
        ]
        squares = {key: symbols for key, symbols in blocks.items() if key[1] != "value"}
        table = self.table([*values, *triangles(squares)], [CONSTANT, *unknowns])
        # A free unknown with a cost gets a second one, that lies above its absolute value.
        signed = [i for i, key in enumerate(unknowns, 1) if key not in self.weights and costs[key]]
        pick = sparse.eye_array(1 + len(unknowns), format="csr")
        above = sparse.eye_array(len(signed))
        positive = pick[[i for i, key in enumerate(unknowns, 1) if key in self.weights]]
        rows = sparse.block_array(
            [
                [table[: len(values)], None],
                [positive, None],
                [pick[signed], above],
                [-pick[signed], above],
                [table[len(values) :], None],
            ]
        )
        objective = [costs[key] * (key in self.weights) for key in unknowns] + [
            costs[unknowns[i - 1]] for i in signed
        ]
        counts = len(values), positive.shape[0] + 2 * len(signed)
        solution = self.solve(
            np.array(objective, float), rows, *counts, [len(s) for s in squares.values()]
        )
        return dict(zip(unknowns, solution.values.tolist(), strict=False)), solution

    def table(self, entries: list[Entry], unknowns: list[Any]) -> Any:
        """A sparse matrix of floats, with off-diagonal entries scaled as Clarabel wants them."""
        from scipy import sparse

        place = {entry: i for i, entry in enumerate(entries)}
        cells = [
            (
                place[entry],
                j,
                c.numerator / c.denominator * (0.5**0.5 if len(set(entry[1][1:])) == 2 else 1),
            )
            for j, unknown in enumerate(unknowns)
            for entry, c in self.columns[unknown].items()
            if entry in place
        ]
        i, j, data = zip(*cells, strict=True) if cells else ((), (), ())
        return sparse.csr_array((data, (i, j)), shape=(len(entries), len(unknowns)), dtype=float)

    def solve(
        self, objective: Array, rows: Any, zeros: int, nonnegative: int, sizes: list[int]
    ) -> Solution:
        """Column 0 of `rows` is the constant. The rows are = 0, then ≥ 0, then the triangles of
        positive semidefinite matrices of these sizes."""
        import clarabel
        from scipy import sparse

        settings = clarabel.DefaultSettings()
        settings.verbose, settings.time_limit = False, self.time_left()
        settings.chordal_decomposition_enable = False  # it would leave the duals incomplete
        cones = [
            clarabel.ZeroConeT(zeros),
            clarabel.NonnegativeConeT(nonnegative),
            *map(clarabel.PSDTriangleConeT, sizes),
        ]
        rows, flat = sparse.csc_matrix(rows), sparse.csc_matrix((len(objective),) * 2)
        found = clarabel.DefaultSolver(
            flat, objective, -rows[:, 1:], rows[:, 0].toarray().ravel(), cones, settings
        ).solve()
        self.time_left()
        ends = np.cumsum([zeros, nonnegative, *(n * (n + 1) // 2 for n in sizes)])[:-1]
        slacks, duals = np.split(np.array(found.s), ends), np.split(np.array(found.z), ends)
        matrices, dual_matrices = (list(map(_matrix, p[2:], sizes)) for p in (slacks, duals))
        solved = str(found.status) in ("Solved", "AlmostSolved")
        return Solution(solved, np.array(found.x), duals[1], matrices, dual_matrices, duals[0])

    def worst_point(self, solution: Solution) -> tuple[dict[str, Array], dict[str, float]]:
        """The vectors and loss values at which one form, solved over all its unknowns, is least."""
        blocks = {block: symbols for (_, block), symbols in self.blocks(self.unknowns).items()}
        names = blocks.pop("value", [])
        grams = dict(zip(blocks, solution.duals, strict=True))
        one = np.diag(grams["scalars"])[blocks["scalars"].index(ONE)]
        sizes, axes = np.linalg.eigh(grams["vectors"] / one)
        kept = sizes >= 1e-10 * sizes[-1]
        rows = axes[:, kept] * np.sqrt(sizes[kept])
        return (
            {
                name: float(self.units[name]) * row
                for name, row in zip(blocks["vectors"], rows, strict=True)
            },
            {
                name: float(self.units[name]) * y / one
                for name, y in zip(names, solution.equality_duals, strict=True)
            },
        )

    def time_left(self) -> float:
        if (left := self.deadline - time.monotonic()) <= 0:
            raise OutOfTimeError
        return left


def triangles(blocks: Mapping[tuple[str, str], list[str]]) -> list[Entry]:
    """The entries of each block's upper triangle, column by column."""
    return [
        (name, (block, *sorted((a, b))))
        for (name, block), symbols in blocks.items()
        for j, b in enumerate(symbols)
        for a in symbols[: j + 1]
    ]


def _matrix(triangle: Array, size: int) -> Array:
    matrix = np.zeros((size, size))
    matrix[np.tril_indices(size)] = triangle / 2**0.5
    return matrix + matrix.T - (2 - 2**0.5) * np.diag(np.diag(matrix))


def units_of(windows: Iterable[Window], length: Fraction, slope: Fraction) -> dict[str, Fraction]:
    """The typical size of each symbol, given that of a length and that of a gradient."""
    by_kind = dict.fromkeys((MEMBER, POINT, "length"), length) | dict.fromkeys(
        (GRADIENT, "slope"), slope
    )
    by_kind |= {
        "one": Fraction(1),
        "value": length * slope,
        "change": length * slope,
        "gradient change": slope**2,
    }
    units = {}
    for window in windows:
        for symbol, kind in window.kinds.items():
            if kind == DIRECTION:  # as large as the gradients that flow into it, if any do
                share = abs(window.recipe.update[symbol.partition("[")[0]].get("g", Fraction(0)))
                units[symbol] = share * slope or length
            else:
                units[symbol] = by_kind[kind]
    return units


def slope_unit(recipe: Recipe, losses: LossClass) -> Fraction:
    """The gradient that moves a point by 1."""
    steps = [abs(step.argument["g"]) for step in recipe.operations if "g" in step.argument]
    return 1 / steps[0] if steps else losses.smoothness or losses.strong_convexity or Fraction(1)
