"""No number without its certificate: best fixed points, regrets, and the size of τ."""

import cvxpy as cp
import high_precision
import numpy as np
import pytest
from high_precision import exact
from instances import DOMAINS, LOSSES, make_domain

import dynregret as dr
from dynregret.problem import ellipsoid


def in_mixed_units(kind, domain, spread, seed, rounds=8, dim=3):
    """A problem whose coordinates come in units up to `spread` apart."""
    rng = np.random.default_rng([seed, LOSSES.index(kind), DOMAINS.index(domain)])
    units = rng.permutation(np.geomspace(1, spread, dim)) / rng.choice([1, np.sqrt(spread)])
    region = make_domain(domain, dim, rng, 2 if kind == "log-wealth" else rng.choice([0, 0.2]))
    rows = rng.normal(size=(rounds, dim)) * units
    truth = rng.uniform(-1, 1, dim) * np.minimum(rng.choice([0.3, 3]), 1 / units)
    targets, ridge = rows @ truth + 0.1 * rng.normal(size=rounds), 0.01 * kind.endswith("ridge")
    if kind == "linear":
        losses = dr.Linear(rows)
    elif kind == "log-wealth":
        losses = dr.LogWealth(
            rng.uniform(0.5, 1.5, rows.shape) * rng.choice(units / units.max(), rows.shape)
        )
    elif kind.startswith("logistic"):
        losses = dr.Logistic(rows, np.sign(targets + rng.normal(size=rounds)), ridge)
    elif kind.startswith("squared"):
        losses = dr.Squared(rows, targets, ridge)
    elif kind.startswith("huber"):
        losses = dr.Huber(rows, targets, 0.05, ridge)
    else:
        # Powers of two and small whole numbers, so that a singular Hessian is exactly singular.
        roots = rng.integers(-3, 4, (rounds, dim + 1, dim)) * 2 ** np.round(np.log2(units))
        roots = roots[:, :2] if kind == "singular" else roots
        hessian = {"isotropic": spread, "shared": roots[0].T @ roots[0]}.get(kind, roots.mT @ roots)
        losses = dr.Quadratic(truth + rng.normal(size=rows.shape) / np.maximum(units, 1), hessian)
    return dr.Problem(losses, region)


def assert_least(losses, domain, point):
    """The point's loss is the least, but for what moving each coordinate by a rounding can do."""
    _, least = high_precision.minimise(losses, domain)
    value, gradient, hessian = high_precision.total(losses, exact(point))
    moves = 1e-14 * exact(abs(point) + abs(domain.center) * isinstance(domain, dr.Ball))
    noise = 1e-13 * abs(value) + abs(gradient) @ moves + moves @ abs(hessian) @ moves
    assert abs(value - least) <= noise + 1e-24
    assert np.linalg.norm(domain.project(point) - point) <= 1e-14
    return least, noise


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize(("spread", "seed"), [(1e5, 0), (1e12, 1)])
@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("loss", LOSSES)
def test_minimizers_and_regrets_match_a_solve_in_90_digits(loss, domain, spread, seed):
    problem = in_mixed_units(loss, domain, spread, seed)
    losses, region = problem.losses, problem.domain
    run = dr.play(dr.OGD(), problem)
    paid = [high_precision.terms(losses, t, exact(x))[0] for t, x in enumerate(run.decisions)]

    least, noise = assert_least(losses, region, problem.best_fixed_point)
    static = dr.verify(run, dr.Claim("static", lambda q: 0, comparators="fixed"))["static"].measured
    assert static.exact
    assert abs(static.lower[-1] - (sum(paid) - least)) <= static.rounding[-1] + 1e-24
    assert run.regret(problem.best_fixed_point)[-1] == pytest.approx(
        float(sum(paid) - least), rel=1e-9, abs=float(noise)
    )

    least, noise = assert_least(losses[0], region, problem.minimizers[0])
    assert run.regret()[0] == pytest.approx(
        float(paid[0] - least), rel=1e-9, abs=float(noise) + 1e-24
    )


