"""Interval arithmetic encloses the truth, and what has no value decides nothing."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynregret as dr
from dynregret._support.rounding import prefix_sums
from dynregret.interval import Interval

FORMULAS = {
    "sum": lambda a, b: a + b - 3,
    "difference": lambda a, b: 1 - a - (-b),
    "product": lambda a, b: -2 * a * b,
    "quotient": lambda a, b: a / b + 1 / a,
    "powers": lambda a, b: a**2 + b**3 + abs(a) ** (1 / 3) + 2**b,
    "negative power": lambda a, b: (1 + abs(a)) ** -0.5 * b**-2,
    "roots and logs": lambda a, b: np.sqrt(abs(a)) * np.log(1 + b**2) + np.log2(2 + abs(b)),
    "extremes": lambda a, b: np.minimum(a, 2 * b) - np.maximum(b, 0.5),
    "steps": lambda a, b: np.floor(a) + np.ceil(b) + np.exp(a),
    "array first": lambda a, b: np.array([1.0, -2.0]) * a - np.array([3.0, 4.0]) / b,
}
triples = st.lists(st.integers(-40, 40), min_size=3, max_size=3).map(lambda v: np.sort(v) / 8)


@pytest.mark.parametrize("formula", FORMULAS.values(), ids=FORMULAS)
@given(triples, triples)
def test_the_truth_stays_inside(formula, a, b):
    with np.errstate(all="ignore"):
        truth = formula(a[1], b[1])
        result = formula(Interval(a[0], a[2]), Interval(b[0], b[2]))
        exact = formula(Interval(a[1]), Interval(b[1]))
    if np.isfinite(truth).all():
        assert np.all(result.lower - result.rounding <= truth)
        assert np.all(truth <= result.upper + result.rounding)
        assert exact.exact
        np.testing.assert_allclose(exact.lower, truth, rtol=1e-14, atol=1e-14)
        assert np.all(exact.rounding <= 1e-11 * (1 + abs(truth)))


def test_zero_times_an_unknown_upper_end_is_zero():
    product = Interval(np.array([0.0, 1.0])) * Interval(2.0, np.inf)
    assert product.lower.tolist() == [0, 2]
    assert product.upper.tolist() == [0, np.inf]
    assert np.all(product.rounding < 1e-14)


def test_dividing_by_rounding_noise_gives_no_information():
    quotient = 1 / Interval(2e-16, None, 1e-15)
    assert (quotient.lower, quotient.upper) == (-np.inf, np.inf)


def test_prefix_sums_do_not_drift():
    terms = np.full(100_000, 0.1)
    assert prefix_sums(terms)[-1] == math.fsum(terms) != np.cumsum(terms)[-1]
    assert prefix_sums(np.array([1e16, 1.0, -1e16])).tolist() == [1e16, 1e16, 1.0]
    assert prefix_sums(np.array([1.0, np.inf, 1.0])).tolist() == [1, np.inf, np.inf]


def test_it_prints_brackets_and_hides_noise():
    assert f"{Interval(1.23456)}" == "1.235"
    assert f"{Interval(1.0, 2.0):.1f}" == "[1.0, 2.0]"
    assert f"{Interval(3e-17, None, 1e-15)}" == "0"


@pytest.fixture(scope="module")
def run():
    return dr.play(dr.OGD(0.1), dr.Problem(dr.Linear([1.0, 1.0, -1.0, 1.0]), dr.Ball()))


@pytest.mark.parametrize(
    "bound",
    [
        lambda q: np.sqrt(-1 - q.path_length),
        lambda q: 1 / (q.path_length - q.path_length),
        lambda q: q.function_variation / q.strong_convexity,
        lambda q: np.exp(1e4 + q.rounds),
        lambda q: np.nan,
    ],
)
def test_a_bound_with_no_value_is_inconclusive(run, bound):
    check = dr.verify(run, dr.Claim("mine", bound))["mine"]
    assert check.verdict == "inconclusive"
    assert not np.isnan(
        [*check.bound.lower, *check.bound.upper, check.ratio, check.peak_ratio]
    ).any()


def test_a_minimum_survives_a_branch_with_no_value(run):
    def claim(factor):
        return dr.Claim("mine", lambda q: np.minimum(factor * q.rounds, 1 / q.strong_convexity))

    assert dr.verify(run, claim(2.0))["mine"].verdict == "holds"
    assert dr.verify(run, claim(0.5))["mine"].verdict == "violated"


@pytest.mark.parametrize(
    ("bound", "advice"),
    [
        (lambda q: min(q.path_length, q.function_variation), "np.minimum"),
        (lambda q: math.sqrt(q.path_length), "np.sqrt"),
        (lambda q: np.sin(q.path_length), "np.sin is not available"),
    ],
)
def test_arithmetic_that_would_lose_the_bracket_is_refused(run, bound, advice):
    with pytest.raises(TypeError, match=advice):
        dr.verify(run, dr.Claim("mine", bound))


def test_a_comparison_of_tables_needs_every_entry():
    assert dr.at_most(np.zeros((2, 3)), 1)
    assert not dr.at_most([[0, 0], [2, 2]], 1)
