"""Users' learners and claims for the prover, as they would write them."""

from dataclasses import dataclass, replace

import numpy as np

import dynregret as dr


@dataclass(frozen=True)
class HeavyBall(dr.Learner):
    step_size: float
    momentum: float

    def begin(self, start, domain):
        return start, 0 * start

    def update(self, state, gradient, domain):
        x, velocity = state
        velocity = self.momentum * velocity + gradient
        return domain.nearest(x - self.step_size * velocity), velocity


@dataclass(frozen=True)
class Optimistic(dr.Learner):
    step_size: float

    def begin(self, start, domain):
        return start, np.zeros_like(start)

    def update(self, state, gradient, domain):
        x, last = state
        return domain.nearest(x - self.step_size * (2 * gradient - last)), gradient


def travel(q):
    return q.diameter**2 + 2 * q.diameter * q.path_length


def heavy_ball(q):
    eta, beta = q.step_size, q.learner.momentum
    return (1 - beta) * travel(q) / (2 * eta) + eta * (
        1 + beta
    ) * q.gradient_bound**2 * q.rounds / (2 * (1 - beta) ** 2)


def heavier_ball(q):
    beta = q.learner.momentum
    return heavy_ball(q) + beta * q.gradient_bound * (q.diameter + q.path_length) / (1 - beta)


def damped(q):
    eta, h = q.step_size, q.learner.damping
    return travel(q) / (2 * h * eta) + eta * q.gradient_bound**2 * q.rounds / (2 * (2 - h))


def descent(a=1, b=1, c=1):
    def bound(q):
        moved = a * q.diameter**2 + 2 * b * q.diameter * q.path_length
        return moved / (2 * q.step_size) + c * q.step_size * q.gradient_bound**2 * q.rounds / 2

    return dr.Claim("descent", bound)


def against_minimizers(bound, **more):
    return dr.Claim("mine", bound, comparators="minimizers", **more)


def any_parameters(name):
    return replace(dr.claims[name], hypotheses={})


def squared_path(c):
    return against_minimizers(
        lambda q: q.smoothness * (q.initial_distance**2 + c * q.squared_path_length),
        hypotheses={"g₂ = 0": lambda q: q.comparator_gradients == 0},
    )


LEMMA_1, THEOREM_2 = any_parameters("oegd.regret"), any_parameters("omgd.function-variation")
SHARP = "omgd.function-variation-sharp"
DISTANCES = against_minimizers(
    lambda q: 4 * q.squared_path_length + 2 * q.initial_distance**2,
    measured=lambda q: np.cumsum(q.distances**2),
)
BY_DISTANCES = against_minimizers(
    lambda q: np.cumsum(q.comparator_slopes * q.distances + q.smoothness * q.distances**2 / 2)
)
SMOOTH, EVERYWHERE = {"smoothness": 1}, {"everywhere": True}
KAPPA_2 = {"smoothness": 1, "strong_convexity": 0.5}
YES, NO = "proved", "no proof found"
KNOWN = {  # claim, learner, class, verdict
    "ogd": ("ogd.gradient-bound", dr.OGD(0.1), {}, YES),
    "ogd, played gradients": ("ogd.regret", dr.OGD(0.5**0.5), {}, YES),
    "ogd, less D²": (descent(a=0.99), dr.OGD(0.1), {}, NO),
    "ogd, less DP": (descent(b=0.99), dr.OGD(0.1), {}, NO),
    "ogd, less G²T": (descent(c=0.99), dr.OGD(0.1), {}, NO),
    "ogd, smooth": ("ogd.smooth-sharp", dr.OGD(1), SMOOTH | EVERYWHERE, YES),
    "oegd 1/4": ("oegd.regret", dr.OEGD(1 / 4), SMOOTH, YES),
    "oegd 3/8": (LEMMA_1, dr.OEGD(3 / 8), SMOOTH, YES),
    "oegd 0.376": (LEMMA_1, dr.OEGD(0.376), SMOOTH, NO),
    "oegd 3/7 on X": (LEMMA_1, dr.OEGD(3 / 7), SMOOTH, NO),
    "oegd 3/7": (LEMMA_1, dr.OEGD(3 / 7), SMOOTH | EVERYWHERE, YES),
    "oegd 0.4288": (LEMMA_1, dr.OEGD(0.4288), SMOOTH | EVERYWHERE, YES),
    "oegd 0.429": (LEMMA_1, dr.OEGD(0.429), SMOOTH | EVERYWHERE, NO),
    "optimistic 3/8": (LEMMA_1, Optimistic(3 / 8), SMOOTH, YES),
    "optimistic 3/7": (LEMMA_1, Optimistic(3 / 7), SMOOTH | EVERYWHERE, YES),
    "damped": (dr.Claim("damped", damped), dr.DampedOGD(0.1, 0.3), {}, YES),
    "heavy ball": (dr.Claim("H", heavy_ball), HeavyBall(0.1, 0.5), {}, YES),
    "heavier ball": (dr.Claim("H and more", heavier_ball), HeavyBall(0.1, 0.9), {}, YES),
    "heavier ball, H alone": (dr.Claim("H", heavy_ball), HeavyBall(0.1, 0.9), {}, NO),
    "greedy P": ("greedy.path-length", dr.Greedy(), {}, YES),
    "greedy S": ("greedy.squared-path-length", dr.Greedy(), SMOOTH, YES),
    "greedy V": ("greedy.function-variation", dr.Greedy(), {}, YES),
    "greedy 2V": (
        against_minimizers(lambda q: q.initial_gap + 2 * q.function_variation),
        dr.Greedy(),
        {},
        YES,
    ),
    "greedy, printed": ("greedy.function-variation-printed", dr.Greedy(), {}, NO),
    "regularity": ("regularity.squared-path-length", dr.Greedy(), {"strong_convexity": 0.5}, YES),
    "omgd V, K = 1": (THEOREM_2, dr.OMGD(1, 1), KAPPA_2, YES),
    "omgd V, K = 3": (THEOREM_2, dr.OMGD(1, 3), KAPPA_2, YES),
    "omgd sharp, K = 1": (SHARP, dr.OMGD(1, 1), KAPPA_2 | EVERYWHERE, YES),
    "omgd sharp, K = 3": (SHARP, dr.OMGD(1, 3), KAPPA_2 | EVERYWHERE, YES),
    "omgd, prose": (any_parameters("omgd.function-variation-prose"), dr.OMGD(1, 1), KAPPA_2, NO),
    "omgd P": ("omgd.path-length", dr.OMGD(1, 3), KAPPA_2, YES),
    "omgd distances": (DISTANCES, dr.OMGD(1, 3), KAPPA_2, YES),
    "omgd by distances": (BY_DISTANCES, dr.OMGD(1, 3), KAPPA_2, YES),
    "omgd S, 0.5162": (squared_path(0.5162), dr.OMGD(1, 3), KAPPA_2 | EVERYWHERE, YES),
    "omgd S, 0.516": (squared_path(0.516), dr.OMGD(1, 3), KAPPA_2 | EVERYWHERE, NO),
}
for kappa in (2, 10):  # at Theorem 2's printed K, from a lemma on one inner step
    for name in ("omgd.function-variation", "omgd.path-length", "omgd.decay-round"):
        learner = dr.OMGD(1, strong_convexity=1 / kappa)
        KNOWN[f"{name}, κ = {kappa}"] = name, learner, SMOOTH | {"strong_convexity": 1 / kappa}, YES
