"""Users' losses, learners and domains, as plain Python and compiled."""

from dataclasses import dataclass

import numba
import numpy as np
import pytest

import dynregret as dr

CENTERS = np.random.default_rng(0).normal(size=(30, 2))
SCALES = np.array([1.0, 4.0])
BUILT_IN = dr.Problem(dr.Quadratic(CENTERS, np.diag(SCALES)), dr.Ball())


def value(t, x):
    return SCALES @ (x - CENTERS[t]) ** 2 / 2


def gradient(t, x):
    return SCALES * (x - CENTERS[t])


def custom(value=value, gradient=gradient, **constants):
    constants = {"smoothness": 4, "strong_convexity": 1} | constants
    return dr.Problem(dr.CustomLoss(value, gradient, 30, 2, **constants), dr.Ball())


@pytest.mark.parametrize("prepare", [lambda f: f, numba.njit], ids=["plain", "compiled"])
def test_a_custom_loss_gets_the_run_minimizers_and_verdicts_of_a_built_in(prepare):
    problem = custom(prepare(value), prepare(gradient))
    ours, theirs = dr.play(dr.OMGD(), problem), dr.play(dr.OMGD(), BUILT_IN)
    np.testing.assert_allclose(ours.decisions, theirs.decisions, atol=1e-14)
    np.testing.assert_allclose(problem.minimizers, BUILT_IN.minimizers, atol=1e-12)
    assert {check.verdict for check in dr.verify(ours).values()} == {"holds"}
    for name in ("gradient_bound", "function_variation", "gradient_variation"):
        bracket = getattr(problem, name)
        assert bracket.lower <= getattr(BUILT_IN, name).lower <= bracket.upper < np.inf


def test_without_smoothness_a_false_bound_is_inconclusive_and_a_true_one_holds():
    problem = custom(smoothness=None)
    np.testing.assert_allclose(problem.minimizers, BUILT_IN.minimizers, atol=1e-9)
    np.testing.assert_allclose(problem.best_fixed_point, BUILT_IN.best_fixed_point, atol=1e-9)
    run = dr.play(dr.Greedy(), problem)
    report = dr.verify(run)
    assert report["greedy.path-length"].verdict == "holds"
    assert report["greedy.function-variation"].verdict == "holds"
    assert report["greedy.squared-path-length"].verdict == "not applicable"
    false = dr.Claim("false", lambda q: q.initial_gap + 0.01 * q.function_variation)
    check = dr.verify(run, false)["false"]
    assert check.verdict == "inconclusive"
    assert "function_variation" in check.reason
    assert dr.verify(dr.play(dr.Greedy(), BUILT_IN), false)["false"].verdict == "violated"
    with pytest.raises(ValueError, match="pass gradient_bound="):
        dr.play(dr.OGD(), problem)


def test_a_loss_with_a_kink_is_accepted():
    losses = dr.CustomLoss(
        lambda t, x: abs(x - CENTERS[t] / 3).sum(), lambda t, x: np.sign(x - CENTERS[t] / 3), 5, 2
    )
    run = dr.play(dr.OGD(0.1), dr.Problem(losses, dr.Ball()))
    assert dr.verify(run)["ogd.regret"].verdict == "holds"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"gradient": lambda t, x: 0.999 * gradient(t, x), "strong_convexity": 0}, "disagrees"),
        ({"gradient": lambda t, x: gradient(t, x) + 0.01 * (t == 16)}, "round 17.*disagrees"),
        ({"smoothness": 3}, "smoothness is too small"),
        ({"strong_convexity": 1.5}, "strong_convexity is too large"),
        ({"value": lambda t, x: value(t, x) - 9, "nonnegative": True}, "nonnegative"),
        ({"gradient": lambda t, x: x[:1]}, "must return 2 real numbers"),
    ],
)
def test_a_broken_promise_is_an_error_and_not_a_verdict(changes, cause):
    with pytest.raises(ValueError, match=cause):
        dr.verify(dr.play(dr.OGD(0.1), custom(**changes)))


