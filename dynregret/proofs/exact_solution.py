"""Turns a numerical solution of a `Program` into fractions that solve it exactly.

A tight bound has a singular certificate, which the least rounding error spoils. So the directions
in which every solution is singular are found first, guessed as simple fractions, and imposed
exactly. What remains has room around it, and can be rounded.
"""

import copy
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from .._support.inputs import Array
from .program import CONSTANT, Entry, Program, Solution, triangles
from .trusted.algebra import Sum, simplest_near

Values = dict[Any, Fraction]
ROOM = 3e-7  # a margin that the solver's error cannot explain


def exact_solutions(program: Program, first: dict[Any, float]) -> Iterator[Values]:
    """Candidates, simplest first, in the original units. The caller checks each one."""
    sparse = first
    for _ in range(2):  # reweighting drives small unknowns to 0
        support = {
            key: 1 / (abs(value) + 1e-2) for key, value in sparse.items() if abs(value) > 1e-7
        }
        values, solution = program.minimize(support)
        sparse = values if solution.solved else sparse
    for scaled in _candidates(program, first, sparse):
        yield {key: value * program.scales[key] for key, value in scaled.items() if value}


def _candidates(
    program: Program, first: dict[Any, float], sparse: dict[Any, float]
) -> Iterator[Values]:
    for distance in (1e-3, 1e-5):
        yield {key: simplest_near(value, distance) for key, value in sparse.items()}
    budget = 10 + 10 * sum(abs(value) for value in first.values())
    free = [key for key in program.unknowns if key not in program.weights]
    for support in (
        [key for key, value in sparse.items() if abs(value) > 1e-6],
        [*free, *(key for key, value in first.items() if key in program.weights and value > 1e-7)],
        program.unknowns,
    ):
        yield from _Face(program, support, budget).candidates()