def timestamps(first=1.7e9, rounds=200):
    other = np.random.default_rng(0).normal(size=rounds)
    return np.column_stack([first + 86400.0 * np.arange(rounds), other]), other / 2


def as_custom(losses, smoothness=None):
    return dr.CustomLoss(losses.value, losses.gradient, len(losses), losses.dim, smoothness)


class Square(dr.Domain):
    diameter = 8**0.5

    def nearest(self, y):
        return np.clip(y, -1, 1)

    def support_point(self, direction):
        return np.sign(direction)


def static_check(run, bound):
    return dr.verify(run, dr.Claim("mine", lambda q: bound, comparators="fixed"))["mine"]


@pytest.mark.parametrize("first", [1.7e9, 1.7e12])
@pytest.mark.parametrize("domain", [dr.Box(-1, 1), dr.Ball(), Square()], ids=repr)
@pytest.mark.parametrize(
    "build",
    [dr.Squared, dr.Huber, lambda z, y: dr.Squared(z, y, 1e-12)],
    ids=["squared", "huber", "ridge"],
)
def test_a_timestamp_among_the_features_hides_no_regret(build, domain, first):
    problem = dr.Problem(build(*timestamps(first)), domain)
    np.testing.assert_allclose(problem.best_fixed_point * [first, 1], [0, 0.5], atol=1e-10)
    run = dr.play(dr.SmoothOGD(), problem)
    check = static_check(run, 20)
    assert check.verdict == "violated"
    assert check.measured.lower[-1] == pytest.approx(run.losses.sum(), rel=1e-9)
    assert static_check(run, 40).verdict == "holds"


def test_nor_does_it_in_a_custom_loss():
    features, targets = timestamps(rounds=20)
    problem = dr.Problem(as_custom(dr.Squared(features, targets), 3e18), dr.Box(-1, 1))
    run = dr.play(dr.SmoothOGD(), problem)
    assert problem.best_fixed_point == pytest.approx([0, 0.5], abs=1e-4)
    assert static_check(run, 0.99 * run.losses.sum()).verdict == "violated"


def test_a_timestamp_beside_many_redundant_features():
    rng = np.random.default_rng(0)
    groups = np.eye(120)[rng.integers(120, size=600)]  # one-hot, so they add up to the constant
    features = np.column_stack([1.7e12 + np.arange(600) * 8.64e7, np.ones(600), groups])
    targets = groups @ rng.uniform(-0.5, 0.5, 120) + 0.1 * rng.normal(size=600)
    point = dr.Problem(dr.Squared(features, targets), dr.Box(-9, 9)).best_fixed_point
    scaled = features / np.maximum(features.max(axis=0), 1)
    np.testing.assert_allclose(
        features @ point, scaled @ np.linalg.lstsq(scaled, targets)[0], atol=1e-9
    )


def crash(price):
    relatives = np.tile([1, 1, 1.1], (30, 1))
    relatives[10, 0] = price
    return dr.Problem(dr.LogWealth(relatives), dr.Simplex())


@pytest.mark.parametrize("price", [1e-8, 1e-15, 1e-60])
def test_one_crash_neither_hides_the_best_portfolio_nor_erases_the_gradient_bound(price):
    problem = crash(price)
    assert problem.best_fixed_point.tolist() == [0, 0, 1]
    assert f"{problem.gradient_bound}" == f"{np.hypot(1, 1.1) / price:.4g}"
    run = dr.play(dr.Hedge(0.01), problem)
    assert static_check(run, 1).verdict == "violated"
    small = dr.Claim("G ≤ 1", lambda q: 1, lambda q: q.gradient_bound)
    assert dr.verify(run, small)["G ≤ 1"].verdict == "violated"


