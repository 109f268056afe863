"""The outcome of `prove`: a verdict, and for "proved" a certificate that can be checked again."""

import html
import json
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from .. import learners
from .._compile import is_built_in
from .._support.inputs import as_flag
from .._support.sealed import ReadOnlyDict
from ..checks import Claim
from ..game.records import built, parameters_of
from ..learners import Learner
from ..theorems.catalogue import CLAIMS, as_claim
from . import display
from .task import loss_class, task_for
from .trusted.algebra import Sum, UnsupportedError
from .trusted.certificate import Certificate, Evidence, Task, is_valid
from .trusted.statement import LossClass
from .trusted.window import Plan

PROVED, NO_PROOF, NUMERICAL, UNSUPPORTED = (
    "proved",
    "no proof found",
    "numerical only",
    "unsupported",
)
FORMAT = 1


@dataclass(frozen=True, repr=False, eq=False)
class Proof:
    """`verdict` is "proved", "no proof found", "numerical only" or "unsupported", and `reason`
    says why. None of the last three means that the claim is false."""

    verdict: str
    reason: str
    theorem: str  # what was to be proved, in full; empty if unsupported
    claim: Claim
    learner: Learner
    losses: LossClass
    _certificate: Certificate | None = None

    def check(self) -> bool:
        """Whether the certificate proves the theorem. It traces the learner and the claim again,
        rebuilds every inequality and tests each sign in fractions, with no solver."""
        return self._checked_task() is not None

    def _checked_task(self) -> Task | None:
        if self._certificate is None:
            return None
        try:
            task = task_for(self.claim, self.learner, self.losses)
            is_same = display.as_text(display.theorem(task)) == self.theorem
            return task if is_same and is_valid(task, self._certificate) else None
        except UnsupportedError:
            return None

    def _proved(self) -> tuple[Task, Certificate]:
        if (task := self._checked_task()) is None or self._certificate is None:
            cause = "its learner or claim has changed" if self.verdict == PROVED else self.reason
            raise ValueError(f"there is no proof to show: {cause}")
        return task, self._certificate

    @property
    def potential(self) -> str:
        """Φ_t, as text; empty unless the claim is proved."""
        return display.potential(*self._proved()) if self.verdict == PROVED else ""

    def _lines(self) -> list[display.Line]:
        task, certificate = self._proved()
        (words, _), *theorem = display.theorem(task)
        return [
            (f"Theorem. {words}", ""),
            *theorem,
            ("Proof.", ""),
            *display.proof(task, certificate),
        ]

    def to_latex(self) -> str:
        """The theorem and its proof, for an appendix."""
        return display.as_latex(self._lines())

    def to_json(self) -> str:
        """All that `from_json` needs, except a claim or a learner of your own."""
        plan, potential, evidence = self._proved()[1]
        learner = (
            {"kind": type(self.learner).__name__, "parameters": parameters_of(self.learner)}
            if is_built_in(type(self.learner))
            else None
        )
        record = {
            "format": FORMAT,
            "claim": self.claim.name if CLAIMS.get(self.claim.name) is self.claim else None,
            "learner": learner,
            "class": self.losses._asdict(),
            "theorem": self.theorem,
            "plan": plan._asdict(),
            "potential": list(potential.items()),
            "evidence": {
                n: {"weights": w, "remainder": list(r.items())} for n, (w, r) in evidence.items()
            },
        }
        return json.dumps(record, default=str, ensure_ascii=False, indent=1)

    @staticmethod
    def from_json(
        text: str, claim: "str | Claim | None" = None, learner: Learner | None = None
    ) -> "Proof":
        """Check a stored proof. Its verdict is "proved" only if it proves this claim for this
        learner, which default to the stored ones if those are built in."""
        try:
            record = json.loads(text)
            if record["format"] != FORMAT:
                raise ValueError(f"it has format {record['format']}: upgrade dynregret")
            smoothness, convexity, everywhere = (
                record["class"][name] for name in LossClass._fields
            )
            losses = loss_class(
                smoothness and Fraction(smoothness), Fraction(convexity), everywhere
            )
            claim = claim or record["claim"]
            learner = learner or (record["learner"] and built(learners, record["learner"]))
            theorem, certificate = record["theorem"], _certificate(record)
        except (ArithmeticError, AttributeError, KeyError, TypeError, ValueError) as error:
            raise ValueError(f"this is no stored proof, or a damaged one: {error}") from error
        if claim is None or learner is None:
            raise ValueError("this proof is about a claim or a learner of your own: pass it too")
        proof = Proof(PROVED, CHECKED, theorem, as_claim(claim), learner, losses, certificate)
        if proof.check():
            return proof
        reason = "the stored certificate does not prove this claim for this learner and class"
        return replace(proof, verdict=NO_PROOF, reason=reason, _certificate=None)

    def __str__(self) -> str:
        return display.as_text(self._lines()) if self.verdict == PROVED else repr(self)

    def __repr__(self) -> str:
        return f"Proof({self.claim.name}: {self.verdict}; {self.reason})"

    def _repr_html_(self) -> str:
        """The theorem, with its proof folded away."""
        theorem, _, proof = str(self).partition("\nProof.\n")
        style = 'style="white-space: pre-wrap"'
        folded = (
            f"<details><summary>Proof</summary><pre {style}>{html.escape(proof)}</pre></details>"
        )
        return f"<div><pre {style}>{html.escape(theorem)}</pre>{folded * bool(proof)}</div>"


CHECKED = "a one-round potential, checked in exact fractions"


def _certificate(record: dict[str, Any]) -> Certificate:
    def fractions(numbers: dict[str, str]) -> ReadOnlyDict[str, Fraction]:
        return ReadOnlyDict({key: Fraction(number) for key, number in numbers.items()})

    def form(terms: list[Any]) -> Sum:
        return Sum({tuple(monomial): Fraction(number) for monomial, number in terms})

    plan = record["plan"]
    factors = [
        None if plan[name] is None else Fraction(plan[name]) for name in ("contraction", "decay")
    ]
    return Certificate(
        Plan(
            as_flag("at_comparators", plan["at_comparators"]),
            fractions(plan["state_bounds"]),
            *factors,
        ),
        form(record["potential"]),
        {
            name: Evidence(fractions(e["weights"]), form(e["remainder"]))
            for name, e in record["evidence"].items()
        },
    )
