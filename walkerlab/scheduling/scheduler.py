"""The one scheduler. It decides which work runs now, and in which thread or process."""

import itertools
import multiprocessing
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from dataclasses import dataclass, field
from typing import Any

from walkerlab.errors import WorkerDied
from walkerlab.scheduling.machine import usable_cores, usable_memory
from walkerlab.scheduling.worker import Worker

IDLE_SECONDS = 120  # for which a worker is kept, as starting one means importing torch again
Function = Callable[..., Any]  # which takes the Event that stops it, and then its arguments


@dataclass(eq=False)
class Job:
    """What somebody waits for and can stop: a run, a study or a score."""

    owner: object = field(default_factory=object)  # jobs with equal owners share their turns
    stop: threading.Event = field(default_factory=threading.Event)
    goes_first: bool = False  # even while training is paused
    started: float | None = None  # on the monotonic clock


@dataclass(eq=False)
class Task:
    job: Job
    function: Function
    arguments: tuple[Any, ...]
    is_training: bool
    cores: int = 1
    memory: float = 0
    may_run_here: bool = False  # in a thread of this process
    future: Future[Any] = field(default_factory=Future)
    runs_here: bool = False


class Scheduler:
    """Training has a slot for each core, and so have test episodes, which never wait for a run."""

    def __init__(self) -> None:
        self.cores, self.memory, self.is_paused = usable_cores(), usable_memory(), False
        self._waiting: list[Task] = []
        self._running: list[Task] = []
        self._idle: dict[bool, list[tuple[float, Worker]]] = {False: [], True: []}  # by is_training
        self._last_served: dict[object, int] = {}
        self._turns = itertools.count(1)
        self._lock = threading.RLock()
        self._sweeper: threading.Thread | None = None

    def train(self, job: Job, function: Function, *arguments: Any, **needs: Any) -> Future[Any]:
        """`needs` are a Task's `cores`, `memory` and `may_run_here`."""
        return self._add(Task(job, function, arguments, is_training=True, **needs))

    def test(self, job: Job, function: Function, *arguments: Any) -> Future[Any]:
        """For a short function that changes nothing, and so can be called again."""
        return self._add(Task(job, function, arguments, is_training=False))

    def stop(self, job: Job) -> None:
        """Its running tasks save and return, and its waiting ones are cancelled."""
        with self._lock:
            job.stop.set()
            cancelled = [task for task in self._waiting if task.job is job]
            self._waiting = [task for task in self._waiting if task.job is not job]
            self._advance()
        for task in cancelled:
            task.future.cancel()
            task.future.set_running_or_notify_cancel()  # which wakes whoever waits for it

    def pause(self, paused: bool) -> None:
        with self._lock:
            self.is_paused = paused
            self._advance()

    def put_first(self, job: Job) -> None:
        with self._lock:
            job.goes_first = True
            self._advance()

    def cores_to_spare(self) -> int:
        """Those that no run has or waits for. The run that asks has one, even if it is not ours."""
        if multiprocessing.current_process().daemon:  # a worker, ours or the user's, may start none
            return 0
        with self._lock:
            tasks = [task for task in [*self._running, *self._waiting] if task.is_training]
            return max(0, self.cores - max(1, sum(task.cores for task in tasks)))

    def waiting_jobs(self) -> list[Job]:
        """Those with training to start, in the order of their turns."""
        with self._lock:
            return list(dict.fromkeys(task.job for task in self._in_turn(is_training=True)))

    def _add(self, task: Task) -> Future[Any]:
        with self._lock:
            self._waiting.append(task)
            self._advance()
        return task.future

    def _in_turn(self, is_training: bool) -> list[Task]:
        """Every owner's first task comes before anybody's second, running ones included."""
        counts = Counter(t.job.owner for t in self._running if t.is_training == is_training)
        places = {}
        for task in self._waiting:
            if task.is_training == is_training:
                owner = task.job.owner
                places[task] = (
                    not task.job.goes_first,
                    counts[owner],
                    self._last_served.get(owner, 0),
                )
                counts[owner] += 1
        return sorted(places, key=places.__getitem__)

    def _advance(self) -> None:
        for is_training in (False, True):
            while self._has_free_core(is_training) and (turns := self._in_turn(is_training)):
                if not self._may_start(turns[0]):
                    break
                self._start(turns[0])
        if not self._waiting:
            self._last_served.clear()

    def _has_free_core(self, is_training: bool) -> bool:
        return sum(t.cores for t in self._running if t.is_training == is_training) < self.cores

    def _may_start(self, task: Task) -> bool:
        if task.is_training and self.is_paused and not task.job.goes_first:
            return False
        others = [other for other in self._running if other.is_training == task.is_training]
        has_cores = sum(t.cores for t in [task, *others]) <= self.cores
        return not others or (has_cores and sum(t.memory for t in [task, *others]) <= self.memory)

    def _start(self, task: Task) -> None:
        self._waiting.remove(task)
        task.runs_here = task.may_run_here and not any(t.runs_here for t in self._running)
        task.job.started = task.job.started or time.monotonic()
        self._running.append(task)
        self._last_served[task.job.owner] = next(self._turns)
        task.future.set_running_or_notify_cancel()
        threading.Thread(target=self._run, args=[task], name="scheduler", daemon=True).start()

    def _run(self, task: Task) -> None:
        value, failure = None, None
        try:
            if task.job.stop.is_set():
                raise CancelledError
            if task.runs_here:
                value = task.function(task.job.stop, *task.arguments)
            else:
                value = self._in_a_worker(task, tries=1 if task.is_training else 2)
        except Exception as error:
            failure = error
        with self._lock:
            self._running.remove(task)
            self._advance()
        if failure:
            task.future.set_exception(failure)
        else:
            task.future.set_result(value)

    def _in_a_worker(self, task: Task, tries: int) -> Any:
        with self._lock:
            idle = self._idle[task.is_training]
            idle[:] = [(since, worker) for since, worker in idle if worker.is_alive]
            worker = idle.pop()[1] if idle else None
        worker = worker or Worker()
        try:
            worker.send(task.function, *task.arguments)
            return worker.result(task.job.stop)
        except WorkerDied:
            worker.close()
            if tries == 1:
                raise
            return self._in_a_worker(task, tries - 1)
        finally:
            self._keep(worker, idle)

    def _keep(self, worker: Worker, idle: list[tuple[float, Worker]]) -> None:
        with self._lock:
            idle.append((time.monotonic(), worker))
            if not self._sweeper:
                self._sweeper = threading.Thread(target=self._close_idle_workers, daemon=True)
                self._sweeper.start()

    def _close_idle_workers(self) -> None:
        while True:
            time.sleep(IDLE_SECONDS / 4)
            with self._lock:
                for idle in self._idle.values():
                    while idle and time.monotonic() - idle[0][0] > IDLE_SECONDS:
                        idle.pop(0)[1].close()


SCHEDULER = Scheduler()
