"""Everything that is known to be ≥ 0 in a window. Each comes with its reason, as its label.

The forms are built only when asked for, since a proof uses few of them.
"""

from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from functools import partial
from itertools import combinations, permutations

from .algebra import Sum, product
from .window import Evaluation, Norm, Round, Window, show

Facts = Iterator[tuple[str, Callable[[], Sum]]]
HALF = Fraction(1, 2)


def inequalities(
    window: Window, extra: Mapping[str, Sum] | None = None
) -> dict[str, Callable[[], Sum]]:
    """`extra` holds further scalars that are known to be ≥ 0."""
    facts = [*_projections(window), *_norms(window, extra or {})]
    for played in window.rounds:
        facts += [
            *_convexity(window, played),
            *_minimizers(window, played),
            *_changes(window, played),
        ]
        if (rate := window.plan.decay) is not None:
            paid, after, best = (played.values[name] for name in ("paid", "after", "best"))
            shrinks = rate * (paid - best) - (after - best)
            facts.append((f"f[{played.index}] decays by {rate}", partial(Sum, shrinks)))
    return dict(facts)


def _projections(window: Window) -> Facts:
    """⟨y − Π(y), Π(y) − z⟩ ≥ 0 for every z in X."""
    for name, projected, y in window.projections:
        for other, z in window.members.items():
            if z != projected:
                yield (
                    f"projection to {name}, against {other}",
                    partial(_normal, window, y - projected, projected, z),
                )


def _normal(window: Window, normal: Sum, at: Sum, z: Sum) -> Sum:
    return window.dot(normal, at - z)


def _minimizers(window: Window, played: Round) -> Facts:
    """A kinked loss may report a subgradient that is not the one that shows optimality."""
    convexity = window.losses.strong_convexity
    for best in played.minimizers:
        best = played.evaluations[best.point.key()]
        reason = f"{best.name} minimizes f[{played.index}], against "
        if window.losses.smoothness is not None and best.gradient is not None:
            for name, z in window.members.items():
                if z != best.point:
                    yield reason + name, partial(_normal, window, -best.gradient, best.point, z)
            continue
        for other in played.evaluations.values():
            if other.name in window.members and other.name != best.name:
                flat = best._replace(gradient=Sum())
                yield reason + other.name, partial(_above_tangent, window, other, flat, convexity)


def _above_tangent(window: Window, x: Evaluation, y: Evaluation, curvature: Fraction) -> Sum:
    """f(x) − f(y) − ⟨∇f(y), x − y⟩ − (curvature/2)‖x − y‖²."""
    move = x.point - y.point
    return x.value - y.value - window.dot((y.gradient or Sum()) + HALF * curvature * move, move)


def _convexity(window: Window, played: Round) -> Facts:
    smoothness, convexity, everywhere = window.losses

    def below_parabola(x: Evaluation, y: Evaluation, smoothness: Fraction) -> Sum:
        return -_above_tangent(window, x, y, smoothness)

    def turn(x: Evaluation, y: Evaluation, less: Fraction) -> Sum:
        """‖∇f(x) − ∇f(y) − less × (x − y)‖²."""
        vector = (x.gradient or Sum()) - (y.gradient or Sum()) - less * (x.point - y.point)
        return window.dot(vector, vector)

    def lipschitz(x: Evaluation, y: Evaluation, smoothness: Fraction) -> Sum:
        move = x.point - y.point
        return smoothness**2 * window.dot(move, move) - turn(x, y, Fraction(0))

    def interpolation(x: Evaluation, y: Evaluation, excess: Fraction) -> Sum:
        return _above_tangent(window, x, y, convexity) - HALF / excess * turn(x, y, convexity)

    def parallel(x: Evaluation, y: Evaluation) -> Sum:
        return -turn(x, y, convexity)

    for x, y in permutations(played.evaluations.values(), 2):
        if y.gradient is None:
            continue
        where, both = f" of f[{played.index}], from {y.name} to {x.name}", x.gradient is not None
        # The one inequality that needs the constants on all of R^d. It implies the other three.
        if everywhere and both and smoothness is not None and smoothness > convexity:
            yield "interpolation" + where, partial(interpolation, x, y, smoothness - convexity)
            continue
        yield "convexity" + where, partial(_above_tangent, window, x, y, convexity)
        if smoothness is not None:
            yield "smoothness" + where, partial(below_parabola, x, y, smoothness)
            if both and x.name < y.name:
                yield "Lipschitz gradient" + where, partial(lipschitz, x, y, smoothness)
                if everywhere:  # then L = λ
                    yield "constant curvature" + where, partial(parallel, x, y)