def test_a_loss_that_changes_after_the_run_is_an_error():
    factor = 1.0
    problem = custom(lambda t, x: factor * value(t, x), lambda t, x: factor * gradient(t, x))
    run = dr.play(dr.OGD(0.1), problem)
    factor = 0.9
    with pytest.raises(ValueError, match="has changed"):
        dr.verify(run)


def test_a_nan_gradient_names_its_round():
    problem = custom(gradient=lambda t, x: gradient(t, x) * (np.nan if t == 3 else 1))
    with pytest.raises(OverflowError, match="round 4"):
        dr.play(dr.OGD(0.1), problem)


def test_a_compiled_loss_that_reads_past_its_data_is_refused():
    with pytest.raises(IndexError):
        dr.Problem(dr.CustomLoss(numba.njit(value), numba.njit(gradient), 31, 2), dr.Ball())


def descent(factor, compile_it):
    """Each call defines the class anew under the same name, as re-running a cell does."""

    @dataclass(frozen=True)
    class Descent(dr.Learner):
        step_size: float
        compiled = compile_it

        def update(self, state, gradient, domain):
            return (domain.nearest(state[0] - factor * self.step_size * gradient),)

    return Descent


@pytest.mark.parametrize("compile_it", [False, True])
def test_a_redefined_learner_runs_its_new_code(compile_it):
    for factor in (1, 2):
        run = dr.play(descent(factor, compile_it)(0.1), BUILT_IN)
        expected = dr.play(dr.OGD(0.1 * factor), BUILT_IN)
        np.testing.assert_allclose(run.decisions, expected.decisions, atol=1e-14)
        assert run.gradient_queries == 30


def test_a_learner_that_writes_into_its_arrays_compiles_too():
    class InPlace(dr.Learner):
        compiled = True
        step_size = 0.1

        def update(self, state, gradient, domain):
            x = state[0].copy()
            for i in range(len(x)):
                x[i] -= self.step_size * gradient[i]
            return (domain.nearest(x),)

    problem = dr.Problem(dr.Linear(CENTERS), dr.Box(-1, 1))
    expected = dr.play(dr.OGD(0.1), problem).decisions
    np.testing.assert_allclose(dr.play(InPlace(), problem).decisions, expected, atol=1e-14)


@pytest.mark.parametrize("compile_it", [False, True])
def test_a_learner_that_writes_into_its_gradient_leaves_the_losses_alone(compile_it):
    class Scaling(dr.Learner):
        compiled = compile_it

        def update(self, state, gradient, domain):
            gradient *= 0.1
            return (domain.nearest(state[0] - gradient),)

    problem = dr.Problem(dr.Linear(CENTERS), dr.Box(-1, 1))
    expected = dr.play(dr.OGD(0.1), problem).decisions
    np.testing.assert_allclose(dr.play(Scaling(), problem).decisions, expected, atol=1e-14)
    np.testing.assert_array_equal(problem.losses.weights, CENTERS)


def product_of_a_row(history, gradient):
    move = 0.1 * history[0]
    history[0] = gradient
    return move


def view_of_a_row(history, gradient):
    row = history[0]
    history[0] = gradient
    return 0.1 * row


def slice_of_a_row(history, gradient):
    row = history[0][:]
    history[0] = gradient
    return 0.1 * row


@pytest.mark.parametrize("rounds", [30, 5000])  # only the long run is compiled for its dimension
@pytest.mark.parametrize("move", [product_of_a_row, view_of_a_row, slice_of_a_row])
def test_a_row_of_the_state_is_a_view_whether_compiled_or_not(move, rounds):
    def learner(compile_it, move):
        class Delayed(dr.Learner):
            compiled = compile_it

            def begin(self, start, domain):
                return start, np.zeros((1, len(start)))

            def update(self, state, gradient, domain):
                x, history = state
                return domain.nearest(x - move(history, gradient)), history

        return Delayed()

    problem = dr.scenarios.random_walk(rounds=rounds, dim=3, condition=4)
    plain, compiled = learner(False, move), learner(True, numba.njit(move))
    expected = dr.play(plain, problem).decisions
    np.testing.assert_allclose(dr.play(compiled, problem).decisions, expected, atol=1e-13)


