"""G, V, V∇, P̄ and S̄ against brute force: the truth never lies outside a bracket."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from instances import DOMAINS, LOSSES, brute_suprema, make_problem

import dynregret as dr
from dynregret._compile import interpreted
from dynregret.problem import suprema

SEEDS = st.integers(0, 2**32 - 1)
# Compiled, each pair of a loss and a domain costs seconds. These run the same source as Python.
COMPILED = {("logistic", "ball"), ("log-wealth", "box"), ("huber", "simplex")}


def brackets(problem):
    """Of the second round's sup ‖∇f‖, and its changes in value and in gradient."""
    terms = (
        suprema.gradient_norms(problem.evaluator),
        problem.function_changes,
        problem.gradient_changes,
    )
    return [term[1] for term in terms]


def cheap_brackets(problem):
    searches = (suprema.function_changes, suprema.gradient_changes)
    return [search(problem.evaluator, search=False)[1] for search in searches]


def assert_encloses(bracket, attained, noise, shortfall):
    """Brute force has the rounding `noise`, and may stop a share `shortfall` below the truth."""
    assert attained <= bracket.upper + noise
    assert bracket.lower <= attained * (1 + shortfall) + noise
    assert bracket.rounding <= 100 * noise


def check(problem, scale, shortfall):
    truths = brute_suprema(problem, 1)
    found, noise = (
        brackets(problem),
        1e-13 * max(scale, truths[0]) * max(1, problem.smoothness / scale),
    )
    for bracket, truth in zip(found + cheap_brackets(problem), truths + truths[1:], strict=True):
        assert_encloses(bracket, truth, noise, shortfall)
    return found


@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("loss", LOSSES)
@settings(max_examples=5)
@given(SEEDS, st.integers(1, 4), st.sampled_from([1, 0.1]), st.sampled_from([1, 1e-10, 1e10]))
def test_the_truth_lies_in_every_bracket(loss, domain, seed, dim, pace, scale):
    scale = 1 if loss.startswith("log") else scale
    problem = make_problem(loss, domain, dim, 2, seed, center=seed % 2, pace=pace, scale=scale)
    with interpreted():
        check(problem, scale, 1e-6 if dim <= 2 else 1e-2)


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize("pace", [1, 1e-3, 1e-8])
@pytest.mark.parametrize("domain", [*DOMAINS, "flat-box"])
@pytest.mark.parametrize("loss", LOSSES)
def test_in_the_plane_a_bracket_is_narrower_than_a_thousandth(loss, domain, pace):
    for bracket in check(make_problem(loss, domain, 2, 2, seed=1, pace=pace), 1, 1e-5):
        assert bracket.upper - bracket.lower <= 1e-3 * bracket.lower


@pytest.mark.parametrize(("loss", "domain"), sorted(COMPILED))
@given(SEEDS, st.sampled_from([1, 1e-2, 1e-5, 1e-8]), st.sampled_from([0.1, 1, 3]))
def test_the_compiled_search_is_right_and_narrow(loss, domain, seed, pace, reach):
    for bracket in check(make_problem(loss, domain, 2, 2, seed, pace=pace, reach=reach), 1, 1e-3):
        assert bracket.upper - bracket.lower <= 1e-3 * bracket.lower


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("loss", ["shared", "varying", "squared-ridge", "huber-ridge"])
def test_past_every_enumeration_limit_no_point_beats_the_upper_end(loss, domain):
    problem = make_problem(loss, domain, 13, 2)
    for bracket, attained in zip(brackets(problem), brute_suprema(problem, 1), strict=True):
        assert bracket.lower <= 1.1 * attained and attained <= bracket.upper * (1 + 1e-12)
        assert bracket.upper <= 2 * attained


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("loss", LOSSES)
def test_equal_rounds_have_no_variation_at_all(loss, domain):
    problem = make_problem(loss, domain, 3, 3, pace=0, offset=1e8)
    assert problem.function_variation.upper == problem.gradient_variation.upper == 0


@pytest.mark.usefixtures("plain_python")
def test_the_same_loss_written_in_two_ways_has_no_variation():
    mirrored = dr.Problem(dr.Logistic([[1, 2], [-1, -2]], [1, -1]), dr.Ball())
    assert mirrored.function_variation.upper == mirrored.gradient_variation.upper == 0
    doubled = dr.Problem(dr.LogWealth([[1, 3], [2, 6]]), dr.Box(1, 2))
    assert doubled.gradient_variation.upper == 0
    assert doubled.function_variation.lower == pytest.approx(np.log(2))


