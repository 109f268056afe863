"""Over random runs at any scale, true claims hold and slightly false ones are violated."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from instances import (
    DOMAINS,
    LOSSES,
    SCALABLE,
    STRONGLY_CONVEX,
    make_learners,
    make_problem,
    random_points,
    rotated,
)

import dynregret as dr
from dynregret._compile import interpreted
from dynregret.checks import quantities

SEEDS = st.integers(0, 2**32 - 1)
SCALES = (1e-10, 1e10)
# Learners that are free to break a hypothesis, or whose reports hold a claim that may not apply.
MAY_NOT_APPLY = {"oegd-free", "smooth-ogd", "omgd-sharp", "omgd-short", "sword-small", "sword++"}


def runs(problem, rng, count, stretch=1.0):
    """Some learners' runs from random starts, each with comparators that its claims cover."""
    learners = make_learners(problem, rng, stretch)
    for name in dict.fromkeys([*rng.permutation(list(learners))[:count], "greedy", "omgd"]):
        if name not in learners:
            continue
        points = random_points(problem.domain, problem.rounds, rng)
        start = [None, points[-1], problem.minimizers[0]][rng.integers(3)]
        if name.startswith(("hedge", "entropy")):
            start = rng.dirichlet(np.ones(problem.dim))
        run = dr.play(learners[name], problem, start)
        choices = [None, points[0], points, run.decisions]
        if name.startswith(("greedy", "omgd", "damped", "smooth", "restarted", "budget")):
            choices = choices[:1]
        elif name.startswith("hedge"):
            choices = choices[:2]
        yield name, run, choices[rng.integers(len(choices))]


def assert_holds(name, run, comparators, extreme=False):
    for check in dr.verify(run, comparators=comparators).values():
        if check.verdict == "not applicable":
            assert name in MAY_NOT_APPLY or (name, check.id) == ("entropy", "hedge.regret"), check
            continue
        # Far from the origin, or with a step of 10⁹, rounding can be as large as a tight side.
        swallowed = extreme and "the allowance for rounding" in check.reason
        assert check.verdict == ("inconclusive" if swallowed else "holds"), (name, check)
        assert np.isfinite(check.allowance).all()
        assert [step for step in check.steps if step.verdict == "violated"] == [], (name, check)


@pytest.mark.parametrize("loss", LOSSES)
@settings(max_examples=12)
@given(SEEDS)
def test_no_true_claim_fails(loss, seed):
    rng = np.random.default_rng(seed)  # drawn evenly; hypothesis would favour the first choices
    options = {
        "domain": [*DOMAINS, *DOMAINS, "flat-box", "point"],
        "dim": [1, 2, 3, 5],
        "rounds": [1, 2, 6, 12],
        "center": [0, 0, 3, 1e3, 1e6] if loss in SCALABLE else [0, 1],
        "size": [1, 1, 1e-4, 1e4] if loss in SCALABLE else [1e-4, 1],
        "pace": [0, 1e-14, 1e-7, 0.1, 1, 1],
        "reach": [0, 1e-6, 0.2, 1, 5, 1e6] if loss in SCALABLE else [1e-6, 1, 5],
        "scale": [1, *SCALES],
        "offset": [0, 1e8],
    }
    chosen = {name: values[rng.integers(len(values))] for name, values in options.items()}
    with interpreted():
        problem = make_problem(loss, seed=seed, **chosen)
        stretch = 10.0 ** rng.choice([-9, -3, 0, 0, 3, 9])
        far = max(chosen["center"], chosen["reach"]) >= 1e6 * chosen["size"]
        faint = loss.startswith("logistic") and chosen["reach"] < 1  # beside its constant ln 2
        for case in runs(problem, rng, 3, stretch):
            assert_holds(*case, extreme=far or faint or abs(np.log10(stretch)) > 3)


@pytest.mark.parametrize(("loss", "domain"), [("varying", "ball"), ("huber-ridge", "simplex")])
@given(SEEDS, st.integers(1, 9), st.sampled_from([0, 1e-3, 1]), st.sampled_from([1, *SCALES]))
def test_no_true_claim_fails_when_compiled(loss, domain, seed, dim, pace, scale):
    problem = make_problem(loss, domain, dim, 60, seed, pace=pace, scale=scale, offset=1e8)
    for learner in (dr.OEGD(), dr.OMGD(inner_steps=60)):
        name = "omgd-short" if isinstance(learner, dr.OMGD) else "oegd"
        assert_holds(name, dr.play(learner, problem), None)


