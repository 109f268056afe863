"""No vacuous check: every claim's formula, tightness, hypotheses and proof."""

from dataclasses import replace
from functools import cache
from math import ceil, log, sqrt
from pathlib import Path

import numpy as np
import pytest
from instances import bowl, flip, make_problem, project, reference, values_along

import dynregret as dr
from dynregret.checks.mirror_terms import as_mirror_descent

pytestmark = pytest.mark.usefixtures("plain_python")

T = 30
STEPS = np.linspace(0.2, 0.05, T)
HINTS = np.random.default_rng(0).normal(size=(T, 3))
OUTSIDE = make_problem("varying", "ball", 3, T, size=2, pace=0.1)  # minimizers on the boundary
INSIDE = make_problem("varying", "ball", 3, T, size=2, pace=0.1, reach=0.2)
EXPERTS = make_problem("shared", "simplex", 3, T, pace=0.3)
START = np.array([0.2, 0.5, 0.3])
SLOW_RATE = 1 / (8 * OUTSIDE.smoothness * OUTSIDE.diameter**2)


class Facts:
    """The bounds' terms at every prefix, in plain NumPy. Only the suprema are the library's."""

    def __init__(self, run, u):
        self.run, self.learner, self.problem = run, run.learner, (problem := run.problem)
        self.t, self.x, self.u = np.arange(1, T + 1), run.decisions, u
        self.f, self.g = values_along(problem.losses, self.x)
        self.best, at_u = values_along(problem.losses, u)
        self.after = values_along(problem.losses, np.vstack([self.x[1:], run.next_decision]))[0]
        self.D, self.G = problem.diameter, problem.gradient_bound.upper
        self.L, self.lam = problem.smoothness, problem.strong_convexity
        self.kappa, self.eta = self.L / self.lam, getattr(self.learner, "step_size", None)
        self.R, self.F = (self.f - self.best).cumsum(), self.best.cumsum()
        self.S, self.P = squared_moves(u).cumsum(), np.sqrt(squared_moves(u)).cumsum()
        self.V = problem.function_changes.upper.cumsum()
        self.Y = self.G**2 + 2 * (problem.gradient_changes.upper**2).cumsum()
        self.Q, self.g2 = self.D**2 + 2 * self.D * self.P, squares(at_u).cumsum()
        self.r1, self.d1 = self.R[0], np.linalg.norm(self.x[0] - u[0])
        self.E, self.W = self.f[0] - self.after, 2 * self.S + self.d1**2


def squares(rows):
    return (rows**2).sum(axis=1)


def squared_moves(points):
    return np.append(0, squares(np.diff(points, axis=0)))


def omd(f):
    anchor, terms = START, []
    for eta, g, hint, x, u in zip(STEPS, f.g, HINTS, f.x, f.u, strict=True):
        new = project(f.problem.domain, (anchor - eta * g)[None])[0]
        divergences = squares(np.array([u - anchor, u - new, new - x, x - anchor])) / 2
        terms.append(eta * (g - hint) @ (g - hint) + divergences @ [1, -1, -1, -1] / eta)
        anchor = new
    return np.cumsum(terms)


def hedge(f):
    misses = abs(np.diff(f.g, axis=0, prepend=0)).max(axis=1)
    moves = np.append(0, abs(np.diff(f.x, axis=0)).sum(axis=1))
    divergence = sum(p * log(p / q) for p, q in zip(f.u[0], START, strict=True) if p > 0)
    return (f.eta * misses**2 - moves**2 / (4 * f.eta)).cumsum() + divergence / f.eta


def slowest_step(f):
    """The gaps before and after each round's inner step with the least decay."""
    sides = []
    for t, z in enumerate(f.x):
        gaps = []
        for _ in range(f.learner.inner_steps + 1):
            value, gradient = reference(f.problem.losses, t, z[None])
            gaps.append(value[0] - f.best[t])
            z = project(f.problem.domain, z - f.eta * gradient)[0]
        k = np.argmax(np.divide(gaps[1:], gaps[:-1]))
        sides.append(gaps[k : k + 2])
    return np.transpose(sides)


def ader(f):
    k = np.floor(np.log2(1 + 4 * f.P / (7 * f.D)) / 2) + 1
    meta = 2 * f.G * f.D * sqrt(2 * T) / 4 * (1 + 2 * np.log(k + 1))
    return 3 * f.G / 4 * np.sqrt(2 * T * (7 * f.D**2 + 4 * f.D * f.P)) + meta


