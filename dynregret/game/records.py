"""A stream's progress as plain data: public parameters, the state by name, and a format version.

Nothing in a record depends on how the package's classes are laid out. A user's own learner or
domain stands for itself.
"""

import dataclasses
from typing import Any, NamedTuple

import numpy as np

from .. import domains, learners
from .._compile import is_built_in
from .._support.labels import Axis
from ..domains import Domain
from ..learners import Learner, Setting
from ..learners.base import State

FORMAT = 2
_DOMAIN_PARAMETERS = {
    "Ball": ("radius", "center"),
    "Box": ("lower", "upper"),
    "Simplex": (),
    "ConvexHull": ("vertices",),
}


class Progress(NamedTuple):
    learner: Learner  # tuned
    domain: Domain  # sized
    state: State
    rounds: int
    gradient_queries: int
    seed: Any  # or the generator, once the learner has used it
    coordinates: Axis


def parameters_of(piece: Any) -> dict[str, Any]:
    """The arguments that make a built-in learner or domain again."""
    if isinstance(piece, Domain):
        return {name: getattr(piece, name) for name in _DOMAIN_PARAMETERS[type(piece).__name__]}
    return {f.name: getattr(piece, f.name) for f in dataclasses.fields(piece) if f.init}


def as_record(progress: Progress) -> dict[str, Any]:
    record = {"format": FORMAT} | progress._asdict()
    for name in ("learner", "domain"):
        if is_built_in(cls := type(record[name])):
            record[name] = {"kind": cls.__name__, "parameters": parameters_of(record[name])}
    if is_built_in(type(progress.state)):
        record["state"] = progress.state._asdict()  # type: ignore[attr-defined]
    labels = progress.coordinates.labels
    return record | {"coordinates": None if labels is None else [_plain(x) for x in labels]}


def from_record(record: dict[str, Any]) -> Progress:
    if record.get("format") != FORMAT:
        raise ValueError(
            f"this Player has format {record.get('format')}, and this version of dynregret reads "
            f"up to {FORMAT}: upgrade dynregret"
        )
    learner, domain, state = record["learner"], record["domain"], record["state"]
    labels = Axis(record["coordinates"] and tuple(record["coordinates"]))
    if isinstance(domain, dict):
        dim = len(state["decision"] if isinstance(state, dict) else state[0])
        domain = built(domains, domain).sized(dim, labels)
    if isinstance(learner, dict):
        learner = built(learners, learner).tuned(Setting(domain))
    if isinstance(state, dict):
        state = type(learner.begin(domain.center.copy(), domain))(**state)
    return Progress(
        learner, domain, state, record["rounds"], record["gradient_queries"], record["seed"], labels
    )


def built(package: Any, described: dict[str, Any]) -> Any:
    if described["kind"] not in package.__all__:
        raise ValueError(f"this version of dynregret has no {described['kind']}")
    return getattr(package, described["kind"])(**described["parameters"])


def _plain(label: Any) -> Any:
    return label.item() if isinstance(label, np.generic) else label
