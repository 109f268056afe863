"""A round that repeats one projected step K times, as OMGD's does, is proved from that step.

If the step shrinks f − f* or the distance to the minimizer by a factor, the round shrinks it by
that factor's K-th power. A proof may then forget the inner points, whatever K is.
"""

import math
from fractions import Fraction

from .algebra import Sum
from .tracer import MEMBER, Operation, Recipe

# The round as such a proof sees it: the next decision is some point of X.
FORGETFUL = Recipe(
    {"x": MEMBER}, {"x": Sum.of("x")}, (Operation("repeat", "p1", Sum()),), {"x": Sum.of("p1")}
)


def repeated_step(recipe: Recipe) -> tuple[Recipe, int] | None:
    """The one step and K, if the recipe is exactly K such steps."""
    count = (len(recipe.operations) + 1) // 2
    if (
        not count
        or (first := recipe.operations[0]).action != "project"
        or recipe[:2] != FORGETFUL[:2]
    ):
        return None
    expected = [first]
    for k in range(1, count):
        point, gradient = Sum.of(f"p{k}"), Sum.of(f"g{k}")
        argument = first.argument.substituted({"x": point, "g": gradient})
        expected += [
            Operation("gradient", f"g{k}", point),
            Operation("project", f"p{k + 1}", argument),
        ]
    if recipe.operations != tuple(expected) or recipe.update != {"x": Sum.of(f"p{count}")}:
        return None
    return FORGETFUL._replace(operations=(first,)), count


def power_rounded_up(factor: Fraction, count: int) -> Fraction:
    return Fraction(math.ceil(factor**count * 1000), 1000)