def ader_pool(f):
    count, alpha = ceil(np.log2(1 + 4 * T / 7) / 2) + 1, sqrt(8 / T) / (f.G * f.D)
    i = np.arange(1, count + 1)[:, None]
    eta, prior = 2 ** (i - 1) * f.D / f.G * sqrt(7 / (2 * T)), (1 + 1 / count) / (i * (i + 1))
    each = -np.log(prior) / alpha + f.Q / (2 * eta) + eta * f.G**2 * T / 2
    return alpha * T * (f.G * f.D) ** 2 / 8 + each.min(axis=0)


def pool(f):
    """A Sword's steps as a column, ln N, and β."""
    cap = 1 / (f.L * (8 if isinstance(f.learner, dr.SwordPlusPlus) else 4))
    count = ceil(np.log2(8 * (f.G * cap / f.D) ** 2 * T) / 2) + 1
    assert count > 1
    steps = np.minimum(cap, 2.0 ** np.arange(count) * f.D / (f.G * sqrt(8 * T)))
    return steps[:, None], log(count), 3 * f.D * sqrt(log(count)) + 1.5 * np.sqrt(f.Q)


def sword(f):
    _, ln, beta = pool(f)
    return beta * np.sqrt(f.Y) + 8.5 * f.D**2 * f.L * ln + f.G**2 / f.L + 2 * f.L * f.Q


def sword_fixed(f):
    (eta, ln, _), rate = pool(f), f.learner.meta_rate
    return rate * f.D**2 * f.Y + ln / rate + (eta * f.Y + f.Q / (2 * eta)).min(axis=0)


def sword_small(f):
    eta, ln, _ = pool(f)
    a, each = 18 * f.L * f.D**2 * ln, (f.Q / (2 * eta) + eta * f.L * f.F) / (1 - eta * f.L)
    b = each.min(axis=0) + 4 * f.D**2 * f.L * ln + f.G**2 / (4 * f.L)
    return a + b + np.sqrt(a * (f.F + b))


def plus_plus(f):
    """The bounds by the observed misses, the gradient variation, and the comparator's loss."""
    (_, ln, beta), misses = pool(f), squares(np.diff(f.g, axis=0, prepend=0))
    c = 8 * f.D**2 * f.L * ln + np.maximum.accumulate(misses) / (8 * f.L) + 4 * f.L * f.Q
    return (
        beta * np.sqrt(misses.cumsum()) + c,
        beta * np.sqrt(f.Y) + f.L * beta**2 / 2 + c,
        beta * np.sqrt(8 * f.L * (f.F + c)) + 8 * f.L * beta**2 + c,
    )


def meta_bound(f):
    ln, cap = pool(f)[1], 1 / (8 * f.D**2 * f.L)
    a = f.D**2 * squares(np.diff(f.g, axis=0, prepend=0))
    shifts = np.append(0, abs(np.diff(f.run.trace("weights")[:-1], axis=0)).sum(axis=1) ** 2)
    rest = ln / cap + cap * np.maximum.accumulate(a) - shifts.cumsum() / (4 * cap)
    return 3 * np.sqrt(ln * a.cumsum()) + rest


def meta_regret(f):
    points, weights = f.run.trace("points")[:-1], f.run.trace("weights")[:-1]
    moves = np.column_stack([squared_moves(path) for path in points.transpose(1, 0, 2)])
    losses = np.einsum("tid,td->ti", points, f.g) + 2 * f.L * moves
    return (weights * losses).sum(axis=1).cumsum() - losses.cumsum(axis=0).min(axis=1)


