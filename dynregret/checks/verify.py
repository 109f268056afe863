"""Checks a run against claims, once it has made sure that a verdict on it could be trusted."""

from functools import cache
from typing import Any

import numpy as np

from .._support.inputs import Array
from .._support.memory import require_memory
from ..game.run import Run
from ..problem.audit import audit, require_unchanged
from .check import Check
from .claim import Claim
from .quantities import Against, Quantities
from .report import Report

SMALLEST_SCALE = 1e-140  # the square of a smaller gradient would underflow to 0
_REMEDY = "verify a shorter run, or measure run.regret() alone"


def check_run(run: Run, claims: list[Claim], comparators: Any) -> Report:
    if len(run.decisions) == 0:
        raise ValueError("this run kept no decisions: play it without keep_decisions=False")
    rounds, dim = run.decisions.shape
    what = f"the checks of {rounds:,} rounds in dimension {dim}"
    # Measured. The least is what one claim about the regret alone takes.
    require_memory(what, rounds * (2 * dim + 25 + 4 * len(claims)), _REMEDY)
    try:
        return _report(run, claims, comparators)
    except MemoryError:
        pass  # raising from in here would keep all the arrays alive
    raise ValueError(f"{what} need more memory than this process can get: {_REMEDY}")


def _report(run: Run, claims: list[Claim], comparators: Any) -> Report:
    given = None if comparators is None else run.problem.as_sequence(comparators)

    @cache
    def quantities(against: Against, thorough: bool) -> Quantities:
        return Quantities(run, against, given, thorough)

    _audit(quantities("minimizers" if given is None else "given", False))
    checks = []
    for claim in claims:
        against, obstacle = _comparators_for(claim, run, given)
        check = Check(claim, quantities(against, False), obstacle)
        if check.is_in_doubt and not check.quantities.thorough:
            check = Check(claim, quantities(against, True), obstacle)
        checks.append(check)
    return Report(checks)


def _comparators_for(claim: Claim, run: Run, given: Array | None) -> tuple[Against, str | None]:
    """Whom to measure against, and why the claim does not cover them, if it does not."""
    if given is None:
        return "best fixed point" if claim.comparators == "fixed" else "minimizers", None
    if claim.comparators == "minimizers":
        if np.array_equal(given, run.problem.certified_minimizers.points):
            return "minimizers", None
        return "given", "needs the minimizers as comparators"
    if claim.comparators == "fixed" and (given != given[0]).any():
        t = np.argmax((given != given[0]).any(axis=1))
        return "given", f"needs a fixed comparator, but this one moves in round {t + 1}"
    return "given", None


def _audit(q: Quantities) -> None:
    """Refuse a run on which a verdict could not be trusted."""
    run, problem = q.run, q.problem
    if problem.losses.black_box:
        require_unchanged(run.losses, q.played.values)
        audit(q.evaluator, run.decisions, q.path[1:])
        known = q.comparators
        require_unchanged(known.values.upper, q.evaluator.sample(known.points).values)
        audit(q.evaluator, known.points, run.decisions)
    if q.played.gradient_norms.upper.max() < SMALLEST_SCALE and q.played.gradients.any():
        raise ValueError(f"every gradient is below {SMALLEST_SCALE:g}: scale the losses up")
