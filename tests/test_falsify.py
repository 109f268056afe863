"""The search finds what is false, spares what is true, and says when it could not look."""

import math
import pickle
from dataclasses import dataclass, replace

import numpy as np
import pytest

import dynregret as dr
from dynregret.search.families import linear, quadratic, regression
from dynregret.search.instance import Instance, tightness
from dynregret.search.replay import replay_code
from scripts.searches import SEARCHES

# Nearly everything is on one loss and domain, because each new pair costs a compilation.
BALL = dr.Ball()
SMALL = quadratic(BALL, 1, 3, search_start=True)
PRINTED = "greedy.function-variation-printed"
TRUE = [name for name, claim in dr.claims.items() if not claim.known_false]


def replayed(code, **own):
    exec(code, own)
    return own["check"]


@pytest.mark.parametrize(
    ("claim", "learner", "family"),
    [
        (PRINTED, dr.Greedy(), linear(BALL, 2, 6)),
        ("omgd.function-variation-prose", dr.OMGD(), quadratic(BALL, 3, 6, 2)),
    ],
)
def test_the_false_printed_bounds_are_rediscovered_and_simplified(claim, learner, family):
    finding = dr.falsify(claim, learner, family, evaluations=500)
    assert finding.found and finding.ratio > 1
    assert dr.verify(finding.run, claim)[claim].verdict == "violated"
    assert finding.run.decisions.shape == (2, 1)
    assert len(finding.code.splitlines()[1]) < 70  # the losses, in round numbers
    assert repr(finding).startswith(f"Counterexample to {claim} with T = 2, d = 1")
    assert replayed(finding.code).verdict == "violated"


_FAR = quadratic(BALL, 1, 2, reach=1000, search_start=True)
_ANY = quadratic(BALL, 1, 2, reach=1000, search_start=True, search_comparators=True)
_SLOPES = linear(BALL, 1, 2, search_start=True, search_comparators=True)
_CURVED = quadratic(BALL, 1, 2, 2, search_start=True)
TIGHT = {
    "omd.regret": (dr.OMD(0.001), _ANY),
    "ogd.regret": (dr.OGD(1), _SLOPES),
    "ogd.gradient-bound": (dr.OGD(1), _SLOPES),
    "ogd.strongly-convex": (dr.DampedOGD(), _FAR),
    "omgd.decay": (dr.OMGD(1, 1), quadratic(BALL, 2, 1, 100, search_start=True)),
    "ogd.path-budget": (dr.BudgetOGD(), quadratic(BALL, 1, 1, reach=1000, search_start=True)),
    "ogd.smooth-sharp": (dr.OGD(1), quadratic(BALL, 1, 2, reach=1, search_start=True)),
    "omgd.decay-sharp": (dr.OMGD(1, 1), _CURVED),
    "omgd.function-variation-sharp": (dr.OMGD(1, 1), _CURVED),
    "regularity.squared-path-length": (dr.Greedy(), SMALL),
    "greedy.path-length": (dr.Greedy(), _FAR),
    "greedy.squared-path-length": (dr.Greedy(), SMALL),
    "greedy.function-variation": (dr.Greedy(), SMALL),
    "restarted-ogd.regret": (dr.RestartedOGD(1), _FAR),
}


@pytest.mark.parametrize("name", TIGHT)
def test_a_tight_claim_is_refuted_once_shrunk(name):
    shrunk = dr.claims[name].scaled(0.95)
    finding = dr.falsify(shrunk, *TIGHT[name], evaluations=400)
    assert finding.found
    assert replayed(finding.code, claim=shrunk).verdict == "violated"
    assert dr.verify(finding.run, name, finding.comparators)[name].verdict == "holds"


@pytest.mark.parametrize("name", TRUE)
def test_no_true_claim_is_refuted(name):
    finding = dr.falsify(name, *SEARCHES[name][0], evaluations=75)
    assert not finding.found and finding.ratio <= 1
    assert finding.check.verdict == "holds"
    assert "This is no proof" in repr(finding)


def test_the_search_climbs_far_beyond_its_first_population():
    arguments = (dr.OGD(), quadratic(BALL, 2, 4, search_start=True, search_comparators=True))
    first, later = (
        dr.falsify("ogd.regret", *arguments, evaluations=n, simplify=False).ratio for n in (30, 600)
    )
    assert later > first + 0.1


def test_an_equality_in_round_1_is_no_sign_of_tightness():
    loose = dr.Claim("loose", lambda q: q.initial_gap + 10 * q.gradient_bound * q.path_length)
    finding = dr.falsify(loose, dr.Greedy(), SMALL, evaluations=150)
    assert finding.check.ratios[0] in (0, pytest.approx(1))
    assert 0.09 < finding.ratio <= 0.1


