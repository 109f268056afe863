"""Entry points from Python: one compiled function for each combination of argument types."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numba
import numpy as np
from numba.core import types
from numba.core.errors import NumbaError
from numba.extending import is_jitted

from .layout import Access, array_type
from .pieces import Piece, PieceType, is_built_in

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Fixed = tuple[int, ...] | None  # lengths known at compile time; None asks for numba's own arrays

LONGEST_FIXED = 64
WORTH_FIXING = 4000  # steps; shorter work shares one compilation among all dimensions

# numba notices edits to a cached function's own file only, so the cache is keyed on every file.
_SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
).hexdigest()
_INTERPRETED = ContextVar("interpreted", default=False)
_SCALARS = {
    float: types.float64,
    np.float64: types.float64,
    int: types.int64,
    np.int64: types.int64,
    bool: types.boolean,
    np.bool_: types.boolean,
}
_FLOAT = np.dtype(float)
_SCALAR_SUMMARIES: dict[type, Any] = {cls: cls for cls in _SCALARS}
# Without fixed lengths, a built-in piece of numbers and arrays also looks the same every time.
_SUMMARIES = _SCALAR_SUMMARIES.copy()


class _PlainPythonError(Exception):
    """An argument can only run interpreted."""


def fixed_lengths(steps: float, *lengths: int) -> tuple[int, ...]:
    """The vector lengths worth compiling in, for work of this many steps.

    A 0 among them also compiles in which tables are empty.
    """
    short = {length for length in lengths if length <= LONGEST_FIXED}
    return tuple(sorted({0, *short})) if short and steps >= WORTH_FIXING else ()


@contextmanager
def interpreted() -> Iterator[None]:
    """Run every loop as plain Python, for a debugger or for comparison."""
    token = _INTERPRETED.set(True)
    try:
        yield
    finally:
        _INTERPRETED.reset(token)


def _describe(value: Any, fixed: Fixed) -> Any:
    """A hashable summary of an argument: cheap to make, and enough to build its numba type."""
    cls = type(value)
    if cls is np.ndarray:
        if value.dtype != _FLOAT or not value.flags.c_contiguous or value.ndim == 0:
            raise TypeError(
                f"compiled code takes C-ordered float64 arrays, not {value.dtype} of shape "
                f"{value.shape}: use np.ascontiguousarray(array, dtype=float)"
            )
        if not fixed:
            return value.ndim
        empty = len(value) == 0 if 0 in fixed else None
        return (cls, empty, *[n if n and n in fixed else None for n in value.shape])
    known = _SCALAR_SUMMARIES if fixed else _SUMMARIES
    if cls in known:
        return known[cls]
    if isinstance(value, tuple):
        return (cls, *[known.get(type(item)) or _describe(item, fixed) for item in value])
    if isinstance(value, Piece) and (is_built_in(cls) or vars(cls).get("compiled")):
        parts = [(name, _describe(item, fixed)) for name, item in _fields(value)]
        if not fixed and is_built_in(cls) and all(isinstance(p, int | type) for _, p in parts):
            _SUMMARIES[cls] = (cls, *parts)
        return (cls, *parts)
    if is_jitted(value):
        return value
    raise _PlainPythonError


def _fields(piece: Piece) -> list[tuple[str, Any]]:
    declared = [(name, getattr(piece, name)) for name in piece.fields or ()]
    if piece.fields is not None and is_built_in(type(piece)):
        return declared
    own_classes = [cls for cls in reversed(type(piece).__mro__) if not is_built_in(cls)]
    found = {name: item for owner in (*own_classes, piece) for name, item in vars(owner).items()}
    usable = (*_SCALARS, np.ndarray, Piece)
    return list(
        (dict(declared) | {n: v for n, v in found.items() if isinstance(v, usable)}).items()
    )


def _numba_type(summary: Any, fixed: Fixed, foreign: list[Any], access: Access) -> Any:
    """Build the type; note in `foreign` whatever does not come from this package."""
    if isinstance(summary, int):
        if fixed is None:
            return types.Array(types.float64, summary, "C")
        return array_type((None,) * summary, access)
    if not isinstance(summary, tuple):
        return _SCALARS[summary]
    cls, *parts = summary
    if cls is np.ndarray:
        return array_type(tuple(parts[1:]), access, parts[0])
    if issubclass(cls, tuple):
        access = Access.SHARE if any(own.writes_state for own in foreign) else access
        items = [_numba_type(part, fixed, foreign, access) for part in parts]
        return types.BaseTuple.from_types(items, cls)
    access = Access.WRITE if cls.writable else Access.READ
    functions = tuple((name, part) for name, part in parts if is_jitted(part))
    members = tuple(
        (n, _numba_type(p, fixed, foreign, access)) for n, p in parts if not is_jitted(p)
    )
    if functions or not is_built_in(cls):
        foreign.append(cls)
    return PieceType(cls, members, functions, fixed)


class Loop(Generic[Arguments, Result]):
    """Decorates a function that is compiled for the arguments of each call."""

    def __init__(self, source: Callable[Arguments, Result]) -> None:
        self.source = source
        self._entries: dict[Any, Callable[Arguments, Result]] = {}

    def __call__(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.entry((), *args)(*args, **kwargs)

    def run(self, fixed: Fixed, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return self.entry(fixed, *args)(*args, **kwargs)

    def entry(self, fixed: Fixed, *args: Any) -> Callable[Arguments, Result]:
        """The function for arguments like these. It checks nothing, so reuse it only for such."""
        if _INTERPRETED.get():
            return self.interpret
        try:
            key = (fixed, _describe(args, fixed))
        except _PlainPythonError:
            return self.interpret
        if (entry := self._entries.get(key)) is None:
            entry = self._entries[key] = self._compile(fixed, args)
        return entry

    def interpret(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with np.errstate(all="ignore"):  # as in compiled code: the callers look for NaN
            return self.source(*args, **kwargs)

    def _compile(self, fixed: Fixed, args: tuple[Any, ...]) -> Callable[Arguments, Result]:
        foreign: list[Any] = []
        summaries = [_describe(arg, fixed) for arg in args]
        signature = tuple(_numba_type(s, fixed, foreign, Access.WRITE) for s in summaries)
        copy = FunctionType(self.source.__code__, self.source.__globals__)
        target = (numba.config.CPU_NAME, numba.config.CPU_FEATURES, numba.__version__)
        digest = hashlib.sha256(f"{_SOURCES}{signature}{target}".encode()).hexdigest()
        # A cache file of its own, so that concurrent compilations cannot swap their code.
        copy.__qualname__ = f"{self.source.__name__}_{digest[:20]}"
        dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(copy)
        if not foreign:  # a cached user class would break later processes that lack it
            with suppress(RuntimeError):  # raised when no folder is writable
                dispatcher.enable_caching()
        try:
            entry: Callable[Arguments, Result] = dispatcher.compile(signature)
        except NumbaError as error:
            if not foreign:
                raise
            if fixed is not None:  # the user's source needs more of NumPy than vectors offer
                return self._compile(None, args)
            names = ", ".join(sorted({cls.__name__ for cls in foreign}))
            raise TypeError(
                f"numba cannot compile {names}: simplify it, or let it run as plain Python "
                "by removing `compiled = True` or `@njit`"
            ) from error
        _KEEP_ALIVE.append(dispatcher)
        return entry


_KEEP_ALIVE: list[Any] = []  # an entry point does not own its machine code
