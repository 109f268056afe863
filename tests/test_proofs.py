"""Known bounds are proved, false ones never are, and a certificate proves one thing only."""

import json
import pickle
import shutil
import subprocess
import sys
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from learners_to_prove import KNOWN, LEMMA_1, THEOREM_2, HeavyBall, descent

import dynregret as dr
from dynregret.proofs.trusted.algebra import Sum, product, squares
from dynregret.proofs.trusted.certificate import Obligations
from dynregret.proofs.trusted.inequalities import inequalities


def proof_of(name):
    claim, learner, constants, _ = KNOWN[name]
    return dr.prove(claim, learner, **constants)


@pytest.mark.parametrize("name", KNOWN)
def test_a_known_outcome(name):
    proof = proof_of(name)
    assert proof.verdict == KNOWN[name][3], proof
    assert proof.check() == (proof.verdict == "proved")


def test_many_inner_steps_on_a_worse_condition():
    constants = {"smoothness": 1, "strong_convexity": 0.1, "everywhere": True}
    assert dr.prove(THEOREM_2, dr.OMGD(1, 8), **constants).verdict == "proved"
    # At K = 3 a static quadratic needs the constant 1/(1 − 0.9⁶) > 2.
    assert dr.prove(THEOREM_2, dr.OMGD(1, 3), **constants).verdict == "no proof found"


@pytest.mark.parametrize("scale", [1e-6, 1e6])
def test_the_units_do_not_matter(scale):
    assert dr.prove(LEMMA_1, dr.OEGD(0.375 / scale), smoothness=scale).verdict == "proved"
    assert dr.prove(LEMMA_1, dr.OEGD(0.43 / scale), smoothness=scale).verdict == "no proof found"


# Soundness


@dataclass(frozen=True)
class Mixture(dr.Learner):
    """Momentum, optimism and damping, in any proportions."""

    step_size: float
    momentum: float
    optimism: float
    damping: float

    def begin(self, start, domain):
        return start, 0 * start

    def update(self, state, gradient, domain):
        x, velocity = state
        step = self.step_size * ((1 + self.optimism) * gradient + self.momentum * velocity)
        target = domain.nearest(x - step)
        return x + self.damping * (target - x), self.momentum * velocity + gradient


@pytest.mark.parametrize("seed", range(8))
def test_no_bound_that_a_run_refutes_is_proved(seed):
    rng = np.random.default_rng(seed)
    learner = Mixture(*np.round(rng.uniform([0.1, -0.5, 0, 0.3], [1, 0.6, 1, 1]), 2).tolist())
    claim = descent(*np.round(rng.uniform(0.5, 2, 3), 1).tolist())
    best = dr.best_constant(claim, learner)
    assert 0 < best.lower <= best.upper < np.inf
    family = dr.families.linear(dr.Box(-1, 1), 1, 8, search_start=True, search_comparators=True)
    searched = dr.falsify(claim, learner, family, seed, evaluations=300, simplify=False).ratio
    assert searched <= best.upper
    for factor in (0.9, 0.9999):
        assert (
            dr.prove(claim.scaled(factor * max(best.lower, searched)), learner).verdict != "proved"
        )
    assert dr.prove(claim.scaled(1.01 * best.upper), learner).verdict == "proved"


@pytest.mark.parametrize("name", ["oegd 3/7", "heavier ball", "omgd P", "omgd V, K = 3"])
@pytest.mark.parametrize("seed", range(2))
def test_every_inequality_holds_on_a_real_instance(name, seed):
    """Give each symbol its value in two rounds of quadratics on a box, and look at every fact."""
    proof, rng = proof_of(name), np.random.default_rng(seed)
    task, certificate = proof._proved()
    window = (
        Obligations(task, certificate.plan._replace(at_comparators=True)).by_name["step"].window
    )
    hessians = [np.diag(rng.uniform(float(task.losses.strong_convexity), 1, 3)) for _ in "ab"]
    losses = dr.Quadratic(2 * rng.normal(size=(2, 3)), hessians)
    problem = dr.Problem(losses, dr.Box(-1, 1))
    known = {
        name: rng.uniform(-1, 1, 3)
        for name, kind in window.kinds.items()
        if kind in ("member", "direction")
    }
    if task.statement.comparators == "minimizers":
        known["u[t−1]"], known["u[t]"] = problem.minimizers
    numbers = {"1": 1, "D": problem.diameter, "G": problem.gradient_bound.upper}
    numbers |= {"V[t]": problem.function_variation.upper, "V∇[t]": problem.gradient_variation.upper}

    def at(combination):
        return sum(
            (float(c) * known.get(n, np.zeros(3)) for n, c in combination.items()), np.zeros(3)
        )

    for _ in window.kinds:  # each pass settles at least one more symbol
        for symbol, _, y in window.projections:
            known[symbol] = np.clip(at(y), -1, 1)
        for t, played in enumerate(window.rounds):
            for each in played.evaluations.values():
                numbers[next(iter(each.value))[1]] = losses.value(t, at(each.point))
                known |= dict.fromkeys(each.gradient or (), losses.gradient(t, at(each.point)))
    numbers |= {next(iter(n.size)): np.linalg.norm(at(n.vector)) for n in window.norms if n.exact}

    def value(block, *names):
        if block != "vectors":
            return np.prod([numbers[name] for name in names])
        a, b = (known[n] - known["u[t]"] * (window.kinds[n] == "member") for n in names)
        return a @ b

    facts = inequalities(window)
    slacks = {
        label: sum(float(c) * value(*m) for m, c in build().items())
        for label, build in facts.items()
    }
    assert len(slacks) > 50 and {label for label, slack in slacks.items() if slack < -1e-9} == set()