def absolute_errors(rounds, dim):
    rng = np.random.default_rng(0)
    z, y = rng.normal(size=(rounds, 8, dim)), rng.normal(size=(rounds, 8))
    losses = dr.CustomLoss(
        lambda t, x: abs(z[t] @ x - y[t]).mean(),
        lambda t, x: np.sign(z[t] @ x - y[t]) @ z[t] / 8,
        rounds,
        dim,
    )

    def least(z, y):
        x = cp.Variable(dim)
        return cp.Problem(cp.Minimize(cp.norm1(z @ x - y) / 8), [cp.norm(x) <= 2]).solve(
            cp.CLARABEL
        )

    each, whole = list(map(least, z, y)), least(z.reshape(-1, dim), y.ravel())
    return dr.Problem(losses, dr.Ball(2)), np.array(each), whole


def test_the_regret_of_a_loss_with_kinks_agrees_with_cvxpy():
    problem, each, whole = absolute_errors(30, 5)
    run = dr.play(dr.OGD(0.1), problem)
    np.testing.assert_allclose(run.regret(), np.cumsum(run.losses - each), rtol=1e-6)
    assert run.regret(problem.best_fixed_point)[-1] == pytest.approx(
        run.losses.sum() - whole, abs=1e-6
    )
    comparison = dr.compare({"OGD": dr.OGD(0.1)}, lambda seed: problem, 1, regret=True)
    np.testing.assert_array_equal(comparison.regrets["OGD"][0], run.regret())


def test_what_cannot_be_certified_is_a_bracket_in_a_verdict_and_an_error_elsewhere(monkeypatch):
    monkeypatch.setattr(ellipsoid, "MAX_DIM", 0)
    problem, each, whole = absolute_errors(6, 5)
    run = dr.play(dr.OGD(0.1), problem)
    for call in (
        run.regret,
        lambda: problem.minimizers,
        lambda: problem.best_fixed_point,
        lambda: dr.play(dr.Greedy(), problem),
    ):
        with pytest.raises(ValueError, match=r"known only to lie in \[.*, .*\]"):
            call()
    with pytest.raises(dr.SeedError, match="known only to lie in"):
        dr.compare({"OGD": dr.OGD(0.1)}, lambda seed: problem, 1, regret=True)

    for comparators, least in (("any", each.sum()), ("fixed", whole)):
        truth = run.losses.sum() - least
        claim = dr.Claim("mine", lambda q, truth=truth: 0.9999 * truth, comparators=comparators)
        check = dr.verify(run, claim)["mine"]
        assert check.measured.lower[-1] < truth < check.measured.upper[-1]
        assert check.verdict != "holds"
    assert problem.path_length.lower == 0 and problem.path_length.upper > 5 * problem.diameter


def test_one_dimension_has_no_condition_number():
    with pytest.raises(ValueError, match="one dimension has condition 1, not 10"):
        dr.scenarios.random_walk(condition=10, dim=1)
    assert dr.scenarios.random_walk(dim=1).smoothness == 1


@pytest.mark.parametrize("domain", [dr.Box(-1, 1), dr.Ball(), dr.Simplex()], ids=repr)
def test_a_family_can_keep_its_minimizers_inside(domain):
    family, rng = dr.families.quadratic(domain, 2, 5, 4, interior=True), np.random.default_rng(0)
    for _ in range(20):
        problem = family.instance(family.sample(rng)).problem()
        np.testing.assert_allclose(problem.minimizers, problem.losses.centers, atol=1e-12)


# An allowance must be smaller than what it judges


@pytest.fixture(scope="module")
def resting():
    """The regret is 1.56, and the minimizer never moves."""
    return dr.play(dr.OGD(0.02), dr.Problem(dr.Quadratic([[0.3, 0.2]] * 50), dr.Ball()))


