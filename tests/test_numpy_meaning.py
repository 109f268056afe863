"""Compiled code means what NumPy means: known traps, and random programs."""

import itertools

import numba
import numpy as np
import pytest

import dynregret as dr
from dynregret._compile import Loop, interpreted
from dynregret._compile.loops import LONGEST_FIXED

# A compiled learner that differs would otherwise run as Python, and pass.
pytestmark = pytest.mark.filterwarnings("error::UserWarning")

VECTOR = [
    "{v} + {v}", "{v} - {s}", "{s} * {v}", "{v} * {v}", "{v} / (2 + {v} ** 2)", "-{v}", "abs({v})",
    "np.sqrt(np.abs({v}))", "np.log(1 + abs({v}))", "np.exp(-abs({v}))", "np.sign({v})",
    "np.maximum({v}, {v})", "np.minimum({s}, {v})", "np.clip({v}, -0.5, 0.7)", "{m} * {v}",
    "np.where({m}, {v}, {s})", "{v} @ square / 9", "square @ {v} / 9", "table[{i}]", "{v}.copy()",
]  # fmt: skip
SCALAR = [
    "{v} @ {v} / 9", "np.sum({v}) / 9", "np.max({v})", "{v}.min()", "np.linalg.norm({v})",
    "{v}[{i}]", "table[{i}, {i}]", "np.sum({m}) / 9", "np.mean({v})",
]  # fmt: skip
# These leave what vectors support, or write where a copy and a view would differ.
STATEMENTS = ["table[{i}] = {v}", "table[{i}, {i}] = {s}"]
UNUSUAL = ["{v}[0] = {s}", "{v}[:1] = {s}", "{v} *= 0.5", "table[0] += {v}", "{v}[::-1][:1] *= 2"]


def random_program(seed, unusual):
    rng, names = np.random.default_rng(seed), {"v": ["x", "y"], "s": ["0.5"], "i": ["0", "-1"]}

    def fill(template):
        while "{m}" in template:
            relation = rng.choice(["<", "<=", ">", ">=", "==", "!="])
            template = template.replace("{m}", f"({{v}} {relation} {rng.choice(['{v}', '0'])})", 1)
        for kind, choices in names.items():
            while f"{{{kind}}}" in template:
                template = template.replace(f"{{{kind}}}", rng.choice(choices), 1)
        return template

    lines = []
    for number in range(24):
        kind, templates = ("s", SCALAR) if number % 3 == 2 else ("v", VECTOR)
        lines.append(f"{kind}{number} = {fill(rng.choice(templates))}")
        names[kind].append(f"{kind}{number}")
        if number % 5 == 4:
            lines.append(fill(rng.choice(STATEMENTS + UNUSUAL * unusual)))
    results = ", ".join(f"1.0 * {name}" for name in names["v"] + names["s"][1:])
    body = "\n    ".join(["x, y = pair", *lines, f"return {results}"])
    namespace = {"np": np}
    exec(
        f"def run(self, pair, square, table):\n    {body}",
        namespace := namespace | {"__name__": "mine"},
    )
    return type("Program", (dr.Learner,), {"compiled": True, "run": namespace["run"]})(), body


@Loop
def call(program, pair, square, table):
    return program.run(pair, square, table)


SIZES = [
    (1, True),
    (3, True),
    (10, True),
    (LONGEST_FIXED, True),
    (7, False),
    (LONGEST_FIXED + 1, False),
]


@pytest.mark.parametrize(
    ("seed", "size", "unusual"),
    [(seed, size, False) for seed, size in zip(range(12), itertools.cycle(SIZES))]
    + [(seed, SIZES[seed % 6], True) for seed in (13, 14, 17)],
)
def test_a_random_program_gives_what_numpy_gives(seed, size, unusual):
    (program, source), (dim, fixed) = random_program(seed, unusual), size
    for special in (0.25, 0.0, np.nan, np.inf):

        def outcome(function, special=special):
            rng = np.random.default_rng(seed)
            x, y, square, table = (rng.normal(size=s) for s in (dim, dim, (dim, dim), (2, dim)))
            y[-1] = special
            results = function(program, (x, y), square, table)
            return np.concatenate([np.ravel(part) for part in (*results, table)])

        compiled = outcome(lambda *given: call.run((dim,) * fixed, *given))
        np.testing.assert_allclose(compiled, outcome(call.interpret), 1e-9, 1e-11, err_msg=source)


def both_ways(update, begin=None, rounds=(30,), dim=3, **attributes):
    """The decisions of a learner with this update, which must be the same when it is compiled."""
    methods = {"update": update} | ({"begin": begin} if begin else {}) | attributes
    for count in rounds:
        weights = np.random.default_rng(0).normal(size=(count, dim))
        problem = dr.Problem(dr.Linear(weights), dr.Box(-9, 9))
        plain, compiled = (
            dr.play(type("Mine", (dr.Learner,), methods | {"compiled": flag})(), problem).decisions
            for flag in (False, True)
        )
        np.testing.assert_allclose(compiled, plain, rtol=1e-11, atol=0)
    return plain


