"""Worst cases over a whole class of losses, by semidefinite programming with PEPit.

A search finds bad instances; these programs say that no instance, in any dimension, is worse.
Every program is normalised to L = 1 (OGD's to G = D = 1), because the solver is unreliable at
other scales. They suit short runs, up to about 6 rounds and 3 inner steps, and their values are
floating-point evidence, good to about four decimals. PEPit keeps global state, so solve one program
at a time in a process.

The method is performance estimation (Drori and Teboulle, Mathematical Programming 2014; Taylor,
Hendrickx and Glineur, Mathematical Programming 2017).
"""

import contextlib
import io
import math
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from .._support.inputs import as_condition, as_count, as_number

_LARGEST_DUALITY_GAP = 1e-6
# These programs are degenerate, and Clarabel often stalls just short of its default 1e-8.
_SOLVER_SETTINGS = {
    "solver": "CLARABEL",
    "tol_gap_abs": 1e-7,
    "tol_gap_rel": 1e-7,
    "tol_feas": 1e-7,
    "static_regularization_constant": 1e-7,
}


class InaccurateSolveError(RuntimeError):
    """The value of a solve that cannot be trusted was asked for."""


@dataclass(frozen=True, repr=False)
class WorstCase:
    """The outcome of one program.

    If `exact`, instances come arbitrarily close to `value`. If not, the program is a relaxation:
    `value` is an upper bound on the worst case, and no evidence that any instance reaches it.
    """

    exact: bool
    status: str
    _value: float | None = None

    @property
    def trustworthy(self) -> bool:
        """Whether the solver met its tolerances, with equal primal and dual values."""
        return self._value is not None

    @property
    def value(self) -> float:
        """The program's optimum. Raises `InaccurateSolveError` unless `trustworthy`."""
        if self._value is None:
            raise InaccurateSolveError(
                f"this solve has no usable value ({self.status}): try fewer rounds or inner steps"
            )
        return self._value

    def __repr__(self) -> str:
        if not self.trustworthy:
            return f"WorstCase(no usable value: {self.status})"
        return f"WorstCase({self.value:.4g}, {'exact' if self.exact else 'upper bound'})"


def one_step_rate(condition: float) -> WorstCase:
    """The largest (f(v) − f*) / (f(u) − f*), where v = Π(u − ∇f(u)/L) and u ∈ X. Exact.

    X is any closed convex set, and f is smooth and strongly convex on all of R^d with
    L/λ = `condition`. The answer is (1 − 1/κ)², to set against γ of paper B's Lemma 1
    (Taylor, Hendrickx and Glineur, JOTA 2018).
    """
    condition = as_condition(condition)
    pepit = _import_pepit()
    program = pepit.PEP()
    loss = _declare_loss(program, condition)
    domain = _declare_domain(program)
    minimizer = pepit.Point()
    gradient, minimum = loss.oracle(minimizer)
    domain.add_point((minimizer, -gradient, pepit.Expression()))  # optimal: −∇f is normal to X
    start = _point_in(domain)
    gradient, before = loss.oracle(start)
    _, after = loss.oracle(_project(domain, start - gradient))
    program.add_constraint(before - minimum <= 1)
    return _maximize(program, after - minimum, exact=True)


def ogd_regret(rounds: int, step_size: float | None = None) -> WorstCase:
    """The largest regret of OGD against one fixed point, at G = D = 1. Exact.

    The step is 1/√T unless given, and the answer is then √T: the classical bound is attained.
    Linear losses suffice, since linearising keeps the iterates and cannot lower the regret.
    """
    rounds = as_count("rounds", rounds)
    step = 1 / math.sqrt(rounds) if step_size is None else as_number("step_size", step_size)
    pepit = _import_pepit()
    program = pepit.PEP()
    domain = _declare_domain(program, diameter=1.0)
    comparator = _point_in(domain)
    gradients = [pepit.Point() for _ in range(rounds)]
    decisions = [_point_in(domain)]
    for gradient in gradients[:-1]:
        decisions.append(_project(domain, decisions[-1] - step * gradient))
    for gradient in gradients:
        program.add_constraint(gradient**2 <= 1)
    regret = sum(g * (x - comparator) for g, x in zip(gradients, decisions, strict=True))
    return _maximize(program, regret, exact=True)


