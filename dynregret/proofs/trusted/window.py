"""A few consecutive rounds in symbols: their points, gradients, loss values and norms."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from ..._support.sealed import ReadOnlyDict
from .algebra import Sum, UnsupportedError, product
from .statement import VALUES, LossClass, Statement, Term, is_square
from .tracer import DIRECTION, GRADIENT, MEMBER, POINT, Recipe, kind_of

ONE = "1"


class Plan(NamedTuple):
    """How much a proof looks at. Any choice is sound; `certificate` checks the lemmas."""

    at_comparators: bool = False  # take gradients, V and V∇ at the comparators too
    state_bounds: Mapping[str, Fraction] = ReadOnlyDict()  # ‖entry‖ ≤ c G
    contraction: Fraction | None = None  # ‖x_{t+1} − u_t‖ ≤ ρ‖x_t − u_t‖
    decay: Fraction | None = None  # f − f* shrinks so. With it, both factors are an inner step's


class Evaluation(NamedTuple):
    name: str  # of the point
    point: Sum
    value: Sum
    gradient: Sum | None


class Norm(NamedTuple):
    """‖vector‖ ≤ size, with equality if `exact`."""

    name: str  # of the vector
    vector: Sum
    size: Sum
    exact: bool


@dataclass
class Round:
    index: str
    comparator: Sum
    next_state: dict[str, Sum] = field(default_factory=dict)
    evaluations: dict[Any, Evaluation] = field(default_factory=dict)  # of this round's loss
    minimizers: list[Evaluation] = field(default_factory=list)
    vectors: dict[str, Sum] = field(default_factory=dict)  # behind each of a statement's norms
    sizes: dict[str, Sum] = field(default_factory=dict)  # and those norms, where needed alone
    values: dict[str, Sum] = field(default_factory=dict)
    changes: list[tuple[Evaluation, Evaluation]] = field(default_factory=list)  # f_t and f_{t−1}
    # All that a potential may use, in the same order in every round: (block, combination).
    roles: list[tuple[str, Sum]] = field(default_factory=list)


class Window:
    """Moving X and the losses together changes nothing, so the point `origin` may be 0."""

    def __init__(
        self, recipe: Recipe, statement: Statement, losses: LossClass, plan: Plan, origin: str
    ) -> None:
        self.recipe, self.statement, self.losses, self.plan = recipe, statement, losses, plan
        self.origin = "u" if statement.comparators == "fixed" else origin
        self.kinds: dict[str, str] = {ONE: "one", "D": "length", "G": "slope"}  # of every symbol
        self.rounds: list[Round] = []
        self.names: dict[Any, str] = {}  # of the points that are no single symbol, too
        self.members: dict[str, Sum] = {}
        self.projections: list[tuple[str, Sum, Sum]] = []  # name, Π(y) and y
        self.norms: list[Norm] = []
        self.constants = [name for name in "DG" if statement.mentions(name)]
        terms = [*statement.measured, *statement.bound]
        if any(
            len(t.constants + t.factors) < 2 and not set(t.factors) & set(VALUES) for t in terms
        ):
            self.constants.append(ONE)
        sizes = [
            {*t.constants, *t.factors, *[ONE] * (len(t.constants + t.factors) == 1)} for t in terms
        ]
        self.products = [names for names in sizes if len(names) == 2 and not names & set(VALUES)]

    def dot(self, first: Sum, second: Sum) -> Sum:
        """⟨first, second⟩, for two directions."""
        first, second = (
            Sum({n: c for n, c in v.items() if n != self.origin}) for v in (first, second)
        )
        return product("vectors", first, second)

    def count_vectors(self) -> int:
        return sum(kind in (MEMBER, POINT, DIRECTION, GRADIENT) for kind in self.kinds.values())

    def first_state(self, index: str) -> dict[str, Sum]:
        start = self._symbol(f"x[{index}]", MEMBER)
        return {name: entry.substituted({"x": start}) for name, entry in self.recipe.begin.items()}

    def any_state(self, index: str) -> dict[str, Sum]:
        state = {n: self._symbol(f"{n}[{index}]", kind) for n, kind in self.recipe.kinds.items()}
        for name, factor in self.plan.state_bounds.items():
            self.norms.append(Norm(f"{name}[{index}]", state[name], factor * Sum.of("G"), False))
        return state

    def play(self, index: str, following: str, state: dict[str, Sum], last: bool = False) -> Round:
        """Add the round `index`, whose successor is called `following`. If it is the `last`, an
        update that nothing speaks of is left out."""
        statement, smooth = self.statement, self.losses.smoothness is not None
        is_minimizer = statement.comparators == "minimizers"
        u = self._symbol("u" if statement.comparators == "fixed" else f"u[{index}]", MEMBER)
        now, x = Round(index, u), state["x"]
        now.roles = [("vectors", self._from(u, entry)) for entry in state.values()]
        slopes = statement.interior or statement.mentions("slope") or self.plan.at_comparators
        best = self._evaluate(now, u, slopes or (is_minimizer and smooth))
        now.minimizers += [best] * is_minimizer
        paid = self._evaluate(now, x, True)
        gradient = paid.gradient or Sum()
        now.values = {"paid": paid.value, "best": best.value, "linear": self.dot(gradient, x - u)}
        now.vectors = {"distance": x - u, "gradient": gradient, "slope": best.gradient or Sum()}
        if not last or statement.mentions("after"):
            self._update(now, following, state | {"g": gradient})
        for name, vector in now.vectors.items():
            if name in statement.lone_norms() or (
                self.plan.contraction is not None and name in ("distance", "left")
            ):
                now.sizes[name] = self._size(vector, name in ("slope", "gradient"))
                now.roles.append(("scalars", now.sizes[name]))
        self._compare_with_previous(now, x)
        self.rounds.append(now)
        return now

    def term(self, term: Term, at: Round) -> Sum:
        """One round's share of a statement's term, as a quadratic form."""
        if is_square(term):
            return self.dot(at.vectors[term.factors[0]], at.vectors[term.factors[0]])
        if term.factors and term.factors[0] in VALUES:
            return at.values[term.factors[0]]
        sizes = [*map(Sum.of, term.constants), *(at.sizes[name] for name in term.factors)]
        return product("scalars", *[*sizes, Sum.of(ONE), Sum.of(ONE)][:2])

    def terms(self, terms: Sum, at: Round, *places: str) -> Sum:
        chosen = Sum({term: c for term, c in terms.items() if term.where in places})
        return chosen.substituted({term: self.term(term, at) for term in chosen})

    def _update(self, now: Round, following: str, known: dict[str, Sum]) -> None:
        """Follow the recipe."""
        becomes = {entry.key(): name for name, entry in self.recipe.update.items()}
        for action, result, argument in self.recipe.operations:
            point, entry = argument.substituted(known), becomes.get(Sum.of(result).key())
            name = f"{entry}[{following}]" if entry else f"{result}[{now.index}]"
            if action == "gradient":
                known[result] = self._evaluate(now, point, True).gradient or Sum()
                continue
            if action == "repeat":
                known[result] = self._symbol(name, MEMBER)
            elif action == "project":
                known[result] = self._symbol(name, MEMBER)
                self.projections.append((name, known[result], point))
            else:  # a loss has one selected minimizer, which is the comparator if any is
                if not now.minimizers:
                    smooth = self.losses.smoothness is not None
                    now.minimizers.append(self._evaluate(now, self._symbol(name, MEMBER), smooth))
                known[result] = now.minimizers[0].point
            now.roles.append(("vectors", known[result] - now.comparator))
        now.next_state = {
            name: entry.substituted(known) for name, entry in self.recipe.update.items()
        }
        for name, vector in now.next_state.items():
            if self.recipe.kinds[name] == MEMBER:
                self._name(vector, f"{name}[{following}]")
        now.vectors["left"] = now.next_state["x"] - now.comparator
        if self.statement.mentions("after", "change", "gradient change") or self.plan.decay:
            sloped = (
                self.statement.mentions("gradient change") or self.losses.smoothness is not None
            )
            now.values["after"] = self._evaluate(now, now.next_state["x"], sloped).value

    def _compare_with_previous(self, now: Round, x: Sum) -> None:
        """With no round before it, these terms are 0, as in round 1."""
        now.vectors["move"] = now.sizes["move"] = now.values["change"] = now.values[
            "gradient change"
        ] = Sum()
        if not self.rounds:
            return
        before, roles = self.rounds[-1], len(now.roles)
        now.vectors["move"] = now.comparator - before.comparator
        if "move" in self.statement.lone_norms():
            now.sizes["move"] = self._size(now.vectors["move"], False)
        for name, letter in (("change", "V"), ("gradient change", "V∇")):
            self.kinds[symbol := f"{letter}[{now.index}]"] = name
            now.values[name] = Sum.of(("value", symbol))
        if self.statement.mentions("change", "gradient change"):
            sloped, kept = self.statement.mentions("gradient change"), len(before.roles)
            for z in [x, *[now.comparator, before.comparator] * self.plan.at_comparators]:
                now.changes.append(
                    (self._evaluate(now, z, sloped), self._evaluate(before, z, sloped))
                )
            del now.roles[roles:], before.roles[kept:]  # these belong to no single round

    def _evaluate(self, at: Round, point: Sum, sloped: bool) -> Evaluation:
        """The loss of that round at a point, with its gradient if `sloped`."""
        if kind_of(point, self.kinds) != MEMBER:
            if not self.losses.everywhere:
                raise UnsupportedError(
                    "the learner takes a gradient outside X: pass everywhere=True"
                )
            if self.statement.interior or self.statement.mentions("slope"):
                raise UnsupportedError(
                    "∇f_t(u_t) is taken along X, and the learner looks outside X"
                )
        name = self._name(point, f"y{len(self.names)}[{at.index}]")
        call = f"f[{at.index}]({name})"
        self.kinds[call] = "value"
        found = at.evaluations.get(point.key()) or Evaluation(
            name, point, Sum.of(("value", call)), None
        )
        if sloped and found.gradient is None:
            vanishes = self.statement.interior and point == at.comparator
            symbol = f"g[{at.index}]" if name == f"x[{at.index}]" else f"∇{call}"
            found = found._replace(gradient=Sum() if vanishes else self._symbol(symbol, GRADIENT))
        at.evaluations[point.key()] = found
        at.roles += [("value", found.value), *[("vectors", found.gradient or Sum())] * sloped]
        return found

    def _symbol(self, name: str, kind: str) -> Sum:
        self.kinds[name] = kind
        if kind in (MEMBER, POINT):
            self._name(Sum.of(name), name)
        return Sum.of(name)

    def _name(self, point: Sum, name: str) -> str:
        """The name that the point has, or else this one."""
        name = self.names.setdefault(point.key(), name)
        if kind_of(point, self.kinds) == MEMBER:
            self.members[name] = point
        return name

    def _size(self, vector: Sum, is_gradient: bool) -> Sum:
        """A symbol for the vector's norm."""
        if not vector:
            return Sum()
        if (symbol := f"‖{show(vector)}‖") not in self.kinds:
            self.kinds[symbol] = "slope" if is_gradient else "length"
            self.norms.append(Norm(show(vector), vector, Sum.of(symbol), True))
        return Sum.of(symbol)

    def _from(self, point: Sum, vector: Sum) -> Sum:
        """A direction as it is, or a point as seen from another."""
        return vector if kind_of(vector, self.kinds) == DIRECTION else vector - point


def show(combination: Sum, name: Callable[[Any], str] = str) -> str:
    """As in 2 a − 1/3 b, with the positive terms first."""
    terms = sorted(combination.items(), key=lambda term: term[1] < 0)
    parts = [
        f"{'+' if c > 0 else '−'} {'' if abs(c) == 1 and name(key) else abs(c)} {name(key)}"
        for key, c in terms
    ]
    return " ".join(" ".join(parts).split()).removeprefix("+ ") or "0"