def test_a_compiled_learner_may_play_one_of_its_own_arrays():
    class Homing(dr.Learner):
        compiled = True
        home, steps = np.array([0.1, 0.2, 0.3]), np.array([0.1, 0.3, 0.2])

        def advance(self, state, t, gradient, loss, domain):
            moved = domain.nearest(state[0] - self.steps[t % 3] * gradient)
            return (self.home if t % 7 == 0 else moved,)

    class Plain(Homing):
        pass

    problem = dr.scenarios.random_walk(rounds=5000, dim=3, reach=2)
    expected = dr.play(Plain(), problem).decisions
    np.testing.assert_allclose(dr.play(Homing(), problem).decisions, expected, atol=1e-13)


def test_omgd_takes_every_step_that_it_counts():
    calls = []

    def counted(t, x):
        calls.append(t)
        return gradient(t, x)

    learner = dr.OMGD(1.0, 9)  # one step reaches the minimizer
    custom = dr.play(learner, dr.Problem(dr.CustomLoss(value, counted, 30, 2), BUILT_IN.domain))
    built_in = dr.play(learner, BUILT_IN)
    assert len(calls) == custom.gradient_queries == built_in.gradient_queries == 30 * 9
    np.testing.assert_allclose(built_in.decisions, custom.decisions, atol=1e-15)


def test_a_learner_that_numba_cannot_compile_says_what_to_do():
    class Wordy(dr.Learner):
        compiled = True

        def update(self, state, gradient, domain):
            return (self.missing,)

    with pytest.raises(TypeError, match=r"cannot compile Wordy.*plain Python"):
        dr.play(Wordy(), dr.Problem(dr.Linear(CENTERS), dr.Box(-1, 1)))


@pytest.mark.parametrize(
    ("step", "error", "cause"),
    [
        (lambda x: x, TypeError, r"Faulty must return a tuple such as \(x,\)"),
        (lambda x: None, TypeError, "it returned None"),
        (lambda x: (x[:1],), TypeError, r"shape \(2,\)"),
        (lambda x: (x + 5,), ValueError, "decision for round 2 lies outside the domain"),
    ],
    ids=["bare array", "no return", "wrong shape", "no projection"],
)
def test_a_faulty_update_is_refused_in_a_run_and_in_a_stream(step, error, cause):
    class Faulty(dr.Learner):
        def update(self, state, gradient, domain):
            return step(state[0])

    with pytest.raises(error, match=cause):
        dr.play(Faulty(), BUILT_IN)
    player = dr.Player(Faulty(), dr.Ball(), start=[0.5, 0])
    with pytest.raises(error, match=cause):
        player.update([1, 1])
    assert (player.rounds, player.decision.tolist()) == (0, [0.5, 0])


def test_a_learner_that_writes_into_itself_starts_each_run_afresh():
    class Counting(dr.Learner):
        def __init__(self):
            self.seen = []

        def update(self, state, gradient, domain):
            self.seen.append(gradient)
            return (domain.nearest(state[0] - gradient / len(self.seen)),)

    learner, expected = Counting(), dr.play(dr.OGD(1 / np.arange(1, 31)), BUILT_IN).decisions
    for _ in range(2):
        run = dr.play(learner, BUILT_IN)
        np.testing.assert_allclose(run.decisions, expected, atol=1e-13)
        np.testing.assert_allclose(run.trace("decision")[:-1], expected, atol=1e-13)