def greedy_squared_path_ratio(rounds: int) -> WorstCase:
    """The largest R/(LS) of the greedy strategy on smooth convex losses. Exact.

    The run starts at x₁* and the gradients vanish at the minimizers, so r₁ = g₂ = 0 and paper B's
    Theorem 3 promises ½.
    """
    rounds = _as_moving_rounds(rounds)
    program = _import_pepit().PEP()
    losses = [_declare_loss(program, math.inf) for _ in range(rounds)]
    minima = [loss.minimum() for loss in losses]
    regret = sum(
        loss.oracle(decision)[1] - minimum
        for loss, ((decision, _), (_, minimum)) in zip(losses[1:], pairwise(minima), strict=True)
    )
    program.add_constraint(_squared_path_length(minima) <= 1)
    return _maximize(program, regret, exact=True)


def omgd_squared_path_ratio(rounds: int, condition: float, inner_steps: int) -> WorstCase:
    """The largest R/(LS) of OMGD with η = 1/L on X = R^d. Exact.

    The run starts at x₁*, so d₁ = g₂ = 0. Paper B's Theorem 1 promises 2 once K is large enough.
    """
    rounds = _as_moving_rounds(rounds)
    condition, inner_steps = as_condition(condition), as_count("inner_steps", inner_steps)
    program = _import_pepit().PEP()
    losses = [_declare_loss(program, condition) for _ in range(rounds)]
    minima = [loss.minimum() for loss in losses]
    decision, regret = minima[0][0], 0  # round 1 costs nothing and does not move
    for t in range(1, rounds):
        # The steps after the last round are never played, and would only enlarge the program.
        value, decision = _descend(losses[t], decision, inner_steps if t < rounds - 1 else 1)
        regret += value - minima[t][1]
    program.add_constraint(_squared_path_length(minima) <= 1)
    return _maximize(program, regret, exact=True)


def omgd_function_variation_ratio(rounds: int, condition: float, inner_steps: int) -> WorstCase:
    """An upper bound on R/(V + E) for OMGD with η = 1/L, while no projection acts. A relaxation.

    Each sup in V is replaced by the value at the decision. Paper B's Theorem 2 promises 2 and its
    sharp form 1/(1 − ρ), with ρ = (1 − 1/κ)^(2K). A static quadratic attains the latter, so here
    the relaxation loses nothing.
    """
    rounds = as_count("rounds", rounds)
    condition, inner_steps = as_condition(condition), as_count("inner_steps", inner_steps)
    pepit = _import_pepit()
    program = pepit.PEP()
    decision, regret = pepit.Point(), 0
    entries, exits = [], []  # f_t(x_t) and f_t(x_{t+1})
    for _ in range(rounds):
        loss = _declare_loss(program, condition)
        _, minimum = loss.minimum()
        value, decision = _descend(loss, decision, inner_steps)
        regret += value - minimum
        entries.append(value)
        exits.append(loss.oracle(decision)[1])
    variation = sum(
        _at_least(program, new - old, old - new)
        for old, new in zip(exits[:-1], entries[1:], strict=True)
    )
    program.add_constraint(variation + entries[0] - exits[-1] <= 1)
    return _maximize(program, regret, exact=False)


def oegd_excess(rounds: int, step_size: float) -> WorstCase:
    """An upper bound on R − bound for paper A's Lemma 1, in units of D²/η. A relaxation.

    `step_size` is ηL, and the comparator is one fixed point. The sups in G and V∇ are replaced by
    maxima over nearby decisions, which can only shrink the bound. So a negative value confirms the
    lemma at this step and horizon, and a positive value is no counterexample.
    """
    rounds, step = as_count("rounds", rounds), as_number("step_size", step_size)
    program = _import_pepit().PEP()
    domain = _declare_domain(program, diameter=1.0)
    comparator = _point_in(domain)
    anchor = _point_in(domain)
    losses = [_declare_loss(program, math.inf) for _ in range(rounds)]
    decisions, gradients = [anchor], [losses[0].oracle(anchor)[0]]
    for loss in losses[1:]:
        anchor = _project(domain, anchor - step * gradients[-1])
        decisions.append(_project(domain, anchor - step * gradients[-1]))
        gradients.append(loss.oracle(decisions[-1])[0])
    regret = sum(
        loss.oracle(x)[1] - loss.oracle(comparator)[1]
        for loss, x in zip(losses, decisions, strict=True)
    )
    squared_gradient_bound = _at_least(program, *(gradient**2 for gradient in gradients))
    variation = sum(
        _at_least(program, *((new.oracle(x)[0] - old.oracle(x)[0]) ** 2 for x in points))
        for (old, new), points in zip(pairwise(losses), pairwise(decisions), strict=True)
    )
    bound = step * (squared_gradient_bound + 2 * variation) + 1 / (2 * step)
    return _maximize(program, step * (regret - bound), exact=False)


