"""Ensembles and baselines, iterate by iterate: their bounds are too loose to catch a slip."""

import math

import numpy as np
import pytest
from instances import project, reference
from numpy.testing import assert_allclose

import dynregret as dr
from dynregret._compile import interpreted

ROUNDS, DIM = 60, 3
DOMAINS = {
    "ball": dr.Ball(0.9, [0.3, -0.2, 0.1]),
    "box": dr.Box([-1.0, 0.2, -0.4], [0.5, 1.0, 0.3]),
    "simplex": dr.Simplex(),
}


@pytest.fixture(scope="module", params=DOMAINS)
def problem(request):
    """Steep enough that projections act and the self-confident rate leaves its cap."""
    rng = np.random.default_rng(5)
    features = rng.normal(size=(ROUNDS, DIM))
    features /= np.linalg.norm(features, axis=1, keepdims=True)
    targets = features @ [4.0, -3.0, 1.0] + 5 * rng.normal(size=ROUNDS)
    return dr.Problem(dr.Huber(features, targets, threshold=8.0), DOMAINS[request.param])


def chase(*targets):
    """(x − y_t)²/2 on [−1, 1], so D = 2 and L = 1."""
    return dr.Problem(dr.Huber(np.ones(len(targets)), targets, threshold=10.0), dr.Box(-1, 1))


def path(run):
    return np.vstack([run.decisions, run.next_decision])


def softmax(scores):
    weights = np.exp(scores - np.max(scores))
    return weights / weights.sum()


# Transcriptions of the published updates. Each returns x_1, …, x_{T+1}.


def gradient_at(problem, t, x):
    return reference(problem.losses, t, x[None])[1][0]


def plain_descent(problem, start, step, damping=1.0, batch=math.inf):
    xs = [start]
    for t in range(problem.rounds):
        x = xs[-1]
        target = project(problem.domain, (x - step * gradient_at(problem, t, x))[None])[0]
        xs.append(start if (t + 1) % batch == 0 else x + damping * (target - x))
    return np.array(xs)


def plain_ader(problem, start, surrogate):
    T, D, G = problem.rounds, problem.diameter, problem.gradient_bound.upper
    N = math.ceil(0.5 * math.log2(1 + 4 * T / 7)) + 1
    steps = np.array([[2**i * D / G * math.sqrt(7 / (2 * T))] for i in range(N)])
    p = np.array([(1 + 1 / N) / (i * (i + 1)) for i in range(1, N + 1)])
    alpha = math.sqrt(2 / T) / (G * D) if surrogate else math.sqrt(8 / T) / (G * D)
    experts, xs = np.tile(start, (N, 1)), [start]
    for t in range(T):
        if surrogate:
            directions = gradient_at(problem, t, xs[-1])
            losses = (experts - xs[-1]) @ directions
        else:
            losses, directions = reference(problem.losses, t, experts)
        p = p * np.exp(-alpha * losses)
        p /= p.sum()
        experts = project(problem.domain, experts - steps * directions)
        xs.append(p @ experts)
    return np.array(xs)


def plain_sword(problem, start, variant, fixed_rate=None):
    """Also returns the last meta rate as a share of its cap."""
    T, D, G, L = problem.rounds, problem.diameter, problem.gradient_bound.upper, problem.smoothness
    cap, price = (1 / (8 * L), 2 * L) if variant == "sword++" else (1 / (4 * L), 0.0)
    N = max(1, math.ceil(0.5 * math.log2(8 * G**2 * T * cap**2 / D**2)) + 1)
    steps = np.array([[min(cap, 2**i * D / (G * math.sqrt(8 * T)))] for i in range(N)])
    anchors = previous = np.tile(start, (N, 1))
    p, totals, A, xs = np.full(N, 1 / N), np.zeros(N), 0.0, []
    base_hints = g = np.zeros(len(start))
    for t in range(T + 1):
        experts = project(problem.domain, anchors - steps * base_hints)
        corrections = price * ((experts - previous) ** 2).sum(axis=1)
        if variant == "sword" and t > 0:
            hint = gradient_at(problem, t - 1, p @ experts)
        else:
            hint = g if variant == "sword++" else 0 * g
        rate = fixed_rate or min(cap / D**2, math.sqrt(math.log(N) / (D**2 * A)) if A else math.inf)
        p = softmax(-rate * (totals + experts @ hint + corrections))
        xs.append(p @ experts)
        if t == T:
            return np.array(xs), rate * D**2 / cap
        g = gradient_at(problem, t, xs[-1])
        totals += experts @ g + corrections
        A += ((g - hint) ** 2).sum()
        directions = g if variant == "sword++" else reference(problem.losses, t, experts)[1]
        anchors, previous = project(problem.domain, anchors - steps * directions), experts
        base_hints = 0 * g if variant == "small" else directions


