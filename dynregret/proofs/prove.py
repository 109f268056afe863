"""From "holds on this run" to a proof for every problem and horizon."""

import copy
import time
from functools import partial

from .._support.inputs import as_number
from ..checks import Claim
from ..learners import Learner
from ..theorems.catalogue import as_claim
from . import display
from .ladder import plans, search
from .program import OutOfTimeError
from .proof import CHECKED, NO_PROOF, NUMERICAL, PROVED, UNSUPPORTED, Proof
from .task import loss_class, task_for
from .trusted.algebra import UnsupportedError
from .trusted.certificate import Certificate, Task, is_valid


def prove(
    claim: str | Claim,
    learner: Learner,
    *,
    smoothness: float | None = None,
    strong_convexity: float = 0.0,
    everywhere: bool = False,
    seconds: float = 60.0,
) -> Proof:
    """Search for a proof of the claim, for all convex losses with these constants, all domains,
    dimensions and starts, and every T.

    The constants hold on the domain, or on all of R^d if `everywhere`. The learner's parameters
    must be given. The search gives up after about `seconds`.
    """
    claim, losses = as_claim(claim), loss_class(smoothness, strong_convexity, everywhere)
    deadline = time.monotonic() + as_number("seconds", seconds)
    outcome = partial(Proof, claim=claim, learner=copy.deepcopy(learner), losses=losses)
    try:
        task = task_for(claim, learner, losses)
        verdict, reason, certificate = _climb(task, deadline)
    except UnsupportedError as error:
        return outcome(UNSUPPORTED, str(error), "")
    return outcome(
        verdict, reason, display.as_text(display.theorem(task)), _certificate=certificate
    )


def _climb(task: Task, deadline: float) -> tuple[str, str, Certificate | None]:
    feasible, reason = False, "no one-round quadratic potential proves it, though it may be true"
    if task.statement.comparators == "any" and task.losses.strong_convexity:
        reason += '; if it is about the minimizers, say comparators="minimizers"'
    try:
        for plan in plans(task, deadline):
            found = search(task, plan, deadline)
            if isinstance(found, Certificate) and is_valid(task, found):
                return PROVED, CHECKED, found
            feasible = feasible or bool(found)
    except OutOfTimeError:
        reason = "the time ran out: pass more seconds"
    if feasible:
        return (
            NUMERICAL,
            "a certificate seems to exist in floats, but could not be made exact",
            None,
        )
    return NO_PROOF, reason, None
