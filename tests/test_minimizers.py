"""The minimizers: both solvers, the tie rule, hard Hessians, and the best fixed point."""

import cvxpy as cp
import numpy as np
import pytest
from instances import (
    DOMAINS,
    LOSSES,
    SCALABLE,
    make_domain,
    make_problem,
    project,
    rotated,
    values_along,
)

import dynregret as dr
from dynregret.problem.certificates import certify
from dynregret.problem.part import ProblemPart

plain_python = pytest.mark.usefixtures("plain_python")


def inside(domain, x):
    if isinstance(domain, dr.Ball):
        return [cp.norm(x - domain.center) <= domain.radius]
    if isinstance(domain, dr.Box):
        return [x >= domain.lower, x <= domain.upper]
    return [x >= 0, cp.sum(x) == 1]


def residuals(domain, points, gradients):
    """How far a projected gradient step moves each point; 0 at a minimizer, and only there."""
    return np.linalg.norm(project(domain, points - gradients) - points, axis=1)


@plain_python
@pytest.mark.parametrize("domain", [*DOMAINS, "flat-box", "point"])
@pytest.mark.parametrize("loss", LOSSES)
def test_both_solvers_give_the_same_certified_minimizers(loss, domain):
    auto, other = (make_problem(loss, domain, 3, 8, solver=solver) for solver in ("auto", "cvxpy"))
    np.testing.assert_allclose(auto.minimizers, other.minimizers, rtol=0, atol=1e-9)
    gradients = values_along(auto.losses, auto.minimizers)[1]
    assert residuals(auto.domain, auto.minimizers, gradients).max() < 1e-12
    for problem in (auto, other):
        assert problem.certified_minimizers.values.exact and problem.path_length.exact


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("loss", ["varying", "singular", "huber", "logistic-ridge"])
def test_the_compiled_minimizers_are_stationary_in_every_round(loss, domain):
    problem = make_problem(loss, domain, 5, 90, center=2)
    gradients = values_along(problem.losses, problem.minimizers)[1]
    assert residuals(problem.domain, problem.minimizers, gradients).max() < 1e-12
    assert problem.certified_minimizers.values.exact


@plain_python
@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("loss", ["linear", "rank-2", "squared", "huber", "logistic"])
def test_of_tied_minimizers_the_one_nearest_the_center_is_taken(loss, domain):
    rng = np.random.default_rng(5)
    region = make_domain(domain, 4, rng, center=1)
    # Whole numbers, so that faces of the polytopes tie.
    seen = rng.integers(-1, 2, (8, 2 if loss == "rank-2" else 1, 4)).astype(float)
    aims = region.center + 0.4 * rng.normal(size=(8, 4))
    z, y = seen[:, 0], (seen[:, 0] * aims).sum(axis=1)
    losses = {
        "linear": dr.Linear(z),
        "rank-2": dr.Quadratic(aims, seen.transpose(0, 2, 1) @ seen),
        "squared": dr.Squared(z, y),
        "huber": dr.Huber(z, y, 0.1),
        "logistic": dr.Logistic(z, np.ones(8)),
    }[loss]
    points, x = dr.Problem(losses, region).minimizers, cp.Variable(4)
    assert residuals(region, points, values_along(losses, points)[1]).max() < 1e-12
    for rows, point in zip(seen, points, strict=True):
        ties = [rows @ x == rows @ point, *inside(region, x)]
        nearest = cp.Problem(cp.Minimize(cp.norm(x - region.center)), ties).solve(cp.CLARABEL)
        assert np.linalg.norm(point - region.center) == pytest.approx(nearest, abs=1e-6)


@plain_python
@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
@pytest.mark.parametrize(
    "losses",
    [
        dr.Linear(np.zeros((2, 2))),
        dr.Quadratic(np.ones((2, 2)), 0),
        dr.Quadratic(np.ones((2, 2)), np.zeros((2, 2))),
        dr.Huber(np.zeros((2, 2)), [1, -1]),
        dr.Logistic(np.zeros((2, 2)), [1, -1]),
    ],
    ids=repr,
)
def test_a_constant_loss_is_minimised_at_the_center(losses, solver):
    problem = dr.Problem(losses, dr.Box([0, 2], [1, 6]), solver)
    np.testing.assert_allclose([*problem.minimizers, problem.best_fixed_point], [[0.5, 4]] * 3)