def test_interpolation_is_used_only_for_constants_that_hold_everywhere():
    on_domain, everywhere = str(proof_of("oegd 3/8")), str(proof_of("oegd 3/7"))
    assert "interpolation" in everywhere and "interpolation" not in on_domain


def test_a_sum_of_squares_is_told_from_what_is_nearly_one():
    a, b = Sum.of("a"), Sum.of("b")
    square = product("vectors", a - 3 * b, a - 3 * b)
    assert squares(square) == [(1, "vectors", a - 3 * b)]
    for form in (product("vectors", b, b), product("vectors", a, b), Sum.of(("value", "f"))):
        assert squares(square - Fraction(1, 10**30) * form) is None


def numbers_in(record, path=()):
    if isinstance(record, dict | list):
        for key, item in record.items() if isinstance(record, dict) else enumerate(record):
            yield from numbers_in(item, (*path, key))
    elif isinstance(record, str) and record.lstrip("-").replace("/", "").isdigit():
        yield path


@pytest.mark.parametrize("name", ["ogd", "heavier ball", "omgd.path-length, κ = 2"])
def test_a_stored_proof_with_any_one_number_changed_fails(name):
    proof = proof_of(name)
    text, own = proof.to_json(), KNOWN[name][:2]
    assert str(dr.Proof.from_json(text, *own)) == str(proof)
    paths = list(numbers_in(json.loads(text)))
    assert len(paths) > 20
    for *path, last in paths:
        holder = record = json.loads(text)
        for key in path:
            holder = holder[key]
        holder[last] = str(Fraction(holder[last]) + Fraction(1, 10**9))
        assert dr.Proof.from_json(json.dumps(record), *own).verdict != "proved", path


@pytest.mark.parametrize("name", ["oegd", "omgd"])
def test_a_proof_stored_in_format_1_still_checks(name):
    text = (Path(__file__).parent / "stored" / "proofs-format-1" / f"{name}.json").read_text(
        "utf-8"
    )
    assert dr.Proof.from_json(text).verdict == "proved"


def test_a_proof_is_of_one_learner_claim_and_class():
    proof = proof_of("oegd 3/7")
    others = [
        replace(proof, learner=dr.OEGD(0.4)),
        replace(proof, learner=dr.OGD(3 / 7)),
        replace(proof, claim=proof.claim.scaled(0.999)),
        replace(proof, losses=proof.losses._replace(everywhere=False)),
        replace(proof, losses=proof.losses._replace(smoothness=Fraction(2))),
    ]
    for other in others:  # also with the right words on top, which leaves only the arithmetic
        words = dr.prove(other.claim, other.learner, **other.losses._asdict(), seconds=1e-3).theorem
        assert words and not other.check() and not replace(other, theorem=words).check()
    assert pickle.loads(pickle.dumps(proof)).check()


def test_a_stored_proof_is_checked_with_no_solver(tmp_path):
    (tmp_path / "proof.json").write_text(proof_of("oegd 1/4").to_json(), "utf-8")
    code = (
        "import sys; sys.modules['clarabel'] = None; import dynregret as dr\n"
        "print(dr.Proof.from_json(open(sys.argv[1], encoding='utf-8').read()).verdict)"
    )
    done = subprocess.run(
        [sys.executable, "-c", code, tmp_path / "proof.json"],
        cwd=Path(__file__).parents[1],
        capture_output=True,
        text=True,
    )
    assert done.stdout.strip() == "proved", done.stderr
    with pytest.raises(ValueError, match="damaged"):
        dr.Proof.from_json("{}")
    with pytest.raises(ValueError, match="of your own: pass it too"):
        dr.Proof.from_json(proof_of("heavy ball").to_json())


# What cannot be followed


def stepping(step, **body):
    def advance(self, state, t, gradient, loss, domain):
        return (domain.nearest(step(self, state[0], t, gradient)),)

    return type("Mine", (dr.Learner,), {"advance": advance, **body})()