# For each claim, a learner and a problem that meet its hypotheses, and its bound.
CASES = {
    "omd.regret": (dr.OMD(STEPS, hints=HINTS), OUTSIDE, omd),
    "hedge.regret": (dr.Hedge(0.3, hints="last"), EXPERTS, hedge),
    "oegd.regret": (dr.OEGD(), OUTSIDE, lambda f: f.eta * f.Y + f.Q / (2 * f.eta)),
    "oegd.regret-sharp": (dr.OEGD(0.3 / OUTSIDE.smoothness), OUTSIDE,
                          lambda f: f.eta * f.Y + f.Q / (2 * f.eta)),
    "ogd.regret": (dr.OGD(STEPS), OUTSIDE,
                   lambda f: f.Q / (2 * STEPS) + (STEPS * squares(f.g)).cumsum() / 2),
    "ogd.gradient-bound": (dr.OGD(), OUTSIDE,
                           lambda f: f.Q / (2 * f.eta) + f.eta * f.G**2 * f.t / 2),
    "ogd.path-budget": (dr.BudgetOGD(), OUTSIDE, lambda f: f.G * sqrt(f.Q[-1] * T)),
    "ogd.smooth": (dr.SmoothOGD(), INSIDE, lambda f: 2 * f.L * f.Q),
    "ogd.smooth-sharp": (dr.SmoothOGD(), INSIDE, lambda f: f.Q / (2 * f.eta)),
    "ogd.strongly-convex": (dr.DampedOGD(damping=0.7), OUTSIDE,
                            lambda f: f.G * (f.d1 + f.P) / (1 - sqrt(1 - 0.7 / f.kappa))),
    "omgd.decay": (dr.OMGD(inner_steps=3), INSIDE,
                   lambda f: (1 - 1 / (4 * (f.kappa - 1))) * slowest_step(f)[0]),
    "omgd.decay-sharp": (dr.OMGD(inner_steps=3), INSIDE,
                         lambda f: (1 - 1 / f.kappa) ** 2 * slowest_step(f)[0]),
    "omgd.decay-round": (dr.OMGD(), INSIDE, lambda f: (f.f - f.best) / 4),
    "omgd.path-length": (dr.OMGD(), OUTSIDE, lambda f: 2 * f.G * f.P + 2 * f.G * f.d1),
    "omgd.squared-path-length": (dr.OMGD(), OUTSIDE, lambda f: f.L * f.W + np.sqrt(2 * f.g2 * f.W)),
    "omgd.function-variation": (dr.OMGD(), OUTSIDE, lambda f: 2 * f.V + 2 * f.E),
    "omgd.function-variation-sharp": (dr.OMGD(inner_steps=2), OUTSIDE,
                                      lambda f: (f.V + f.E) / (1 - (1 - 1 / f.kappa) ** 4)),
    "omgd.function-variation-prose": (dr.OMGD(), OUTSIDE, lambda f: f.V + 2 * f.E),
    "regularity.squared-path-length": (dr.OMGD(), OUTSIDE, lambda f: 2 * f.V / f.lam),
    "greedy.path-length": (dr.Greedy(), OUTSIDE, lambda f: f.r1 + f.G * f.P),
    "greedy.squared-path-length": (dr.Greedy(), OUTSIDE,
                                   lambda f: f.r1 + f.L * f.S / 2 + np.sqrt(f.g2 * f.S)),
    "greedy.function-variation": (dr.Greedy(), OUTSIDE, lambda f: f.f[0] - f.best + f.V),
    "greedy.function-variation-printed": (dr.Greedy(), OUTSIDE, lambda f: f.r1 + f.V),
    "ader.regret": (dr.Ader(), OUTSIDE, ader),
    "ader.pool": (dr.Ader(surrogate=False), OUTSIDE, ader_pool),
    "sword.gradient-variation": (dr.Sword(), OUTSIDE, sword),
    "sword.fixed-rate": (dr.Sword(meta_rate=SLOW_RATE), OUTSIDE, sword_fixed),
    "sword.small-loss": (dr.Sword(optimistic=False), OUTSIDE, sword_small),
    "sword++.observed": (dr.SwordPlusPlus(), OUTSIDE, lambda f: plus_plus(f)[0]),
    "sword++.gradient-variation": (dr.SwordPlusPlus(), OUTSIDE, lambda f: plus_plus(f)[1]),
    "sword++.small-loss": (dr.SwordPlusPlus(), OUTSIDE, lambda f: plus_plus(f)[2]),
    "sword++.fixed-rate": (dr.SwordPlusPlus(meta_rate=SLOW_RATE), OUTSIDE, sword_fixed),
    "sword.meta-regret": (dr.SwordPlusPlus(), OUTSIDE, meta_bound),
    "restarted-ogd.regret": (dr.RestartedOGD(4), OUTSIDE,
                             lambda f: np.ceil(f.t / 4) * f.D * f.G * 2 + 6 * f.V),
    "restarted-ogd.variation-budget": (dr.RestartedOGD(), INSIDE,
                                       lambda f: 2 * (f.D * f.G + 1) * np.cbrt(T**2 * f.V[-1])),
}  # fmt: skip
MEASURED = {  # where it is not the regret
    "omgd.decay": lambda f: slowest_step(f)[1],
    "omgd.decay-sharp": lambda f: slowest_step(f)[1],
    "omgd.decay-round": lambda f: f.after - f.best,
    "regularity.squared-path-length": lambda f: f.S,
    "sword.meta-regret": meta_regret,
}
TRUE = [name for name in CASES if not dr.claims[name].known_false]


