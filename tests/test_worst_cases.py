"""Exact worst cases: known values, PEPit, and replays that `play` and `verify` confirm."""

import cvxpy as cp
import numpy as np
import pepit_peer
import pytest
from learners_to_prove import KNOWN, HeavyBall

import dynregret as dr

UNIT = {"diameter": 1, "gradient_bound": 1}
MOVES = [lambda q: q.squared_path_length + q.initial_distance**2 <= 1]


def smooth(condition):
    return {
        "smoothness": 1,
        "strong_convexity": 1 / condition,
        "everywhere": True,
        "comparators": "minimizers",
    }


def assert_reached(worst, value, learner):
    assert worst.exact and worst.upper == pytest.approx(value, abs=2e-5)
    run = dr.play(learner, worst.run.problem, worst.run.start)
    assert isinstance(run.problem.domain, dr.ConvexHull)
    claims = [
        dr.Claim(name, lambda q, c=c: c * value) for name, c in (("above", 1.001), ("below", 0.999))
    ]
    verdicts = [check.verdict for check in dr.verify(run, claims, worst.comparators).values()]
    assert verdicts == ["holds", "violated"]


@pytest.mark.parametrize(("rounds", "value"), [(5, 3.6125), (10, 4.70732), (20, 7.07782)])
def test_heavy_ball(rounds, value):
    worst = dr.worst_case(HeavyBall(0.1, 0.5), rounds, **UNIT)
    assert_reached(worst, value, HeavyBall(0.1, 0.5))
    assert worst.run.problem.diameter <= 1 and worst.run.problem.gradient_bound.upper <= 1
    assert (worst.comparators == worst.comparators[0]).all()


def test_multiple_descent_on_smooth_losses():
    budgets = {"diameter": 1, "comparator_gradients": 1, "budgets": MOVES}
    worst = dr.worst_case(dr.OMGD(1, 2), 5, **smooth(4), **budgets)
    assert_reached(worst, 2.082919, dr.OMGD(1, 2))
    assert (worst.run.problem.smoothness, worst.run.problem.strong_convexity) == (1, 0.25)


@pytest.mark.parametrize(("rounds", "step", "momentum"), [(4, 0.3, 0.0), (6, 0.25, 0.7)])
def test_pepit_agrees_on_convex_losses(rounds, step, momentum):
    worst = dr.worst_case(HeavyBall(step, momentum), rounds, **UNIT)
    assert worst.upper == pytest.approx(pepit_peer.heavy_ball(rounds, step, momentum), abs=1e-4)


def test_pepit_agrees_on_smooth_losses():
    worst = dr.worst_case(dr.OMGD(1, 2), 3, **smooth(5), comparator_gradients=0, budgets=MOVES)
    assert_reached(worst, pepit_peer.multiple_descent(3, 5, 2), dr.OMGD(1, 2))


@pytest.mark.parametrize(("diameter", "slope"), [(1, 1), (1e3, 1e-4)])
def test_tuned_ogd_attains_its_bound_in_any_units(diameter, slope):
    worst = dr.worst_case(dr.OGD(diameter / slope / 2), 4, diameter=diameter, gradient_bound=slope)
    assert worst.exact and worst.upper == pytest.approx(2 * diameter * slope, rel=1e-5)


@pytest.mark.parametrize("condition", [1, 2, 10])
def test_one_step_shrinks_the_gap_by_the_sharp_factor(condition):
    sides = {"measured": lambda q: q.gaps_after_update, "budgets": [lambda q: q.gaps <= 1]}
    worst = dr.worst_case(dr.OMGD(1, 1), 1, **smooth(condition), **sides)
    assert [worst.lower, worst.upper] == pytest.approx([(1 - 1 / condition) ** 2] * 2, abs=2e-5)


@pytest.mark.parametrize("name", ["path_length", "gradient_variation", "function_variation"])
def test_a_relaxed_budget_is_still_met_by_the_replay(name):
    worst = dr.worst_case(HeavyBall(0.1, 0.5), 5, **UNIT, **{name: 0.25})
    given = None if name == "function_variation" else worst.comparators
    budget = dr.Claim("budget", lambda q: 0.25, lambda q: getattr(q, name))
    assert dr.verify(worst.run, budget, given)["budget"].verdict == "holds"
    assert worst.run.regret(given)[-1] == pytest.approx(worst.lower)
    assert 0 < worst.lower <= worst.upper
    assert worst.exact == (worst.upper - worst.lower < 1e-4 * worst.upper)


def test_what_has_no_worst_case_is_refused():
    with pytest.raises(ValueError, match="no finite worst case"):
        dr.worst_case(dr.OGD(1), 3)
    with pytest.raises(ValueError, match="left to tuning"):
        dr.worst_case(dr.OGD(), 3, **UNIT)
    with pytest.raises(ValueError, match="the limit is 100"):
        dr.worst_case(dr.OGD(1), 10**6, **UNIT)


@pytest.mark.parametrize(
    ("name", "lower", "upper"),
    [("ogd", 1, 1), ("greedy, printed", 2, 2), ("omgd S, 0.5162", 0.9998, 1)],
)
def test_the_best_constant_lies_between_a_run_and_a_proof(name, lower, upper):
    claim, learner, constants, _ = KNOWN[name]
    best = dr.best_constant(claim, learner, **constants)
    assert [best.lower, best.upper] == pytest.approx([lower, upper], abs=1e-3)
    assert best.lower <= best.upper and best.proof.check()
    claim = dr.claims[claim] if isinstance(claim, str) else claim
    (check,) = dr.verify(best.run, claim.scaled(0.999 * best.lower), best.comparators).values()
    assert check.verdict == "violated"


@pytest.mark.parametrize(("count", "dim"), [(1, 2), (3, 5), (9, 2), (12, 6)])
@pytest.mark.parametrize("distance", [0.1, 3, 1e3])
def test_the_projection_on_a_hull_agrees_with_cvxpy(count, dim, distance):
    rng = np.random.default_rng(count)
    vertices = rng.normal(size=(count, dim))
    hull, weights = dr.ConvexHull(vertices), cp.Variable(count, nonneg=True)
    for y in distance * rng.normal(size=(4, dim)):
        x = hull.project(y)
        assert ((vertices - x) @ (y - x)).max() <= 1e-11 * (1 + distance)
        inside = cp.Problem(cp.Minimize(cp.norm(weights @ vertices - x)), [weights.sum() == 1])
        assert inside.solve(cp.CLARABEL) < 1e-7


@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
def test_the_hull_of_the_unit_vectors_is_the_simplex(solver):
    losses = dr.scenarios.random_walk(rounds=6, dim=3, reach=2).losses
    hull, simplex = (
        dr.Problem(losses, X, solver) for X in (dr.ConvexHull(np.eye(3)), dr.Simplex())
    )
    np.testing.assert_allclose(hull.minimizers, simplex.minimizers, atol=1e-10)
    assert repr(dr.verify(dr.play(dr.OMGD(), hull))) == repr(dr.verify(dr.play(dr.OMGD(), simplex)))


@pytest.mark.parametrize("seed", range(5))
def test_a_thin_hull_contains_the_means_of_its_vertices(seed):
    rng = np.random.default_rng(seed)
    axes = np.linalg.qr(rng.normal(size=(8, 8)))[0]
    vertices = rng.normal(size=(14, 8)) * np.geomspace(1, 1e-9, 8) @ axes
    hull = dr.ConvexHull(vertices)
    for point in rng.dirichlet(np.full(14, 0.3), 40) @ vertices:
        np.testing.assert_allclose(hull.project(point), point, rtol=0, atol=1e-13)
