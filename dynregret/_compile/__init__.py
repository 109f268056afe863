"""Runs plain NumPy source as machine code. Nothing here needs reading to follow the mathematics.

Losses, domains and learners are `Piece`s whose methods are ordinary NumPy. A `Loop` over pieces is
compiled by numba for their classes, or runs as it stands if one of them is plain Python.
"""

from . import operations as operations
from .loops import Loop, fixed_lengths, interpreted
from .pieces import (
    Piece,
    built_in_ancestor,
    inline,
    is_built_in,
    methods_of,
    named_like,
    unnamed,
    with_step,
)
from .signatures import attributes_used
from .sources import names_used, outside_values, snapshot
from .tables import squared_distances

__all__ = [
    "Loop",
    "Piece",
    "attributes_used",
    "built_in_ancestor",
    "fixed_lengths",
    "inline",
    "interpreted",
    "is_built_in",
    "methods_of",
    "named_like",
    "names_used",
    "outside_values",
    "snapshot",
    "squared_distances",
    "unnamed",
    "with_step",
]
