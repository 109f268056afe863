"""Nothing that runs and claims share can be edited, before or after pickling."""

import pickle
from collections.abc import Mapping
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import pytest

import dynregret as dr

ROWS = np.random.default_rng(0).uniform(0.5, 1.5, (4, 2))
MINE = dr.Claim("mine", lambda q: q.path_length / 9, hypotheses={"any": lambda q: True})


def report():
    run = dr.play(dr.OMD([1, 1, 1, 1], hints=ROWS), dr.Problem(dr.Quadratic(ROWS), dr.Box(0, 1)))
    checked = dr.verify(run, ["omd.regret", MINE], ROWS / 2)
    assert all(check.steps and check.ratio for check in checked.values())
    return checked


def solved():
    problem = dr.Problem(dr.Quadratic(ROWS, np.diag([1, 2]), ROWS[:, 0]), dr.Ball())
    assert (
        problem.best_fixed_point.any()
        and problem.function_variation.exact
        and problem.path_length.exact
    )
    return problem


def finding():
    family = dr.families.linear(dr.Ball(), 1, 2, search_comparators=True)
    return dr.falsify(MINE, dr.OGD(0.1), family, evaluations=40)


SHARED = {
    "ball": dr.Ball,
    "box": lambda: dr.Box([0, 0], 1),
    "simplex": lambda: dr.Simplex().sized(2),
    "linear": lambda: dr.Linear(ROWS),
    "logistic": lambda: dr.Logistic(ROWS, [0, 1, 1, 0])[1:],
    "log-wealth": lambda: dr.LogWealth(ROWS),
    "custom": lambda: dr.CustomLoss(lambda t, x: x @ x, lambda t, x: 2 * x, 3, 2),
    "problem": solved,
    "report": report,
    "finding": finding,
    "comparison": lambda: dr.compare({"a": dr.OGD()}, lambda seed: solved(), 2, regret=True),
    "growth": lambda: dr.Growth([1, 2, 4], {"a": [1, 2, 3]}),
    "duel": lambda: dr.adversary(dr.OGD(), 4),
}


def editable(thing, path, seen):
    """Yield the path to everything public, within reach of `thing`, that accepts an edit."""
    if id(thing) in seen:
        return
    seen[id(thing)] = thing
    if isinstance(thing, np.ndarray):
        yield from [path] * thing.flags.writeable
    elif isinstance(thing, Mapping | tuple | list):
        yield from [path] * (type(thing) in (dict, list))
        for key, item in thing.items() if isinstance(thing, Mapping) else enumerate(thing):
            yield from editable(item, f"{path}[{key!r}]", seen)
    elif type(thing).__module__.startswith("dynregret"):
        for name in [*getattr(thing, "__dict__", ()), *getattr(thing, "__slots__", ())]:
            if not name.startswith("_"):
                try:
                    setattr(thing, name, getattr(thing, name))
                    yield f"{path}.{name} ="
                except AttributeError:
                    yield from editable(getattr(thing, name), f"{path}.{name}", seen)


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize("name", SHARED)
def test_nothing_within_reach_can_be_edited(name):
    thing = SHARED[name]()
    for version in (thing, pickle.loads(pickle.dumps(thing))):
        assert list(editable(version, name, {})) == []


def test_a_ball_keeps_its_radius():
    with pytest.raises(AttributeError, match="radius cannot be changed: make a new Ball"):
        dr.Ball().radius = 5


def test_one_claim_cannot_change_the_next():
    def meddling(q):
        t = q.rounds
        t += 1e6
        return t

    run = dr.play(dr.OGD(), dr.scenarios.smooth_drift(rounds=50))
    checks = dr.verify(
        run, [dr.Claim("first", meddling), dr.Claim("next", lambda q: q.rounds / 99)]
    )
    assert [check.verdict for check in checks.values()] == ["holds", "violated"]


def test_results_come_back_from_a_process_pool():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        theirs, found = pool.submit(report).result(), pool.submit(finding).result()
    assert repr(theirs) == repr(report()) and repr(found) == repr(finding())
    assert dr.verify(found.run, found.check.claim, found.comparators)["mine"].verdict == "violated"
    assert not theirs["mine"].measured.lower.flags.writeable
