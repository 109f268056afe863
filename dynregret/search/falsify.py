"""The search for a counterexample to a claim."""

import contextlib
import math
from dataclasses import dataclass

import numpy as np

from .._compile import is_built_in
from .._support.inputs import Array, as_count, as_seed, require_kind
from .._support.progress import progress
from .._support.sealed import StaysReadOnly, read_only
from ..checks import Check, Claim
from ..game.play import play
from ..game.run import Run, unrepeatable
from ..learners import Learner
from ..problem import Problem
from ..theorems.catalogue import as_claim
from .families import Family
from .instance import Instance, Trial, try_instance
from .replay import replay_code
from .simplify import simplifications

POPULATION = 30
GIVE_UP_AFTER = 1000  # candidates, if none of them counts
MOST_FOR_SIMPLIFYING = 500


@dataclass(frozen=True, repr=False, eq=False)
class Finding(StaysReadOnly):
    """The outcome of `falsify`: a counterexample if `found`, and otherwise the nearest miss.

    `ratio` is the run's largest measured/bound, as `tightness` defines it. `check` is its `Check`,
    and `code` replays it. Of the `evaluations` spent, `skipped` did not count.
    """

    found: bool
    ratio: float
    run: Run
    comparators: Array | None  # None unless they were searched
    check: Check
    code: str
    evaluations: int
    skipped: int
    first_skip: str

    def __repr__(self) -> str:
        name, problem = self.check.id, self.run.problem
        size = f"T = {problem.rounds}, d = {problem.dim}"
        if self.found:
            lines = [f"Counterexample to {name} with {size}: {self.check.reason}."]
        else:
            lines = [
                f"No counterexample to {name} in {self.evaluations:,} evaluations. "
                "This is no proof.",
                f"The nearest miss has {size} and measured/bound = {self.ratio:.4g}.",
            ]
            if self.skipped:
                lines.append(f"{self.skipped:,} did not count; in the first, {self.first_skip}.")
        return "\n".join([*lines, "", self.code])


def falsify(
    claim: str | Claim,
    learner: Learner,
    family: Family,
    seed: int = 0,
    evaluations: int = 5000,
    *,
    simplify: bool = True,
) -> Finding:
    """Search a family, by differential evolution, for a run that `verify` calls "violated".

    At most `evaluations` instances are played, those that simplify the best one included. One that
    fails a hypothesis, or that the learner cannot be tuned to, does not count; if none counts,
    that is an error. Ctrl-C stops the search, and its traceback shows the best instance so far.
    """
    claim, evaluations = as_claim(claim), as_count("evaluations", evaluations)
    require_kind("family", family, Family, "one such as families.linear(...)")
    search = _Search(claim, learner, family, evaluations)
    reserve = min(evaluations // 5, MOST_FOR_SIMPLIFYING) if simplify else 0
    try:
        search.evolve(np.random.default_rng(as_seed(seed)), evaluations - reserve)
        if search.best and simplify:
            search.simplify(search.best)
    except KeyboardInterrupt as interrupt:
        if search.best:
            interrupt.add_note(repr(search.finding()))
        raise
    finally:
        search.bar.close()
    return search.finding()


class _Stop(Exception):
    """Leaves the optimiser, which cannot stop within a generation."""


class _Search:
    def __init__(self, claim: Claim, learner: Learner, family: Family, budget: int) -> None:
        self.claim, self.learner, self.family, self.budget = claim, learner, family, budget
        self.best: Trial | None = None
        self.spent, self.skipped, self.first_skip = 0, 0, ""
        self.bar = (done + 1 for done in progress(range(budget), budget, "falsify"))

    def evolve(self, rng: np.random.Generator, limit: int) -> None:
        """Start afresh whenever a population has converged, until `limit` is spent."""
        from scipy.optimize import differential_evolution

        def energies(population: Array) -> list[float]:
            try:
                instances = [self.family.instance(knobs) for knobs in population.T]
                candidates = zip(instances, self.family.problems(instances), strict=True)
                return [self._energy(*candidate, limit) for candidate in candidates]
            except (TypeError, ValueError) as error:  # SciPy would blame these on its own input
                raise _Stop(error) from None

        try:
            while True:
                differential_evolution(
                    energies,
                    [(-1, 1)] * self.family.size,
                    strategy="currenttobest1bin",
                    maxiter=limit,
                    init=np.array([self.family.sample(rng) for _ in range(POPULATION)]),
                    mutation=(0.4, 0.9),
                    recombination=0.9,
                    tol=0,
                    atol=1e-5,
                    rng=rng,
                    polish=False,
                    updating="deferred",
                    vectorized=True,
                )
        except _Stop as stop:
            errors = stop.args
        if errors:
            raise errors[0]

    def _energy(self, instance: Instance, problem: Problem, limit: int) -> float:
        unbeatable = self.best and self.best.ratio == math.inf
        if self.spent >= (limit if self.best else min(limit, GIVE_UP_AFTER)) or unbeatable:
            raise _Stop
        trial = self._try(instance, problem)
        if isinstance(trial, str):
            self.skipped, self.first_skip = self.skipped + 1, self.first_skip or trial
            return math.pi  # worse than any that counts
        if not self.best or (trial.found, trial.score) > (self.best.found, self.best.score):
            self.best = self._repeated(trial)
        return -math.atan(trial.score)

    def simplify(self, trial: Trial) -> None:
        with contextlib.suppress(_Stop):
            for simpler in simplifications(trial, self.family, self._attempt):
                self.best = self._repeated(simpler)

    def _repeated(self, trial: Trial) -> Trial:
        """A lucky run of a learner with hidden randomness would be no counterexample."""
        run = trial.check.quantities.run
        if not is_built_in(type(self.learner)):
            again = play(self.learner, run.problem, run.start)
            if not np.array_equal(again.decisions, run.decisions):
                raise unrepeatable(self.learner)
        return trial

    def _attempt(self, instance: Instance) -> Trial | None:
        if self.spent >= self.budget:
            raise _Stop
        # A claim or a learner may be written for the family's size alone, or divide by a new 0.
        with contextlib.suppress(ArithmeticError, LookupError, ValueError):
            if isinstance(trial := self._try(instance), Trial):
                return trial
        return None

    def _try(self, instance: Instance, problem: Problem | None = None) -> Trial | str:
        self.spent = next(self.bar)
        return try_instance(instance, self.claim, self.learner, problem)

    def finding(self) -> Finding:
        if (best := self.best) is None:
            raise ValueError(
                f"none of {self.spent:,} candidates could test {self.claim.name!r} with "
                f"{self.learner}. In the first, {self.first_skip}"
            )
        return Finding(
            best.found,
            best.ratio,
            best.check.quantities.run,
            read_only(best.instance.data.get("comparators")),
            best.check,
            replay_code(best.instance, self.claim, self.learner),
            self.spent,
            self.skipped,
            self.first_skip,
        )