@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
@pytest.mark.parametrize("condition", [1e3, 1e6, 1e9, 1e12])
@pytest.mark.parametrize("domain", DOMAINS)
def test_a_planted_minimizer_is_found_however_ill_conditioned(domain, condition, solver):
    rng = np.random.default_rng(2)
    region = make_domain(domain, 5, rng)
    hessian = rotated(np.geomspace(1, 1 / condition, 5), rng)
    aims = region.center + rng.normal(size=(8, 5)) * np.geomspace(0.05, 3, 8)[:, None]
    planted = project(region, aims)
    pulls = (aims - planted) / condition  # normal to the domain; the gradient is minus this
    centers = planted + np.linalg.solve(hessian, pulls.T).T
    found = dr.Problem(dr.Quadratic(centers, hessian), region, solver).certified_minimizers
    errors = np.linalg.norm(found.points - planted, axis=1)
    assert errors.max() < 1e-14 * condition  # rounding the centers moves the truth by κ roundings
    assert (errors <= found.radii.upper + found.radii.rounding).all() and found.values.exact


@plain_python
@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
def test_a_faint_direction_beside_a_flat_one_is_still_minimised(solver):
    losses = dr.Quadratic([[0.5, -0.25, 0.75], [3, 0.5, 3]], np.diag([1, 1e-12, 0]))
    found = dr.Problem(losses, dr.Box(-1, 1), solver).minimizers
    np.testing.assert_allclose(found, [[0.5, -0.25, 0], [1, 0.5, 0]], atol=1e-9)


@plain_python
@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
def test_a_faint_ridge_still_decides(solver):
    problem = dr.Problem(dr.Squared([[1, 2]], [1], ridge=1e-12), dr.Box(-1, 3), solver)
    np.testing.assert_allclose(problem.minimizers, [[0.2, 0.4]], atol=1e-9)


@plain_python
@pytest.mark.parametrize("solver", ["auto", "cvxpy"])
@pytest.mark.parametrize("loss", SCALABLE)
def test_scales_and_offsets_move_no_minimizer(loss, solver):
    expected = make_problem(loss, "ball", 3, 4).minimizers
    for scale in (1e-10, 1e10):
        problem = make_problem(loss, "ball", 3, 4, solver=solver, scale=scale, offset=1e8)
        np.testing.assert_allclose(problem.minimizers, expected, rtol=0, atol=1e-9)


@plain_python
@pytest.mark.parametrize("error", [1e-9, 1e-5, 0.1])
@pytest.mark.parametrize("domain", DOMAINS)
def test_the_certificate_of_a_wrong_point_covers_the_truth(domain, error):
    problem = make_problem("varying", domain, 3, 20)
    noise = error * np.random.default_rng(0).normal(size=(20, 3))
    wrong = project(problem.domain, problem.minimizers + noise)
    found, truth = certify(problem.evaluator, wrong), problem.certified_minimizers
    distances = np.linalg.norm(wrong - truth.points, axis=1)
    assert (distances <= found.radii.upper + found.radii.rounding).all()
    assert (found.values.lower - found.values.rounding <= truth.values.upper).all()
    assert found.radii.rounding.max() < 1e-11 and found.radii.upper.max() < 1e3 * error


@plain_python
def test_a_repeated_loss_has_no_path_even_where_its_minimizer_is_bracketed():
    losses = dr.Quadratic([[3, 0.5]] * 4 + [[3, -0.5]], np.diag([1, 1e-12]))
    problem = dr.Problem(losses, dr.Box(-1, 1))
    moves = problem.minimizer_moves
    assert not moves.upper[:4].any() and moves.lower[4] < 1 < moves.upper[4]
    check = dr.verify(dr.play(dr.Greedy(), problem), ["regularity.squared-path-length"])
    assert check["regularity.squared-path-length"].measured.upper[3] == 0


