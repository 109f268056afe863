"""Under any NumPy function or Python built-in, an Interval acts as an array does, or raises."""

import builtins
import contextlib
import math
import operator
import warnings

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dynregret as dr
from dynregret.interval import Condition, Interval

A, B = np.array([0.7, -1.3, 2.2, 0.4]), np.array([1.6, 0.3, 2.2, -2.0])
# Each makes a call's arguments, with `wrap` around the arrays that may be Intervals.
ARGUMENTS = [
    lambda wrap: (wrap(A),),
    lambda wrap: (wrap(A[0]),),
    lambda wrap: (wrap(A), wrap(B)),
    lambda wrap: (wrap(A), B),
    lambda wrap: (A, wrap(B)),
    lambda wrap: (wrap(A), 0),
    lambda wrap: (wrap(A), 1),
    lambda wrap: (wrap(A), 2),
    lambda wrap: (-2.0, wrap(np.round(A))),
    lambda wrap: (wrap(A), 0.5, 1.0),
    lambda wrap: (A, wrap(B), 2.0),
    lambda wrap: ([wrap(A), wrap(B)],),
    lambda wrap: ([wrap(A[0]), 0.9],),
    lambda wrap: ([wrap(A), wrap(B)], 0),
    lambda wrap: (wrap(A) <= 0.5,),
    lambda wrap: (wrap(A) <= 5,),
    lambda wrap: (wrap(A) > 5,),
    lambda wrap: (wrap(A) <= 0.5, wrap(B) > 0),
    lambda wrap: (A <= 0.5, wrap(B) > 0),
    lambda wrap: (wrap(A) <= 0.5, wrap(A), 3.0),
    lambda wrap: ([wrap(A) <= 0.5, wrap(B) > 0],),
]
# These act on the interpreter or on files, or ask what kind of object they were given.
NOT_ARITHMETIC = {
    "test", "info", "show_config", "show_runtime", "set_printoptions", "printoptions", "seterr",
    "seterrcall", "setbufsize", "save", "savez", "savez_compressed", "savetxt", "load", "loadtxt",
    "genfromtxt", "fromfile", "fromregex", "empty", "isscalar", "iterable", "bmat",
}  # fmt: skip
BUILT_INS = (
    "abs all any bool complex divmod float int len list max min pow reversed round sorted sum"
)
OPERATORS = (
    "add sub mul truediv floordiv mod pow matmul neg pos eq ne lt le gt ge and_ or_ xor not_"
)


def public_functions():
    for module in (np, np.linalg, np.fft, np.emath, math):
        for name in dir(module):
            function = getattr(module, name)
            if (
                name[0] != "_"
                and name not in NOT_ARITHMETIC
                and callable(function)
                and not isinstance(function, type)
            ):
                yield f"{module.__name__}.{name}", function
                if isinstance(function, np.ufunc):
                    for method in ("reduce", "accumulate", "outer"):
                        yield f"{name}.{method}", getattr(function, method)
    yield from ((name, getattr(builtins, name)) for name in BUILT_INS.split())
    for name in [*OPERATORS.split(), "invert", "contains"]:
        yield f"operator.{name}", getattr(operator, name)


def ends(result):
    """The least and the largest value that a result stands for."""
    if isinstance(result, Interval):
        return result.lower - result.rounding, result.upper + result.rounding
    if isinstance(result, Condition):
        return 1.0 * result.certain, 1.0 - result.refuted
    if isinstance(result, list | tuple | reversed):
        return np.moveaxis([ends(item) for item in result], 1, 0) if result else np.empty((2, 0))
    return np.asarray(result, float), np.asarray(result, float)


def test_every_public_function_agrees_with_plain_arrays_or_raises():
    agreed, wrong = set(), []
    for name, function in public_functions():
        for number, arguments in enumerate(ARGUMENTS):
            with warnings.catch_warnings(action="ignore"), contextlib.suppress(Exception):
                ours = function(*arguments(Interval))
                expected = ends(function(*arguments(np.copy)))[0]
                wrong.append((name, number))
                lower, upper = ends(ours)
                has_value = np.isfinite(expected)
                step = 1 if name.endswith(("floor", "ceil")) else 1e-12 * (1 + abs(expected))
                inside = (lower <= expected) & (expected <= upper) & (upper - lower <= step)
                if np.shape(lower) == np.shape(expected) and np.all(inside | ~has_value):
                    agreed.add(wrong.pop()[0])
    assert wrong == []
    common = "sum cumsum mean max min clip where diff linalg.norm all any equal"
    assert agreed >= {f"numpy.{name}" for name in common.split()} | {"minimum.accumulate", "all"}