def test_the_hard_case_reaches_the_function_variation():
    """The second loss exceeds the first by x²/2 − y²/2 + y + 1, whose maximum is 1.75."""
    losses = dr.Quadratic([[0, 1], [0, 1]], [np.diag([1, 2]), np.diag([2, 1])], offset=[0, 1.5])
    assert float(dr.Problem(losses, dr.Ball()).function_variation) == pytest.approx(1.75)


@pytest.mark.usefixtures("plain_python")
def test_curvature_across_the_simplex_does_not_drown_that_along_it():
    """A budget penalty (Σx − 1)²/2 is 0 on the simplex, but squaring its Hessian would round."""
    hessians = [
        np.ones((3, 3)) * weight + faint * np.eye(3) for weight, faint in ((1, 0), (2, 2**-30))
    ]
    problem = dr.Problem(dr.Quadratic([[1, 0, 0]] * 2, hessians), dr.Simplex())
    assert float(problem.gradient_bound) == pytest.approx(2**-29.5, rel=1e-5, abs=0)
    assert float(problem.gradient_variation) == pytest.approx(2**-59, rel=1e-5, abs=0)


def test_a_common_offset_does_not_blur_a_small_variation():
    losses = dr.Quadratic([0, 1e-12], offset=1e8)
    variation = dr.Problem(losses, dr.Box(-1, 1)).function_variation
    assert float(variation) == pytest.approx(1e-12, rel=1e-9, abs=0) and variation.rounding < 1e-24


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize("loss", ["linear", "varying", "huber"])
def test_the_sums_cover_every_round_when_work_is_split_into_blocks(loss, monkeypatch):
    problem = make_problem(loss, "box", 2, 6)
    slopes, changes, turns = np.transpose([brute_suprema(problem, t) for t in range(6)])
    monkeypatch.setattr(
        suprema, "blocks", lambda count, *_: [(t, min(t + 2, count)) for t in range(0, count, 2)]
    )
    assert problem.gradient_bound.upper == pytest.approx(slopes.max())
    assert problem.function_variation.upper == pytest.approx(changes[1:].sum())
    assert problem.gradient_variation.upper == pytest.approx((turns[1:] ** 2).sum())


@pytest.mark.parametrize("kind", ["box", "simplex"])
@given(st.lists(st.tuples(*[st.integers(-1, 1)] * 3), min_size=1, max_size=4))
def test_the_longest_paths_over_all_selections(kind, weights):
    corners = np.array(list(product([0, 1], [0, 2], [-1, 2])))
    domain, vertices = {
        "box": (dr.Box(corners[0], corners[-1]), corners),
        "simplex": (dr.Simplex(), np.eye(3)),
    }[kind]
    tied = [vertices[vertices @ w == (vertices @ w).min()] for w in np.array(weights)]
    moves = np.linalg.norm(np.diff(list(product(*tied)), axis=1), axis=2)
    problem = dr.Problem(dr.Linear(weights), domain)
    assert float(problem.max_path_length) == pytest.approx(moves.sum(axis=1).max())
    assert float(problem.max_squared_path_length) == pytest.approx((moves**2).sum(axis=1).max())


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize(
    ("losses", "domain", "longest", "is_exact"),
    [
        (dr.Quadratic([[0, 0], [0.6, 0.8]]), dr.Ball(), 1, True),
        (dr.Linear([[1, 0], [0, 1]]), dr.Ball(), 2**0.5, True),
        (dr.Linear([[1, 0], [0, 0]]), dr.Ball(), 2, False),
        (dr.Squared([[1, 0], [1, 0]], [0, 1]), dr.Box(-1, [1, 1]), 5**0.5, False),
        (dr.Logistic([[1, 0], [1, 0]], [1, -1]), dr.Box(-1, [1, 1]), 8**0.5, True),
        (dr.LogWealth([[2, 2, 1], [2, 1, 1]]), dr.Simplex(), 2**0.5, True),
    ],
    ids=str,
)
def test_the_longest_single_move_is_bracketed(losses, domain, longest, is_exact):
    problem = dr.Problem(losses, domain)
    for power, found in ((1, problem.max_path_length), (2, problem.max_squared_path_length)):
        assert found.lower - 1e-12 <= longest**power <= found.upper + 1e-12
        assert found.exact == is_exact


def test_a_search_compiled_for_its_dimension_finds_the_same_brackets():
    long = make_problem("huber", "simplex", 3, 2100)
    short = dr.Problem(long.losses[:30], long.domain)
    with interpreted():
        expected = short.gradient_changes
    np.testing.assert_allclose(long.gradient_changes.lower[:30], expected.lower, rtol=1e-7)
    np.testing.assert_allclose(long.gradient_changes.upper[:30], expected.upper, rtol=1e-7)
