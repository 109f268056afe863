"""Labelled inputs are aligned or refused, and dates and gaps are refused from any library."""

import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse
import xarray as xr

import dynregret as dr

pytestmark = pytest.mark.usefixtures("plain_python")

RNG = np.random.default_rng(0)
DAYS, NAMES = pd.date_range("2020-01-01", periods=3), ["a", "b", "c"]
ROOTS = RNG.normal(size=(3, 3, 3))
DATA = {  # each with the labels of its axes: t for days, d for names
    "hessian": (ROOTS[0] @ ROOTS[0].T, "dd"),
    "offset": (RNG.normal(size=3), "t"),
    "lower": (np.array([-0.1, -0.5, -2]), "d"),
    "upper": (np.array([0.3, 0.4, 3]), "d"),
    "start": (np.array([0.2, -0.3, 1]), "d"),
    "steps": (np.array([0.3, 0.2, 0.1]), "t"),
    "hints": (RNG.normal(size=(3, 3)), "td"),
    "comparators": (RNG.uniform(0, 0.3, (3, 3)), "td"),
    "point": (np.array([0.1, 0.2, 0.3]), "d"),
    "centers": (RNG.normal(size=(3, 3)), "td"),
}


def labelled(library, array, axes, order=(0, 1, 2)):
    order = list(order)
    labels = [(DAYS if axis == "t" else pd.Index(NAMES))[order] for axis in axes]
    array = array[np.ix_(*[order] * array.ndim)]
    if library == "xarray":
        dims = [axis + "'" * axes[:place].count(axis) for place, axis in enumerate(axes)]
        return xr.DataArray(array, labels, dims)
    return (pd.Series if array.ndim == 1 else pd.DataFrame)(array, *labels)


def outcome(data):
    losses = dr.Quadratic(data["centers"], data["hessian"], data["offset"])
    problem = dr.Problem(losses, dr.Box(data["lower"], data["upper"]))
    run = dr.play(dr.OMD(data["steps"], hints=data["hints"]), problem, data["start"])
    bound = dr.verify(run, "omd.regret", data["comparators"])["omd.regret"].bound.lower
    at_point = [losses.value(1, data["point"]), *losses.gradient(1, data["point"])]
    return [
        *run.losses,
        *run.regret(data["comparators"]),
        *run.regret(data["point"]),
        *bound,
        *at_point,
    ]


PLAIN = {name: array for name, (array, _) in DATA.items()}


@pytest.mark.parametrize("library", ["pandas", "xarray"])
@pytest.mark.parametrize("shuffled", [name for name in DATA if name != "centers"])
def test_labels_in_another_order_are_aligned(library, shuffled):
    data = {name: labelled(library, *DATA[name]) for name in DATA}
    data[shuffled] = labelled(library, *DATA[shuffled], order=(2, 0, 1))
    np.testing.assert_allclose(outcome(data), outcome(PLAIN), rtol=1e-13)


@pytest.mark.parametrize("name", [name for name in DATA if name != "centers"])
def test_other_labels_are_refused(name):
    data = {name: labelled("pandas", *DATA[name]) for name in DATA}
    data[name] = data[name].rename({"b": "z", DAYS[1]: DAYS[1] + pd.Timedelta("1h")})
    with pytest.raises(ValueError, match=r"cannot be aligned.*has no label.*to_numpy"):
        outcome(data)


def test_a_stack_of_hessians_is_aligned_on_all_three_axes():
    stack, centers = ROOTS @ ROOTS.mT, labelled("xarray", *DATA["centers"])
    shuffled = labelled("xarray", stack, "tdd", (2, 0, 1))
    frames = [labelled("pandas", matrix, "dd", (2, 0, 1)) for matrix in stack]
    for hessian in (shuffled, frames):
        np.testing.assert_array_equal(dr.Quadratic(centers, hessian).hessians, stack)


def test_polars_columns_and_a_ball_are_aligned_too():
    weights, points = (
        pl.DataFrame(PLAIN[name], NAMES, orient="row") for name in ("hints", "comparators")
    )
    ball = dr.Ball(9, labelled("pandas", *DATA["start"], (2, 0, 1)))
    run = dr.play(dr.OGD(0.1), dr.Problem(dr.Linear(weights), ball))
    assert run.start.tolist() == PLAIN["start"].tolist()
    np.testing.assert_array_equal(
        run.regret(points["c", "a", "b"]), run.regret(PLAIN["comparators"])
    )


