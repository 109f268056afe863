"""Worst cases written out by hand for PEPit, as an independent check and a benchmark."""

from itertools import pairwise

from PEPit import PEP, Expression, Point, null_point
from PEPit.functions import ConvexIndicatorFunction, SmoothStronglyConvexFunction
from PEPit.primitive_steps import proximal_step


def member_of(domain):
    domain.add_point((point := Point(), null_point, Expression()))
    return point


def solved(program, objective):
    program.set_performance_metric(objective)
    return program.solve(verbose=0, solver="CLARABEL")


def heavy_ball(rounds, step, momentum):
    """Against a fixed comparator, at D = G = 1. Linear losses are the worst."""
    program = PEP()
    domain = program.declare_function(ConvexIndicatorFunction, D=1.0)
    u, x, velocity, regret = member_of(domain), member_of(domain), null_point, 0
    for t in range(rounds):
        program.add_constraint((gradient := Point()) ** 2 <= 1)
        regret, velocity = regret + gradient * (x - u), momentum * velocity + gradient
        if t < rounds - 1:
            x = proximal_step(x - step * velocity, domain, 1.0)[0]
    return solved(program, regret)


def multiple_descent(rounds, condition, inner_steps):
    """OMGD at L = η = 1, from the first minimizer, with S ≤ 1 and no gradient at the minimizers."""
    program = PEP()
    losses = [
        program.declare_function(SmoothStronglyConvexFunction, mu=1 / condition, L=1.0)
        for _ in range(rounds)
    ]
    minimizers = [Point(), *(loss.stationary_point() for loss in losses)]
    x, regret = minimizers[0], 0
    for loss, u in zip(losses, minimizers[1:], strict=True):
        regret += loss.value(x) - loss.value(u)
        for _ in range(inner_steps):
            x = x - loss.gradient(x)
    program.add_constraint(sum((b - a) ** 2 for a, b in pairwise(minimizers)) <= 1)
    return solved(program, regret)
