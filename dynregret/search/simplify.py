"""Turns what a search found into something for a whiteboard: small, and with round numbers."""

import itertools
import math
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from .._support.inputs import Array
from .families import Family, project
from .instance import POINTS, Instance, Trial

MAX_DIGITS = 6
# Which axes of an array run over the rounds and the coordinates. A shorter array has the last ones.
_AXES = {
    "hessian": "tdd", "start": "d", "offset": "t", "targets": "t", "labels": "t",
    "weights": "td", "centers": "td", "features": "td", "comparators": "td",
}  # fmt: skip


def simplifications(
    trial: Trial, family: Family, attempt: Callable[[Instance], Trial | None]
) -> Iterator[Trial]:
    """Yield ever simpler trials, whose numbers stay within the family's ranges.

    A counterexample keeps half of its excess, or a ratio of 1.5 if that is less. Any other trial
    keeps its ratio to four decimals, and two rounds, since one alone would count round 1.
    """
    floor = min((1 + trial.score) / 2, 1.5) if trial.found else trial.score - 5e-5
    changed = True
    while changed:
        changed = False
        for step in _steps(trial, family):
            for instance in step(trial):
                simpler = attempt(instance)
                if simpler and simpler.score >= floor and simpler.found >= trial.found:
                    yield (trial := simpler)
                    changed = True
                    break
            if changed and step in (_fewer_rounds, _fewer_dimensions):
                break


def _steps(trial: Trial, family: Family) -> Iterator[Callable[[Trial], Iterator[Instance]]]:
    """Each step offers alternatives, simplest first. The cheap and sweeping steps come first."""

    def rounding(name: str, index: tuple[int, ...]) -> Callable[[Trial], Iterator[Instance]]:
        return lambda current: _rounder(current, family, name, index)

    yield from (rounding(name, ()) for name in family.parts)
    yield from (_fewer_rounds, _fewer_dimensions)
    for name in family.parts:
        yield from (rounding(name, i) for i in np.ndindex(trial.instance.data[name].shape))


def _fewer_rounds(trial: Trial) -> Iterator[Instance]:
    rounds, fewest = trial.check.quantities.horizon, 1 if trial.found else 2
    peak = max(trial.check.round or 0, fewest)
    ends = (range(end) for end in range(peak, rounds))
    holes = ([t for t in range(rounds) if t != hole] for hole in range(rounds - 1))
    for kept in itertools.chain(ends, holes if rounds > fewest else ()):
        yield _keeping(trial.instance, "t", list(kept))


def _fewer_dimensions(trial: Trial) -> Iterator[Instance]:
    instance, dim = trial.instance, trial.check.quantities.problem.dim
    if dim == 1 or instance.domain.dim is not None:
        return
    domain = instance.domain.sized(dim - 1)
    for dropped in reversed(range(dim)):
        smaller = _keeping(instance, "d", [i for i in range(dim) if i != dropped])
        for name in smaller.data.keys() & POINTS:
            smaller.data[name] = project(smaller.data[name], domain)
        yield smaller


def _keeping(instance: Instance, kind: str, kept: list[int]) -> Instance:
    data = dict(instance.data)
    for name, array in instance.data.items():
        for axis, label in enumerate(_AXES[name][-array.ndim :] if np.ndim(array) else ""):
            if label == kind:
                data[name] = data[name].take(kept, axis)
    return replace(instance, data=data)


def _rounder(trial: Trial, family: Family, name: str, index: tuple[int, ...]) -> Iterator[Instance]:
    """Versions of one entry, or of a whole array, that take fewer digits to write."""
    instance, domain = trial.instance, trial.check.quantities.problem.domain
    array, seen = instance.data[name], set()
    for rounded in _roundings(array[index], float(abs(array).max())):
        new = array.copy()
        new[index] = rounded
        if name == "hessian" and index:
            new[index[0], index[2], index[1]] = rounded
        if _digits(new) >= _digits(array) or new.tobytes() in seen:
            continue
        seen.add(new.tobytes())
        if abs(family.parts[name].confine(new, domain) - new).max() <= 1e-14 * abs(new).max():
            yield replace(instance, data=instance.data | {name: new})


def _roundings(values: Array, largest: float) -> Iterator[Array]:
    """Coarsest first: to the nearest, toward 0 to stay inside a ball, and away to keep a sign."""
    yield np.zeros_like(values)
    first = -math.floor(math.log10(largest or 1.0)) - 1
    for decimals in range(first, first + 1 + MAX_DIGITS):
        for direction in (np.rint, np.floor, np.ceil):
            whole = np.copysign(direction(abs(values) * 10.0**decimals), values)
            # Through text, which gives the float nearest to the decimal number.
            exact = [float(f"{n:.0f}e{-decimals}") + 0.0 for n in np.ravel(whole)]
            yield np.reshape(exact, np.shape(values))


def _digits(array: Array) -> int:
    return sum(len(np.format_float_positional(x, trim="-")) for x in abs(array[array != 0]))
