"""Entry points from Python: one compiled function for each combination of argument types."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numba
import numpy as np
from numba.core.errors import NumbaError, UnsupportedBytecodeError

from .signatures import Fixed, PlainPythonError, describe, numba_type

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

LONGEST_FIXED = 64
WORTH_FIXING = 4000  # steps; shorter work shares one compilation among all dimensions

# numba notices edits to a cached function's own file only, so the cache is keyed on every file.
_SOURCES = hashlib.sha256(
    b"".join(path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
).hexdigest()
_INTERPRETED = ContextVar("interpreted", default=False)


def fixed_lengths(steps: float, *lengths: int) -> tuple[int, ...]:
    """The vector lengths worth compiling in, for work of this many steps."""
    if steps < WORTH_FIXING:
        return ()
    return tuple(sorted({length for length in lengths if 0 < length <= LONGEST_FIXED}))


@contextmanager
def interpreted() -> Iterator[None]:
    """Run every loop as plain Python, for a debugger or for comparison."""
    token = _INTERPRETED.set(True)
    try:
        yield
    finally:
        _INTERPRETED.reset(token)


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
        if _INTERPRETED.get() or numba.config.DISABLE_JIT:
            return self.interpret
        foreign: list[type] = []
        try:
            key = tuple([describe(arg, fixed, "argument", foreign) for arg in args])
        except PlainPythonError:
            return self.interpret
        if foreign and fixed is not None and 1 not in fixed:
            # NumPy repeats an array of one entry. With that length in its type, such source
            # does not compile on vectors, and goes to numba's own arrays.
            return self.entry((1, *fixed), *args)
        if (entry := self._entries.get(key)) is None:
            try:
                entry = self._compile(tuple(map(numba_type, key)), cached=not foreign)
            except (NumbaError, UnsupportedBytecodeError, NotImplementedError) as error:
                if not foreign:
                    raise
                if fixed is None:
                    raise TypeError(
                        f"numba cannot compile {', '.join(sorted({c.__name__ for c in foreign}))}: "
                        "simplify it, or let it run as plain Python by removing "
                        "`compiled = True` or `@njit`"
                    ) from error
                entry = self.entry(None, *args)  # it needs more of NumPy than vectors offer
            self._entries[key] = entry
        return entry

    def interpret(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with np.errstate(all="ignore"):  # as in compiled code: the callers look for NaN
            return self.source(*args, **kwargs)

    def _compile(self, signature: tuple[Any, ...], cached: bool) -> Callable[Arguments, Result]:
        """A user's class is never cached: it would break later processes that lack it."""
        copy = FunctionType(self.source.__code__, self.source.__globals__)
        target = (numba.config.CPU_NAME, numba.config.CPU_FEATURES, numba.__version__)
        digest = hashlib.sha256(f"{_SOURCES}{signature}{target}".encode()).hexdigest()
        # A cache file of its own, so that concurrent compilations cannot swap their code.
        copy.__qualname__ = f"{self.source.__name__}_{digest[:20]}"
        jit = partial(numba.njit, copy, nogil=True, error_model="numpy")
        try:
            dispatcher = jit(cache=cached)
        except RuntimeError:  # no folder is writable
            dispatcher = jit()
        _KEEP_ALIVE.append(dispatcher)
        return _load_or_compile(dispatcher, signature)  # type: ignore[no-any-return]


def _load_or_compile(dispatcher: Any, signature: Any) -> Any:
    try:
        return dispatcher.compile(signature)
    except (EOFError, pickle.UnpicklingError):  # a crash or a full disk cut a cache file short
        for damaged in Path(dispatcher.stats.cache_path).glob(f"*{dispatcher.__qualname__}*"):
            damaged.unlink(missing_ok=True)
        return dispatcher.compile(signature)


_KEEP_ALIVE: list[Any] = []  # an entry point does not own its machine code