def test_a_slice_keeps_its_labels_and_default_numbers_are_no_labels():
    losses, points = dr.Linear(labelled("pandas", *DATA["hints"]))[1:], PLAIN["comparators"][1:]
    run = dr.play(dr.OGD(0.1), dr.Problem(losses, dr.Ball()))
    for given in (pd.DataFrame(points, DAYS[1:], NAMES)[::-1], pd.DataFrame(points)):
        np.testing.assert_array_equal(run.regret(given), run.regret(points))


def test_a_stream_keeps_the_order_of_its_first_labels():
    player, frame = (
        dr.Player(dr.OGD(1), dr.Box(-9, 9), [0, 0, 0]),
        labelled("pandas", *DATA["hints"]),
    )
    player.update(frame.iloc[0])
    player.update(frame.iloc[1][::-1])
    np.testing.assert_allclose(player.decision, -PLAIN["hints"][:2].sum(axis=0))
    with pytest.raises(ValueError, match="columns in another order"):
        player.update(dr.Linear(frame[["c", "a", "b"]])[2])


def test_what_cannot_be_aligned_is_refused():
    features, targets = (labelled("xarray", *DATA[name]) for name in ("hints", "offset"))
    with pytest.raises(ValueError, match="different indexes"):
        dr.Squared(features, targets[::-1])
    run = dr.play(
        dr.OGD(0.1), dr.Problem(dr.Linear(xr.DataArray(PLAIN["hints"], dims=["t", "d"])), dr.Ball())
    )
    with pytest.raises(ValueError, match="transpose"):
        run.regret(xr.DataArray(PLAIN["comparators"], dims=["d", "t"]))
    with pytest.raises(ValueError, match="labelled differently"):
        dr.Linear([pd.Series({"a": 1, "b": 2}), pd.Series({"b": 2, "a": 1})])


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame], ids=["pandas", "polars"])
@pytest.mark.parametrize(
    ("column", "error", "cause"),
    [
        ([datetime.date(2020, 1, 1)] * 2, TypeError, "date.*'x'"),
        ([datetime.datetime(2020, 1, 1)] * 2, TypeError, "date.*'x'"),
        ([datetime.timedelta(1)] * 2, TypeError, "durations.*'x'"),
        ([1, None], ValueError, "missing value in round 2.*'x'"),
        ([True, None], ValueError, "missing value in round 2.*'x'"),
        (["1", "2"], TypeError, "text.*'x'"),
    ],
)
def test_dates_gaps_and_text_are_refused(frame, column, error, cause):
    with pytest.raises(error, match=cause):
        dr.LogWealth(frame({"a": [1.0, 1.1], "x": column}))


def test_a_missing_category_is_refused():
    frame = pd.DataFrame({"a": [1, 2], "x": pd.Categorical([3, None])})
    with pytest.raises(ValueError, match=r"missing value in round 2.*'x'"):
        dr.Linear(frame)
    assert dr.Linear(frame[:1].set_axis(["x", "x"], axis=1)).weights.tolist() == [[1, 3]]


def test_prices_are_not_taken_for_price_relatives():
    prices = 100 * np.exp(0.01 * RNG.normal(size=(12, 3)).cumsum(axis=0))
    with pytest.raises(ValueError, match=r"prices\[1:\] / prices\[:-1\]"):
        dr.LogWealth(prices)
    with pytest.warns(UserWarning, match="look like prices"):
        dr.LogWealth(prices * [1, 1, 0.01])
    assert dr.LogWealth([[1, 4], [1, 0.25]] * 6).rounds == 12


def test_a_sparse_matrix_is_accepted():
    assert dr.Linear(scipy.sparse.eye_array(2)).weights.tolist() == [[1, 0], [0, 1]]


def test_default_numbers_are_labels_beside_other_numbers():
    centers, order = pd.DataFrame(np.zeros((3, 2))), [1, 0]
    hessian = pd.DataFrame(np.diag([1.0, 100])).loc[order, order]
    losses = dr.Quadratic(centers, hessian, pd.Series([10, 20, 30]).iloc[[2, 0, 1]])
    assert losses.value(0, [1, 0]) == 10.5
    run = dr.play(dr.OGD(1), dr.Problem(dr.Linear(centers.iloc[[2, 0, 1]]), dr.Ball()))
    with pytest.raises(ValueError, match="is numbered 0, 1, 2"):
        run.regret(centers)


def test_a_tuned_learner_keeps_its_labels():
    hints, weights = labelled("pandas", *DATA["hints"]), labelled("pandas", *DATA["centers"])
    first = dr.play(dr.OMD(0.1, hints=hints), dr.Problem(dr.Linear(weights), dr.Ball()))
    second = dr.play(first.learner, dr.Problem(dr.Linear(weights[["c", "a", "b"]]), dr.Ball()))
    np.testing.assert_allclose(second.losses, first.losses)
