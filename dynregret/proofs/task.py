"""From a user's claim, learner and constants to the task that a certificate must solve."""

import copy
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

import numpy as np

from .._compile import named_like
from .._support.inputs import Array, as_flag, as_number, require_kind
from ..checks import Claim
from ..domains import Domain
from ..learners import OMD, Hedge, Learner, RestartedOGD, Setting
from ..learners.ensemble import Ensemble
from ..theorems._common import is_a
from .trusted.algebra import Sum, UnsupportedError, as_fraction, following
from .trusted.certificate import Task
from .trusted.statement import LossClass, read_claim
from .trusted.tracer import Recipe, trace, with_exact_parameters

# Each of these would be refused anyway, but in words about its code and not about its method.
_KNOWN_LIMITS = {
    Hedge: "Hedge and the entropy mirror are not linear in the gradients",
    Ensemble: "an ensemble's weights are not linear in the gradients",
    RestartedOGD: "restarts need a potential that changes with the round",
    OMD: "OMD's hints, mirrors and step schedules are not traced: use OGD or OEGD",
}
REHEARSAL = 128  # rounds, or fewer long ones


def loss_class(smoothness: Any, strong_convexity: Any, everywhere: Any) -> LossClass:
    def exact(name: str, value: Any) -> Fraction:
        number = as_number(name, value, zero_allowed=True)
        return as_fraction(value if isinstance(value, Fraction) else number)

    convexity = exact("strong_convexity", strong_convexity)
    smooth = None if smoothness is None else exact("smoothness", smoothness)
    if smooth is not None and convexity > smooth:
        raise ValueError(f"strong_convexity {strong_convexity} exceeds smoothness {smoothness}")
    return LossClass(smooth, convexity, as_flag("everywhere", everywhere))


def traced(learner: Learner) -> tuple[Learner, Recipe]:
    """The learner with exact parameters, and what it does in a round."""
    require_kind("learner", learner, Learner, "a learner such as OGD(0.1)")
    for kind, reason in _KNOWN_LIMITS.items():
        if is_a(kind)(learner):
            raise UnsupportedError(reason)
    if any(np.ndim(getattr(learner, name)) for name in learner.per_round):
        raise UnsupportedError("a step schedule needs a potential that changes with the round")
    with following(f"{type(learner).__name__} cannot be traced"):
        tuned = copy.deepcopy(learner).tuned(_NothingKnown())
        exact = with_exact_parameters(tuned)
    recipe = trace(exact)
    _rehearse(learner, recipe)
    return exact, recipe


def task_for(claim: Claim, learner: Learner, losses: LossClass) -> Task:
    exact, recipe = traced(learner)
    return Task(recipe, read_claim(claim, exact, losses), losses)


class _NothingKnown(Setting):
    def __init__(self) -> None:
        self.problem = None

    def constant(self, learner: Any, name: str, *, positive: bool = False) -> Any:
        if (given := getattr(learner, name, None)) is None:
            self.__getattr__(name)
        return given

    def __getattr__(self, name: str) -> NoReturn:
        raise UnsupportedError(f"a parameter is left to tuning, from {name}: give it a value")


class _Cube(Domain):
    """Plain Python, so that a rehearsal compiles nothing."""

    def nearest(self, y: Array) -> Array:
        return y.clip(-1, 1)


class _Bowls:
    """f_t(x) = Σ ln cosh(x − c_t) / scale, as far as a traced learner can ask."""

    def __init__(self, scale: float) -> None:
        self.centers, self.scale = np.random.default_rng(0).normal(size=(REHEARSAL, 3)), scale

    def gradient(self, t: int, x: Array) -> Array:
        return np.tanh(x - self.centers[t]) / self.scale  # type: ignore[no-any-return]

    def minimizer(self, t: int) -> Array:
        return self.centers[t].clip(-1, 1)  # type: ignore[no-any-return]


def _rehearse(learner: Learner, recipe: Recipe) -> None:
    """Hold the recipe against the learner on real arrays, in case it can tell them apart."""
    steps = [
        abs(c) for step in recipe.operations for name, c in step.argument.items() if name == "g"
    ]
    loss, domain, start = _Bowls(float(max(steps, default=1))), _Cube(), np.array([0.1, -0.2, 0.3])

    def value(vector: Sum, known: dict[str, Array]) -> Array:
        return sum((float(c) * known[name] for name, c in vector.items()), 0 * start)

    with following(f"{type(learner).__name__} cannot be traced"), np.errstate(all="ignore"):
        real = copy.deepcopy(learner).tuned(_NothingKnown())
        state = begun = real.begin(start.copy(), domain)
        expected = {name: value(entry, {"x": start}) for name, entry in recipe.begin.items()}
        for t in range(min(REHEARSAL, 2 + 8 * REHEARSAL // (1 + len(recipe.operations)))):
            arrays = [part.copy() for part in state if isinstance(part, np.ndarray)]
            ours = np.array(list(expected.values()))
            if not abs(np.array(arrays) - ours).max() <= 1e-9 * (1 + abs(ours).max()):
                raise UnsupportedError("it plays differently on arrays than on symbols")
            if abs(ours).max() > 1e100:  # it diverges, which is its own affair
                break
            known = dict(zip(expected, arrays, strict=True)) | {"g": loss.gradient(t, state[0])}
            for action, result, argument in recipe.operations:
                y = value(argument, known)
                answers: dict[str, Any] = {
                    "project": domain.nearest,
                    "gradient": partial(loss.gradient, t),
                }
                known[result] = answers[action](y) if action in answers else loss.minimizer(t)
            expected = {name: value(entry, known) for name, entry in recipe.update.items()}
            state = real.advance(named_like(begun, state), t, known["g"].copy(), loss, domain)
