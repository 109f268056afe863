"""`q.meta`: how the meta learner of Sword or Sword++ fared against its own base learners."""

from typing import TYPE_CHECKING

import numpy as np

from .._support.rows import row_dots
from .._support.sealed import Sealed
from ..interval import Interval

if TYPE_CHECKING:
    from .quantities import Quantities


class MetaTerms(Sealed):
    """One entry for each prefix. The run is played again to find them."""

    def __init__(self, q: "Quantities") -> None:
        weights, totals = q.run.trace("weights")[:-1], q.run.trace("totals")
        deviation, unit = q.run.trace("deviation"), q.evaluator.unit
        mixed = row_dots(weights, np.diff(totals, axis=0))
        paid = Interval(mixed, None, unit * abs(totals[1:]).max(axis=1)).cumsum()
        self.regret = paid - totals[1:].min(axis=1)  # to the best base learner
        self.misses = Interval(np.diff(deviation), None, unit * deviation[1:])  # each ‖g_t − M_t‖²
        shifts = abs(np.diff(weights, axis=0)).sum(axis=1)
        self.movement = Interval.of(shifts**2).delayed().cumsum()  # Σ‖p_t − p_{t−1}‖₁²
