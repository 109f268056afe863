"""A statement that a run can be checked against."""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

from .._support.sealed import ReadOnlyDict, StaysReadOnly, reduce_with_functions
from ..interval import Interval
from ..learners import Learner
from .quantities import Quantities

Formula = Callable[[Quantities], Any]
Chain = list[tuple[str, Interval]]  # each line's reason, and what it reaches


def regret(q: Quantities) -> Interval:
    return q.regret


@dataclass(frozen=True, repr=False)
class Claim(StaysReadOnly):
    """measured(q) ≤ bound(q) at every prefix, where `q` holds the run's `Quantities`.

    `hypotheses` maps a description to a function of `q`. That function returns a bool, or a
    comparison from `at_most` or `<=`, whose numbers the verdict then quotes.

    `comparators` is "any", "minimizers" or "fixed": whom the claim is about. `proof(q)` lists the
    lines of a proof as (reason, value) pairs; each value is at least the one before, the first
    follows `measured`, and `bound` follows the last, for the reason `last_step`.
    """

    name: str
    bound: Formula
    measured: Formula = regret
    hypotheses: Mapping[str, Formula] = field(default_factory=dict)
    _: KW_ONLY
    comparators: str = "any"
    source: str = "own claim"
    statement: str = ""
    measures: str = ""  # what `measured` is, for an axis label
    proof: Callable[[Quantities], Chain] | None = None
    last_step: str = "the claim"
    # The learners whose default report includes it. A false claim is in nobody's.
    reported_for: Callable[[Learner], bool] | None = None
    known_false: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise TypeError(f"a claim's name must be text, not {self.name!r:.60}")
        if not isinstance(self.hypotheses, Mapping):
            raise TypeError("hypotheses must be a dict from a description to a function of q")
        for name, formula in {
            **self.hypotheses,
            "bound": self.bound,
            "measured": self.measured,
        }.items():
            if not callable(formula):
                raise TypeError(f"{name} must be a function of q, not {formula!r:.60}")
        vars(self)["hypotheses"] = ReadOnlyDict(self.hypotheses)
        if self.comparators not in ("any", "minimizers", "fixed"):
            raise ValueError(
                f'comparators must be "any", "minimizers" or "fixed", not {self.comparators!r}'
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return reduce_with_functions(self)

    @property
    def measured_name(self) -> str:
        return self.measures or ("regret" if self.measured is regret else "measured")

    def scaled(self, factor: float) -> "Claim":
        """The same claim with its bound multiplied by `factor`."""
        return replace(
            self,
            name=f"{self.name} × {factor:g}",
            bound=lambda q: factor * self.bound(q),
            statement="",
            reported_for=None,
        )

    def __repr__(self) -> str:
        return f"Claim({self.name!r}{': ' if self.statement else ''}{self.statement})"