@pytest.mark.parametrize(
    ("measured", "bound", "ratio"),
    [(1, 4, 0.25), (3, 2, 1.5), (-1, -2, 1.5), (-3, -2, 0.5), (1, 0, math.inf), (0, 0, 0)],
)
def test_the_ratio_exceeds_1_only_past_the_bound(measured, bound, ratio):
    run = dr.play(dr.Greedy(), dr.Problem(dr.Quadratic([1, 2]), BALL))
    check = dr.verify(run, dr.Claim("c", lambda q: bound, lambda q: measured))["c"]
    assert tightness(check) == pytest.approx(ratio)


def test_rounding_noise_is_no_sign_of_tightness():
    run = dr.play(dr.Greedy(), dr.Problem(dr.Quadratic([1, 2]), BALL))
    noise = dr.Claim("c", lambda q: 1e-15, lambda q: dr.Interval(5e-16, None, 1e-15))
    assert tightness(dr.verify(run, noise)["c"]) == pytest.approx(0)


@pytest.mark.parametrize("radius", [2.0**-20, 2.0**20])
def test_the_search_is_free_of_scale(radius):
    unit, scaled = (
        dr.falsify(PRINTED, dr.Greedy(), linear(ball, 1, 3), evaluations=90, simplify=False)
        for ball in (BALL, dr.Ball(radius))
    )
    assert scaled.found and scaled.ratio == pytest.approx(unit.ratio)


def test_a_seed_fixes_the_result_and_the_global_generator_is_untouched():
    before = pickle.dumps(np.random.get_state())  # noqa: NPY002
    family = quadratic(BALL, 2, 3)
    first, again, other = (
        dr.falsify("ogd.regret", dr.OGD(), used, seed, 70, simplify=False)
        for seed, used in ((1, family), (1, pickle.loads(pickle.dumps(family))), (2, family))
    )
    assert (first.code, first.ratio) == (again.code, again.ratio)
    assert first.code != other.code
    assert pickle.dumps(np.random.get_state()) == before  # noqa: NPY002


def test_the_last_bits_do_not_steer_the_search():
    plain, nudged = (
        dr.falsify(dr.claims[PRINTED].scaled(factor), dr.Greedy(), linear(BALL, 2, 4), 0, 300)
        for factor in (1, 1 + 2**-50)
    )
    assert plain.code == nudged.code


@pytest.mark.parametrize("simplify", [True, False])
@pytest.mark.parametrize("budget", [1, 7, 95])
def test_the_budget_is_honoured(budget, simplify):
    seen = []
    claim = dr.Claim("counted", lambda q: seen.append(1) or q.regret / 2 + 1e-3)
    finding = dr.falsify(claim, dr.Greedy(), SMALL, evaluations=budget, simplify=simplify)
    assert len(seen) <= finding.evaluations <= budget
    assert simplify or len(seen) == budget


def test_candidates_that_fail_a_hypothesis_do_not_count():
    short = {"P ≤ 1": lambda q: q.path_length <= 1}
    claim = dr.Claim("short", lambda q: 1, lambda q: q.path_length, short)
    finding = dr.falsify(claim, dr.Greedy(), SMALL, evaluations=100)
    assert not finding.found and finding.skipped
    assert "did not count; in the first, the claim needs P ≤ 1" in repr(finding)
    assert dr.falsify(replace(claim, hypotheses={}), dr.Greedy(), SMALL, evaluations=30).found


def test_candidates_that_the_learner_cannot_be_tuned_to_do_not_count():
    class Choosy(dr.Greedy):
        def tuned(self, setting):
            if setting.problem.minimizers[0] < 0:
                raise ValueError("no tuning")
            return self

    finding = dr.falsify(PRINTED, Choosy(), SMALL, evaluations=100)
    assert finding.skipped and finding.run.problem.minimizers[0] >= 0


@pytest.mark.parametrize(
    ("bound", "error", "message"),
    [
        (lambda q: q.pathlength, AttributeError, "pathlength"),
        (lambda q: q.step_size, AttributeError, "Greedy has no step_size"),
        (lambda q: math.sqrt(q.path_length), TypeError, "np.sqrt"),
        (lambda q: None, ValueError, "one number"),
        (lambda q: math.nan, ValueError, "none of 40 candidates .* no finite value"),
    ],
)
def test_a_mistake_in_the_claim_is_an_error(bound, error, message):
    with pytest.raises(error, match=message):
        dr.falsify(dr.Claim("mistaken", bound), dr.Greedy(), SMALL, evaluations=50)


@pytest.mark.parametrize(
    ("claim", "learner", "message"),
    [
        ("greedy.path-length", dr.OGD(), "needs a run of Greedy"),
        ("oegd.regret", dr.OEGD(1), r"needs η ≤ 1/\(4L\)"),
        ("hedge.regret", dr.Hedge(1), "needs the domain Simplex"),
    ],
)
def test_a_learner_that_never_fits_is_an_error(claim, learner, message):
    with pytest.raises(ValueError, match=message):
        dr.falsify(claim, learner, SMALL, evaluations=20)


