"""A quick refusal for work that cannot fit into memory."""

import sys
from pathlib import Path

WORTH_ASKING = 2**25  # numbers
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def require_memory(what: str, numbers_needed: float, remedy: str) -> None:
    if numbers_needed > WORTH_ASKING and 8 * numbers_needed > (room := _room()):
        raise ValueError(
            f"{what} need {8e-9 * numbers_needed:,.1f} GB of memory, and this process has room "
            f"for {1e-9 * room:,.1f} GB: {remedy}"
        )


def _room() -> int:
    """The bytes left under the computer's memory, a container's limit and `ulimit -v`."""
    import psutil

    process = psutil.Process()
    used = process.memory_info()
    rooms = [psutil.virtual_memory().total - used.rss]
    if sys.platform == "linux":
        if (limit := process.rlimit(psutil.RLIMIT_AS)[0]) != psutil.RLIM_INFINITY:
            rooms.append(limit - used.vms)
        if CONTAINER_LIMIT.exists() and (text := CONTAINER_LIMIT.read_text().strip()).isdigit():
            rooms.append(int(text) - used.rss)
    return int(min(rooms))