def _changes(window: Window, played: Round) -> Facts:
    """A supremum over X is at least the value at any of its points."""

    def gradient_change(new: Evaluation, old: Evaluation) -> Sum:
        change = (new.gradient or Sum()) - (old.gradient or Sum())
        return played.values["gradient change"] - window.dot(change, change)

    for new, old in played.changes:
        if window.statement.mentions("change"):
            change, rise = played.values["change"], new.value - old.value
            yield f"V[{played.index}] covers a rise at {new.name}", partial(change.__sub__, rise)
            yield f"V[{played.index}] covers a fall at {new.name}", partial(change.__add__, rise)
        if window.statement.mentions("gradient change"):
            yield f"V∇[{played.index}] covers {new.name}", partial(gradient_change, new, old)


def _norms(window: Window, extra: Mapping[str, Sum]) -> Facts:
    norms = list(window.norms)
    if "D" in window.constants:
        pairs = combinations(window.members.items(), 2)
        norms += [Norm(f"{a} − {b}", x - y, Sum.of("D"), False) for (a, x), (b, y) in pairs]
    if "G" in window.constants:
        inside = [
            e for r in window.rounds for e in r.evaluations.values() if e.name in window.members
        ]
        norms += [
            Norm(show(e.gradient), e.gradient, Sum.of("G"), False) for e in inside if e.gradient
        ]

    def cauchy_schwarz(a: Norm, b: Norm, sign: int, direction: int = 1) -> Sum:
        return direction * (
            product("scalars", a.size, b.size) - sign * window.dot(a.vector, b.vector)
        )

    for a in norms:
        square = show(a.size) + "²" if list(a.size.values()) == [1] else f"({show(a.size)})²"
        yield f"‖{a.name}‖² ≤ {square}", partial(cauchy_schwarz, a, a, 1)
        if a.exact:
            yield f"‖{a.name}‖² ≥ {square}", partial(cauchy_schwarz, a, a, 1, -1)
    if not window.products:
        return
    for a, b in combinations(norms, 2):
        sizes = a.size.keys() | b.size.keys()
        if len(sizes) == 2 and (
            sizes != {"D", "G"} or sizes in window.products or window.plan.state_bounds
        ):
            for sign, word in ((1, ""), (-1, "−")):
                label = f"{word}⟨{a.name}, {b.name}⟩ ≤ {show(a.size)} × {show(b.size)}"
                yield label, partial(cauchy_schwarz, a, b, sign)
    for (a_name, a_size), (b_name, b_size) in combinations(
        [*_nonnegative(window, norms).items(), *extra.items()], 2
    ):
        yield f"({a_name}) × ({b_name}) ≥ 0", partial(product, "scalars", a_size, b_size)


def _nonnegative(window: Window, norms: list[Norm]) -> dict[str, Sum]:
    """Linear combinations of norms: each alone, triangle inequalities, and the contraction."""
    exact = [norm for norm in norms if norm.exact]
    found = [*map(Sum.of, window.constants), *(norm.size for norm in exact)]
    for a in exact:
        found += [
            b.size - a.size for b in norms if not b.exact and b.vector in (a.vector, -a.vector)
        ]
    for a, b, c in combinations(exact, 3):
        if any(a.vector + i * b.vector == j * c.vector for i in (1, -1) for j in (1, -1)):
            found += [a.size + b.size + c.size - 2 * side.size for side in (a, b, c)]
    if (factor := window.plan.contraction) is not None:
        found += [factor * r.sizes["distance"] - r.sizes["left"] for r in window.rounds]
    return {show(size): size for size in found if size}