@pytest.mark.parametrize(
    ("bound", "measured"),
    [
        (lambda q: 1e30 * q.path_length[-1], lambda q: q.regret),
        (lambda q: 1, lambda q: (q.regret + 1e18) - 1e18),
        (lambda q: dr.Interval(1.0, None, 10.0), lambda q: q.regret),
        (lambda q: 1, lambda q: dr.Interval(5.0, None, 10.0)),
    ],
)
def test_an_allowance_that_swallows_both_sides_decides_nothing(resting, bound, measured):
    check = dr.verify(resting, dr.Claim("mine", bound, measured))["mine"]
    assert check.verdict == "inconclusive" and "τ" in check.reason


@pytest.mark.parametrize("scale", [1, 1e-20])
@pytest.mark.parametrize("constant", [1e14, 1e17])
def test_a_huge_constant_in_a_custom_loss_hides_no_regret(resting, constant, scale):
    plain, constant = dr.Quadratic(resting.problem.losses.centers, scale), scale * constant
    losses = dr.CustomLoss(lambda t, x: constant + plain.value(t, x), plain.gradient, 50, 2, scale)
    run = dr.play(dr.OGD(0.02 / scale), dr.Problem(losses, dr.Ball()))
    for bound in (0, scale):
        assert (
            dr.verify(run, dr.Claim("mine", lambda q, b=bound: b))["mine"].verdict == "inconclusive"
        )
    with pytest.raises(ValueError, match="take the constant out"):
        run.regret()


@pytest.mark.parametrize("scale", [1e-10, 1, 1e10])
@pytest.mark.parametrize("center", [[0.3, 0.2], [3, 2]])
def test_equalities_and_converged_runs_still_hold(scale, center):
    problem = dr.Problem(dr.Quadratic([center] * 80, scale * np.array([[2, 1], [1, 3]])), dr.Ball())
    claims = [
        dr.Claim("an equality", lambda q: q.regret),
        dr.Claim("none", lambda q: 0),
        dr.Claim("fading", lambda q: scale * 0.1**q.rounds),
        dr.Claim("a root", lambda q: scale * q.path_length ** (1 / 3) * q.rounds),
    ]
    run = dr.play(dr.OMGD(), problem, problem.minimizers[0])
    assert {check.verdict for check in dr.verify(run, claims).values()} == {"holds"}
    assert abs(run.regret()).max() < 1e-12 * scale


def test_a_loss_that_has_changed_since_the_run_gives_no_regret():
    data = {"center": 0.5}
    losses = dr.CustomLoss(
        lambda t, x: (x[0] - data["center"]) ** 2, lambda t, x: 2 * (x - data["center"]), 5, 1
    )
    run = dr.play(dr.OGD(0.1), dr.Problem(losses, dr.Ball()))
    data["center"] = 2.0
    with pytest.raises(ValueError, match="has changed"):
        run.regret()


@pytest.mark.parametrize(
    ("value", "gradient", "promise", "cause"),
    [
        (lambda t, x: x[0] ** 4, lambda t, x: 4 * x**3, "everywhere", "smoothness is too small"),
        (lambda t, x: x[0] + 2, lambda t, x: 1 + 0 * x, "nonnegative", "declared nonnegative"),
    ],
)
def test_a_promise_about_all_of_space_is_tried_outside_the_domain(value, gradient, promise, cause):
    def verify(**promises):
        losses = dr.CustomLoss(value, gradient, 5, 1, 12, **promises)
        return dr.verify(dr.play(dr.OGD(0.1), dr.Problem(losses, dr.Ball())))

    assert verify()["ogd.regret"].verdict == "holds"
    with pytest.raises(ValueError, match=cause):
        verify(**{promise: True})


def test_a_run_that_converges_until_it_underflows_breaks_no_line_of_a_proof():
    problem = dr.Problem(dr.Quadratic(np.zeros((300, 2)), [[2, 1], [1, 3]]), dr.Ball())
    for check in dr.verify(dr.play(dr.OMGD(inner_steps=25), problem, [0.6, 0.1])).values():
        assert {check.verdict, *(step.verdict for step in check.steps)} == {"holds"}, check
