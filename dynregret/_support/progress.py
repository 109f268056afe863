"""Long work runs in blocks, between which Ctrl-C is heard and a progress bar can move."""

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from itertools import pairwise
from typing import TypeVar

Item = TypeVar("Item")
PATIENCE = 2.0  # seconds before a bar appears
# Only the main thread hears Ctrl-C. It passes the news to a worker thread through this event.
STOP: ContextVar[threading.Event | None] = ContextVar("stop", default=None)


def _someone_is_watching() -> bool:
    if os.environ.get("DYNREGRET_PROGRESS") == "0":
        return False
    in_front = threading.current_thread() is threading.main_thread()
    try:
        return in_front and (sys.stderr.isatty() or "ipykernel" in sys.modules)
    except (AttributeError, ValueError):  # a windowed program has no stderr, or has closed it
        return False


def progress(items: Iterable[Item], total: int, label: str) -> Iterator[Item]:
    """Yield the items, with a bar once they have taken two seconds."""
    started = time.monotonic()
    remaining = iter(items)
    for done, item in enumerate(remaining, start=1):
        if (stop := STOP.get()) is not None and stop.is_set():
            raise KeyboardInterrupt
        yield item
        if done < total and time.monotonic() - started > PATIENCE and _someone_is_watching():
            from tqdm import tqdm

            layout = "{l_bar}{bar}| {remaining} left"
            yield from tqdm(remaining, label, total, leave=False, initial=done, bar_format=layout)


def blocks(
    rounds: int, nanoseconds_a_round: float, label: str, least: int = 1
) -> Iterable[tuple[int, int]]:
    """Split the rounds into (first, stop) ranges of about 50 ms, or `least` rounds if that is more.

    The cost is an estimate and never a timing, so that the blocks are the same in every run.
    """
    size = max(least, int(5e7 / nanoseconds_a_round))
    if size >= rounds:
        return [(0, rounds)]
    count = -(-rounds // size)  # of equal length, so that all are compiled alike
    return progress(pairwise(i * rounds // count for i in range(count + 1)), count, label)