@pytest.mark.parametrize(
    ("domain", "diameter"), [(dr.Ball(), 2), (dr.Box(0, 2), 8**0.5), (dr.Simplex(), 2**0.5)]
)
def test_a_compiled_learner_can_read_the_diameter(domain, diameter):
    class Scaled(dr.Learner):
        compiled = True

        def update(self, state, gradient, domain):
            return (domain.nearest(state[0] - domain.diameter / 10 * gradient),)

    problem = dr.Problem(dr.Linear(CENTERS), domain)
    expected = dr.play(dr.OGD(diameter / 10), problem).decisions
    np.testing.assert_allclose(dr.play(Scaled(), problem).decisions, expected, atol=1e-14)


def test_a_compiled_loss_that_writes_into_x_does_not_move_the_learner():
    @numba.njit
    def overwriting(t, x):
        x -= CENTERS[t]
        return SCALES * x

    run = dr.play(dr.OGD(0.1), custom(numba.njit(value), overwriting))
    np.testing.assert_allclose(run.decisions, dr.play(dr.OGD(0.1), BUILT_IN).decisions, atol=1e-14)


def test_in_one_dimension_only_plain_functions_may_mix_numbers_and_arrays():
    functions = (lambda t, x: x**2, lambda t, x: 2 * x[0])
    run = dr.play(dr.OGD(0.25), dr.Problem(dr.CustomLoss(*functions, 3, 1), dr.Ball()), start=[1])
    assert run.decisions[:, 0].tolist() == [1, 0.5, 0.25]
    with pytest.raises(ValueError, match="a compiled value must return a number"):
        dr.Problem(dr.CustomLoss(*map(numba.njit, functions), 3, 1), dr.Ball())


class L1Ball(dr.Domain):
    diameter = 2.0

    def nearest(self, y):
        sizes = np.sort(np.abs(y))[::-1]
        level = max(np.max((np.cumsum(sizes) - 1) / np.arange(1, len(y) + 1)), 0.0)
        return np.sign(y) * np.maximum(np.abs(y) - level, 0.0)

    def support_point(self, direction):
        best = np.abs(direction) == np.max(np.abs(direction))
        return np.sign(direction) * best / np.sum(best)


class CompiledL1Ball(L1Ball):
    compiled = True


@pytest.mark.parametrize("domain", [L1Ball(), CompiledL1Ball()], ids=["plain", "compiled"])
def test_an_own_domain_agrees_with_the_box_that_it_is_a_rotation_of(domain):
    turn = np.array([[1, 1], [-1, 1]]) / np.sqrt(2)
    ours = dr.Problem(dr.Quadratic(CENTERS), domain)
    box = dr.Problem(dr.Quadratic(CENTERS @ turn), dr.Box(-np.sqrt(0.5), np.sqrt(0.5)))
    run = dr.play(dr.OGD(0.3), ours)
    np.testing.assert_allclose(
        run.decisions @ turn, dr.play(dr.OGD(0.3), box).decisions, atol=1e-14
    )
    np.testing.assert_allclose(ours.minimizers @ turn, box.minimizers, atol=1e-14)
    assert ours.function_variation.lower == pytest.approx(box.function_variation.lower)
    assert (
        ours.gradient_bound.lower <= box.gradient_bound.lower + 1e-14 <= ours.gradient_bound.upper
    )
    assert {check.verdict for check in dr.verify(run).values()} == {"holds"}


def test_a_domain_that_contradicts_itself_is_refused():
    class Understated(L1Ball):
        diameter = 1.5

    class Mismatched(L1Ball):
        def nearest(self, y):
            return y / max(1, np.linalg.norm(y))

    with pytest.raises(ValueError, match="farther apart than its diameter"):
        dr.Problem(dr.Linear(CENTERS), Understated())
    with pytest.raises(ValueError, match="different sets"):
        dr.Problem(dr.Linear(CENTERS), Mismatched())
