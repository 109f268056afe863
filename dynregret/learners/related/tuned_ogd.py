"""Two tunings of online gradient descent, from Yang et al. (2016). The update is in `ogd`."""

import math
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Self

from ..ogd import GradientDescent
from ..tuning import Setting, as_size, balanced_step, check_parameters, with_derived


@dataclass(frozen=True, repr=False)
class BudgetOGD(GradientDescent):
    """Their Theorem 7: η = √((D² + 2DB)/(TG²)) for a budget B ≥ P, by default P."""

    path_budget: float | None = None
    _: KW_ONLY
    gradient_bound: float | None = None
    horizon: int | None = None
    step_size: Any = field(default=None, init=False)

    compiled = True

    def __post_init__(self) -> None:
        check_parameters(self, path_budget=as_size)

    def tuned(self, setting: Setting) -> Self:
        known = {n: setting.constant(self, n) for n in ("path_budget", "gradient_bound", "horizon")}
        diameter = setting.diameter
        reach = math.sqrt(diameter * (diameter + 2 * known["path_budget"]) / known["horizon"])
        step = balanced_step(reach, known["gradient_bound"])
        return with_derived(replace(self, **known), step_size=step)


@dataclass(frozen=True, repr=False)
class SmoothOGD(GradientDescent):
    """Their Theorem 3: η = 1/(2L), for smooth losses with interior minimizers."""

    step_size: Any = None
    _: KW_ONLY
    smoothness: float | None = None

    compiled = True

    def __post_init__(self) -> None:
        check_parameters(self)

    def tuned(self, setting: Setting) -> Self:
        if self.step_size is not None:
            return self
        return replace(
            self, step_size=1 / (2 * setting.constant(self, "smoothness", positive=True))
        )