def off_center(problem):
    return project(problem.domain, problem.domain.center + np.array([[0.2, -0.1, 0.15]]))[0]


@pytest.mark.parametrize("surrogate", [True, False])
def test_ader_follows_its_transcription(problem, surrogate):
    start = off_center(problem)
    run = dr.play(dr.Ader(surrogate), problem, start)
    assert_allclose(path(run), plain_ader(problem, start, surrogate), rtol=0, atol=1e-12)
    assert run.gradient_queries == ROUNDS * (1 if surrogate else 4)  # N = ⌈½ log₂(247/7)⌉ + 1


@pytest.mark.parametrize("rate", [None, 0.01])
@pytest.mark.parametrize("variant", ["sword", "small", "sword++"])
def test_swords_follow_their_transcription(problem, variant, rate):
    if variant == "sword++":
        learner = dr.SwordPlusPlus(meta_rate=rate)
    else:
        learner = dr.Sword(meta_rate=rate, optimistic=variant == "sword")
    start = off_center(problem)
    run = dr.play(learner, problem, start)
    expected, share_of_cap = plain_sword(problem, start, variant, rate)
    assert rate or share_of_cap < 0.9
    assert_allclose(path(run), expected, rtol=0, atol=1e-12)
    pool = len(run.learner.step_sizes)
    assert pool > 3
    queries = {"sword": pool + 2, "small": pool + 1, "sword++": 1}[variant]
    assert run.gradient_queries == ROUNDS * queries


@interpreted()  # the same source, without nine compilations
def test_baselines_follow_their_transcription(problem):
    T, D, G, L = ROUNDS, problem.diameter, problem.gradient_bound.upper, problem.smoothness
    cases = [
        (dr.OGD(), {"step": D / (G * T**0.5)}),
        (dr.BudgetOGD(5.0), {"step": ((D**2 + 10 * D) / (T * G**2)) ** 0.5}),
        (dr.SmoothOGD(), {"step": 1 / (2 * L)}),
        (dr.DampedOGD(damping=0.3), {"step": 1 / L, "damping": 0.3}),
        (dr.RestartedOGD(7), {"step": D / (G * 7**0.5), "batch": 7}),
        (dr.RestartedOGD(variation_budget=2), {"step": D / (G * 10**0.5), "batch": 10}),
    ]
    start = off_center(problem)
    for learner, parameters in cases:
        run = dr.play(learner, problem, start)
        expected = plain_descent(problem, start, **parameters)
        assert_allclose(path(run), expected, rtol=0, atol=1e-12, err_msg=repr(learner))
        assert run.gradient_queries == ROUNDS


@pytest.mark.parametrize(
    ("learner", "expected"),
    [
        # The targets are 1, 1, 1, −1, so G = 2, P = 2 and V = 2.
        (dr.OGD(), [0, 1 / 2, 3 / 4, 7 / 8, -1 / 16]),  # η = 2/(2√4)
        (dr.SmoothOGD(smoothness=2), [0, 1 / 4, 7 / 16, 37 / 64, 47 / 256]),  # η = 1/4
        (dr.BudgetOGD(8), [0, 1, 1, 1, -1]),  # η = √(36/16), and the projection acts
        (dr.DampedOGD(1.5, damping=0.5), [0, 1 / 2, 3 / 4, 7 / 8, -1 / 16]),  # halfway to ±1
        (dr.RestartedOGD(), [0, 0.5**0.5, 0, 0.5**0.5, 0]),  # Δ = ⌈2^(2/3)⌉ and η = 1/√2
    ],
)
@interpreted()  # finding V and P for four rounds is not worth a compilation
def test_baselines_by_hand(learner, expected):
    assert_allclose(path(dr.play(learner, chase(1, 1, 1, -1)))[:, 0], expected, atol=1e-14)


@interpreted()
def test_the_default_path_budget_is_the_path_length():
    run = dr.play(dr.BudgetOGD(), chase(1, 1, 1, -1))
    assert run.learner.step_size == pytest.approx((12 / 16) ** 0.5)


@pytest.mark.parametrize(
    ("surrogate", "scores", "moved"),
    [
        (True, np.array([3 / 8, 3 / 4, 1]) * 19 / 36 / (4 * 7**0.5), [1 / 9, 2 / 9, -1 / 18]),
        (False, np.array([9 / 128, 9 / 32, 1 / 2]) / (2 * 7**0.5), [3 / 16, 0, -1]),
    ],
)
def test_ader_by_hand(surrogate, scores, moved):
    # The steps 1/2, 1, 2 have priors 6/9, 2/9, 1/9. Round 1 takes them to 3/8, 3/4 and 1.
    run = dr.play(dr.Ader(surrogate, gradient_bound=2, horizon=14), chase(3 / 4, 0))
    weights = np.array([6, 2, 1]) * np.exp(-scores)
    assert_allclose(path(run)[:, 0], [0, 19 / 36, weights @ moved / weights.sum()], atol=1e-15)


