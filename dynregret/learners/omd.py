"""Optimistic mirror descent: paper A, eq. (6).

x_t      = argmin η_t⟨M_t, x⟩ + B(x, x̂_t)
x̂_{t+1} = argmin η_t⟨∇f_t(x_t), x⟩ + B(x, x̂_t)
"""

import math
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any, Self

import numpy as np

from .._support.inputs import Array, as_array, as_number, as_rows
from .._support.labels import Labelled, with_labels
from .._support.sealed import read_only
from ..domains import Domain
from .base import Learner, Rule, Setting, State, balanced_step
from .mirrors import MIRRORS, Mirror
from .oracle import Oracle


class MirrorDescent(Rule):
    fields = ("mirror", "steps", "hints", "repeats_gradient")
    state_names = ("decision", "anchor")

    def __init__(self, mirror: Mirror, steps: Array, hints: Array, repeats_gradient: bool) -> None:
        self.mirror, self.steps, self.hints = mirror, steps, hints
        self.repeats_gradient = repeats_gradient

    def begin(self, start: Array, domain: Domain) -> State:
        anchor = self.mirror.lift(start, domain)
        if len(self.hints) == 0:  # M_1 = 0
            return start, anchor
        return self.mirror.point(self.follow_hint(anchor, 0, start, domain)), anchor

    def advance(self, state: State, t: int, gradient: Array, loss: Oracle, domain: Domain) -> State:
        anchor = self.follow_gradient(state[1], t, gradient, domain)
        return self.mirror.point(self.follow_hint(anchor, t + 1, gradient, domain)), anchor

    def follow_gradient(self, anchor: Array, t: int, gradient: Array, domain: Domain) -> Array:
        return self.mirror.step(anchor, self.step_size(t) * gradient, domain)

    def follow_hint(self, anchor: Array, t: int, last_gradient: Array, domain: Domain) -> Array:
        if self.repeats_gradient or t < len(self.hints):
            hint = last_gradient if self.repeats_gradient else self.hints[t]
            return self.follow_gradient(anchor, t, hint, domain)
        return anchor

    def step_size(self, t: int) -> float:
        return float(self.steps[min(t, len(self.steps) - 1), 0])


class MirrorLearner(Learner):
    """OMD or one of its special cases."""

    step_size: Any
    mirror: str
    hints: Any

    def rule(self, setting: Setting) -> MirrorDescent:
        dim, has_hints = len(setting.domain.center), isinstance(self.hints, np.ndarray)
        if has_hints and self.hints.shape[1] != dim:
            raise ValueError(f"hints has {self.hints.shape[1]} columns, but the dimension is {dim}")
        rule = MirrorDescent(
            MIRRORS[self.mirror],
            np.array(self.step_size, dtype=float).reshape(-1, 1),
            self.hints if has_hints else np.empty((0, dim)),
            isinstance(self.hints, str),
        )
        for name, given in (("step_size", self.step_size), ("hints", self.hints)):
            if isinstance(given, np.ndarray):
                if setting.problem is not None and len(given) != setting.problem.rounds:
                    raise ValueError(
                        f"{name} has {len(given)} rounds, "
                        f"but the problem has {setting.problem.rounds}"
                    )
                rule.last_round = min(rule.last_round, len(given))
        return rule


@dataclass(frozen=True, repr=False)
class OMD(MirrorLearner):
    """Optimistic mirror descent.

    `step_size` is a number or has one entry a round. `mirror` is "euclidean" or "entropy".
    `hints` is None, "last" for the previous gradient, or a (T, d) array. The default step
    minimises Theorem 1's bound ηΣ‖∇f_t − M_t‖² + B/η for a fixed comparator.
    """

    step_size: Any = None
    mirror: str = "euclidean"
    hints: Any = None
    _: KW_ONLY
    gradient_bound: float | None = None
    horizon: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.mirror, str) or self.mirror not in MIRRORS:
            raise ValueError(f'mirror must be "euclidean" or "entropy", not {self.mirror!r}')
        self._check(step_size=as_steps, hints=as_hints)

    def tuned(self, setting: Setting) -> Self:
        if self.step_size is not None:
            return self
        return replace(self, step_size=static_step(self, setting))


def static_step(learner: MirrorLearner, setting: Setting) -> float:
    """√(B / Σ‖∇f_t − M_t‖²), with B the largest divergence from the center."""
    problem, mirror, dim = setting.problem, MIRRORS[learner.mirror], len(setting.domain.center)
    divergence = math.log(dim) if learner.mirror == "entropy" else setting.diameter**2 / 2
    rule = replace(learner, step_size=1.0).rule(setting)  # type: ignore[type-var]
    overridden = any(getattr(learner, name) is not None for name in ("gradient_bound", "horizon"))
    if problem is not None and problem.smoothness == 0 and not overridden:
        # The gradients do not depend on the play, so the sum is known in advance.
        gradients = problem.evaluator.sample(setting.domain.center[None], gradients=True).gradients
        misses = mirror.dual_norms(gradients - hints_along(rule, gradients))
        if misses.any():
            return balanced_step(math.sqrt(divergence), float(np.linalg.norm(misses)))
    miss = setting.constant(learner, "gradient_bound") * (2 if rule.repeats_gradient else 1)
    miss += mirror.dual_norms(rule.hints).max(initial=0.0)
    return balanced_step(math.sqrt(divergence / setting.constant(learner, "horizon")), miss)


def hints_along(rule: MirrorDescent, gradients: Array) -> Array:
    """M_t for each round, given the gradients received."""
    hints = rule.hints if len(rule.hints) else np.zeros_like(gradients)
    if rule.repeats_gradient:
        hints[1:] = gradients[:-1]
    return hints


def as_steps(name: str, value: Any) -> float | Array | Labelled:
    if np.ndim(value) == 0:
        return as_number(name, value)
    steps = as_array(name, value)
    if steps.size == 0 or steps.size != len(steps):
        raise ValueError(
            f"{name} must be a number or have one entry a round, not shape {steps.shape}"
        )
    steps = steps.reshape(-1)
    if (steps <= 0).any():
        t = np.argmax(steps <= 0)
        raise ValueError(f"{name} must be > 0, but it is {steps[t]:g} in round {t + 1}")
    return with_labels(name, value, read_only(steps))


def as_hints(name: str, value: Any) -> str | Array | Labelled:
    if not isinstance(value, str):
        return with_labels(name, value, as_rows(name, value))
    if value != "last":
        raise ValueError(f'{name} must be None, "last" or a (rounds, dim) array, not {value!r}')
    return value
