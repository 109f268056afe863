"""Projections, support points and maxima of quadratics on each domain."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from instances import DOMAINS, brute_maximum, make_domain, project, random_points, rotated

import dynregret as dr
from dynregret.domains._trust_region import maximize_on_ball

SEEDS = st.integers(0, 2**32 - 1)
ALL = (*DOMAINS, "flat-box", "point")


@pytest.mark.parametrize("kind", ALL)
@given(SEEDS, st.integers(1, 20), st.sampled_from([1e-3, 1, 1e3]), st.sampled_from([0, 5]))
def test_projections_match_the_reference(kind, seed, dim, spread, center):
    rng = np.random.default_rng(seed)
    domain = make_domain(kind, dim, rng, center)
    points = domain.center + spread * rng.normal(size=(20, dim))
    expected, tolerance = project(domain, points), 1e-14 * (1 + spread + center)
    np.testing.assert_allclose(domain.project_rows(points), expected, rtol=0, atol=tolerance)
    for point, wanted in zip(points, expected, strict=True):  # as plain Python
        np.testing.assert_allclose(domain.nearest(point), wanted, rtol=0, atol=tolerance)


@pytest.mark.parametrize("kind", DOMAINS)
@pytest.mark.parametrize("size", [1e-300, 1e17, 1e200])
def test_a_projection_of_any_size_lands_inside(kind, size):
    rng = np.random.default_rng(0)
    domain = make_domain(kind, 4, rng)
    points = domain.project_rows(size * rng.normal(size=(50, 4)))
    np.testing.assert_allclose(project(domain, points), points, rtol=0, atol=1e-15)


@pytest.mark.parametrize("domain", [dr.Ball(), dr.Box(0, 1), dr.Simplex()], ids=repr)
def test_project_returns_a_new_array(domain):
    point = np.array([0.25, 0.75])
    result = domain.project(point)
    np.testing.assert_array_equal(result, point)
    assert not np.shares_memory(result, point) and domain.dim is None


@pytest.mark.parametrize("kind", ALL)
@given(SEEDS, st.integers(1, 4))
def test_supports_and_distances_are_the_largest_and_are_attained(kind, seed, dim):
    rng = np.random.default_rng(seed)
    domain = make_domain(kind, dim, rng, center=3)
    rows = rng.normal(size=(5, dim))
    peaks = domain.support_points(np.vstack([rows, rng.normal(size=(3000, dim))]))
    np.testing.assert_allclose(project(domain, peaks), peaks, atol=1e-14)
    points = np.vstack([peaks, random_points(domain, 500, rng)])
    heights = (points - domain.center) @ rows.T
    np.testing.assert_allclose(domain.support(rows), heights.max(axis=0), atol=1e-13)
    np.testing.assert_allclose(domain.support(rows), heights.diagonal(), atol=1e-13)

    farthest = np.linalg.norm(points[:, None] - rows, axis=2).max(axis=0)
    for end in domain.farthest(rows):
        assert (farthest <= end + 1e-13).all() and (end <= farthest * 1.02 + 1e-13).all()
    radius = np.linalg.norm(points - domain.center, axis=1).max()
    assert domain.outer_radius == pytest.approx(radius, abs=1e-13)
    opposite = domain.support_points(domain.center - peaks + 1e-9 * rng.normal(size=peaks.shape))
    assert domain.diameter == pytest.approx(np.linalg.norm(peaks - opposite, axis=1).max())


@pytest.mark.parametrize(
    ("domain", "direction", "point"),
    [
        (dr.Ball(1, [1, 2, 3]), (0, 0, 0), (1, 2, 3)),
        (dr.Ball(), (0, 3e-200, 4e-200), (0, 0.6, 0.8)),
        (dr.Box(0, [2, 4, 6]), (1, 0, -1), (2, 2, 0)),
        (dr.Simplex(), (1, 0, 1), (0.5, 0, 0.5)),
    ],
)
def test_a_tied_support_point_is_the_one_nearest_the_center(domain, direction, point):
    assert domain.sized(3).support_points(np.array([direction], float))[0] == pytest.approx(point)


def maximum_and_truth(kind, dim, convex, seed):
    rng = np.random.default_rng(seed)
    domain = make_domain(kind, dim, rng, center=2)
    eigenvalues = rng.normal(size=dim) - rng.integers(2)
    hessian = rotated(abs(eigenvalues) if convex else eigenvalues, rng)
    slope = rng.normal(size=dim) * rng.choice([0, 0.1, 1])

    def objective(points):
        y = points - domain.center
        return (y @ hessian * y).sum(axis=1) / 2 + y @ slope

    lower, upper = domain.maximize(hessian[None], slope[None], convex)
    return lower[0], upper[0], brute_maximum(objective, domain)


@pytest.mark.parametrize("kind", [*DOMAINS, "flat-box"])
@given(st.integers(1, 4), st.booleans(), SEEDS)
def test_the_maximum_of_a_quadratic_is_exact_in_low_dimension(kind, dim, convex, seed):
    lower, upper, truth = maximum_and_truth(kind, dim, convex, seed)
    assert truth - 1e-12 <= lower <= truth + 1e-4 and upper == pytest.approx(lower, abs=1e-12)


@pytest.mark.parametrize(("kind", "convex"), [("box", False), ("box", True), ("simplex", False)])
@pytest.mark.parametrize("seed", range(8))
def test_past_the_enumeration_limit_the_exact_maximum_is_bracketed(kind, convex, seed, monkeypatch):
    exact = maximum_and_truth(kind, 5, convex, seed)[0]
    for limit in ("box.MAX_FACE_DIM", "box.MAX_VERTEX_DIM", "simplex.MAX_FACE_DIM"):
        monkeypatch.setattr(f"dynregret.domains.{limit}", 0)
    lower, upper, _ = maximum_and_truth(kind, 5, convex, seed)
    assert lower - 1e-12 <= exact <= upper + 1e-12 < np.inf


@pytest.mark.parametrize("nudge", [0, 1e-300, 1e-17, -1e-12])
@pytest.mark.parametrize("scale", [1e-10, 1, 1e10])
@pytest.mark.parametrize("angle", [0, 0.7])
def test_the_hard_case_of_the_trust_region(nudge, scale, angle):
    """x²/2 − y²/2 + y on the unit disc peaks at y = ½; the secular equation alone gives 0.375."""
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    hessian, slope = turn * [1, -1] @ turn.T, turn @ [nudge, 1]
    primal, dual, peak = maximize_on_ball(scale * hessian[None], scale * slope[None], 1.0)
    assert [primal[0] / scale, dual[0] / scale] == pytest.approx([0.75, 0.75], abs=2e-12)
    assert abs(peak[0] @ turn) == pytest.approx([0.75**0.5, 0.5])
