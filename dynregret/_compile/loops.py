"""Entry points from Python: one compiled function for each combination of argument types."""

import hashlib
import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from types import FunctionType
from typing import Any, Generic, ParamSpec, TypeVar

import numba
import numpy as np
from numba.core.errors import NumbaError

from .signatures import Fixed, PlainPythonError, numba_type, summary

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
            key = (fixed, summary(args, fixed))
        except PlainPythonError:
            return self.interpret
        if (entry := self._entries.get(key)) is None:
            entry = self._entries[key] = self._compile(fixed, args)
        return entry

    def interpret(self, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        with np.errstate(all="ignore"):  # as in compiled code: the callers look for NaN
            return self.source(*args, **kwargs)

    def _compile(self, fixed: Fixed, args: tuple[Any, ...]) -> Callable[Arguments, Result]:
        foreign: list[Any] = []
        signature = tuple(numba_type(arg, fixed, foreign) for arg in args)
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
            entry: Callable[Arguments, Result] = _load_or_compile(dispatcher, signature)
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


def _load_or_compile(dispatcher: Any, signature: Any) -> Any:
    try:
        return dispatcher.compile(signature)
    except (EOFError, pickle.UnpicklingError):  # a crash or a full disk cut a cache file short
        for damaged in Path(dispatcher.stats.cache_path).glob(f"*{dispatcher.__qualname__}*"):
            damaged.unlink(missing_ok=True)
        return dispatcher.compile(signature)


_KEEP_ALIVE: list[Any] = []  # an entry point does not own its machine code
