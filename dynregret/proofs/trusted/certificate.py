"""What a proof must show, and the exact check that it does.

Write a claim as B₀ + Σ b_t + B_end ≥ 0, with the first round's terms, each round's, and the last's.
A potential Φ proves it for every T if

    start    B₀ + b₁ − Φ₁ ≥ 0           in the first round,
    step     b_t + Φ_{t−1} − Φ_t ≥ 0     in two rounds from any state,
    end      B_end + Φ_t ≥ 0             in one round from any state,

since these add up to the claim. Each is shown by writing its left side as a sum of known
inequalities, with weights ≥ 0, plus a sum of squares.
"""

from collections.abc import Mapping
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from .algebra import Sum, product, squares
from .inequalities import inequalities
from .repetition import FORGETFUL, power_rounded_up, repeated_step
from .statement import LossClass, Statement, Term
from .tracer import DIRECTION, GRADIENT, MEMBER, Recipe, kind_of
from .window import Plan, Round, Window


class Task(NamedTuple):
    recipe: Recipe
    statement: Statement
    losses: LossClass


class Evidence(NamedTuple):
    """For one obligation: the weight of each inequality by its label, and what is left over."""

    weights: Mapping[str, Fraction]
    remainder: Sum


class Certificate(NamedTuple):
    plan: Plan
    potential: Sum  # a quadratic form in the symbols of round t, with u[t] as the origin
    evidence: Mapping[str, Evidence]  # by obligation


class Obligation(NamedTuple):
    """bound − measured + Σ sign × Φ(round) ≥ 0."""

    window: Window
    bound: Sum
    measured: Sum
    potentials: list[tuple[int, Round]]


class Obligations:
    def __init__(self, task: Task, plan: Plan) -> None:
        lemmas, repeated = {}, plan.decay and repeated_step(task.recipe)
        lemma_task = task._replace(recipe=repeated[0]) if repeated else task
        if plan.contraction:
            lemmas["contraction"] = contraction(lemma_task, plan.contraction**2)
        if plan.decay and repeated:
            lemmas["decay"], task = decay(lemma_task, plan.decay), task._replace(recipe=FORGETFUL)
            whole = partial(power_rounded_up, count=repeated[1])
            plan = plan._replace(
                decay=whole(plan.decay), contraction=plan.contraction and whole(plan.contraction)
            )
        start, step, end = (Window(*task, plan, origin) for origin in ("u[1]", "u[t]", "u[t]"))
        first = start.play("1", "2", start.first_state("1"))
        before = step.play("t−1", "t", step.any_state("t−1"))
        after = step.play("t", "t+1", before.next_state)
        last = end.play("t", "t+1", end.any_state("t"))

        def sides(window: Window, at: Round, *places: str) -> tuple[Window, Sum, Sum]:
            bound, measured = task.statement.bound, task.statement.measured
            return window, window.terms(bound, at, *places), window.terms(measured, at, *places)

        self.by_name = lemmas | {
            "start": Obligation(*sides(start, first, "", "first", "sum", "horizon"), [(-1, first)]),
            "step": Obligation(*sides(step, after, "sum", "horizon"), [(1, before), (-1, after)]),
            "end": Obligation(*sides(end, last, "last"), [(1, last)]),
        }
        # Φ may use each symbol of a round from any state. Its place among the roles finds the
        # symbol's counterpart in another round.
        self.places: dict[tuple[str, str], int | None] = {
            ("scalars", name): None for name in end.constants
        }
        for place, (block, role) in enumerate(last.roles):
            if list((rest := Sum({k: c for k, c in role.items() if k != end.origin})).values()) == [
                1
            ]:
                (key,) = rest
                self.places.setdefault(key if block == "value" else (block, key), place)

    def potential_at(self, monomial: tuple[str, ...], window: Window, at: Round) -> Sum:
        block, *names = monomial
        places = [self.places[block, name] for name in names]
        factors = [
            Sum.of(n) if p is None else at.roles[p][1] for n, p in zip(names, places, strict=True)
        ]
        if block == "value":
            (value,) = factors
            return value
        return window.dot(*factors) if block == "vectors" else product(block, *factors)

    def left_side(self, name: str, potential: Sum) -> Sum:
        window, bound, measured, potentials = self.by_name[name]
        total = bound - measured
        for sign, at in potentials:
            total += sign * potential.substituted(
                {m: self.potential_at(m, window, at) for m in potential}
            )
        return total


def contraction(task: Task, squared_factor: Fraction) -> Obligation:
    """The lemma ‖x_{t+1} − u_t‖² ≤ ρ²‖x_t − u_t‖²."""
    window, played = _one_round(task)
    before, after = (
        window.dot(v, v) for v in map(played.vectors.__getitem__, ("distance", "left"))
    )
    return Obligation(window, squared_factor * before, after, [])


def decay(task: Task, factor: Fraction) -> Obligation:
    """The lemma f(x_{t+1}) − f(u_t) ≤ γ(f(x_t) − f(u_t))."""
    window, played = _one_round(task)
    paid, after, best = (played.values[name] for name in ("paid", "after", "best"))
    return Obligation(window, factor * (paid - best), after - best, [])


def _one_round(task: Task) -> tuple[Window, Round]:
    """From any state, with the class of losses and nothing of the claim."""
    bare = task.statement._replace(measured=Sum.of(Term((), "last", ("after",))), bound=Sum())
    window = Window(task.recipe, bare, task.losses, Plan(), "u[t]")
    return window, window.play("t", "t+1", window.any_state("t"))


def state_stays_bounded(recipe: Recipe, bounds: Mapping[str, Fraction]) -> bool:
    """The lemma ‖entry‖ ≤ cG, by induction: each such entry begins at 0, and is then a sum of
    them and of gradients in X, to which the triangle inequality applies."""
    kinds = recipe.kinds | {"g": GRADIENT}
    sizes = {"g": Fraction(1), **bounds}
    for action, result, argument in recipe.operations:
        kinds[result] = GRADIENT if action == "gradient" else MEMBER
        if action == "gradient" and kind_of(argument, kinds) == MEMBER:
            sizes[result] = Fraction(1)
    return all(
        recipe.kinds.get(name) == DIRECTION
        and not recipe.begin[name]
        and recipe.update[name].keys() <= sizes.keys()
        and 0 <= sum(abs(c) * sizes[part] for part, c in recipe.update[name].items()) <= bound
        for name, bound in bounds.items()
    ) and all(bound >= 0 for bound in bounds.values())


def is_valid(task: Task, certificate: Certificate) -> bool:
    plan, potential, evidence = certificate
    if any(factor is not None and factor <= 0 for factor in (plan.contraction, plan.decay)):
        return False
    if plan.decay and (
        task.statement.comparators != "minimizers" or not repeated_step(task.recipe)
    ):
        return False
    if not state_stays_bounded(task.recipe, plan.state_bounds):
        return False
    obligations = Obligations(task, plan)
    for block, *names in potential:
        if len(names) != (1 if block == "value" else 2) or any(
            (block, n) not in obligations.places for n in names
        ):
            return False
    if evidence.keys() != obligations.by_name.keys():
        return False
    for name, (weights, remainder) in evidence.items():
        known, rest = (
            inequalities(obligations.by_name[name].window),
            obligations.left_side(name, potential),
        )
        if not all(label in known and weight > 0 for label, weight in weights.items()):
            return False
        rest -= Sum(weights).substituted({label: known[label]() for label in weights})
        if rest != remainder or squares(rest) is None:
            return False
    return True
