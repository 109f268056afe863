"""Every loss on every domain, small and large: where is the worst gap?"""

import time
from functools import partial

import numpy as np

import dynregret as dr

from .timing import print_header, print_row

SIZES = [(10, 1), (100_000, 10), (1000, 1000)]
LEARNERS = [dr.OGD(0.01), dr.OMGD(0.1, 10), dr.Ader(), dr.SwordPlusPlus(smoothness=1)]
TERMS = ["minimizers", "gradient_bound", "function_variation", "gradient_variation"]


def problems(rounds, dim):
    rng = np.random.default_rng(0)
    z, y = rng.normal(size=(rounds, dim)) / np.sqrt(dim), rng.normal(size=rounds)
    hessian = dr.scenarios.static(rounds=1, dim=dim).losses.hessians if dim > 1 else 1.0
    losses = [
        dr.Linear(z),
        dr.Quadratic(z, hessian),
        dr.Squared(z, y),
        dr.Huber(z, y),
        dr.Logistic(z, y > 0),
    ]
    yield from ((f, X) for f in losses for X in (dr.Ball(), dr.Box(-1, 1), dr.Simplex()))
    yield dr.LogWealth(np.exp(z / 10)), dr.Simplex()


def microseconds(rounds, prepare):
    """The time of a second call, so that compiling is left out."""
    prepare()()
    call, started = prepare(), time.perf_counter()
    call()
    return f"{1e6 * (time.perf_counter() - started) / rounds:.3g}"


def survey_table():
    names = [type(learner).__name__ for learner in LEARNERS]
    for rounds, dim in SIZES:
        title = f"T = {rounds}, d = {dim}, in µs a round"
        print_header(title, "loss", "domain", *names, *TERMS, "verify OEGD")
        for losses, domain in problems(rounds, dim):
            fresh = partial(dr.Problem, losses, domain)
            ready = fresh()
            tasks = [lambda x=x, p=ready: partial(dr.play, x, p) for x in LEARNERS]
            tasks += [lambda term=term, new=fresh: partial(getattr, new(), term) for term in TERMS]
            tasks += [lambda new=fresh: partial(dr.verify, dr.play(dr.OEGD(1e-3), new()))]
            cells = [microseconds(rounds, task) for task in tasks]
            print_row(type(losses).__name__, type(domain).__name__, *cells)
