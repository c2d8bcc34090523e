"""The queue of runs that train, one after another, in a background thread."""

import logging
import threading
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass
from pathlib import Path

from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.runs.writer import RunWriter
from walkerlab.settings import Settings
from walkerlab.training.start import carry_out, claim_again, claim_new

STOP_SECONDS = 2


@dataclass(frozen=True)
class Job:
    writer: RunWriter
    stop: threading.Event
    future: Future[None]


class JobQueue:
    def __init__(self) -> None:
        self._trainer = ThreadPoolExecutor(1, "trainer")
        self._jobs: list[Job] = []
        self._lock = threading.Lock()
        # Python joins executors before it calls `atexit`; this hook alone runs early enough.
        threading._register_atexit(self.shut_down)  # type: ignore[attr-defined]

    def train(self, store: Store, settings: Settings, name: str | None = None) -> Run:
        return self._add(claim_new(store, settings, name))

    def resume(self, run: Run, **budget: float | None) -> Run:
        return self._add(claim_again(run, **budget))

    def paths(self) -> list[Path]:
        """The run in training, then those that wait, in order."""
        return [job.writer.path for job in self._open_jobs()]

    def stop(self, path: Path) -> None:
        """Stop a run in training, or cancel one that waits. Either can be resumed."""
        for job in self._open_jobs():
            if job.writer.path == path:
                job.stop.set()
                with self._lock:
                    if not job.future.done() and job.future.cancel():
                        job.writer.mark("stopped")
                        job.writer.close()
                        return
                wait([job.future], STOP_SECONDS)  # so that the page shows it stopped

    def shut_down(self) -> None:
        for path in reversed(self.paths()):
            self.stop(path)
        self._trainer.shutdown()

    def _open_jobs(self) -> list[Job]:
        with self._lock:
            self._jobs = [job for job in self._jobs if not job.future.done()]
            return list(self._jobs)

    def _add(self, writer: RunWriter) -> Run:
        run, stop = Run.open(writer.path), threading.Event()
        with self._lock:
            self._jobs.append(Job(writer, stop, self._trainer.submit(_work, writer, stop)))
        return run


def _work(writer: RunWriter, stop: threading.Event) -> None:
    try:
        carry_out(writer, stop)
    except Exception:
        logging.getLogger(__name__).exception("The run in %s failed.", writer.path)
