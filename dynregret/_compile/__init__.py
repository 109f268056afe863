"""Runs plain NumPy source as machine code.

Losses, domains and update rules are `Piece`s whose methods are ordinary NumPy. A `Loop` over
pieces is compiled by numba for their classes, or runs as it stands if one of them is plain Python.

- `layout`, `buffers`: how vectors and tables are held in compiled code, and kept alive
- `lanes`, `passes`, `matrices`: instructions for a register, a vector, and a table times a vector
- `overloads`, `operations`, `indexing`: the part of NumPy that compiled vectors support
- `arrays`: vectors to and from ordinary arrays
- `inlining`, `pieces`: functions, and objects with their methods, in compiled code
- `signatures`, `loops`: types of arguments, the disk cache, compiled or interpreted
"""

from . import arrays as arrays
from .indexing import keep_spare, move_row, prefetch, record
from .inlining import inline
from .loops import Loop, fixed_lengths, interpreted
from .operations import squared_distance, symmetric_product
from .pieces import Piece

__all__ = [
    "Loop",
    "Piece",
    "fixed_lengths",
    "inline",
    "interpreted",
    "keep_spare",
    "move_row",
    "prefetch",
    "record",
    "squared_distance",
    "symmetric_product",
]