class _Loss(NamedTuple):
    oracle: Callable[[Any], tuple[Any, Any]]  # a point's gradient and value
    minimum: Callable[[], tuple[Any, Any]]  # a minimizer over R^d and its value


def _declare_loss(program: Any, condition: float) -> _Loss:
    """An unknown convex loss with L = 1 and λ = 1/condition."""
    pepit = _import_pepit()
    if condition == 1:  # PEPit divides by L − λ; only the quadratics ‖x − c‖²/2 + b are left
        center, offset = pepit.Point(), pepit.Expression()
        return _Loss(
            lambda x: (x - center, (x - center) ** 2 / 2 + offset), lambda: (center, offset)
        )
    loss = program.declare_function(
        pepit.functions.SmoothStronglyConvexFunction, mu=1 / condition, L=1.0
    )
    return _Loss(loss.oracle, lambda: loss.stationary_point(True)[::2])


def _declare_domain(program: Any, diameter: float = math.inf) -> Any:
    return program.declare_function(_import_pepit().functions.ConvexIndicatorFunction, D=diameter)


def _point_in(domain: Any) -> Any:
    pepit = _import_pepit()
    point = pepit.Point()
    domain.add_point((point, pepit.null_point, pepit.Expression()))
    return point


def _project(domain: Any, point: Any) -> Any:
    return _import_pepit().primitive_steps.proximal_step(point, domain, 1.0)[0]


def _descend(loss: _Loss, point: Any, steps: int) -> tuple[Any, Any]:
    """The loss at `point`, and where `steps` gradient steps of length 1/L lead from it."""
    _, value = loss.oracle(point)
    for _ in range(steps):
        point = point - loss.oracle(point)[0]
    return value, point


def _squared_path_length(minima: list[tuple[Any, Any]]) -> Any:
    return sum((new - old) ** 2 for (old, _), (new, _) in pairwise(minima))


def _at_least(program: Any, *terms: Any) -> Any:
    """A new unknown that stands for the largest of `terms`, since the program wants it small."""
    largest = _import_pepit().Expression()
    for term in terms:
        program.add_constraint(term <= largest)
    return largest


def _maximize(program: Any, objective: Any, *, exact: bool) -> WorstCase:
    from cvxpy import SolverError

    program.set_performance_metric(objective)
    # PEPit prints and cvxpy warns about a poor solve at any verbosity; the result carries that.
    with contextlib.redirect_stdout(io.StringIO()), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Solution may be inaccurate")
        try:
            dual = program.solve(verbose=0, **_SOLVER_SETTINGS)
        except SolverError:
            return WorstCase(exact, "solver failed")
    solved = program.wrapper.prob
    if solved.status != "optimal":
        return WorstCase(exact, solved.status)
    if abs(dual - solved.value) > _LARGEST_DUALITY_GAP * max(1.0, abs(dual)):
        return WorstCase(exact, "primal and dual values differ")
    return WorstCase(exact, solved.status, float(dual))


def _import_pepit() -> Any:
    try:
        import PEPit
        import PEPit.functions
        import PEPit.primitive_steps
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            "exact worst cases need the optional package PEPit: run `pip install pepit`"
        ) from error
    return PEPit


def _as_moving_rounds(rounds: int) -> int:
    rounds = as_count("rounds", rounds)
    if rounds < 2:
        raise ValueError("rounds must be ≥ 2: a single round has no path length")
    return rounds