def nan_is_kept(self, state, g, domain):
    spoiled = np.where(g == np.max(g), np.nan, g)
    kept = np.isnan(np.max(spoiled)) and np.isnan(np.sum(np.maximum(g, spoiled)))
    return (0 * g + kept,)


def masks_add_as_logic(self, state, g, domain):
    mask = g > 0
    return (1.0 * (np.where(g > 1, mask, mask) + mask),)


def a_product_is_a_new_array(self, state, g, domain):
    v = np.clip(g, -1, 1)
    half = 0.5 * v
    v[0] = 7
    return (half,)


def products_keep_their_order(self, state, g, domain):
    return (1e-200 * (1e-200 * (1e150 + 0 * g)),)


def an_inner_point_is_itself(self, state, g, domain):
    y = 0.01 * g
    z = y if y @ y < 1 else 2 * y
    return (y + (z is y),)


def one_entry_is_repeated(self, state, g, domain):
    return (domain.nearest(state[0] - self.step * g),)


@pytest.mark.parametrize(
    ("update", "largest"),
    [
        (nan_is_kept, 1),
        (masks_add_as_logic, 1),
        (a_product_is_a_new_array, 0.5),
        (products_keep_their_order, 1e-250),
        (an_inner_point_is_itself, 1.02),
        (one_entry_is_repeated, 0.55),
    ],
)
def test_a_known_trap(update, largest):
    decisions = both_ways(update, step=np.array([0.1]))
    assert decisions.max() == pytest.approx(largest, rel=0.5 if 0.5 < largest != 1 else 1e-9, abs=0)


@pytest.mark.parametrize("module", ["mine", "dynregret.learners.mine"])
def test_a_row_is_a_view_in_any_module_and_at_any_length(module):
    def update(self, state, g, domain):
        x, table = state
        old = table[0]
        table[0] = g
        return domain.nearest(x - 0.001 * old), table

    def begin(self, start, domain):
        return start, np.zeros((1, len(start)))

    decisions = both_ways(update, begin, rounds=(999, 1000), __module__=module)
    assert decisions[1, 0] == -0.001 * np.random.default_rng(0).normal()


class Pairs(dr.Domain):
    """Each two coordinates lie in a unit disc."""

    compiled, diameter = True, 8**0.5

    def nearest(self, y):
        z = y.copy()
        for i in range(0, len(z), 2):
            block = z[i : i + 2]
            block /= max(1.0, np.sqrt(block @ block))
        return z

    def support_point(self, direction):
        return self.nearest(1e30 * direction)


def test_a_write_through_a_slice_is_not_lost():
    problem = dr.Problem(dr.Linear(np.ones((1200, 4))), Pairs())
    run = dr.play(dr.OGD(0.5), problem)
    assert run.next_decision == pytest.approx([-(0.5**0.5)] * 4)
    assert dr.verify(run, "ogd.regret")["ogd.regret"].verdict == "holds"


CENTERS = np.zeros((5, 2))


@numba.njit
def away(t, x):
    return x - CENTERS[t]


@numba.njit
def value(t, x):
    return away(t, x) @ away(t, x) / 2


def test_a_new_custom_loss_reads_the_globals_of_its_day(monkeypatch):
    def problem():
        return dr.Problem(dr.CustomLoss(value, away, 5, 2, 1, 1), dr.Ball())

    first = problem()
    assert not dr.play(dr.OGD(1), first).next_decision.any()
    monkeypatch.setitem(globals(), "CENTERS", np.full((5, 2), 0.25))
    second = problem()
    CENTERS[:] = 0.5
    for posed, center in ((first, 0), (second, 0.25), (problem(), 0.5)):
        assert dr.play(dr.OGD(1), posed).next_decision.tolist() == [center] * 2
        with interpreted():
            assert dr.play(dr.OGD(1), posed).losses[0] == center**2


def test_a_compiled_learner_reads_todays_variables_and_checks_its_indices():
    class Mine(dr.Learner):
        compiled = True

        def advance(self, state, t, gradient, loss, domain):
            return (domain.nearest(state[0] - steps[t] * gradient),)

    problem, steps = dr.Problem(dr.Linear([1, 1]), dr.Ball()), np.array([0.1, 0.1])
    assert dr.play(Mine(), problem).next_decision == [-0.2]
    steps[:] = 0.2
    assert dr.play(Mine(), problem).next_decision == [-0.4]
    steps = np.array([0.1])
    with pytest.raises(IndexError):
        dr.play(Mine(), problem)


def test_a_custom_loss_keeps_its_helpers_signatures_and_its_own_copy_of_the_data():
    weight, data = numba.njit("float64(float64)")(lambda n: n**-1), (np.ones((4, 1)),)
    losses = dr.CustomLoss(
        numba.njit(lambda t, x: weight(t + 1) * (x @ data[0][t])),
        numba.njit(lambda t, x: weight(t + 1) * data[0][t]),
        4,
        1,
    )
    data[0][:] = 7
    assert losses.value(3, [1.0]) == 0.25
