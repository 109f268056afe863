"""Runs independent tasks on an executor: by default threads, since compiled loops drop the GIL."""

import os
import threading
import uuid
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor, Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from typing import TypeVar

from .._support.progress import STOP, progress

Name = TypeVar("Name")
Result = TypeVar("Result")


def run_tasks(
    tasks: Mapping[Name, Callable[[], Result]], executor: Executor | None, label: str
) -> tuple[dict[Name, Result], dict[Name, BaseException]]:
    """The results of the tasks that finished and the errors of the others, both in task order.

    A given executor is left running. To reach another process a task must pickle, as a
    `functools.partial` of a module's function does. Ctrl-C cancels the tasks that have not begun,
    and the default threads also drop those that have.
    """
    if executor is None:
        with _threads() as threads:
            return run_tasks(tasks, threads, label)
    if not isinstance(executor, Executor):
        raise TypeError(
            f"executor must be a concurrent.futures.Executor, not {executor!r:.60}; "
            "for Dask, pass client.get_executor()"
        )
    futures: dict[Name, Future[Result]] = {}
    try:
        for name, task in tasks.items():
            futures[name] = executor.submit(_run, task, uuid.uuid4().hex)
        for _ in progress(as_completed(futures.values()), len(futures), label):
            pass
    except BaseException:
        for future in futures.values():
            future.cancel()
        raise
    errors = {
        n: error for n, future in futures.items() if (error := future.exception()) is not None
    }
    return {n: future.result() for n, future in futures.items() if n not in errors}, errors


def _run(task: Callable[[], Result], ticket: str) -> Result:
    """No two calls have the same ticket: Dask would answer the second with the first's result."""
    return task()


def usable_cores() -> int:
    """The cores that this process may run on, which on a cluster are fewer than the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def _threads() -> Iterator[Executor]:
    stop = threading.Event()
    threads = ThreadPoolExecutor(usable_cores(), "dynregret", STOP.set, (stop,))
    try:
        yield threads
    finally:
        stop.set()
        threads.shutdown(wait=False)
