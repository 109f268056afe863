"""Checks a run against claims."""

import difflib
from collections.abc import Iterable
from typing import Any

import numpy as np

from .._compile.pieces import is_built_in
from .._inputs import Array, require_kind
from ..game import Run
from ..interval import Interval
from ..problem.audit import audit
from .catalogue import CLAIMS
from .check import INCONCLUSIVE, Check
from .claim import Claim
from .quantities import Quantities
from .report import Report

SMALLEST_SCALE = 1e-140  # the square of a smaller gradient would underflow to 0


def verify(
    run: Run, claims: Iterable[str | Claim] | str | Claim | None = None, comparators: Any = None
) -> Report:
    """Check each claim at every prefix of the run.

    `claims` holds ids or `Claim`s; by default, every true claim about the run's learner.
    `comparators` is one point or a (T, d) sequence. By default they are the minimizers, or the
    best fixed point for a claim about fixed comparators.
    """
    require_kind("run", run, Run, "the result of play()")
    if len(run.decisions) == 0:
        raise ValueError("this run kept no decisions: play it without keep_decisions=False")
    chosen, problem = _chosen(run, claims), run.problem
    given = None if comparators is None else problem.as_sequence(comparators)

    known: dict[tuple[str, bool], Quantities] = {}

    def quantities(against: str, thorough: bool) -> Quantities:
        if (against, thorough) not in known:
            points = given if against == "given" else None
            if against == "best fixed point":
                points = problem.as_sequence(problem.best_fixed_point)
            known[against, thorough] = Quantities(run, points, thorough)
        return known[against, thorough]

    _audit(quantities("minimizers", False), given)
    checks = []
    for claim in chosen:
        against, obstacle = _comparators_for(claim, run, given)
        check = Check(claim, quantities(against, False), obstacle)
        if check.verdict == INCONCLUSIVE and not check.quantities.thorough:
            check = Check(claim, quantities(against, True), obstacle)
        checks.append(check)
    return Report(checks)


def as_claim(claim: str | Claim) -> Claim:
    if isinstance(claim, Claim):
        return claim
    if not isinstance(claim, str):
        raise TypeError(f"a claim must be an id or a Claim, not {claim!r:.60}")
    if claim not in CLAIMS:
        near = difflib.get_close_matches(claim, CLAIMS, n=3)
        raise ValueError(f"no claim has the id {claim!r}; try {', '.join(near or CLAIMS)}")
    return CLAIMS[claim]


def _chosen(run: Run, claims: Any) -> list[Claim]:
    if claims is None:
        chosen = [c for c in CLAIMS.values() if c.reported_for and c.reported_for(run.learner)]
    else:
        chosen = [as_claim(c) for c in ([claims] if isinstance(claims, str | Claim) else claims)]
    if not chosen:
        raise ValueError(
            f"there is no claim about {run.learner} to check: pass claims=[Claim(...)]"
        )
    by_name: dict[str, Claim] = {}
    for claim in chosen:
        if by_name.setdefault(claim.name, claim) is not claim:
            raise ValueError(f"two claims have the name {claim.name!r}")
    return list(by_name.values())


def _comparators_for(claim: Claim, run: Run, given: Array | None) -> tuple[str, str | None]:
    """Whom to measure against, and why the claim does not cover them, if it does not."""
    if given is None:
        return "best fixed point" if claim.comparators == "fixed" else "minimizers", None
    if claim.comparators == "minimizers":
        if np.array_equal(given, run.problem.minimizers):
            return "minimizers", None
        return "given", "needs the minimizers as comparators"
    if claim.comparators == "fixed" and (given != given[0]).any():
        t = np.argmax((given != given[0]).any(axis=1))
        return "given", f"needs a fixed comparator, but this one moves in round {t + 1}"
    return "given", None


def _audit(q: Quantities, given: Array | None) -> None:
    """Refuse a run on which a verdict could not be trusted."""
    run, problem = q.run, q.problem
    if not is_built_in(type(run.learner)):
        problem.domain.require_inside("the learner's decision", q.path)
    if problem.losses.black_box:
        _require_unchanged(run.losses, q.played.values)
        if given is None:
            known = problem.certified_minimizers
            _require_unchanged(known.values.upper, q.landscape.sample(known.points).values)
        audit(
            q.landscape, run.decisions, q.path[1:], q.comparators.points if given is None else given
        )
    if q.played.gradient_norms.upper.max() < SMALLEST_SCALE and q.played.gradients.any():
        raise ValueError(f"every gradient is below {SMALLEST_SCALE:g}: scale the losses up")


def _require_unchanged(before: Array, now: Interval) -> None:
    changed = abs(now.upper - before) > 16 * now.rounding
    if changed.any():
        t = np.argmax(changed)
        raise ValueError(
            f"the loss of round {t + 1} was {before[t]:.6g} and is now {now.upper[t]:.6g} at the "
            "same point: it is random, or a variable that it reads has changed"
        )
