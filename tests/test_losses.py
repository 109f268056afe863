"""Each loss's values, gradients and constants, against its formula."""

import numpy as np
import pytest
from instances import DOMAINS, LOSSES, make_problem, random_points, reference, values_along

import dynregret as dr


@pytest.mark.parametrize("kind", LOSSES)
def test_values_and_gradients_match_the_formula_compiled_or_not(kind):
    problem = make_problem(kind, "ball", 3, 40, offset=np.arange(40))
    points = random_points(problem.domain, 40, np.random.default_rng(1))
    values, gradients = values_along(problem.losses, points)
    offsets = 0 if problem.losses.offsets is None else problem.losses.offsets
    compiled = problem.evaluator.sample(points, gradients=True)
    np.testing.assert_allclose(compiled.values.lower + offsets, values, atol=1e-13)
    np.testing.assert_allclose(compiled.gradients, gradients, atol=1e-13)
    for t, x in enumerate(points):
        assert problem.losses.value(t, x) == pytest.approx(values[t], abs=1e-13)
        assert problem.losses.gradient(t, x) == pytest.approx(gradients[t], abs=1e-13)


@pytest.mark.parametrize("kind", LOSSES)
def test_the_gradient_is_the_derivative(kind):
    problem = make_problem(kind, "box", 3, 10)
    losses, steps = problem.losses, 1e-6 * np.eye(3)
    for t, x in enumerate(random_points(problem.domain, 10, np.random.default_rng(1))):
        slopes = [(losses.value(t, x + h) - losses.value(t, x - h)) / 2e-6 for h in steps]
        assert losses.gradient(t, x) == pytest.approx(slopes, abs=1e-7)


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize("dim", [1, 3])
@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("kind", LOSSES)
def test_the_curvature_lies_between_the_constants(kind, domain, dim):
    problem, rng = make_problem(kind, domain, dim, 4), np.random.default_rng(1)
    x, y = (random_points(problem.domain, 500, rng) for _ in range(2))
    squares = ((x - y) ** 2).sum(axis=1)
    for t in range(4):
        turn = reference(problem.losses, t, x)[1] - reference(problem.losses, t, y)[1]
        assert ((turn**2).sum(axis=1) <= problem.smoothness**2 * squares + 1e-11).all()
        assert ((turn * (x - y)).sum(axis=1) >= problem.strong_convexity * squares - 1e-11).all()


@pytest.mark.parametrize(
    ("losses", "convexity", "smoothness"),
    [
        (dr.Linear([[3, 4]]), 0, 0),
        (dr.Quadratic([[0, 0]], 3), 3, 3),
        (dr.Quadratic([[0, 0]], [[2, 1], [1, 2]]), 1, 3),
        (dr.Quadratic([[0, 0]], np.diag([1e-20, 1])), 1e-20, 1),
        (dr.Quadratic([[0, 0]], np.outer([0.1, 0.7], [0.1, 0.7])), 0, 0.5),
        (dr.Quadratic([[0, 0]] * 2, [np.diag([1, 2]), np.diag([3, 5])]), 1, 5),
        (dr.Squared([[3, 4]], [0], ridge=2), 2, 27),
        (dr.Squared([3], [0]), 9, 9),
        (dr.Huber([[3, 4]], [0]), 0, 25),
        (dr.Logistic([[3, 4]], [1], ridge=1), 1, 7.25),
        (dr.LogWealth([[2, 4]]), 0, 5),
    ],
    ids=str,
)
def test_the_constants_of_small_cases(losses, convexity, smoothness):
    problem = dr.Problem(losses, dr.Simplex())
    found = [problem.strong_convexity, problem.smoothness]
    assert found == pytest.approx([convexity, smoothness], rel=1e-14, abs=0)


@pytest.mark.parametrize("kind", ["squared", "huber", "logistic", "log-wealth"])
def test_the_derivative_bounds_of_each_link_enclose_its_differences(kind):
    losses, rng = make_problem(kind, "simplex", 2, 1).losses, np.random.default_rng(0)
    for low, width in rng.uniform((0.2 if kind == "log-wealth" else -4, 0.5), (3, 3), (50, 2)):
        margins, h = np.linspace(low, low + width, 41, retstep=True)
        slopes = [losses.slope(0, margin) for margin in margins]
        second, third, fourth = (np.diff(slopes, n) / h**n for n in (1, 2, 3))
        least, most = losses.bend(0, low, low + width)
        assert least - 1e-9 <= second.min() and second.max() <= most + 1e-9
        sizes = [abs(third).max(), abs(fourth).max()]
        assert np.less_equal(sizes, losses.bend_changes(0, low, low + width)).all()


def test_logistic_is_accurate_far_out_on_both_sides():
    losses = dr.Logistic([1.0], [1])
    assert losses.value(0, [-800.0]) == 800
    assert losses.value(0, [50.0]) == pytest.approx(np.exp(-50), rel=1e-14, abs=0)
    assert losses.gradient(0, np.array([-800.0])) == -1


def test_labels_may_be_signs_or_bits():
    for labels in ([0, 1, 0], [-1, 1, -1], [False, True, False]):
        np.testing.assert_array_equal(dr.Logistic(np.ones(3), labels).targets, [-1, 1, -1])


@pytest.mark.parametrize("kind", LOSSES)
@pytest.mark.parametrize("index", [2, -1, slice(1, 4), slice(None, None, -2)], ids=str)
def test_a_slice_holds_the_same_losses(kind, index):
    losses, x = make_problem(kind, "simplex", 2, 5, offset=np.arange(5)).losses, [0.3, 0.7]
    part, rounds = losses[index], np.atleast_1d(np.arange(5)[index])
    assert [part.value(t, x) for t in range(len(part))] == [losses.value(t, x) for t in rounds]


def test_a_round_repeats_only_if_all_its_data_do():
    assert list(dr.Squared([1, 1, 1, 2], [0, 0, 1, 1]).repeats()) == [False, True, False, False]
    assert list(dr.Quadratic([1, 1, 1], [1, 2, 2]).repeats()) == [False, False, True]
    assert not dr.CustomLoss(min, min, 3, 1).repeats().any()