def careful(self, x, t, g):
    try:
        return x - g / np.linalg.norm(g)
    except Exception:
        return x - g


def counting(self, x, t, g):
    self.seen = getattr(self, "seen", 0) + 1
    return x - g * (self.seen < 10**6)


class Unprojected(dr.Learner):
    def update(self, state, gradient, domain):
        return (state[0] - gradient,)


ANY = dr.Claim("any", lambda q: q.diameter**2 + q.diameter * q.path_length + q.squared_gradients)


@pytest.mark.parametrize(
    ("learner", "cause"),
    [
        (dr.Hedge(1), "entropy"),
        (dr.SwordPlusPlus(), "ensemble"),
        (dr.RestartedOGD(3), "restarts"),
        (dr.OGD([1, 2]), "schedule"),
        (dr.OGD(), "left to tuning"),
        (Unprojected(), "not provably in X"),
        (stepping(lambda self, x, t, g: x - g / (t + 1)), "the round t"),
        (stepping(lambda self, x, t, g: x - g * (t == 7)), "branch"),
        (stepping(lambda self, x, t, g: 0.9 * x - g), "weight decay"),
        (stepping(lambda self, x, t, g: x - g * g), "coordinatewise"),
        (stepping(lambda self, x, t, g: x - np.sign(g)), "np.sign"),
        (stepping(lambda self, x, t, g: x - g if g @ g < 1 else x), "inner product"),
        (stepping(lambda self, x, t, g: x - g + 0.1), "fixed number"),
        (stepping(lambda self, x, t, g: x - g * np.random.default_rng().random()), "random"),
        (stepping(lambda self, x, t, g: x - g * (1 + isinstance(g, np.ndarray))), "on arrays"),
        (stepping(careful), "numpy.linalg.norm"),
        (stepping(counting), "outside its state"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_learner_that_cannot_be_traced_is_refused_by_name(learner, cause):
    proof = dr.prove(ANY, learner)
    assert proof.verdict == "unsupported" and cause in proof.reason, proof
    assert dr.prove(ANY, stepping(lambda self, x, t, g: x - g)).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (dr.Claim("", lambda q: np.log(q.rounds)), "np.log"),
        (dr.Claim("", lambda q: np.minimum(q.path_length, 1)), "np.minimum"),
        (dr.Claim("", lambda q: q.rounds ** (2 / 3)), "power"),
        (dr.Claim("", lambda q: q.gradient_bound * np.sqrt(q.rounds)), "square root"),
        (dr.Claim("", lambda q: -np.sqrt(q.rounds * q.squared_path_length)), "subtracted"),
        (dr.Claim("", lambda q: q.rounds * q.path_length), "multiplies a sum"),
        (dr.Claim("", lambda q: q.squared_gradients - q.horizon), "falls as the horizon"),
        (dr.Claim("", lambda q: q.smoothness), "pass smoothness"),
        (dr.Claim("", lambda q: q.comparator_loss), "comparator_loss"),
        (
            replace(ANY, hypotheses={"short": lambda q: q.path_length <= 1}),
            "“short” does not follow",
        ),
        ("oegd.regret", "“a run of OEGD” does not follow"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_claim_that_cannot_be_put_into_symbols_is_refused_by_name(claim, cause):
    proof = dr.prove(claim, dr.OGD(1))
    assert proof.verdict == "unsupported" and cause in proof.reason, proof


def test_a_search_has_a_deadline():
    proof = dr.prove(LEMMA_1, dr.OEGD(0.4), smoothness=1, seconds=1e-4)
    assert proof.verdict == "no proof found" and "time ran out" in proof.reason


# Reading a proof


def test_the_proof_of_gradient_descent_is_the_textbook_one():
    proof = proof_of("ogd")
    assert proof.potential == "5 ‖x[t+1] − u[t]‖²"
    assert "x[t+1] = Π(x[t] − 1/10 g[t])" in proof.theorem
    assert "R ≤ 5 D² + 10 D P + 1/20 G² T" in proof.theorem
    assert str(proof).partition("Step.")[2].count("“") == 2
    assert "1/20 × {‖g[t]‖² ≤ G²}" in str(proof)  # the weight is that of the squared form
    assert "f(b) − f(a) − ⟨∇f(a), b − a⟩ ≥ 0" in str(proof) and "Lipschitz" not in str(proof)
    assert "<details>" in proof._repr_html_()
    assert "<b>" not in dr.prove(dr.Claim("<b>", lambda q: 0), HeavyBall(1, 0.5))._repr_html_()


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdfLaTeX")
def test_proofs_compile_as_latex(tmp_path):
    names = ("ogd", "oegd 3/7", "heavier ball", "greedy S", "omgd.path-length, κ = 2")
    body = "".join(proof_of(name).to_latex() for name in names)
    (tmp_path / "t.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}", "ascii"
    )
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "t.tex"], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout[-1000:]