@cache
def ordinary_run(name):
    return dr.play(*CASES[name][:2], START)


def check_of(run, claim, comparators=None):
    (check,) = dr.verify(run, [claim], comparators).values()
    return check


def test_the_table_covers_every_claim():
    assert set(CASES) == set(dr.claims)


@pytest.mark.parametrize("name", CASES)
def test_both_sides_match_a_transcription_of_the_formula(name):
    run, kind = ordinary_run(name), dr.claims[name].comparators
    fixed = np.tile(run.problem.best_fixed_point, (T, 1))
    choices = [(None, fixed if kind == "fixed" else run.problem.minimizers)]
    if kind != "minimizers":
        moving = project(run.problem.domain, np.cumsum(HINTS, axis=0) / 5)
        choices.append(
            (moving, moving) if kind == "any" else (START[::-1], np.tile(START[::-1], (T, 1)))
        )
    for given, u in choices:
        check, facts = check_of(run, name, given), Facts(run, u)
        if name == "ogd.path-budget":  # the budget stays that of the minimizers
            facts.Q = Facts(run, run.problem.minimizers).Q
        measured, bound = MEASURED.get(name, lambda f: f.R)(facts), CASES[name][2](facts)
        for side, expected in ((check.measured, measured), (check.bound, bound)):
            for end in (side.lower, side.upper):
                np.testing.assert_allclose(end, expected, rtol=1e-9, atol=1e-13)


# The largest measured/bound on each claim's run, by the transcriptions above and not by `verify`.
RATIOS = {
    "omd.regret": 0.56556,
    "hedge.regret": 0.17434,
    "oegd.regret": 0.016427,
    "oegd.regret-sharp": 0.0176241,
    "ogd.regret": 0.0278186,
    "ogd.gradient-bound": 0.0143272,
    "ogd.path-budget": 0.00830091,
    "ogd.smooth": 0.0111147,
    "ogd.smooth-sharp": 0.0222294,
    "ogd.strongly-convex": 0.0143655,
    "omgd.decay": 0.428778,
    "omgd.decay-sharp": 0.997817,
    "omgd.decay-round": 4 * (9 / 16) ** 28,
    "omgd.path-length": 0.0471476,
    "omgd.squared-path-length": 0.384714,
    "omgd.function-variation": 0.5,
    "omgd.function-variation-sharp": 0.886061,
    "regularity.squared-path-length": 0.0414605,
    "greedy.path-length": 1,
    "greedy.squared-path-length": 1,
    "greedy.function-variation": 1,
    "ader.regret": 0.00287025,
    "ader.pool": 0.00611197,
    "sword.gradient-variation": 0.00641864,
    "sword.fixed-rate": 0.00958347,
    "sword.small-loss": 0.00336845,
    "sword++.observed": 0.00961358,
    "sword++.gradient-variation": 0.00505536,
    "sword++.small-loss": 0.00063025,
    "sword++.fixed-rate": 0.0102914,
    "sword.meta-regret": 0.0100667,
    "restarted-ogd.regret": 0.0221244,
    "restarted-ogd.variation-budget": 0.00556344,
}


@pytest.mark.parametrize("name", TRUE)
def test_a_bound_shrunk_just_past_its_known_ratio_is_violated(name):
    run, claim = ordinary_run(name), dr.claims[name]
    if name == "omgd.decay-round":  # it leaves only rounding, unless κ is as bad as L/λ says
        run = dr.play(dr.OMGD(), weak_direction(4, rounds=1), [0, 1])
    check, below, above = check_of(run, claim), RATIOS[name] * (1 - 1e-5), RATIOS[name] * (1 + 1e-5)
    assert check.verdict == "holds" and below < check.peak_ratio < above
    assert check_of(run, claim.scaled(above)).verdict == "holds"
    shrunk = check_of(run, claim.scaled(below))
    assert shrunk.verdict == "violated" and f"round {shrunk.round}" in shrunk.reason
    assert shrunk.round == 1 + np.argmax(check.ratios > below)


