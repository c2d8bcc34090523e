"""Running a study: hand out the runs that it lacks, and gather them in."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import ExitStack, closing
from typing import Any

from loky import cpu_count

from walkerlab.errors import LabError, explained
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.executors import LOST_CLUSTER, Processes, cluster
from walkerlab.studies.results import study_score
from walkerlab.studies.shelf import place_of, shelve
from walkerlab.studies.study import Slot, Study
from walkerlab.studies.work import Workplace, work_elsewhere, work_here
from walkerlab.training.duration import expected_seconds
from walkerlab.training.memory import memory_needed, usable_memory
from walkerlab.training.start import check_machine, interrupt_sets

LOOK_SECONDS, OBSERVE_SECONDS = 0.2, 3.0
SCORING_SECONDS = 4

Lacking = list[tuple[Slot, Run | None]]
Futures = dict[Future[Any], Slot]


class StudyClaim:
    """The sole right to run a study, until `close`. `labels` go into each new run's Identity."""

    def __init__(self, store: Store, study: Study, is_host: bool = True, **labels: Any) -> None:
        for group in study.groups:
            check_machine(group.resolved())
        self.is_new = not place_of(store, study).is_stored
        self.store, self.is_host, self.shelved = store, is_host, shelve(store, study, **labels)
        self.lock = self.shelved.claim()
        stored = self.shelved.study
        is_for_another = is_host and stored.owner  # the host goes on with it in its owner's name
        self.labels = {"author": stored.author, "owner": stored.owner} if is_for_another else labels

    def close(self) -> None:
        self.lock.release()

    def cancel(self) -> None:
        """Give up before any run has started. A new study leaves no trace."""
        self.close()
        if self.is_new:
            self.shelved.forget()

    def runs(self) -> list[Run | None]:
        return self.shelved.runs(self.store.runs())

    def conduct(
        self,
        stop: threading.Event | None = None,
        observer: Callable[[], None] = lambda: None,
        workers: int | None = None,
        scheduler: str | None = None,
    ) -> None:
        """Returns once every run has ended or failed, or has been saved after `stop` is set."""
        stop = stop or threading.Event()
        with closing(self), interrupt_sets(stop), ExitStack() as stack:
            self.shelved.study.problems = []
            self.shelved.keep(runs := self.runs())
            here, futures = lacking_runs(self.shelved.study, runs), {}
            if scheduler:  # a run that has begun here is finished here
                remote = stack.enter_context(cluster(scheduler))
                futures = self._send(remote, [slot for slot, run in here if not run])
                here = [(slot, run) for slot, run in here if run]
            workers = workers or local_workers([slot for slot, _ in here])
            processes = stack.enter_context(Processes(workers, stop))
            futures |= self._start(processes, [slot for slot, _ in here], workers)
            try:
                self._gather(futures, stop, observer)
            finally:
                for future in futures:
                    future.cancel()
                self.close()  # which tells the workers to save and stop

    def _send(self, executor: Executor, slots: list[Slot]) -> Futures:
        return {
            executor.submit(work_elsewhere, slot.settings.used(), slot.name): slot for slot in slots
        }

    def _start(self, executor: Executor, slots: list[Slot], workers: int) -> Futures:
        cores = max(1, cpu_count() // workers)
        place = Workplace(self.store.folder, self.shelved.path, cores, self.labels, self.is_host)
        return {executor.submit(work_here, slot.key, place): slot for slot in slots}

    def _gather(
        self, futures: Futures, stop: threading.Event, observer: Callable[[], None]
    ) -> None:
        observed = 0.0
        while futures and not stop.is_set():
            wait(futures, LOOK_SECONDS)
            for future in [future for future in futures if future.done()]:
                slot = futures.pop(future)
                if future.cancelled():
                    raise LabError(LOST_CLUSTER)
                if (error := future.exception()) and not stop.is_set():
                    self.shelved.study.problems.append(f"{slot.name} failed. {explained(error)}")
                elif not error and (files := future.result()):
                    self.store.adopt(files)
                self.shelved.keep(self.runs())
            if time.monotonic() > observed + OBSERVE_SECONDS:
                observer()
                observed = time.monotonic()


def lacking_runs(study: Study, runs: Sequence[Run | None]) -> Lacking:
    """The slots with no result yet, each with the run that has begun to fill it, if any."""
    pairs = zip(study.slots, runs, strict=True)
    return [(slot, run) for slot, run in pairs if not (run and study_score(run))]


def local_workers(slots: Sequence[Slot]) -> int:
    threads = max((slot.settings.torch_threads for slot in slots), default=1)
    memory = max((memory_needed(slot.settings) for slot in slots), default=1)
    return max(1, min(cpu_count() // threads, int(usable_memory() // memory), len(slots)))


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
