"""The lock of a run's or a study's folder. The system frees it if its holder dies."""

import threading
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from walkerlab.errors import LabError
from walkerlab.runs.records import LOCK_FILE

# Looking takes the lock for a moment, and two pages must not mistake each other for a holder.
_looking = threading.Lock()


def claim(folder: Path, refusal: str) -> BaseFileLock:
    lock = FileLock(folder / LOCK_FILE, thread_local=False)
    try:
        lock.acquire(timeout=0.5)  # longer than any look
    except Timeout:
        raise LabError(refusal) from None
    return lock


def is_held(folder: Path) -> bool:
    try:
        with _looking, FileLock(folder / LOCK_FILE, timeout=0):
            return False
    except Timeout:
        return True
    except OSError:  # nothing can be training in a folder that cannot be written
        return False