@pytest.mark.parametrize("name", CASES)
def test_a_statement_needs_only_the_documented_quantities_and_no_rounding(name):
    """Both sides run on plain arrays, so they hold nothing but the formula."""
    manual = (Path(__file__).parents[1] / "docs" / "extending.md").read_text(encoding="utf-8")
    check = check_of(ordinary_run(name), name)

    class Plain:
        def __init__(self, quantities, path):
            self.quantities, self.path = quantities, path

        def __getattr__(self, attribute):
            value, path = getattr(self.quantities, attribute), f"{self.path}.{attribute}"
            if attribute in ("mirror", "slowest_step", "meta"):
                return Plain(value, path)
            assert f"`{path}`" in manual
            return value.upper if isinstance(value, dr.Interval) else value

    for formula, side in ((check.claim.bound, check.bound), (check.claim.measured, check.measured)):
        np.testing.assert_allclose(side.upper, formula(Plain(check.quantities, "q")), 1e-12, 1e-14)


@pytest.mark.parametrize("name", TRUE)
def test_every_line_of_the_proof_holds_and_the_slacks_add_up_to_the_gap(name):
    check = check_of(ordinary_run(name), name)
    assert {step.verdict for step in check.steps} == {"holds"}
    gap = check.bound.lower - check.measured.upper
    np.testing.assert_allclose(sum(step.slack for step in check.steps), gap, atol=1e-10)
    for step in check.steps:
        np.testing.assert_allclose(step.slack, step.right.upper - step.left.lower, atol=1e-10)
        assert "identity" not in step.label or abs(step.slack).max() < 1e-10


@pytest.mark.parametrize("name", CASES)
def test_a_default_report_has_the_true_claims_and_no_false_one(name):
    report = dr.verify(ordinary_run(name))
    assert (name in report) == (name in TRUE and name != "sword.meta-regret")
    assert {check.verdict for check in report.values()} <= {"holds", "not applicable"}


# Hypotheses


def as_custom(problem, smoothness=None, **promises):
    """The same losses, of which only λ and the `promises` are known."""
    losses, convexity = problem.losses, problem.strong_convexity
    custom = dr.CustomLoss(losses.value, losses.gradient, T, 3, smoothness, convexity, **promises)
    return dr.Problem(custom, problem.domain)


def smooth_on_the_domain(problem):
    return as_custom(problem, problem.smoothness, nonnegative=True)


def lowered(problem):
    losses = problem.losses
    return dr.Problem(dr.Quadratic(losses.centers, losses.hessians, -1e-9), problem.domain)


def varying_steps(learner, steps):
    return replace(as_mirror_descent(learner) or dr.OMD(), step_size=steps)


def with_step(share):
    return lambda x, p, by: (replace(x, step_size=by * share / p.smoothness), p)


def with_constant(name, true_value):
    return lambda x, p, by: (replace(x, **{name: true_value(p) / by}), p)


def with_inner_steps(share):
    def change(x, p, by):
        needed = ceil(share * (p.smoothness / p.strong_convexity + 1) * log(4))
        return replace(x, inner_steps=needed - (by > 1)), p

    return change


def with_budget(budget):
    length = ceil((T / budget) ** (2 / 3))
    return dr.RestartedOGD(length, variation_budget=budget, horizon=T)


