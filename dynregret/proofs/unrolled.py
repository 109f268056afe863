"""The worst case at one horizon as a semidefinite program, and problems that replay its answer."""

from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np

from .._support.inputs import Array
from .._support.rows import row_norms
from ..checks import Quantities
from ..checks.check import evaluating
from ..checks.claim import Formula
from ..domains import ConvexHull
from ..game.play import play
from ..game.run import Run
from ..interval import Condition
from ..learners import Learner
from ..losses import Linear, Loss, Quadratic
from ..losses.interpolated import Interpolated
from ..problem import Problem
from .program import CONSTANT, Program, units_of
from .trusted.algebra import Sum, UnsupportedError
from .trusted.certificate import Task
from .trusted.inequalities import inequalities
from .trusted.statement import VALUES, LossClass, Term
from .trusted.window import ONE, Plan, Window

MAX_UNROLLED_VECTORS = 100
_VALUE = "value"  # the unknown that lies above the measured side


class Unrolled:
    """T rounds in symbols, solved for the largest `measured` with each of `slacks` ≥ 0."""

    def __init__(
        self,
        task: Task,
        rounds: int,
        slacks: list[Sum],
        units: tuple[Fraction, Fraction],
        deadline: float,
        longest_moves: Iterable[float] = (),
    ) -> None:
        recipe, statement, self.losses = task
        mentioned = Sum({term: Fraction(1) for slack in slacks for term in (*slack, Term())})
        plan = Plan(
            at_comparators=self.losses.smoothness is not None or statement.mentions("change")
        )
        self.window = window = Window(
            recipe, statement._replace(bound=mentioned), self.losses, plan, "u[1]"
        )
        state = window.first_state("1")
        for t in range(1, rounds + 1):
            state = window.play(str(t), str(t + 1), state, last=t == rounds).next_state
            if (count := window.count_vectors()) > MAX_UNROLLED_VECTORS:
                raise UnsupportedError(
                    f"{t} rounds have {count} vectors, and the limit is {MAX_UNROLLED_VECTORS}"
                )

        # A budget on a sum of norms also limits that sum's products with other norms.
        lengths = {
            f"budget {i}": self._linear(slack)
            for i, slack in enumerate(slacks)
            if all(
                len(t.constants + t.factors) < 2 and not set(t.factors) & set(VALUES) for t in slack
            )
        }
        form: dict[Any, Sum] = {
            label: -build() for label, build in inequalities(window, lengths).items()
        }
        form |= {("budget", i): -self._total(slack) for i, slack in enumerate(slacks)}
        for at, longest in zip(window.rounds[1:], longest_moves, strict=False):
            move = window.dot(at.vectors["move"], at.vectors["move"])
            form["move", at.index] = move - Fraction(longest) ** 2 * self._total(Sum.of(Term()))
        form |= {CONSTANT: -self._total(statement.measured), _VALUE: self._total(Sum.of(Term()))}
        program = Program({"worst": form}, units_of([window], *units), lambda key: True, deadline)
        values, solution = program.minimize({key: float(key == _VALUE) for key in program.unknowns})
        self.value = values[_VALUE] * float(program.scales[_VALUE]) if solution.solved else np.inf
        self._vectors, self._values = program.worst_point(solution) if solution.solved else ({}, {})

    def _total(self, terms: Sum) -> Sum:
        window, rounds = self.window, self.window.rounds
        ends = window.terms(terms, rounds[0], "", "first") + window.terms(terms, rounds[-1], "last")
        return sum((window.terms(terms, at, "sum", "horizon") for at in rounds), ends)

    def _linear(self, terms: Sum) -> Sum:
        return Sum({(b if a == ONE else a): c for (_, a, b), c in self._total(terms).items()})

    def vector(self, combination: Sum) -> Array:
        zero = 0 * next(iter(self._vectors.values()))
        return sum(
            (float(c) * self._vectors.get(name, zero) for name, c in combination.items()), zero
        )

    def moves(self) -> Array:
        """‖u_t − u_{t−1}‖ for t ≥ 2."""
        return row_norms(np.array([self.vector(at.vectors["move"]) for at in self.window.rounds]))[
            1:
        ]

    def replays(self, learner: Learner) -> Iterator[Callable[[float], "ClassQuantities"]]:
        """Ways to play the solution for real, each as a function of a scale for all its vectors.

        Every one is a problem of the class, on the hull of the points that the program placed.
        """
        if self._vectors:
            smoothness, convexity, _ = self.losses
            curvatures = (
                [convexity] if smoothness in (None, convexity) else [None, convexity, smoothness]
            )
            for curvature in curvatures:
                yield partial(self._replay, learner, curvature)

    def _replay(
        self, learner: Learner, curvature: Fraction | None, scale: float
    ) -> "ClassQuantities":
        rounds, statement = self.window.rounds, self.window.statement

        def rows(combinations: Iterable[Sum]) -> Array:
            return scale * np.array(list(map(self.vector, combinations)))  # type: ignore[no-any-return]

        comparators = rows(at.comparator for at in rounds)
        decisions = comparators + rows(at.vectors["distance"] for at in rounds)
        gradients = rows(at.vectors["gradient"] for at in rounds)
        losses: Loss
        if curvature is None:
            known = [
                [e for e in at.evaluations.values() if e.gradient is not None] for at in rounds
            ]
            known = [each + each[:1] * (max(map(len, known)) - len(each)) for each in known]
            values = [
                [self._values.get(next(iter(e.value))[1], 0.0) for e in each] for each in known
            ]
            losses = Interpolated(
                np.array([rows(e.point for e in each) for each in known]),
                scale**2 * np.array(values),
                np.array([rows(e.gradient or Sum() for e in each) for each in known]),
                float(self.losses.smoothness or 0),
                float(self.losses.strong_convexity),
            )
        elif curvature:
            centers = (
                comparators if statement.interior else decisions - gradients / float(curvature)
            )
            losses = Quadratic(centers, float(curvature))
        else:
            losses = Linear(gradients)
        problem = Problem(losses, ConvexHull(rows(self.window.members.values())))
        run = play(learner, problem, decisions[0])
        given = None if statement.comparators == "minimizers" else comparators
        return ClassQuantities(run, given, self.losses)


class ClassQuantities(Quantities):
    """Those of a run, with the L and λ of the class that its losses were drawn from."""

    def __init__(self, run: Run, given: Array | None, losses: LossClass) -> None:
        super().__init__(run, "minimizers" if given is None else "given", given, thorough=True)
        vars(self)["strong_convexity"] = np.float64(losses.strong_convexity)
        if losses.smoothness is not None:
            vars(self)["smoothness"] = np.float64(losses.smoothness)


def meets(q: Quantities, conditions: Iterable[Formula]) -> bool:
    """Whether each is certainly true after the last round."""
    with evaluating(q):
        return all(np.ravel(Condition.of(condition(q)).certain)[-1] for condition in conditions)