def test_ctrl_c_stops_the_search_and_shows_the_best_so_far():
    calls = []

    def bound(q):
        calls.append(1)
        if len(calls) == 40:
            raise KeyboardInterrupt
        return 1e6

    with pytest.raises(KeyboardInterrupt) as stopped:
        dr.falsify(dr.Claim("slow", bound), dr.Greedy(), SMALL, evaluations=10**9)
    assert "dr.Quadratic(centers=" in stopped.value.__notes__[0]


def test_the_code_replays_unrounded_numbers_to_the_last_bit():
    options = {"search_hessians": True, "search_offsets": True, "search_comparators": True}
    family = quadratic(dr.Ball(1 / 3, [0.1, math.pi]), 2, 3, 3, search_start=True, **options)
    learner = dr.OMD(np.array([0.3, 0.2, 0.1]) / 7, hints="last")
    finding = dr.falsify("omd.regret", learner, family, evaluations=10, simplify=False)
    check = replayed(finding.code)
    assert np.array_equal(check.measured.lower, finding.check.measured.lower)
    assert np.array_equal(check.bound.upper, finding.check.bound.upper)


def test_the_code_names_what_is_not_built_in():
    @dataclass(frozen=True)
    class Mine(dr.Greedy):
        pass

    class Round(dr.Ball):
        pass

    claim = dr.Claim('a "name"\nimport nothing', lambda q: 0)
    code = replay_code(Instance(dr.Quadratic, Round(), {"centers": np.ones(2)}), claim, Mine())
    assert "# uses your `claim` and `learner` and `domain`" in code
    assert replayed(code, claim=claim, learner=dr.Greedy(), domain=BALL).verdict == "violated"


def test_families_keep_to_their_ranges():
    rng = np.random.default_rng(0)

    def drawn(family, name):
        return np.array([family.instance(family.sample(rng)).data[name] for _ in range(100)])

    assert abs(drawn(linear(BALL, 2, 3), "weights")).max() == 1
    centers = abs(drawn(quadratic(dr.Ball(2, 5), 2, 3), "centers") - 5)
    assert centers.max() == 40 and (centers < 2).mean() > 0.3
    curvatures = np.linalg.eigvalsh(
        drawn(quadratic(BALL, 3, 2, 4, search_hessians=True), "hessian")
    )
    assert (curvatures.min(), curvatures.max()) == pytest.approx((0.25, 1))
    starts = np.linalg.norm(drawn(linear(BALL, 2, 3, search_start=True), "start"), axis=1)
    assert starts.max() == pytest.approx(1) and starts.min() < 0.5
    assert abs(drawn(regression(BALL, 2, 3, reach=3), "targets")).max() == 3


@pytest.mark.parametrize("loss", [dr.Squared, dr.Huber, dr.Logistic])
def test_regression_builds_its_loss(loss):
    family = regression(BALL, 2, 3, loss, ridge=0.5)
    instance = family.instance(np.full(family.size, 0.1))
    losses = instance.loss(**instance.loss_arguments)
    assert (type(losses), losses.rounds, losses.dim, losses.ridge) == (loss, 3, 2, 0.5)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: dr.falsify("greedy.path", dr.Greedy(), SMALL), ValueError, "greedy.path-length"),
        (lambda: dr.falsify(len, dr.Greedy(), SMALL), TypeError, "an id or a Claim"),
        (lambda: dr.falsify(PRINTED, dr.Greedy, SMALL), TypeError, "learner must be"),
        (lambda: dr.falsify(PRINTED, dr.Greedy(), linear), TypeError, "family must be"),
        (lambda: dr.falsify(PRINTED, dr.Greedy(), SMALL, -1), ValueError, "seed"),
        (lambda: dr.falsify(PRINTED, dr.Greedy(), SMALL, None), ValueError, "seed"),
        (lambda: dr.falsify(PRINTED, dr.Greedy(), SMALL, 0, 0), ValueError, "evaluations"),
        (lambda: linear(dr.Ball, 1, 2), TypeError, "domain must be"),
        (lambda: linear(BALL, 0, 2), ValueError, "dim"),
        (lambda: linear(BALL, 1, 2.5), ValueError, "rounds"),
        (lambda: linear(BALL, 10**9, 2), ValueError, "fewer rounds"),
        (lambda: linear(dr.Ball(1, [0, 0]), 3, 2), ValueError, "dimension 2"),
        (lambda: linear(BALL, 1, 2, search_start=[0.5]), TypeError, "search_start"),
        (lambda: linear(BALL, 1, 2, search_comparators="any"), ValueError, "search_comparators"),
        (lambda: quadratic(BALL, 1, 2, 0.5), ValueError, "condition"),
        (lambda: quadratic(BALL, 1, 2, reach=math.nan), ValueError, "reach"),
        (lambda: regression(BALL, 1, 2, dr.Linear), ValueError, "Squared, Huber or Logistic"),
    ],
)
def test_bad_input_is_refused_by_name(call, error, message):
    with pytest.raises(error, match=message):
        call()
