import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import dynregret as dr
from dynregret import scenarios

TRACKING = [
    scenarios.static,
    scenarios.smooth_drift,
    scenarios.random_walk,
    scenarios.abrupt_switches,
    scenarios.alternating,
]


def data(problem):
    losses = problem.losses
    return losses.centers if isinstance(losses, dr.Quadratic) else losses.targets


def moves(problem):
    return np.linalg.norm(np.diff(problem.losses.centers, axis=0), axis=1)


@pytest.mark.parametrize("scenario", [*TRACKING, scenarios.switching_regression])
@pytest.mark.parametrize(("rounds", "dim"), [(1, 2), (30, 1), (30, 4)])
def test_the_seed_decides_the_problem(scenario, rounds, dim):
    first, again, *others = (scenario(seed, rounds=rounds, dim=dim) for seed in (0, *range(8)))
    assert (first.rounds, first.dim) == (rounds, dim)
    assert_array_equal(data(first), data(again))
    assert any((data(first) != data(other)).any() for other in others)


@pytest.mark.parametrize("scenario", TRACKING)
def test_the_options_shape_the_quadratics(scenario):
    box = dr.Box(4, 6)
    problem = scenario(1, rounds=200, dim=3, condition=9, reach=0.5, domain=box, solver="cvxpy")
    assert (problem.smoothness, problem.strong_convexity) == pytest.approx((1, 1 / 9))
    assert 0.1 < np.linalg.norm(problem.losses.centers - 5, axis=1).max() <= 0.5 + 1e-12
    assert problem.solver == "cvxpy"


def test_each_path_moves_as_its_name_says():
    assert not moves(scenarios.static()).any()
    assert_allclose(moves(scenarios.alternating(dim=3)), 1.6)
    assert_allclose(moves(scenarios.smooth_drift(speed=0.1, dim=3)), 1.6 * np.sin(0.05))
    jumps = np.flatnonzero(moves(scenarios.abrupt_switches(switches=3, rounds=100)))
    assert jumps.tolist() == [24, 49, 74]
    steps = moves(scenarios.random_walk(speed=0.01, dim=4))
    assert np.sqrt(np.mean(steps**2)) == pytest.approx(0.008, rel=0.05)


def test_the_stream_of_figure_one():
    problem = scenarios.switching_regression(3)
    features, targets = problem.losses.features, problem.losses.targets
    assert features.shape == (20_000, 10) and problem.diameter == 2
    # The volume within each feature's radius is uniform if the features fill the ball evenly.
    volumes = np.sort(np.linalg.norm(features, axis=1) ** 10)
    assert_allclose(volumes, np.linspace(0, 1, 20_000), atol=0.015)
    assert problem.smoothness <= 1 and problem.gradient_bound.upper <= 2
    stages = zip(np.split(features, 10), np.split(targets, 10), strict=True)
    models, residuals, *_ = zip(*(np.linalg.lstsq(z, y) for z, y in stages), strict=True)
    assert_allclose(np.sqrt(np.array(residuals) / 2000), 0.05, rtol=0.06)
    assert np.linalg.norm(models, axis=1).max() < 1.02
    assert np.linalg.norm(np.diff(models, axis=0), axis=1).min() > 0.05


@pytest.mark.parametrize(
    ("scenario", "options", "message"),
    [
        (scenarios.static, {"rounds": 0}, "rounds must be > 0"),
        (scenarios.static, {"condition": 0.5}, "must be at least 1"),
        (scenarios.static, {"round": 5}, "unexpected keyword argument 'round'"),
        (scenarios.random_walk, {"speed": -1}, "speed must be ≥ 0"),
        (scenarios.abrupt_switches, {"switches": 1.5}, "whole number"),
        (scenarios.switching_regression, {"noise": np.nan}, "noise holds NaN"),
    ],
)
def test_bad_options_are_refused(scenario, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        scenario(**options)
