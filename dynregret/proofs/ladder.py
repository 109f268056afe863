"""Searches for a certificate, trying a short ladder of plans from cheap to rich."""

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from .._support.sealed import ReadOnlyDict
from .exact_solution import exact_solutions
from .program import CONSTANT, OutOfTimeError, Program, slope_unit, units_of
from .trusted.algebra import Sum, UnsupportedError, simplest_near, squares
from .trusted.certificate import (
    Certificate,
    Evidence,
    Obligation,
    Obligations,
    Task,
    contraction,
    decay,
    state_stays_bounded,
)
from .trusted.inequalities import inequalities
from .trusted.repetition import repeated_step
from .trusted.tracer import DIRECTION, Recipe
from .trusted.window import Plan, Window

MAX_VECTORS = 50  # in two rounds; the solver's time grows as the sixth power
FEW_STEPS = 3  # in a round; up to here, looking at all of them is as quick as a lemma
FACTOR = "factor"  # the unknown that multiplies the bound, when the least such is wanted


def plans(task: Task, deadline: float) -> Iterator[Plan]:
    recipe, statement, losses = task
    contracts = statement.comparators == "minimizers" and losses.strong_convexity > 0
    tracks = contracts and bool(statement.lone_norms() & {"move", "distance"})
    if contracts and (repeated := repeated_step(recipe)) and repeated[1] > FEW_STEPS:
        one_step = task._replace(recipe=repeated[0])
        if rate := _lemma_factor(decay, one_step, 1, deadline):
            factor = _lemma_factor(contraction, one_step, 2, deadline) if tracks else None
            yield Plan(decay=rate, contraction=factor)
    yield (plan := Plan())
    if bounds := _state_bounds(recipe) if statement.mentions("G") else None:
        yield (plan := Plan(state_bounds=bounds))
    if tracks and (factor := _lemma_factor(contraction, task, 2, deadline)):
        yield (plan := plan._replace(contraction=factor))
    if losses.smoothness is not None or statement.mentions("change", "gradient change"):
        yield plan._replace(at_comparators=True)


def program_for(
    task: Task, obligations: Obligations, deadline: float, scaled: bool = False
) -> Program:
    """With `scaled`, the unknown `FACTOR` multiplies the bound."""
    if (count := obligations.by_name["step"].window.count_vectors()) > MAX_VECTORS:
        raise UnsupportedError(
            f"two rounds have {count} vectors, and the limit is {MAX_VECTORS}: take fewer steps"
        )
    symbols = {
        block: sorted(n for b, n in obligations.places if b == block)
        for block in ("vectors", "scalars", "value")
    }
    monomials = [("value", name) for name in symbols.pop("value")]
    potential = [
        *monomials,
        *(
            (b, *pair)
            for b, names in symbols.items()
            for pair in combinations_with_replacement(names, 2)
        ),
    ]
    forms = {}
    for name, obligation in obligations.by_name.items():
        forms[name] = form = _form(name, obligation, scaled and bool(obligation.potentials))
        for monomial in potential if obligation.potentials else ():
            parts = [
                sign * obligations.potential_at(monomial, obligation.window, at)
                for sign, at in obligation.potentials
            ]
            form["potential", monomial] = sum(parts, Sum())
    return _program(task, forms, [each.window for each in obligations.by_name.values()], deadline)


def _form(name: str, obligation: Obligation, scaled: bool) -> dict[Any, Sum]:
    window, bound, measured, _ = obligation
    form: dict[Any, Sum] = (
        {CONSTANT: -measured, FACTOR: bound} if scaled else {CONSTANT: bound - measured}
    )
    return form | {(name, label): -build() for label, build in inequalities(window).items()}


def _program(task: Task, forms: Any, windows: list[Window], deadline: float) -> Program:
    units = units_of(windows, Fraction(1), slope_unit(task.recipe, task.losses))
    return Program(forms, units, lambda key: key[0] != "potential", deadline)


def least_factor(program: Program) -> float | None:
    values, solution = program.minimize({key: float(key == FACTOR) for key in program.unknowns})
    return values.get(FACTOR, 0.0) * float(program.scales[FACTOR]) if solution.solved else None


def search(task: Task, plan: Plan, deadline: float) -> Certificate | bool:
    """A certificate; or else whether one seems to exist in floating point."""
    obligations = Obligations(task, plan)
    program = program_for(task, obligations, deadline)
    started = time.monotonic()
    first, solution = program.minimize(dict.fromkeys(program.unknowns, 1.0))
    # One stubborn rounding must leave time for the richer plans.
    program.deadline = min(deadline, started + 10 + 40 * (time.monotonic() - started))
    if not solution.solved:
        return False
    with suppress(OutOfTimeError):
        known = {name: inequalities(each.window) for name, each in obligations.by_name.items()}
        for values in exact_solutions(program, first):
            program.time_left()
            signs = all(value > 0 for key, value in values.items() if key in program.weights)
            if signs and (certificate := _certificate(obligations, known, plan, values)):
                return certificate
    return True


def _certificate(
    obligations: Obligations, known: Any, plan: Plan, values: dict[Any, Fraction]
) -> Certificate | None:
    def part(name: str) -> Sum:
        return Sum({key[1]: value for key, value in values.items() if key[0] == name})

    evidence = {}
    for name in obligations.by_name:
        used = part(name).substituted({label: known[name][label]() for label in part(name)})
        remainder = obligations.left_side(name, part("potential")) - used
        if squares(remainder) is None:
            return None
        evidence[name] = Evidence(ReadOnlyDict(part(name)), remainder)
    return Certificate(plan, part("potential"), ReadOnlyDict(evidence))


def _state_bounds(recipe: Recipe) -> Mapping[str, Fraction] | None:
    """The least bounds that the triangle inequality carries from round to round."""
    names = [name for name, kind in recipe.kinds.items() if kind == DIRECTION]
    sizes = np.array([[float(abs(recipe.update[a].get(b, 0))) for b in names] for a in names])
    inflow = [
        float(sum(abs(c) for part, c in recipe.update[a].items() if part not in names))
        for a in names
    ]
    if not names or abs(np.linalg.eigvals(sizes)).max() >= 1:
        return None
    least = np.linalg.solve(np.eye(len(names)) - sizes, inflow)
    for slack in (0, 1e-6):
        bounds = {
            name: simplest_near(c * (1 + slack), 1e-12 * c)
            for name, c in zip(names, least, strict=True)
        }
        if state_stays_bounded(recipe, bounds):
            return ReadOnlyDict(bounds)
    return None


def _lemma_factor(
    lemma: Callable[[Task, Fraction], Obligation], task: Task, power: int, deadline: float
) -> Fraction | None:
    """A little above the best factor, so that the lemma has room. The lemma has it to a power."""
    if len(task.recipe.operations) > MAX_VECTORS:
        return None
    wanted = lemma(task, Fraction(1))
    least = least_factor(
        _program(task, {"lemma": _form("lemma", wanted, True)}, [wanted.window], deadline)
    )
    if least is None or least >= 1:
        return None
    factor = max(least, 0.0) ** (1 / power)
    room = 1e-3 * (1 - factor)
    return simplest_near(factor + 2 * room, room)
