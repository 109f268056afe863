"""Several learners on one scenario, over many seeds."""

import numbers
import random
import threading
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor
from functools import partial
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from .._support.inputs import Array, as_count, require_kind
from .._support.sealed import ReadOnlyDict, read_only
from ..game.play import play
from ..learners import Learner
from ..problem import Problem
from .comparison import Comparison
from .parallel import run_tasks

Scenario = Callable[[Any], Problem]
Builder = Callable[[Scenario, Any], Problem | None]
_GLOBAL_GENERATORS = threading.Lock()


class SeedError(RuntimeError):
    """`failures` maps each failed seed to its error. `finished` compares the rest, or is None."""

    failures: dict[Any, BaseException]
    finished: Comparison | None


class _Played(NamedTuple):
    losses: Array
    regret: Array | None
    gradient_queries: int


def compare(
    learners: Mapping[str, Learner],
    scenario: Scenario,
    seeds: int | Iterable[Any],
    executor: Executor | None = None,
    *,
    regret: bool = False,
) -> Comparison:
    """Play every learner on the problem `scenario(seed)`, for each seed.

    `seeds` is a count, meaning 0, 1, …, or the seeds themselves. They run on threads, on all
    usable cores, or on `executor`, which is left running. `regret=True` also finds each round's
    minimizer and measures the dynamic regret. If seeds fail, the others still run, and the
    `SeedError` holds their results.
    """
    learners, seeds = _checked_learners(learners), checked_seeds(seeds)
    require_scenario(scenario)

    def sweep(builders: Iterable[Builder]) -> tuple[dict[Any, Any], dict[Any, BaseException]]:
        tasks = {
            seed: partial(_play_seed, learners, build, scenario, seed, regret)
            for seed, build in zip(seeds, builders, strict=False)
        }
        return run_tasks(tasks, executor, "seeds")

    # Watching is slow. Two seeds suffice, as they cannot both leave a generator as they found it.
    results, failures = sweep(chain([_build_watched] * 2, repeat(_build)))
    if None in results.values():
        results, failures = sweep(repeat(_build_in_turn))
    failures |= _uneven_lengths(results)
    if failures:
        kept = {seed: result for seed, result in results.items() if seed not in failures}
        failures = {seed: failures[seed] for seed in seeds if seed in failures}
        first, *_ = failures.values()
        raise _seed_error(failures, _collect(kept) if kept else None) from first
    return _collect(results)


def require_scenario(scenario: Scenario) -> None:
    if not callable(scenario):
        raise TypeError(
            f"scenario must be a function from a seed to a Problem, not {scenario!r:.60}; "
            "for one fixed problem, pass lambda seed: problem"
        )


def checked_seeds(seeds: int | Iterable[Any]) -> list[Any]:
    if isinstance(seeds, numbers.Real):
        return list(range(as_count("seeds", seeds)))
    if isinstance(seeds, str) or not isinstance(seeds, Iterable):
        raise TypeError(f"seeds must be a count or a list of seeds, not {seeds!r:.60}")
    listed = [seed.item() if isinstance(seed, np.generic) else seed for seed in seeds]
    if not listed:
        raise ValueError("seeds is empty")
    seed, count = Counter(listed).most_common(1)[0]
    if count > 1:
        raise ValueError(f"seed {seed} is repeated, which would make the intervals too narrow")
    return listed


def _checked_learners(learners: Mapping[str, Learner]) -> dict[str, Learner]:
    if not isinstance(learners, Mapping):
        raise TypeError(f'learners must be a dict such as {{"OGD": OGD()}}, not {learners!r:.60}')
    if not learners:
        raise ValueError("learners is empty")
    for label, learner in learners.items():
        require_kind(f"learners[{label!r}]", learner, Learner, "a learner such as OGD()")
    return dict(learners)


def _build_watched(scenario: Scenario, seed: Any) -> Problem | None:
    """None if a global generator moved: after `np.random.seed`, threads take each other's draws."""
    before = _global_generator_states()
    problem = _build(scenario, seed)
    return problem if _global_generator_states() == before else None


def _build_in_turn(scenario: Scenario, seed: Any) -> Problem:
    with _GLOBAL_GENERATORS:
        return _build(scenario, seed)


def _build(scenario: Scenario, seed: Any) -> Problem:
    problem = scenario(seed)
    if not isinstance(problem, Problem):
        raise TypeError(f"the scenario must return a Problem, not {problem!r:.60}")
    return problem


def _global_generator_states() -> tuple[Any, ...]:
    _, key, *position = np.random.get_state()  # noqa: NPY002
    return np.asarray(key).tobytes(), position, random.getstate()


def _play_seed(
    learners: dict[str, Learner],
    build: Builder,
    scenario: Scenario,
    seed: Any,
    regret: bool,
) -> dict[str, _Played] | None:
    if (problem := build(scenario, seed)) is None:
        return None
    played = {}
    for label, learner in learners.items():
        try:
            run = play(learner, problem, keep_decisions=False, seed=_learner_seed(seed))
        except Exception as error:
            error.add_note(f"(while playing {label!r})")
            raise
        played[label] = _Played(run.losses, run.regret() if regret else None, run.gradient_queries)
    return played


def _learner_seed(seed: Any) -> int:
    """A scenario's seed may be any label, and a learner's must be a whole number from 0."""
    return seed if isinstance(seed, int) and seed >= 0 else zlib.crc32(repr(seed).encode())


def _uneven_lengths(results: dict[Any, dict[str, _Played]]) -> dict[Any, BaseException]:
    lengths = {seed: len(next(iter(runs.values())).losses) for seed, runs in results.items()}
    usual = max(counts := Counter(lengths.values()), key=counts.__getitem__, default=0)
    return {
        seed: ValueError(f"the problem has {length} rounds, where other seeds have {usual}")
        for seed, length in lengths.items()
        if length != usual
    }


def _collect(results: dict[Any, dict[str, _Played]]) -> Comparison:
    first = next(iter(results.values()))

    def stacked(part: str) -> dict[str, Any]:
        return ReadOnlyDict(
            (label, read_only(np.array([getattr(runs[label], part) for runs in results.values()])))
            for label, played in first.items()
            if getattr(played, part) is not None
        )

    return Comparison(
        tuple(results), stacked("losses"), stacked("gradient_queries"), stacked("regret")
    )


def _seed_error(failures: dict[Any, BaseException], finished: Comparison | None) -> SeedError:
    seeds_by_cause: dict[str, list[str]] = {}
    for seed, cause in failures.items():
        text = " ".join([f"{type(cause).__name__}: {cause}", *getattr(cause, "__notes__", ())])
        seeds_by_cause.setdefault(text, []).append(str(seed))
    lines = [
        f"seed{'s' * (len(seeds) > 1)} {', '.join(seeds)} failed with {text}"
        for text, seeds in seeds_by_cause.items()
    ]
    if finished is not None:
        lines.append(f"This error's .finished compares the other {len(finished.seeds)}.")
    error = SeedError("\n".join(lines))
    error.failures, error.finished = failures, finished
    return error