@pytest.mark.parametrize("loss", SCALABLE)
@settings(max_examples=3)
@given(SEEDS, st.sampled_from(DOMAINS), st.integers(2, 4))
def test_scaling_changes_no_verdict_either_way(loss, seed, domain, dim):
    def scaled_runs(scale, offset):
        problem = make_problem(loss, domain, dim, 5, seed, scale=scale, offset=offset)
        for name, run, comparators in runs(problem, np.random.default_rng(seed), 2):
            if name != "restarted":  # its budget has a floor of 1, which has no unit
                yield run, comparators

    with interpreted():
        variants = [scaled_runs(*change) for change in ((1, 0), (1e-10, 1e8), (1e10, 1e8))]
        for plain, *others in zip(*variants, strict=True):
            expected = {}
            for check in dr.verify(plain[0], None, plain[1]).values():
                if "small-loss" in check.id:  # its bound grows with the offset
                    continue
                expected[check.id] = (check.claim, check.verdict)
                clear = (check.measured.lower > 1e-3) & (check.bound.lower > 1e-3)
                if check.verdict == "holds" and clear.any():
                    false = check.claim.scaled(check.ratios[clear].max() * (1 - 1e-6))
                    expected[false.name] = (false, "violated")
            claims, verdicts = zip(*expected.values(), strict=True) if expected else ((), ())
            for run, comparators in (plain, *others) if claims else ():
                report = dr.verify(run, claims, comparators)
                assert tuple(check.verdict for check in report.values()) == verdicts, report


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize("domain", DOMAINS)
@pytest.mark.parametrize("loss", STRONGLY_CONVEX)
def test_cheap_brackets_first_give_the_same_verdicts(loss, domain, monkeypatch):
    """A long run starts from cheap brackets on V and V∇, and searches only if it must."""
    problem = make_problem(loss, domain, 2, 6)
    cases = [(dr.OMGD(), "omgd.function-variation"), (dr.OEGD(), "oegd.regret")]
    for learner, name in cases:
        run = dr.play(learner, problem)
        peak = dr.verify(run, name)[name].peak_ratio
        claims = [dr.claims[name].scaled(factor) for factor in (1, peak * 1.001, peak * 0.999)]
        with monkeypatch.context() as patch:
            patch.setattr(quantities, "QUICK_SEARCH", 0)
            checks = list(dr.verify(run, claims).values())
        assert [check.verdict for check in checks] == ["holds", "holds", "violated"]
        assert not checks[0].quantities.thorough


@pytest.mark.usefixtures("plain_python")
@pytest.mark.parametrize("condition", [1e6, 1e12])
@pytest.mark.parametrize("domain", DOMAINS)
def test_ill_conditioning_can_widen_a_bracket_but_violates_nothing(domain, condition):
    rng, region = np.random.default_rng(0), make_problem("linear", domain, 3, 1).domain
    hessian = rotated(np.geomspace(1, 1 / condition, 3), rng)
    problem = dr.Problem(dr.Quadratic(rng.normal(size=(8, 3)), hessian), region)
    for learner in (dr.Greedy(), dr.OGD(), dr.OMGD(inner_steps=3)):
        for check in dr.verify(dr.play(learner, problem)).values():
            assert check.verdict != "violated"
            if check.verdict == "inconclusive":
                assert condition > 1e6 and "path_length" in check.reason


def test_a_long_converged_run_holds_and_its_allowance_stays_at_rounding_level():
    centers = np.tile([3.0, 4.0], (100_000, 1))
    problem = dr.Problem(dr.Quadratic(centers, np.diag([1, 4]), 1e8), dr.Ball())
    rounds = np.arange(1, 100_001)
    for check in dr.verify(dr.play(dr.OMGD(), problem)).values():
        assert check.verdict == "holds" and (check.allowance < 1e-10 * rounds).all(), check
