"""A stretch of a longer problem, as a problem of its own."""

from .._support.lazy import cached_property
from ..interval import Interval
from .comparators import Comparators
from .evaluator import Evaluator
from .problem import Problem


class ProblemPart(Problem):
    """The rounds first..stop − 1 of `whole`, which computes what is per round for all its parts.

    For many tiny problems that is much quicker than computing it for each.
    """

    def __init__(self, whole: Problem, first: int, stop: int) -> None:
        self.losses, self.domain, self.solver = whole.losses[first:stop], whole.domain, whole.solver
        self.rounds, self.dim = stop - first, whole.dim
        self._whole, self._rows, self._later = whole, slice(first, stop), slice(first + 1, stop)

    @cached_property
    def evaluator(self) -> Evaluator:
        return self._whole.evaluator.part(self.losses, self._rows)

    @cached_property
    def certified_minimizers(self) -> Comparators:
        points, values, radii, _ = self._whole.certified_minimizers
        return Comparators(points[self._rows], values[self._rows], radii[self._rows])

    @cached_property
    def gradient_norms(self) -> Interval:
        return self._whole.gradient_norms[self._rows]

    @cached_property
    def minimizer_moves(self) -> Interval:
        return self._whole.minimizer_moves[self._later].delayed()

    @cached_property
    def function_changes(self) -> Interval:
        return self._whole.function_changes[self._later].delayed()

    @cached_property
    def gradient_changes(self) -> Interval:
        return self._whole.gradient_changes[self._later].delayed()
