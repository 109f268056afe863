"""Where the campaign looks for a counterexample to each claim: learners, and families for each."""

import math

import dynregret as dr
from dynregret.learners.omgd import steps_for_distance
from dynregret.search.families import linear, quadratic, regression

BALL, BOX, SIMPLEX = dr.Ball(), dr.Box(-1, 1), dr.Simplex()
START = {"search_start": True}


def _smooth(**options):
    return [
        quadratic(BALL, 1, 3, **options),
        quadratic(BOX, 2, 6, 4, **options),
        regression(BALL, 2, 3, dr.Huber, **options),
    ]


def _convex(**options):
    return [*_smooth(**options), linear(BALL, 1, 4, **options), linear(SIMPLEX, 3, 4, **options)]


def _strongly_convex(condition):
    return [
        quadratic(BALL, 1, 3, condition, reach=100, **START),
        quadratic(BOX, 2, 4, condition, search_hessians=True, search_offsets=True, **START),
    ]


def _each(learners, families):
    return [(learner, family) for learner in learners for family in families]


_ANY = {"search_start": True, "search_comparators": True}
_CONVEX, _CONVEX_ANY, _SMOOTH_ANY = _convex(**START), _convex(**_ANY), _smooth(**_ANY)
_QUADRATIC_ANY = _SMOOTH_ANY[:2]
_INTERIOR = [quadratic(BALL, 1, 3, reach=1, **START), quadratic(BALL, 2, 6, 4, reach=0.7, **START)]
_EXPERTS = [
    linear(SIMPLEX, dim, 4, search_start=True, search_comparators="fixed") for dim in (2, 3)
]

_OGD = _each([dr.OGD()], _CONVEX_ANY[:3]) + _each([dr.OGD(1)], _CONVEX_ANY[3:])
_GREEDY = _each([dr.Greedy()], _CONVEX)
_TUNED_OMGD = _each([dr.OMGD()], _strongly_convex(2))
_ONE_STEP = [(dr.OMGD(1, 1), family) for k in (2, 100) for family in _strongly_convex(k)]
_HALVING = _each([dr.OMGD(1, steps_for_distance(2))], _strongly_convex(2)) + _each(
    [dr.OMGD(0.01, steps_for_distance(100))],
    [quadratic(BOX, dim, rounds, reach=1000, **START) for dim, rounds in ((1, 8), (2, 2), (3, 3))],
)
_ADER = _each([dr.Ader(), dr.Ader(surrogate=False)], _CONVEX_ANY[::3])
_PLUS = _each([dr.SwordPlusPlus()], _SMOOTH_ANY)
_SWORD = _each([dr.Sword()], _SMOOTH_ANY)

# The first search of each claim is the cheapest, and the one that the tests run.
SEARCHES = {
    "ogd.path-budget": _each([dr.BudgetOGD()], _CONVEX),
    "ogd.smooth": _each([dr.SmoothOGD()], _INTERIOR),
    "ogd.smooth-sharp": _each([dr.OGD(1), dr.OGD(0.3)], _INTERIOR),
    "ogd.strongly-convex": _each([dr.DampedOGD(), dr.DampedOGD(damping=0.5)], _strongly_convex(2)),
    "ogd.regret": _OGD,
    "ogd.gradient-bound": _OGD,
    "hedge.regret": _each([dr.Hedge(0.5), dr.Hedge(2, hints="last")], _EXPERTS),
    "oegd.regret": _each([dr.OEGD()], _CONVEX_ANY),
    "oegd.regret-sharp": _each([dr.OEGD(1 / math.sqrt(8))], _CONVEX_ANY),
    "omd.regret": _each([dr.OMD(0.5), dr.OMD(0.5, hints="last")], _CONVEX_ANY[::3])
    + _each([dr.OMD(0.5, "entropy", "last")], _CONVEX_ANY[4:]),
    "omgd.decay": _ONE_STEP,
    "omgd.decay-round": _TUNED_OMGD + _each([dr.OMGD()], _strongly_convex(20)),
    "omgd.decay-sharp": _ONE_STEP,
    "omgd.path-length": _HALVING,
    "omgd.squared-path-length": _HALVING,
    "omgd.function-variation": _TUNED_OMGD,
    "omgd.function-variation-sharp": _ONE_STEP,
    "omgd.function-variation-prose": _TUNED_OMGD,
    "regularity.squared-path-length": _TUNED_OMGD,
    "greedy.path-length": _GREEDY,
    "greedy.squared-path-length": _GREEDY,
    "greedy.function-variation": _GREEDY,
    "greedy.function-variation-printed": _GREEDY,
    "ader.regret": _ADER,
    "ader.pool": _ADER,
    "sword.gradient-variation": _SWORD,
    "sword.fixed-rate": _each([dr.Sword(meta_rate=1 / 32)], _QUADRATIC_ANY),
    "sword.small-loss": _each([dr.Sword(optimistic=False)], _SMOOTH_ANY),
    "sword++.observed": _PLUS,
    "sword++.gradient-variation": _PLUS,
    "sword++.small-loss": _PLUS,
    "sword++.fixed-rate": _each([dr.SwordPlusPlus(meta_rate=1 / 64)], _QUADRATIC_ANY),
    "sword.meta-regret": _SWORD[:2] + _PLUS[:2],
    "restarted-ogd.regret": _each([dr.RestartedOGD(1), dr.RestartedOGD(2)], _CONVEX[::3]),
    "restarted-ogd.variation-budget": _each([dr.RestartedOGD()], _CONVEX[::3]),
}
