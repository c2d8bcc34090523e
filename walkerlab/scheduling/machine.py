"""What this machine, or this container, lets us use."""

from contextlib import suppress
from pathlib import Path

import psutil
from loky import cpu_count

USABLE_SHARE = 0.75  # of the memory; the system and a browser need the rest
CGROUPS = Path("/sys/fs/cgroup")
MEMORY_LIMITS = ("memory.max", "memory/memory.limit_in_bytes")  # in its two versions


def usable_cores() -> int:
    """loky's count heeds a container's quota and the process's affinity."""
    return int(cpu_count())


def usable_memory() -> float:
    limits = [psutil.virtual_memory().total]
    for name in MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # there is no such file, or it says "max"
            limits.append(int((CGROUPS / name).read_bytes()))
    return float(USABLE_SHARE * min(limits))