class _Face:
    """The solutions that use only some unknowns, and are singular in some known directions."""

    def __init__(self, program: Program, support: list[Any], budget: float) -> None:
        self.program, self.support, self.budget = program, support, budget
        self.rows: dict[Entry, dict[Any, Fraction]] = {}  # each entry, in terms of the unknowns
        for unknown in (CONSTANT, *support):
            for entry, coefficient in program.columns[unknown].items():
                self.rows.setdefault(entry, {})[unknown] = coefficient
        self.blocks = {key: s for key, s in program.blocks(support).items() if key[1] != "value"}
        self.solved_for: dict[Any, Sum] = {}  # unknowns, in terms of those that are still free
        self.positive = [key for key in support if key in program.weights]

    def candidates(self) -> Iterator[Values]:
        if not self._impose(
            Sum(row) for (_, monomial), row in self.rows.items() if monomial[0] == "value"
        ):
            return
        face, solution = self, self._most_room()
        while solution.solved and -ROOM < solution.values[-1] < ROOM:
            for distance in (2e-2, 2e-3, 1e-4, 1e-5, 1e-6):
                smaller = face._without_singular_part(solution, distance)
                if smaller and (found := smaller._most_room()).solved and found.values[-1] > -ROOM:
                    face, solution = smaller, found
                    break
            else:
                return
        for distance in (
            np.geomspace(1e-1, 1e-10, 10) if solution.solved and solution.values[-1] > 0 else ()
        ):
            yield face._rounded(solution.values, distance)

    def _free(self) -> list[Any]:
        return [key for key in self.support if key not in self.solved_for]

    def _impose(self, equations: Iterable[Sum]) -> bool:
        """Gauss–Jordan elimination in fractions. False if the equations contradict each other."""
        for equation in equations:
            self.program.time_left()
            known = {key: self.solved_for.get(key, Sum.of(key)) for key in equation}
            equation = equation.substituted(known)
            if not (unknowns := [key for key in equation if key is not CONSTANT]):
                if equation:
                    return False
                continue
            pivot = max(unknowns, key=lambda key: abs(equation[key]))
            step = (-1 / equation[pivot]) * equation
            for key, value in self.solved_for.items():
                if pivot in value:
                    self.solved_for[key] = value + value[pivot] * step
            self.solved_for[pivot] = Sum.of(pivot) + step
        return True

    def _most_room(self) -> Solution:
        """Maximise the least weight and the least eigenvalue. That margin is the last unknown."""
        from scipy import sparse

        unknowns, free = [CONSTANT, *self.support], [CONSTANT, *self._free()]
        place, basis = (
            {key: j for j, key in enumerate(free)},
            sparse.lil_array((len(unknowns), len(free))),
        )
        for i, key in enumerate(unknowns):
            for other, coefficient in self.solved_for.get(key, Sum.of(key)).items():
                basis[i, place[other]] = float(coefficient)
        basis, entries, row = (
            basis.tocsr(),
            triangles(self.blocks),
            {key: i for i, key in enumerate(unknowns)},
        )
        weights = basis[[row[key] for key in self.positive]]
        limits = np.zeros((2, len(free)))  # on the margin, and on the weights, lest they drift off
        limits[:, 0], limits[1] = 0.1, limits[1] - weights.sum(axis=0)
        limits[1, 0] += self.budget
        rows = sparse.vstack([weights, limits, self.program.table(entries, unknowns) @ basis])
        margin = [1] * (len(self.positive) + 1) + [0] + [m[1] == m[2] for _, m in entries]
        rows = sparse.hstack([rows, -np.array(margin, float)[:, None]])
        objective = -np.eye(1, len(free), len(free) - 1)[0]
        return self.program.solve(
            objective, rows, 0, len(self.positive) + 2, list(map(len, self.blocks.values()))
        )

    def _without_singular_part(self, solution: Solution, distance: float) -> "_Face | None":
        """The dual solution shows which weights must be 0, and which directions singular."""
        smaller = copy.copy(self)
        smaller.solved_for, smaller.blocks = dict(self.solved_for), {}
        duals = solution.nonnegative_duals[: len(self.positive)]
        clear = 1e-3 * max(
            [*duals, *(np.linalg.norm(dual, 2) for dual in solution.duals)], default=0
        )
        smaller.positive = [
            key for key, dual in zip(self.positive, duals, strict=True) if dual <= clear
        ]
        equations = [
            Sum.of(key) for key, dual in zip(self.positive, duals, strict=True) if dual > clear
        ]
        for ((name, block), symbols), dual, matrix in zip(
            self.blocks.items(), solution.duals, solution.matrices, strict=True
        ):
            sizes, directions = np.linalg.eigh(dual)
            # Directions that are only faintly singular still belong with the clear ones.
            singular = (sizes > clear) | (
                (sizes > 1e2 * np.diag(directions.T @ matrix @ directions)) & (sizes > 1e-3 * clear)
            )
            pivots, kernel = _simple_basis(directions[:, singular].T, distance)
            for vector in kernel:
                for a in symbols:
                    terms = {
                        (name, (block, *sorted((a, b)))): c / (1 if a == b else 2)
                        for b, c in zip(symbols, vector, strict=True)
                        if c
                    }
                    equations.append(
                        Sum(terms).substituted(
                            {entry: Sum(self.rows.get(entry, {})) for entry in terms}
                        )
                    )
            if kept := [symbol for i, symbol in enumerate(symbols) if i not in pivots]:
                smaller.blocks[name, block] = kept
        shrank = (smaller.positive, smaller.blocks) != (self.positive, self.blocks)
        return smaller if shrank and smaller._impose(equations) else None

    def _rounded(self, values: Array, distance: float) -> Values:
        # One denominator for all, or those that are solved for would get hundreds of digits.
        steps = round(1 / distance)
        free = {
            key: Fraction(round(v * steps), steps)
            for key, v in zip(self._free(), values, strict=False)
        }
        known = free | {CONSTANT: Fraction(1)}
        return free | {
            key: sum((c * known[k] for k, c in value.items()), Fraction(0))
            for key, value in self.solved_for.items()
        }


def _simple_basis(rows: Array, distance: float) -> tuple[list[int], list[list[Fraction]]]:
    """The same span in reduced echelon form, with each entry a simple fraction."""
    from scipy.linalg import qr

    if not len(rows):
        return [], []
    pivots = qr(rows, mode="r", pivoting=True)[1][: len(rows)].tolist()
    reduced = np.linalg.solve(rows[:, pivots], rows)
    return pivots, [[simplest_near(entry, distance) for entry in row] for row in reduced]
