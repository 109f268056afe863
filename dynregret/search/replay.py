"""Writes an instance as a few lines of Python that play and check it again, to the last bit."""

import dataclasses
from typing import Any

import numpy as np

from .._compile.pieces import is_built_in
from .._support.labels import Labelled
from ..checks import Claim
from ..domains import Domain
from ..game.records import parameters_of
from ..learners import Learner
from ..theorems.catalogue import CLAIMS
from .instance import Instance


def replay_code(instance: Instance, claim: Claim, learner: Learner) -> str:
    """The code leaves `run` and `check` behind.

    What is not built in has no source to print, so the code reads it from a variable called
    `claim`, `learner` or `domain`, and a comment says so.
    """
    sources = {
        "claim": f'"{claim.name}"' if CLAIMS.get(claim.name) is claim else None,
        "learner": _learner(learner),
        "domain": _domain(instance.domain),
    }
    own = [f"`{name}`" for name, source in sources.items() if source is None]
    code = {name: source or name for name, source in sources.items()}
    start, comparators = (
        f", {name}={_literal(instance.data[name])}" if name in instance.data else ""
        for name in ("start", "comparators")
    )
    key = sources["claim"] or "claim.name"
    return "\n".join(
        [
            "import dynregret as dr",
            *([f"# uses your {' and '.join(own)}"] if own else []),
            f"losses = {_call(instance.loss, instance.loss_arguments)}",
            f"run = dr.play({code['learner']}, dr.Problem(losses, {code['domain']}){start})",
            f"check = dr.verify(run, {code['claim']}{comparators})[{key}]",
        ]
    )


def _learner(learner: Any) -> str | None:
    if not is_built_in(type(learner)):
        return None
    defaults = {field.name: field.default for field in dataclasses.fields(learner)}
    given = parameters_of(learner).items()
    return _call(type(learner), {n: v for n, v in given if not np.array_equal(v, defaults[n])})  # type: ignore[arg-type]


def _domain(domain: Domain) -> str | None:
    if not is_built_in(type(domain)):
        return None
    values = parameters_of(domain)
    if domain.dim is None:
        values = {name: np.ravel(value)[0] for name, value in values.items()}
    return _call(type(domain), values)


def _call(cls: type, arguments: dict[str, Any]) -> str:
    written = ", ".join(f"{name}={_literal(value)}" for name, value in arguments.items())
    return f"dr.{cls.__name__}({written})"


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic | Labelled):
        value = np.asarray(value).tolist()
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return repr(value + 0.0).removesuffix(".0") if isinstance(value, float) else repr(value)
