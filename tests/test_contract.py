"""One contract for every learner: what runs is what was written, and what was played is checked."""

import json
import pickle
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from instances import make_learners, make_problem

import dynregret as dr
from dynregret._compile import interpreted

DRIFT = dr.scenarios.smooth_drift(seed=0, rounds=30)
EXPERTS = make_problem("shared", "simplex", 3, 12)
BUILT_IN = make_learners(EXPERTS, np.random.default_rng(0))
plain_python = pytest.mark.usefixtures("plain_python")


def subclass(learner, **body):
    cls = type("Mine", (type(learner),), body)
    return cls(
        **{name: getattr(learner, name) for name, f in cls.__dataclass_fields__.items() if f.init}
    )


@plain_python
@pytest.mark.parametrize("method", ["update", "advance"])
@pytest.mark.parametrize("name", BUILT_IN)
def test_an_override_runs_and_inherits_no_theorem(name, method):
    start = [0.2, 0.3, 0.5]
    run = dr.play(
        subclass(BUILT_IN[name], **{method: lambda self, state, *rest: state}), EXPERTS, start
    )
    assert (run.decisions[1:3] == run.decisions[0]).all()
    inherited = list(dr.verify(dr.play(BUILT_IN[name], EXPERTS)))
    verdicts = {c.verdict for c in dr.verify(run, inherited).values() if "regularity" not in c.id}
    assert verdicts == {"not applicable"}
    with pytest.raises(ValueError, match="no claim about Mine"):
        dr.verify(run)


@plain_python
@pytest.mark.parametrize("name", BUILT_IN)
def test_a_subclass_that_changes_nothing_plays_alike_and_keeps_its_theorems(name):
    ours, theirs = (
        dr.play(x, EXPERTS) for x in (BUILT_IN[name], subclass(BUILT_IN[name], note=""))
    )
    np.testing.assert_array_equal(theirs.decisions, ours.decisions)
    assert repr(dr.verify(theirs)) == repr(dr.verify(ours))


def test_an_override_can_build_on_the_update_that_it_replaces():
    class Doubled(dr.OGD):
        def update(self, state, gradient, domain):
            return tuple(super().update(state, 2 * gradient, domain))

    steps = 1 / np.arange(1, 31)
    ours = dr.play(Doubled(steps), DRIFT)
    np.testing.assert_allclose(ours.decisions, dr.play(dr.OGD(2 * steps), DRIFT).decisions)


@pytest.mark.parametrize("name", ["ogd", "ogd-falling", "oegd", "hedge", "hedge-last"])
def test_the_special_cases_of_mirror_descent_play_as_it_does(name):
    run = dr.play(BUILT_IN[name], EXPERTS)
    mirror, hints = "entropy" if "hedge" in name else "euclidean", None
    hints = "last" if name in ("oegd", "hedge-last") else hints
    general = dr.play(dr.OMD(run.learner.step_size, mirror, hints), EXPERTS)
    np.testing.assert_allclose(general.decisions, run.decisions, atol=1e-14)


@pytest.mark.parametrize(
    "learner", [dr.OGD(1), dr.OEGD(1), dr.OMGD(1, 2), dr.DampedOGD(1)], ids=repr
)
def test_an_overridden_projection_is_the_one_used(learner):
    class Floored(dr.Simplex):
        def nearest(self, y):
            return 0.1 + 0.8 * super().nearest((y - 0.1) / 0.8)

        def support_point(self, direction):
            return 0.1 + 0.8 * super().support_point(direction)

    run = dr.play(learner, dr.Problem(dr.Linear([[1, 0]] * 4), Floored()))
    assert run.next_decision == pytest.approx([0.1, 0.9])


def advancing(advance, compiled=False):
    return type(
        "Mine", (dr.Learner,), {"advance": advance, "needs_loss": True, "compiled": compiled}
    )()


@pytest.mark.parametrize("compiled", [False, True])
def test_a_learner_that_leaves_the_domain_for_a_while_is_refused(compiled):
    learner = advancing(
        lambda self, state, t, g, loss, domain: (0 * g + 9 * (4 <= t < 15),), compiled
    )
    with pytest.raises(ValueError, match="decision for round 6 lies outside"):
        dr.play(learner, DRIFT, keep_decisions=False)
    with pytest.raises(dr.SeedError, match="round 6 lies outside"):
        dr.compare({"mine": learner}, lambda seed: DRIFT, 1)


