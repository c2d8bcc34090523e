"""Where a study's runs train: processes of this machine, or a Dask cluster."""

import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

from loky import BrokenProcessPool, ProcessPoolExecutor

from walkerlab.errors import LabError

IDLE_SECONDS = 10  # after which a worker exits, even one whose parent was killed
CONNECT_SECONDS = 10
LOST_CLUSTER = (
    "The Dask scheduler stopped answering. The runs that had ended are kept, "
    "and the same command goes on with the rest."
)

# loky renews a worker that has grown, as one does by importing torch, and nothing is lost by that.
warnings.filterwarnings("ignore", "A worker was restarted", module="loky")


class Processes(ThreadPoolExecutor):
    """Each thread hands its work to a process of its own, so a crash costs only that one run.

    No task starts once `stop` is set. Ctrl+C in a process sets it, and so does Python's exit.
    """

    def __init__(self, workers: int, stop: threading.Event) -> None:
        super().__init__(workers, "study")
        self._stop = stop
        self._pools: dict[int, ProcessPoolExecutor] = {}

    def submit(self, fn: Callable[..., Any], /, *args: Any) -> Future[Any]:  # type: ignore[override]
        return super().submit(self._in_process, fn, *args)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        super().shutdown(wait, cancel_futures=cancel_futures)
        for pool in self._pools.values():
            pool.shutdown(kill_workers=True)  # they are idle, and torch takes a second to unload

    def _in_process(self, fn: Callable[..., Any], *args: Any) -> Any:
        if self._stop.is_set():
            return None
        thread = threading.get_ident()
        if thread not in self._pools:
            self._pools[thread] = ProcessPoolExecutor(
                1,
                timeout=IDLE_SECONDS,
                initializer=signal.signal,
                initargs=(signal.SIGINT, signal.SIG_IGN),
                env={"OPENBLAS_NUM_THREADS": "1"},
            )
        try:
            future = self._pools[thread].submit(fn, *args)
            # Hooks run last first, and the first submission has just added the one that waits.
            threading._register_atexit(self._stop.set)  # type: ignore[attr-defined]
            return future.result()
        except KeyboardInterrupt:
            return self._stop.set()
        except BrokenProcessPool:
            del self._pools[thread]
            raise LabError("Its process died, perhaps for want of memory.") from None


@contextmanager
def cluster(scheduler: str) -> Iterator[Executor]:
    """Dask sends a task to another worker if the first one dies."""
    try:
        from distributed import Client
    except ModuleNotFoundError:
        raise LabError(
            "--scheduler needs Dask. Install it in walkerlab's folder with: "
            'pip install -e ".[cluster]"'
        ) from None
    try:
        client = Client(scheduler, timeout=CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise LabError(f"No Dask scheduler answers at {scheduler}: {error}") from None
    with client:
        yield client.get_executor(pure=False)