# Each takes a learner and a problem to the edge of a hypothesis at by = 1, and past it at by > 1.
EDGES = {
    "η ≤ 1/L": with_step(1),
    "η ≤ 1/(2L)": with_step(1 / 2),
    "η ≤ 1/(√8 L)": with_step(1 / sqrt(8)),
    "η ≤ 1/(4L)": with_step(1 / 4),
    "η_t ≤ η_{t−1}": lambda x, p, by: (dr.OGD([0.1] * (T - 1) + [0.1 * by]), p),
    "a fixed step size": lambda x, p, by: (varying_steps(x, [0.01] * (T - 1) + [0.01 / by]), p),
    "⌈4(κ + 1) ln 4⌉ ≤ K": with_inner_steps(4),
    "⌈(κ + 1) ln 4 / 2⌉ ≤ K": with_inner_steps(1 / 2),
    "G ≤ the learner's gradient_bound": with_constant(
        "gradient_bound", lambda p: p.gradient_bound.upper
    ),
    "L ≤ the learner's smoothness": with_constant("smoothness", lambda p: p.smoothness),
    "T ≤ the learner's horizon": lambda x, p, by: (replace(x, horizon=T - (by > 1)), p),
    "P ≤ path_budget": with_constant("path_budget", lambda p: p.path_length.upper),
    "V ≤ variation_budget": with_constant("variation_budget", lambda p: p.function_variation.upper),
    "1 ≤ variation_budget": lambda x, p, by: (with_budget(1 / by), bowl(T)),
    "meta_rate ≤ its cap": lambda x, p, by: (
        replace(x, meta_rate=by * SLOW_RATE * (2 if isinstance(x, dr.Sword) else 1)),
        p,
    ),
}
# Each takes a problem to one that breaks a hypothesis.
OTHER_LOSSES = {
    "a known smoothness L": as_custom,
    "strong convexity, but λ = 0": lambda p: dr.Problem(dr.Linear(HINTS), p.domain),
    "losses that are convex and L-smooth on all of R^d": smooth_on_the_domain,
    "losses that are ≥ 0 on all of R^d": lowered,
    "∇f_t = 0 at each minimizer": lambda p: OUTSIDE,
}


@pytest.mark.parametrize(
    ("name", "hypothesis"), [(name, text) for name in CASES for text in dr.claims[name].hypotheses]
)
def test_each_hypothesis_can_make_a_claim_not_applicable(name, hypothesis):
    learner, problem, _ = CASES[name]
    if hypothesis.startswith("a run of"):
        learner = dr.OGD() if name.startswith("greedy") else dr.Greedy()
    elif hypothesis in OTHER_LOSSES:
        learner, problem = ordinary_run(name).learner, OTHER_LOSSES[hypothesis](problem)
    else:
        at_the_edge = dr.play(*EDGES[hypothesis](learner, problem, 1))
        assert check_of(at_the_edge, name).verdict == "holds"
        learner, problem = EDGES[hypothesis](learner, problem, 1 + 1e-9)
    check = check_of(dr.play(learner, problem), name)
    assert check.verdict == "not applicable" and check.reason.startswith(f"needs {hypothesis}")


@pytest.mark.parametrize("name", [n for n in CASES if dr.claims[n].comparators != "any"])
def test_comparators_that_a_claim_does_not_cover_make_it_not_applicable(name):
    run = ordinary_run(name)
    check = check_of(run, name, run.decisions)
    assert check.verdict == "not applicable" and "comparator" in check.reason


def test_on_any_learners_run_a_true_claim_holds_or_does_not_apply():
    for run in {repr(CASES[name][0]): ordinary_run(name) for name in CASES}.values():
        verdicts = {check.verdict for check in dr.verify(run, TRUE).values()}
        assert verdicts == {"holds", "not applicable"}, run.learner


# Tight instances


def weak_direction(condition, rounds=3):
    """A start at (0, 1) decays at exactly the sharp rate."""
    return dr.Problem(dr.Quadratic(np.zeros((rounds, 2)), np.diag([condition, 1])), dr.Box(-1, 1))


def linear(weights, domain):
    return dr.Problem(dr.Linear(weights), domain)


def tight_entropy():
    run = dr.play(dr.Hedge(1), linear([[0.01, -0.01]], dr.Simplex()))
    return run, run.next_decision


def on_flip(learner, far):
    return lambda: (dr.play(learner, flip(far), 1), None)


