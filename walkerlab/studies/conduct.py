"""Running a study: hand out the runs that it lacks, and gather them in."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import ExitStack, closing
from typing import Any

from walkerlab.errors import LabError, explained
from walkerlab.runs.own_code import permit
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.studies.cluster import LOST_CLUSTER, cluster
from walkerlab.studies.results import study_score
from walkerlab.studies.shelf import place_of, store_study
from walkerlab.studies.study import Slot, Study
from walkerlab.studies.work import Workplace, work_elsewhere, work_here
from walkerlab.training.duration import expected_seconds
from walkerlab.training.memory import memory_needed, needs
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
            permit(group.resolved().code, store.folder)
        self.is_new = not place_of(store, study).is_stored
        self.store, self.is_host, self.stored = store, is_host, store_study(store, study, **labels)
        self.lock = self.stored.claim()
        study = self.stored.study
        is_for_another = is_host and study.owner  # the host goes on with it in its owner's name
        self.labels = {"author": study.author, "owner": study.owner} if is_for_another else labels

    def close(self) -> None:
        self.lock.release()

    def cancel(self) -> None:
        """Give up before any run has started. A new study leaves no trace."""
        self.close()
        if self.is_new:
            self.stored.forget()

    def runs(self) -> list[Run | None]:
        return self.stored.runs(self.store.runs())

    def conduct(
        self,
        job: Job | None = None,
        observer: Callable[[], None] = lambda: None,
        scheduler: str | None = None,
    ) -> None:
        """Returns once every run has ended or failed, or has been saved after a stop."""
        job = job or Job()
        with closing(self), interrupt_sets(job.stop), ExitStack() as stack:
            remote = stack.enter_context(cluster(scheduler)) if scheduler else None
            self.follow(job, self.begin(job, remote), observer)

    def begin(self, job: Job, remote: Executor | None = None) -> Futures:
        """Hand out the runs that it lacks. One that has begun here is finished here."""
        place = Workplace(self.store.folder, self.stored.path, self.labels, self.is_host)
        futures: Futures = {}
        for slot, run in lacking_runs(self.stored.study, self.runs()):
            if remote and not run:
                futures[remote.submit(work_elsewhere, slot.settings.used(), slot.name)] = slot
            else:
                futures[
                    SCHEDULER.train(job, work_here, slot.key, place, **needs(slot.settings))
                ] = slot
        return futures

    def follow(
        self, job: Job, futures: Futures, observer: Callable[[], None] = lambda: None
    ) -> None:
        self.stored.study.problems = []
        try:
            self.stored.keep(self.runs())
            self._gather(futures, job.stop, observer)
        finally:
            SCHEDULER.stop(job)
            wait([future for future in futures if not future.cancel()])  # until they have saved

    def _gather(
        self, futures: Futures, stop: threading.Event, observer: Callable[[], None]
    ) -> None:
        observed = 0.0
        while futures and not stop.is_set():
            wait(futures, LOOK_SECONDS)
            for future in [future for future in futures if future.done()]:
                slot = futures.pop(future)
                if future.cancelled() and not stop.is_set():
                    raise LabError(LOST_CLUSTER)
                if future.cancelled():
                    return
                if (error := future.exception()) and not stop.is_set():
                    self.stored.study.problems.append(f"{slot.name} failed. {explained(error)}")
                elif not error and (files := future.result()):
                    self.store.adopt(files)
                self.stored.keep(self.runs())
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
    return max(1, min(SCHEDULER.cores // threads, int(SCHEDULER.memory // memory), len(slots)))


def seconds_needed(study: Study, runs: Sequence[Run | None]) -> float:
    """Roughly how long this machine will take over what the study lacks."""
    lacking = lacking_runs(study, runs)
    workers = local_workers([slot for slot, _ in lacking])
    seconds = [
        SCORING_SECONDS
        + expected_seconds(slot.settings, cores=1)
        * (1 - run.checkpoint.plan.progress(run.counters) if run else 1)
        for slot, run in lacking
    ]
    return max([sum(seconds) / workers, *seconds])
