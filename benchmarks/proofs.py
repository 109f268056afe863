"""Proving and checking, and worst cases against PEPit."""

from functools import partial

import numpy as np

import dynregret as dr
from tests import pepit_peer
from tests.learners_to_prove import KNOWN, HeavyBall

from .timing import best_times, print_header, print_row

PROOFS = {
    "ogd": "OGD",
    "damped": "damped OGD",
    "heavy ball": "heavy ball, β = 1/2",
    "oegd 3/8": "OEGD, ηL = 3/8",
    "oegd 0.4288": "OEGD, ηL = 0.4288, smooth everywhere",
    "omgd.function-variation, κ = 10": "OMGD, Theorem 2, κ = 10",
}


def proofs_table():
    print_header("Proofs", "learner", "`prove`, target 1 s", "`check`, target 0.1 s")
    for name, label in PROOFS.items():
        claim, learner, constants, _ = KNOWN[name]
        prove = partial(dr.prove, claim, learner, **constants)
        proof = prove()
        assert proof.check()
        print_row(label, *(f"{time:.2g} s" for time in best_times(prove, proof.check, repeats=3)))

    print_header("Worst cases", "learner", "T", "`worst_case`", "PEPit", "speed-up")
    for rounds in (5, 10, 20):
        against_pepit(
            "heavy ball",
            rounds,
            partial(dr.worst_case, HeavyBall(0.1, 0.5), diameter=1, gradient_bound=1),
            partial(pepit_peer.heavy_ball, step=0.1, momentum=0.5),
        )
    for rounds in (5, 10):
        against_pepit(
            "OMGD, κ = 4, K = 2",
            rounds,
            multiple_descent,
            partial(pepit_peer.multiple_descent, condition=4, inner_steps=2),
        )


def multiple_descent(rounds):
    return dr.worst_case(
        dr.OMGD(1, 2), rounds, smoothness=1, strong_convexity=1 / 4, everywhere=True,
        comparator_gradients=0, comparators="minimizers",
        budgets=[lambda q: q.squared_path_length + q.initial_distance**2 <= 1],
    )  # fmt: skip


def against_pepit(label, rounds, ours, theirs):
    np.testing.assert_allclose(ours(rounds).upper, theirs(rounds), rtol=1e-4)
    mine, peer = best_times(partial(ours, rounds), partial(theirs, rounds), repeats=2)
    print_row(label, rounds, f"{mine:.2g} s", f"{peer:.2g} s", f"{peer / mine:.1f}×")
