"""`play` and `compare` against tuned JAX, with the data already where each contender wants it."""

from functools import partial

import numpy as np

import dynregret as dr

from . import jax_peer as peer
from .jax_peer import jax
from .timing import best_times, print_header, print_row

INNER_STEPS = 20
SEEDS = 64


def regression(seed, rounds, dim):
    problem = dr.scenarios.switching_regression(seed, rounds=rounds, dim=dim)
    return problem, (problem.losses.features, problem.losses.targets)


def shared_hessian(seed, rounds, dim):
    problem = dr.scenarios.random_walk(seed, rounds=rounds, dim=dim, condition=10, reach=1.5)
    return problem, (problem.losses.centers, problem.losses.hessians[0])


def dense_hessians(domain, seed, rounds, dim):
    rng = np.random.default_rng(seed)
    roots = rng.normal(size=(rounds, dim, dim)) / np.sqrt(8 * dim)
    losses = dr.Quadratic(rng.normal(size=(rounds, dim)), roots @ roots.mT + 0.1 * np.eye(dim))
    return dr.Problem(losses, domain), (losses.centers, losses.hessians)


OGD = (dr.OGD(0.01), regression, peer.ogd)
OEGD = (dr.OEGD(0.25), shared_hessian, peer.oegd)
BOX, SIMPLEX = (
    (dr.OMGD(1.0, INNER_STEPS), partial(dense_hessians, domain), peer.omgd(project, INNER_STEPS))
    for domain, project in [(dr.Box(-1, 1), peer.onto_box), (dr.Simplex(), peer.onto_simplex)]
)
# This tuning has a pool of 8.
SWORD = (
    dr.SwordPlusPlus(gradient_bound=2, smoothness=1, horizon=10**5),
    regression,
    peer.sword_plus_plus,
)

NARROW, WIDE = (7, 9, 13, 19), (700, 997, 1024, 1500)
# name, contenders, rounds, the dimension of the target, and its neighbours
WORKLOADS = [
    ("OGD, Huber, ball", OGD, 100_000, 10, NARROW),
    ("OEGD, shared Hessian, ball", OEGD, 100_000, 10, NARROW),
    ("OMGD, K = 20, dense Hessians, box", BOX, 10_000, 10, NARROW),
    ("OMGD, K = 20, dense Hessians, simplex", SIMPLEX, 10_000, 10, NARROW),
    ("Sword++, 8 base learners, Huber, ball", SWORD, 20_000, 10, NARROW),
    # Short enough for both sides to reuse their output's memory, and then long enough not to.
    ("OGD, Huber, ball", OGD, 2000, 1000, WIDE),
    ("OGD, Huber, ball", OGD, 10_000, 1000, WIDE),
    ("Sword++, 8 base learners, Huber, ball", SWORD, 2000, 1000, WIDE),
]


def peer_arguments(run, stream):
    learner = run.learner
    tuning = getattr(learner, "step_size", None)
    tuning = tuning or (
        learner.step_sizes,
        2 * learner.smoothness,
        learner.meta.cap,
        learner.meta.confidence,
    )
    return jax.device_put((tuning, run.start, *stream))


def race(ours, peer_function, arguments, expected, repeats):
    """Our time and the time of the peer's fastest form, once every form agrees with `expected`."""
    forms = [jax.jit(peer_function(**form)) for form in peer.FORMS]
    calls = [lambda form=form: jax.block_until_ready(form(*arguments)) for form in forms]
    for call in calls:
        np.testing.assert_allclose(jax.tree.leaves(call())[0], expected, rtol=0, atol=1e-9)
    our_time, *peer_times = best_times(ours, *calls, repeats=repeats)
    return our_time, min(peer_times)


def one_run(contenders, rounds, dim):
    learner, scenario, function = contenders
    problem, stream = scenario(0, rounds, dim)
    run = dr.play(learner, problem)
    arguments, ours = peer_arguments(run, stream), partial(dr.play, learner, problem)
    times = race(ours, partial(partial, function), arguments, run.decisions, 15)
    return [1e9 * seconds / rounds for seconds in times]


def many_seeds(contenders, rounds, dim):
    """Both sides return only the losses, and may use every core."""
    learner, scenario, function = contenders
    problems, streams = zip(*(scenario(seed, rounds, dim) for seed in range(SEEDS)), strict=True)
    ours = partial(dr.compare, {"learner": learner}, problems.__getitem__, range(SEEDS))
    arguments = peer_arguments(
        dr.play(learner, problems[0]), map(np.stack, zip(*streams, strict=True))
    )

    def batched(**form):
        return jax.vmap(lambda *given: function(*given, **form)[1], (None, None, 0, 0))

    times = race(ours, batched, arguments, ours().losses["learner"], 5)
    return [1e9 * seconds / (rounds * SEEDS) for seconds in times]


def play_table():
    print_header(
        "One run through `play`, in ns a round",
        "workload", "T", "d", "dynregret", "tuned JAX", "speed-up", "at other d",
    )  # fmt: skip
    for name, contenders, rounds, dim, neighbours in WORKLOADS:
        ours, theirs = one_run(contenders, rounds, dim)
        nearby = {d: one_run(contenders, rounds, d) for d in neighbours}
        others = ", ".join(f"{b / a:.1f}× at {d}" for d, (a, b) in nearby.items())
        print_row(
            name, rounds, dim, f"{ours:.0f}", f"{theirs:.0f}", f"{theirs / ours:.1f}×", others
        )


def short_table():
    lengths = (100, 1000, 3000, 10_000)
    columns = (f"T = {rounds}" for rounds in lengths)
    print_header("Short runs at d = 10: µs a run, and the speed-up", "workload", *columns)
    for name, contenders, _, dim, _ in WORKLOADS:
        if dim == 10:
            times = {rounds: one_run(contenders, rounds, dim) for rounds in lengths}
            print_row(name, *(f"{a * T / 1e3:.0f}, {b / a:.1f}×" for T, (a, b) in times.items()))


def compare_table():
    print_header(
        f"{SEEDS} seeds through `compare`, in ns a round and seed",
        "workload", "T", "d", "dynregret", "JAX `vmap`", "speed-up",
    )  # fmt: skip
    for name, contenders, rounds, dim, _ in WORKLOADS:
        ours, theirs = many_seeds(contenders, rounds // 5, dim)
        print_row(name, rounds // 5, dim, f"{ours:.0f}", f"{theirs:.0f}", f"{theirs / ours:.1f}×")