@plain_python
@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("loss", LOSSES)
def test_the_best_fixed_point_minimises_the_sum(loss, domain):
    problem = make_problem(loss, domain, 3, 6, offset=np.arange(6))
    point = problem.best_fixed_point
    gradient = values_along(problem.losses, np.tile(point, (6, 1)))[1].mean(axis=0)
    assert point.shape == (3,) and residuals(problem.domain, point[None], gradient)[0] < 1e-11


@plain_python
@pytest.mark.parametrize("loss", [dr.Squared, dr.Huber])
def test_the_best_fixed_point_obeys_the_tie_rule(loss):
    problem = dr.Problem(loss([[1, 1, 0], [2, 2, 0]], [1, 2]), dr.Box(0, [2, 4, 6]))
    assert problem.best_fixed_point == pytest.approx([0, 1, 3], abs=1e-9)


@pytest.mark.parametrize("loss", [dr.Squared, dr.Huber])
def test_the_best_fixed_point_with_features_in_very_different_units(loss):
    rng, truth = np.random.default_rng(0), np.array([0.3, -0.5, 0.7])
    features = rng.normal(size=(30, 3)) * [1e-2, 1, 1e2]
    problem = dr.Problem(loss(features, features @ truth), dr.Box(-1, 1))
    assert problem.best_fixed_point == pytest.approx(truth, abs=1e-6)


@plain_python
def test_a_logistic_loss_that_underflows_everywhere_still_has_its_minimizer():
    problem = dr.Problem(dr.Logistic([1, -1], [-1, 1]), dr.Box(-801, -800))
    assert list(problem.minimizers[:, 0]) == [-801, -801]


def test_experts_with_the_same_losses_in_another_order_tie():
    column = np.random.default_rng(0).random(50)
    problem = dr.Problem(dr.Linear(np.column_stack([column, column[::-1]])), dr.Simplex())
    assert list(problem.best_fixed_point) == [0.5, 0.5]


@pytest.mark.parametrize("rounds", [1, 4])
def test_a_part_of_a_problem_equals_the_problem_of_its_rounds(rounds):
    rng = np.random.default_rng(0)
    roots = rng.normal(size=(9, 2, 2))
    losses = dr.Quadratic(2 * rng.normal(size=(9, 2)), roots @ roots.mT, rng.normal(size=9))
    part = ProblemPart(dr.Problem(losses, dr.Ball()), 3, 3 + rounds)
    alone = dr.Problem(losses[3 : 3 + rounds], dr.Ball())
    np.testing.assert_allclose(part.minimizers, alone.minimizers, atol=1e-13)
    assert (part.smoothness, part.strong_convexity) == (alone.smoothness, alone.strong_convexity)
    for name in ("gradient_bound", "path_length", "function_variation", "gradient_variation"):
        ours, theirs = getattr(part, name), getattr(alone, name)
        assert (ours.lower, ours.upper) == pytest.approx((theirs.lower, theirs.upper), rel=1e-12)


@pytest.mark.parametrize("reach", [2, 1e8])
@pytest.mark.parametrize("scale", [1e-10, 1e10])
@pytest.mark.parametrize("least", [0.1, 1e-4, 0.0])
def test_a_long_problem_on_a_ball_has_the_minimizers_of_its_short_parts(least, scale, reach):
    """Only many rounds with one Hessian start from the closed form."""
    rng = np.random.default_rng(0)
    axes = np.linalg.qr(rng.normal(size=(5, 5))).Q
    hessian = scale * axes * [1, 0.7, 0.5, 0.2, least] @ axes.T
    losses, ball = dr.Quadratic(3 + reach * rng.normal(size=(2100, 5)), hessian), dr.Ball(0.5, 3)
    long, short = dr.Problem(losses, ball), dr.Problem(losses[:100], ball)
    np.testing.assert_allclose(long.minimizers[:100], short.minimizers, rtol=0, atol=1e-9)
    assert long.certified_minimizers.values.exact
