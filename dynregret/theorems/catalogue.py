"""Every built-in claim by its id, in the order of a report; and `verify`, which looks them up."""

import difflib
from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from .._support.inputs import require_kind
from ..checks import Report
from ..checks.claim import Claim
from ..checks.verify import check_run
from ..game.run import Run
from . import (
    ader,
    greedy,
    hedge_regret,
    oegd_regret,
    ogd_regret,
    ogd_tunings,
    omd_regret,
    omgd_decay,
    omgd_function_variation,
    omgd_path_length,
    regularity,
    restarted_ogd,
    sword,
)

_RESULTS = (
    ogd_tunings, ogd_regret, hedge_regret, oegd_regret, omd_regret, omgd_decay, omgd_path_length,
    omgd_function_variation, regularity, greedy, ader, sword, restarted_ogd,
)  # fmt: skip
CLAIMS: Mapping[str, Claim] = MappingProxyType(
    {claim.name: claim for result in _RESULTS for claim in result.CLAIMS}
)


def verify(
    run: Run, claims: Iterable[str | Claim] | str | Claim | None = None, comparators: Any = None
) -> Report:
    """Check each claim at every prefix of the run.

    `claims` holds ids or `Claim`s; by default, every true claim about the run's learner.
    `comparators` is one point or a (T, d) sequence. By default they are the minimizers, or the
    best fixed point for a claim about fixed comparators.
    """
    require_kind("run", run, Run, "the result of play()")
    return check_run(run, _chosen(run, claims), comparators)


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