FORMULAS = [
    lambda x, y: np.clip(x, y, 2),
    lambda x, y: np.where(x <= y, x**2, -y) + np.where((x > 0) & ~(y == 1), 1, 0),
    lambda x, y: np.cumsum(x) - np.sum(y) * np.mean(x) + np.dot(x, y),
    lambda x, y: np.max(x) - np.min(y) + np.minimum.accumulate(x),
    lambda x, y: np.diff(x, prepend=0) + np.linalg.norm(y) - np.linalg.norm(x, 1),
    lambda x, y: x ** np.array([2.0, 3.0, -2.0]) + abs(y) ** np.array([0.5, 0.0, 1.0]),
]
boxes = st.lists(st.integers(-24, 24), min_size=9, max_size=9).map(
    lambda v: np.sort(np.reshape(v, (3, 3)), axis=0) / 8
)


@pytest.mark.parametrize("formula", FORMULAS)
@given(boxes, boxes)
def test_brackets_enclose_the_truth(formula, x, y):
    with np.errstate(all="ignore"):
        truth, (lower, upper) = (
            formula(x[1], y[1]),
            ends(formula(Interval(x[0], x[2]), Interval(y[0], y[2]))),
        )
    assert np.all((lower <= truth) & (truth <= upper) | ~np.isfinite(truth))


def test_an_even_power_of_a_bracket_around_zero():
    square = Interval([-3], [1]) ** np.array([2.0])
    assert (square.lower.tolist(), square.upper.tolist()) == ([0], [9])


@pytest.fixture(scope="module")
def drift():
    return dr.play(dr.OGD(), dr.scenarios.smooth_drift(seed=0, rounds=50))


def check_of(run, bound=lambda q: 0, **hypotheses):
    return dr.verify(run, dr.Claim("mine", bound, hypotheses=hypotheses))["mine"]


def test_numpy_in_a_bound(drift):
    assert check_of(drift, lambda q: np.clip(9 * q.path_length, 0.9, 10)).bound.lower[
        -1
    ] == pytest.approx(7.06, abs=5e-3)
    assert check_of(drift, lambda q: np.mean(q.regret)).bound.lower == pytest.approx(
        0.8335, abs=5e-5
    )
    path = np.append(0, np.linalg.norm(np.diff(drift.problem.minimizers, axis=0), axis=1).cumsum())
    assert check_of(drift, lambda q: np.cumsum(q.path_length)).bound.lower == pytest.approx(
        path.cumsum()
    )


@pytest.mark.parametrize(
    ("bound", "advice"),
    [
        (lambda q: np.max([9 * q.path_length, 0.9]), r"np.maximum\(a, b\)"),
        (lambda q: math.sqrt(q.rounds), "np.sqrt"),
        (lambda q: min(q.rounds, 5), "np.minimum"),
        (lambda q: np.median(q.regret), "np.median is not available"),
        (lambda q: np.sum(q.regret, keepdims=True), "takes no keepdims"),
        (lambda q: 1 if q.path_length <= 0.01 else 2, "np.where"),
        (lambda q: int(q.gradient_bound), "np.floor"),
    ],
)
def test_a_refusal_says_what_to_type(drift, bound, advice):
    with pytest.raises(TypeError, match=advice):
        check_of(drift, bound)


@pytest.mark.parametrize(
    "still",
    [
        lambda q: np.all(q.path_length <= 0.01),
        lambda q: all(q.path_length <= 0.01),
        lambda q: (q.path_length < 0.01).all(),
        lambda q: not np.any(q.path_length),
        lambda q: q.path_length == 0,
        lambda q: ~(q.path_length != 0) & (q.rounds > 0),
        lambda q: dr.at_most(q.path_length, 0.01) and q.horizon > 1,
    ],
)
def test_a_hypothesis_on_the_path_length(drift, still):
    assert check_of(drift, still=still).verdict == "not applicable"
    resting = dr.play(dr.OGD(), dr.scenarios.static(rounds=50, reach=2))
    assert check_of(resting, still=still).verdict == "violated"