@pytest.mark.parametrize(
    ("peek", "compiled"),
    [
        (lambda self, s, t, g, loss, X: (X.nearest(s[0] - loss.gradient(t + 1, s[0])),), False),
        (lambda self, s, t, g, loss, X: (X.nearest(s[0] - loss.gradient(t + 1, s[0])),), True),
        (lambda self, s, t, g, loss, X: (X.nearest(s[0] - loss.gradient(t - 1, s[0])),), False),
        (lambda self, s, t, g, loss, X: (s[0] * (loss.value(t + 1, s[0]) > 0),), False),
        (lambda self, s, t, g, loss, X: (loss.minimizer(t + 1),), False),
    ],
)
def test_a_later_round_cannot_be_asked_for(peek, compiled):
    with pytest.raises(ValueError, match="round that has not been played"):
        dr.play(advancing(peek, compiled), DRIFT)


@pytest.mark.parametrize("compiled", [False, True])
def test_earlier_rounds_values_and_minimizers_can(compiled):
    def advance(self, state, t, gradient, loss, domain):
        earlier = loss.minimizer(max(t - 1, 0))
        return (earlier * (loss.value(t, earlier) > 7),)

    problem = dr.Problem(dr.Quadratic(DRIFT.losses.centers, offset=7), dr.Ball())
    run = dr.play(advancing(advance, compiled), problem)
    np.testing.assert_allclose(run.decisions[2:], problem.minimizers[:-2])
    player = dr.Player(run.learner, dr.Ball(), [0, 0])
    player.update(problem.losses[0])
    with pytest.raises(ValueError, match="stream keeps no earlier loss"):
        player.update(problem.losses[1])


def jitter(self, state, t, gradient, loss, domain):
    return (domain.nearest(state[0] - 0.1 * gradient + 0.1 * loss.rng.normal()),)


@pytest.mark.parametrize("draw", [np.random.normal, lambda: np.random.default_rng().normal()])
def test_hidden_randomness_is_refused_by_whatever_replays(draw):
    learner = advancing(lambda self, s, t, g, loss, X: (X.nearest(s[0] + draw()),))
    with pytest.raises(ValueError, match=r"loss\.rng"):
        dr.play(learner, DRIFT).trace("decision")
    with pytest.raises(ValueError, match=r"loss\.rng"):
        dr.falsify(
            dr.Claim("any", lambda q: q.rounds), learner, dr.families.linear(dr.Ball(), 2, 3)
        )


def test_draws_from_loss_rng_repeat_for_a_seed_whether_compiled_or_not():
    plain, compiled = (dr.play(advancing(jitter, flag), DRIFT, seed=3) for flag in (False, True))
    np.testing.assert_allclose(compiled.decisions, plain.decisions, atol=1e-14)
    np.testing.assert_array_equal(compiled.trace("decision")[:-1], compiled.decisions)
    assert (dr.play(plain.learner, DRIFT).decisions[1:] != plain.decisions[1:]).all()


class Momentum(NamedTuple):
    x: np.ndarray
    velocity: np.ndarray
    turns: int


@dataclass(frozen=True)
class HeavyBall(dr.Learner):
    step_size: float

    def begin(self, start, domain):
        return Momentum(start, 0 * start, 0)

    def advance(self, state, t, gradient, loss, domain):
        velocity = state.velocity / 2 + gradient + loss.rng.normal() / 9
        turns = state.turns + (velocity @ state.velocity < 0) / 2
        return Momentum(domain.nearest(state.x - self.step_size * velocity), velocity, turns)


class FastHeavyBall(HeavyBall):
    compiled = True


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("learner", [HeavyBall(1.5), FastHeavyBall(1.5)], ids=repr)
def test_a_named_state_is_traced_streamed_and_stored(learner, tmp_path):
    run, player = dr.play(learner, DRIFT), dr.Player(learner, dr.Ball(), [0, 0])
    assert run.trace("velocity").shape == (31, 2) and run.trace("turns")[-1] >= 0.5
    for t in range(30):
        player.update(DRIFT.losses[t])
        (tmp_path / "player").write_bytes(pickle.dumps(player))
        player = dr.load(tmp_path / "player") if t % 10 == 0 else player
    np.testing.assert_allclose(player.decision, run.next_decision, atol=1e-12)


def test_a_refused_update_undoes_what_the_learner_wrote_into_itself():
    class Counting(dr.Learner):
        def __init__(self):
            self.seen = []

        def update(self, state, gradient, domain):
            self.seen.append(gradient)
            return (state[0] - gradient / len(self.seen),)

    player = dr.Player(Counting(), dr.Ball(), 0)
    with pytest.raises(ValueError, match="outside"):
        player.update(5)
    player.update(0.5)
    assert player.decision == [-0.5]


