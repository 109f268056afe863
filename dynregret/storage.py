"""Opens a stored `Player`, of any format, without running code from the file."""

import os
import pickle
import sys
from typing import Any

from . import learners
from ._compile import Piece, is_built_in, named_like
from ._support.labels import UNLABELLED
from .domains import Domain
from .game.player import Player
from .game.records import Progress, as_record
from .learners import Learner, Setting
from .learners.ogd import GradientDescent

# All that a pickle may call: these build arrays, generators and containers, and do nothing else.
_HARMLESS = {
    "numpy": {"ndarray", "dtype"},
    "numpy._core.multiarray": {"_reconstruct", "scalar"},
    "numpy._core.numeric": {"_frombuffer"},
    "numpy.random._pickle": {"__generator_ctor", "__bit_generator_ctor"},
    "numpy.random._pcg64": {"PCG64"},
    "numpy.random.bit_generator": {"SeedSequence", "__pyx_unpickle_SeedSequence"},
    "collections": {"deque", "OrderedDict"},
    "builtins": {"bytes", "complex", "frozenset", "object", "set"},
    "__builtin__": {"bytes", "complex", "frozenset", "object", "set"},
    "copy_reg": {"_reconstructor"},
    "_codecs": {"encode"},
}


def load(path: str | os.PathLike[str], *, trusted: bool = False) -> Player:
    """The `Player` that was pickled to this file, by this release or an earlier one.

    Your own learner or domain must be defined or imported first. If it holds objects other than
    numbers, arrays and containers, pass `trusted=True`, which lets the file run code as
    `pickle.load` does.
    """
    with open(path, "rb") as file:
        try:
            stored = _Unpickler(file, trusted).load()
        except (
            pickle.UnpicklingError,
            EOFError,
            IndexError,
            KeyError,
            UnicodeDecodeError,
        ) as error:
            raise ValueError(f"{os.fspath(path)} is damaged, or is no stored Player") from error
    if not isinstance(stored, _Inert) or type(stored).__name__ != "Player":
        raise ValueError(f"{os.fspath(path)} holds a {type(stored).__name__}, and no Player")
    player, record = Player.__new__(Player), vars(stored)
    player.__setstate__(record if "format" in record else _from_format_1(record))
    return player


class _Inert:
    """Takes the attributes of one of the package's objects, whatever has become of its class."""


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: Any, trusted: bool) -> None:
        super().__init__(file)
        self.trusted = trusted

    def find_class(self, module: str, name: str) -> Any:
        found = getattr(sys.modules.get(module), name, None)
        is_part = isinstance(found, type) and issubclass(found, Learner | Domain | tuple)
        if module.partition(".")[0] == "dynregret":
            # Inside a user's learner, one of ours must be the real thing.
            found = getattr(learners, name) if name in learners.__all__ else found
            is_part = isinstance(found, type) and issubclass(found, Piece | tuple)
            return found if is_part else type(name, (_Inert,), {})
        if is_part or self.trusted or name in _HARMLESS.get(module, ()):
            return found if is_part else super().find_class(module, name)
        raise ValueError(
            f"the file needs {module}.{name}. If that is your learner or domain, define or import "
            "it first; otherwise, if you trust the file, pass trusted=True"
        )


def _from_format_1(old: dict[str, Any]) -> dict[str, Any]:
    """Format 1 was the Player's own attributes. It kept the update in a separate `_rule`."""
    learner, rule, state, domain = old["learner"], old["_rule"], old["_state"], old["domain"]
    if isinstance(rule, Learner) and not is_built_in(type(rule)):
        learner = rule  # the copy that has played, with whatever it wrote into itself
    else:
        learner = learner.tuned(Setting(domain))
    if isinstance(learner, GradientDescent):
        state = state[:1]
    elif isinstance(learner, learners.Ader):
        state = (*state[:3], state[3][0])
    elif isinstance(learner, learners.SwordPlusPlus):
        x, weights, points, anchors, totals, hint, deviation, moves = state
        # The points before these were not kept. Only their corrections are read again.
        corrections = 2 * learner.smoothness * moves[0]
        state = x, weights, points, points.copy(), anchors, corrections, totals, hint, deviation
    if not isinstance(rule, Learner) or is_built_in(type(rule)):
        state = named_like(learner.begin(domain.center.copy(), domain), tuple(state))
    queries = int(old["_oracle"].queries.item()) + old["rounds"] * learner.uses_gradient
    return as_record(Progress(learner, domain, state, old["rounds"], queries, 0, UNLABELLED))