def second_weight(lead):
    """Hedge's weight on the second of two experts, whose score is higher by `lead`."""
    return 1 / (1 + math.exp(-lead))


def test_sword_by_hand():
    # The steps are 1/8 and 1/4, and ε = 1/16. Round 1 leads to the points 1/4 and 1/2, and to the
    # hint f₁'(3/8) = −5/8. Round 2 leads to 1/16 and 0.
    run = dr.play(dr.Sword(gradient_bound=2, horizon=8), chase(1, 0))
    weight = second_weight(5 / 8 / 4 / 16)
    second, hint = (1 + weight) / 4, (1 - weight) / 16
    third = (1 - second_weight((hint / 16 - second / 4) / 16)) / 16
    assert_allclose(path(run)[:, 0], [0, second, third], atol=1e-15)


def test_sword_without_hints_by_hand():
    # The points go to 1/8 and 1/4, and then to 7/64 and 3/16.
    run = dr.play(dr.Sword(optimistic=False, gradient_bound=2, horizon=8), chase(1, 0))
    third = 7 / 64 + 5 / 64 * second_weight(-3 / 16 / 8 / 16)
    assert_allclose(path(run)[:, 0], [0, 3 / 16, third], atol=1e-15)


@pytest.mark.parametrize(("meta_rate", "rate"), [(None, 1 / 32), (3.0, 3.0)])
def test_sword_plus_plus_by_hand(meta_rate, rate):
    # The steps are 1/16 and 1/8. Round 1 leads to the points 1/8 and 1/4, whose forecasts, with
    # the price of moving, are −3/32 and −4/32.
    run = dr.play(dr.SwordPlusPlus(meta_rate=meta_rate, gradient_bound=2, horizon=32), chase(1, 0))
    g = (1 + second_weight(rate / 32)) / 8  # x₂, and also f₂'(x₂)
    slow, fast = 1 / 16 - g / 8, 1 / 8 - g / 4
    slow_cost = g / 8 + 1 / 32 + g * slow + 2 * (slow - 1 / 8) ** 2
    fast_cost = g / 4 + 1 / 8 + g * fast + 2 * (fast - 1 / 4) ** 2
    third = slow + (fast - slow) * second_weight(rate * (slow_cost - fast_cost))
    assert_allclose(path(run)[:, 0], [0, g, third], atol=1e-15)


@pytest.mark.parametrize(("kind", "caution"), [(dr.Sword, 4), (dr.SwordPlusPlus, 8)])
def test_a_pool_of_one_is_oegd_at_the_cap(kind, caution):
    problem = chase(1, -1, 0.5, 0.5, 0)
    run = dr.play(kind(smoothness=50), problem)  # the printed N is negative here
    assert run.trace("weights").tolist() == [[1.0]] * 6
    assert_allclose(path(run), path(dr.play(dr.OEGD(1 / (50 * caution)), problem)), atol=1e-15)


def assert_a_vanished_weight_returns(run):
    weights = run.trace("weights")
    assert_allclose(weights.sum(axis=1), 1)
    has_vanished = np.logical_or.accumulate(weights < 1e-300)
    assert (weights[has_vanished] > 0.5).any()


@pytest.mark.parametrize("kind", [dr.Sword, dr.SwordPlusPlus])
def test_a_sword_survives_weights_that_underflow(kind):
    calm_then_noise = chase(*[0.9] * 12, *[0.9, -0.9] * 50)
    assert_a_vanished_weight_returns(dr.play(kind(meta_rate=1e4), calm_then_noise))


def test_ader_survives_weights_that_underflow():
    # The step 2 bounces between ±1 on x²/2, and is then the quickest to follow a flipping slope.
    features = np.repeat([1.0, 0.3], [9000, 16000])
    targets = np.append(np.zeros(9000), np.tile([5, 5, -5, -5], 4000))
    problem = dr.Problem(dr.Huber(features, targets, threshold=10.0), dr.Box(-1, 1))
    learner = dr.Ader(surrogate=False, gradient_bound=2, horizon=14)
    assert_a_vanished_weight_returns(dr.play(learner, problem, start=1))


def test_the_order_of_figure_one():
    learners = {"OGD": dr.OGD(), "Ader": dr.Ader(), "Sword": dr.Sword(), "++": dr.SwordPlusPlus()}
    totals = dr.compare(learners, dr.scenarios.switching_regression, 5).totals()
    means = {label: total.mean() for label, total in totals.items()}
    assert max(means["Sword"], means["++"]) < means["Ader"] < means["OGD"]
