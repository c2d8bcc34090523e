"""Running a study: hand out the runs that it lacks, and gather them in."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from contextlib import closing
from typing import Any

from filelock import Timeout
from loky import cpu_count

from walkerlab.errors import LabError
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.executors import Processes, cluster
from walkerlab.studies.results import study_score
from walkerlab.studies.shelf import shelve
from walkerlab.studies.study import Slot, Study
from walkerlab.studies.work import work_elsewhere, work_here
from walkerlab.training.duration import expected_seconds
from walkerlab.training.start import check_machine, interrupt_sets

LOOK_SECONDS, OBSERVE_SECONDS = 0.2, 3.0
SCORING_SECONDS = 4


class StudyClaim:
    """The sole right to run a study, until `close`."""

    def __init__(self, store: Store, study: Study) -> None:
        for group in study.groups:
            check_machine(group.resolved())
        self.store, self.shelved = store, shelve(store, study)
        self.lock = self.shelved.lock
        try:
            self.lock.acquire(timeout=0.5)
        except Timeout:
            raise LabError(f"The study {study.title} is already queued or running.") from None

    def close(self) -> None:
        self.lock.release()

    def conduct(
        self,
        stop: threading.Event | None = None,
        observer: Callable[[], None] = lambda: None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        """Returns once every run has ended or failed, or has been saved after `stop` is set."""
        stop, study = stop or threading.Event(), self.shelved.study
        with closing(self), interrupt_sets(stop):
            lacking = lacking_runs(study, self.shelved.runs(self.store.runs()))
            study.problems = []
            self.shelved.save()
            workers = workers or local_workers([slot for slot, _ in lacking])
            with cluster(scheduler) if scheduler else Processes(workers) as executor:
                futures = {}
                for slot, run in lacking:
                    task = (slot.settings.used(), slot.name)
                    places = (run and run.path, self.store.folder, self.shelved.path)
                    futures[
                        executor.submit(work_elsewhere, *task)
                        if scheduler
                        else executor.submit(work_here, *task, *places, cpu_count() // workers or 1)
                    ] = slot
                observed = 0.0
                try:
                    while futures and not stop.is_set():
                        for future in wait(futures, LOOK_SECONDS).done:
                            self._gather(futures.pop(future), future, stop)
                        if time.monotonic() > observed + OBSERVE_SECONDS:
                            observer()
                            observed = time.monotonic()
                finally:
                    for future in futures:
                        future.cancel()
                    self.close()  # which tells the workers to save and stop

    def _gather(self, slot: Slot, future: Future[Any], stop: threading.Event) -> None:
        error = future.exception()
        if error is None and (files := future.result()):
            self.store.adopt(files)
        elif error and not stop.is_set():
            self.shelved.study.problems.append(f"{slot.name} failed: {error}")
            self.shelved.save()


def lacking_runs(study: Study, runs: Sequence[Run | None]) -> list[tuple[Slot, Run | None]]:
    """The slots with no result yet, each with the run that has begun to fill it, if any."""
    pairs = zip(study.slots, runs, strict=True)
    return [(slot, run) for slot, run in pairs if not (run and study_score(run))]


def local_workers(slots: Sequence[Slot]) -> int:
    threads = max((slot.settings.torch_threads for slot in slots), default=1)
    return max(1, min(cpu_count() // threads, len(slots)))


def seconds_needed(study: Study, runs: Sequence[Run | None]) -> float:
    """Roughly how long this machine will take over what the study lacks."""
    lacking = lacking_runs(study, runs)
    workers = local_workers([slot for slot, _ in lacking])
    seconds = [
        SCORING_SECONDS
        + expected_seconds(slot.settings, cores=cpu_count() // workers)
        * (1 - run.checkpoint.plan.progress(run.counters) if run else 1)
        for slot, run in lacking
    ]
    return max([sum(seconds) / workers, *seconds])