TIGHT = [  # the claim, its run and comparators, the ratio at the last round, and to what accuracy
    ("omd.regret", lambda: (dr.play(dr.OGD(0.5), linear([1], dr.Box(-1, 1))), -0.5), 1, 1e-15),
    ("omd.regret", tight_entropy, 0.99997, 5e-6),
    ("oegd.regret", lambda: (dr.play(dr.OEGD(1), linear([1e-3] * 1000, dr.Box(0, 1)), 1), 0),
     0.999, 5e-4),
    ("ogd.regret", lambda: (dr.play(dr.OGD(1), linear([0.1] * 10, dr.Box(0, 1)), 1), 0), 1, 1e-14),
    ("ogd.gradient-bound", lambda: (dr.play(dr.OGD(1), linear([0.1] * 10, dr.Box(0, 1)), 1), 0),
     1, 1e-14),
    ("ogd.smooth-sharp",
     lambda: (dr.play(dr.OGD(1), dr.Problem(dr.Quadratic([0]), dr.Box(0, 1)), 1), None), 1, 1e-15),
    ("omgd.decay-sharp",
     lambda: (dr.play(dr.OMGD(inner_steps=2), weak_direction(10), [0, 1]), None), 1, 1e-14),
    ("omgd.squared-path-length",
     lambda: (dr.play(dr.OMGD(0.01, 71), dr.Problem(dr.Quadratic(range(1000)), dr.Box(0, 1000)), 0),
              None), 0.96, 5e-3),
    ("omgd.path-length", on_flip(dr.OMGD(), 1000), 0.4995, 5e-5),
    ("omgd.function-variation", on_flip(dr.OMGD(), 3), 0.5, 1e-14),
    ("omgd.function-variation-sharp", on_flip(dr.OMGD(), 3), 1, 1e-14),
    ("regularity.squared-path-length", on_flip(dr.Greedy(), 1), 1, 1e-14),
    ("greedy.path-length", on_flip(dr.Greedy(), 1000), 0.999, 5e-4),
    ("greedy.function-variation", on_flip(dr.Greedy(), 1000), 1, 1e-14),
    ("greedy.squared-path-length", on_flip(dr.Greedy(), 3), 1, 4e-4),  # g₂ counts round 1 too
    ("restarted-ogd.regret",
     lambda: (dr.play(dr.RestartedOGD(1), linear([1] * 5, dr.Box(0, 1)), 1), None), 1, 1e-14),
]  # fmt: skip


@pytest.mark.parametrize(("name", "build", "ratio", "accuracy"), TIGHT, ids=[r[0] for r in TIGHT])
def test_a_tight_instance_reaches_its_ratio(name, build, ratio, accuracy):
    run, comparators = build()
    check = check_of(run, name, comparators)
    assert check.verdict == "holds" and check.ratio == pytest.approx(ratio, abs=accuracy)
    shrunk = dr.claims[name].scaled(check.ratio * (1 - 1e-9))
    assert check_of(run, shrunk, comparators).verdict == "violated"


# What fails


@pytest.mark.parametrize(
    ("name", "learner", "rounds", "regret", "bound", "first_failure"),
    [
        ("oegd.regret", dr.OEGD(1), 7, 3.5, 3, 7),
        ("omgd.function-variation", dr.OMGD(0.1, 3), 1, 0.5, 0.468559, 1),
        ("omgd.path-length", dr.OMGD(0.01, 1), 1000, 25.1256, 2, 5),
        ("omgd.function-variation", dr.OMGD(2, 12), 5, 2.5, 0, 1),
        ("omgd.squared-path-length", dr.OMGD(2, 12), 5, 2.5, 1, 3),
        ("omgd.path-length", dr.OMGD(2, 12), 5, 2.5, 2, 5),
    ],
    ids=str,
)
def test_without_its_hypothesis_a_bound_breaks(name, learner, rounds, regret, bound, first_failure):
    check = check_of(dr.play(learner, bowl(rounds), 1), name)
    assert (check.verdict, check.round) == ("not applicable", first_failure)
    sides = [float(check.measured[-1]), float(check.bound[-1])]
    assert sides == pytest.approx([regret, bound], rel=2e-6)


@pytest.mark.parametrize(("step", "first_failure"), [(2 / 3, 19), (0.6, None)])
def test_where_oegd_first_fails(step, first_failure):
    assert check_of(dr.play(dr.OEGD(step), bowl(1500), 1), "oegd.regret", 0).round == first_failure


FALSE = {
    "greedy.function-variation-printed": (dr.Greedy(), dr.Linear([1, -2]), -1, "4 > 3"),
    "omgd.function-variation-prose": (dr.OMGD(), dr.Quadratic([0, 0], offset=[0, 1]), 0, "0 > -1"),
}


@pytest.mark.parametrize("name", sorted(set(CASES) - set(TRUE)))
def test_a_false_printed_claim_is_violated_where_its_repair_holds(name):
    learner, losses, start, sides = FALSE[name]
    run = dr.play(learner, dr.Problem(losses, dr.Box(-1, 1)), start)
    check = check_of(run, name)
    assert (check.verdict, check.reason) == ("violated", f"{sides} at round 2")
    assert check_of(run, name.rpartition("-")[0]).verdict == "holds"