def test_a_result_can_be_imported_by_its_path():
    import dynregret.theorems.sword as sword

    assert dr.claims["sword.fixed-rate"] in sword.CLAIMS


# Stored players

STORED = Path(__file__).parent / "stored" / "format-1"
PLAYED_ON = json.loads((STORED / "played_on.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", PLAYED_ON["players"])
def test_a_player_of_the_first_release_plays_on_to_the_same_decisions(name, tmp_path):
    player, expected = dr.load(STORED / f"{name}.pickle"), PLAYED_ON["players"][name]
    losses = dr.Quadratic(PLAYED_ON["centers"], PLAYED_ON["hessian"])
    for t, decision in enumerate(expected["decisions"], start=6):
        np.testing.assert_allclose(player.decision, decision, rtol=0, atol=1e-13)
        with interpreted():
            player.update(losses[t])
        (tmp_path / "again").write_bytes(stored := pickle.dumps(player))
        player = dr.load(tmp_path / "again")
    assert (player.rounds, player.gradient_queries) == (12, expected["gradient_queries"])
    assert stored.count(b"dynregret") == 1  # the Player's own name, and no class inside it


class Call:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_loading_runs_no_code_and_names_what_is_wrong(tmp_path):
    path, stored = tmp_path / "file", pickle.dumps(dr.Player(dr.OGD(1), dr.Ball(), 0))
    newer = stored.replace(b"format\x94K\x02", b"format\x94K\x03")
    for content, cause in [
        (pickle.dumps(Call(tmp_path / "ran")), "trusted=True"),
        (stored[:-20], "damaged"),
        (b"a,b\n1,2\n", "damaged"),
        (pickle.dumps([1]), "holds a list"),
        (newer, "format 3.*upgrade"),
    ]:
        path.write_bytes(content)
        with pytest.raises(ValueError, match=cause):
            dr.load(path)
    assert not (tmp_path / "ran").exists()


class Capped(dr.Simplex):
    def nearest(self, y):
        first = np.clip((1 + y[0] - y[1]) / 2, 0.3, 0.7)
        return np.array([first, 1 - first])


class Quadrant(dr.Ball):
    def nearest(self, y):
        return super().nearest(np.maximum(y, 0))


def test_a_reshaped_domain_keeps_none_of_its_parents_shortcuts():
    experts = dr.Problem(dr.Linear(np.eye(2)), Capped())
    assert float(experts.function_variation) == pytest.approx(0.4, abs=1e-14)
    with pytest.raises(ValueError, match="entropy mirror needs"):
        dr.play(dr.Hedge(1), experts)
    fitted = dr.Problem(dr.Squared(np.eye(2), [0.5, -0.5]), Quadrant())
    assert fitted.best_fixed_point == pytest.approx([0.5, 0], abs=1e-12)
    slope = dr.Problem(dr.Quadratic([[1, 1]]), Quadrant()).gradient_bound
    assert slope.lower <= 2**0.5 + 1e-12 <= slope.upper + 2e-12


def test_an_override_that_could_only_be_ignored_is_refused():
    with pytest.raises(TypeError, match="mirror would be ignored"):
        type("Mine", (dr.OMD,), {"mirror": "entropy"})
    with pytest.raises(TypeError, match="use a CustomLoss"):
        type("Mine", (dr.Quadratic,), {"evaluate": print, "__module__": "mine"})


def test_where_numba_departs_from_python_python_wins():
    def advance(self, state, t, gradient, loss, domain):
        return (domain.nearest(state[0] - 2 ** -(t // 25) * gradient),)

    with pytest.warns(UserWarning, match="runs as Python"):
        compiled = dr.play(advancing(advance, True), DRIFT)
    np.testing.assert_array_equal(compiled.decisions, dr.play(advancing(advance), DRIFT).decisions)


def test_each_seed_of_a_comparison_gives_a_random_learner_other_draws():
    comparison = dr.compare({"a": advancing(jitter)}, lambda seed: DRIFT, [0, 1, "x"])
    assert len(set(comparison.totals()["a"])) == 3
    np.testing.assert_array_equal(
        comparison.losses["a"][1], dr.play(advancing(jitter), DRIFT, seed=1).losses
    )


def test_a_stream_of_gradients_has_no_loss_to_ask_about():
    def advance(self, state, t, gradient, loss, domain):
        return (state[0] * loss.value(t, state[0]),)

    player = dr.Player(type("Mine", (dr.Learner,), {"advance": advance})(), dr.Ball(), 0)
    with pytest.raises(ValueError, match="needs_loss = True"):
        player.update(1.0)
