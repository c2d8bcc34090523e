"""Running a study: hand out the runs that it lacks, and gather them in."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, Future, wait
from contextlib import ExitStack, closing
from typing import Any

from loky import cpu_count

from walkerlab.errors import explained
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.executors import Processes, cluster
from walkerlab.studies.results import study_score
from walkerlab.studies.shelf import shelve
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

    def __init__(self, store: Store, study: Study, **labels: Any) -> None:
        for group in study.groups:
            check_machine(group.resolved())
        self.store, self.labels, self.shelved = store, labels, shelve(store, study)
        self.lock = self.shelved.claim()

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
        stop = stop or threading.Event()
        with closing(self), interrupt_sets(stop), ExitStack() as stack:
            self._note_problems([])
            lacking = lacking_runs(self.shelved.study, self.shelved.runs(self.store.runs()))
            if scheduler:
                futures = self._send(stack.enter_context(cluster(scheduler)), lacking)
            else:
                workers = workers or local_workers([slot for slot, _ in lacking])
                processes = stack.enter_context(Processes(workers, stop))
                futures = self._start(processes, lacking, workers)
            try:
                self._gather(futures, stop, observer)
            finally:
                for future in futures:
                    future.cancel()
                self.close()  # which tells the workers to save and stop

    def _send(self, executor: Executor, lacking: Lacking) -> Futures:
        return {
            executor.submit(work_elsewhere, slot.settings.used(), slot.name): slot
            for slot, _ in lacking
        }

    def _start(self, executor: Executor, lacking: Lacking, workers: int) -> Futures:
        cores = max(1, cpu_count() // workers)
        place = Workplace(self.store.folder, self.shelved.path, cores, self.labels)
        owner, futures = self.labels.get("owner"), {}
        for slot, run in lacking:
            # A visitor's study must not go on with a run that another visitor stopped.
            is_ours = run and (run.has_ended or owner in (None, run.identity.owner))
            begun = run.path if run and is_ours else None
            futures[executor.submit(work_here, slot.settings.used(), slot.name, begun, place)] = (
                slot
            )
        return futures

    def _gather(
        self, futures: Futures, stop: threading.Event, observer: Callable[[], None]
    ) -> None:
        observed = 0.0
        while futures and not stop.is_set():
            for future in wait(futures, LOOK_SECONDS).done:
                slot, error = futures.pop(future), future.exception()
                if error is None and (files := future.result()):
                    self.store.adopt(files)
                elif error and not stop.is_set():
                    problem = f"{slot.name} failed. {explained(error)}"
                    self._note_problems([*self.shelved.study.problems, problem])
            if time.monotonic() > observed + OBSERVE_SECONDS:
                observer()
                observed = time.monotonic()

    def _note_problems(self, problems: list[str]) -> None:
        self.shelved.study.problems = problems
        self.shelved.save()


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
