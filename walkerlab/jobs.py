"""The queue of runs and studies that train, one after another, in a background thread."""

import logging
import threading
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from walkerlab.classroom import (
    HOST,
    MAX_JOB_GB,
    MAX_JOB_MINUTES,
    MAX_JOBS,
    MAX_QUEUED_MINUTES,
    Visitor,
)
from walkerlab.errors import LabError, explained
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.runs.writer import RunWriter
from walkerlab.settings import Settings
from walkerlab.studies.conduct import StudyClaim, seconds_needed
from walkerlab.studies.shelf import Shelved, place_of
from walkerlab.studies.study import Study
from walkerlab.training.duration import expected_seconds, in_words, seconds_to_resume
from walkerlab.training.memory import GB, refuse_beyond
from walkerlab.training.start import carry_out, claim_again, claim_new

STOP_SECONDS = 2


@dataclass(eq=False)
class Job:
    path: Path  # of the run or the study
    visitor: Visitor
    seconds: float  # as estimated
    work: Callable[[threading.Event], object]
    cancel: Callable[[], None]
    study: Study | None = None
    run: Run | None = None
    goes_first: bool = False  # even while the queue is paused
    thread: threading.Thread | None = None
    stop: threading.Event = field(default_factory=threading.Event)


class JobQueue:
    def __init__(self) -> None:
        self.is_paused = False
        self.failures: dict[Path, str] = {}  # kept here, as a full disk cannot keep them
        self._jobs: list[Job] = []
        self._lock = threading.RLock()

    def train(
        self,
        store: Store,
        batch: Sequence[Settings],
        visitor: Visitor = HOST,
        parent: Run | None = None,
    ) -> list[Run]:
        """Asking again for a run that is still in the queue gives that run, and not a second."""
        with self._lock:
            runs = [self._queued(settings, visitor, parent) for settings in batch]
            new = [settings for settings, run in zip(batch, runs, strict=True) if run is None]
            self._check_share(visitor, new, [expected_seconds(settings) for settings in new])
            return [
                run
                or self._add_run(
                    claim_new(store, settings, None, parent, **visitor.labels),
                    visitor,
                    expected_seconds(settings),
                )
                for settings, run in zip(batch, runs, strict=True)
            ]

    def resume(self, run: Run, visitor: Visitor = HOST, **budget: float | None) -> Run:
        visitor.check_may_change(run)
        seconds = seconds_to_resume(run, **budget)
        with self._lock:
            self._check_share(visitor, [run.settings], [seconds])
            return self._add_run(claim_again(run, **budget), visitor, seconds)

    def study(self, store: Store, study: Study, visitor: Visitor = HOST) -> Shelved:
        seconds = seconds_needed(study, place_of(store, study).runs(store.runs()))
        with self._lock:
            self._check_share(visitor, [group.resolved() for group in study.groups], [seconds])
            claim = StudyClaim(store, study, visitor.is_host, **visitor.labels)
            self._add(Job(claim.shelved.path, visitor, seconds, claim.conduct, claim.cancel, study))
        return claim.shelved

    def jobs(self) -> list[Job]:
        """The job in training, then those that wait, in order."""
        with self._lock:
            return list(self._jobs)

    def job(self, path: Path) -> Job | None:
        return next((job for job in self.jobs() if job.path == path), None)

    def stop(self, path: Path, visitor: Visitor = HOST) -> None:
        """Stop a job in training, or cancel one that waits. Either can be resumed."""
        with self._lock:
            job = self.job(path)
            if job is None or not visitor.may_change(job.visitor.key):
                return
            job.stop.set()
            if job.thread is None:
                self._jobs.remove(job)
                job.cancel()
                return
        job.thread.join(STOP_SECONDS)  # so that the page shows it stopped

    def pause(self, paused: bool) -> None:
        """The job in training goes on to its end."""
        with self._lock:
            self.is_paused = paused
            self._advance()

    def put_first(self, path: Path) -> None:
        with self._lock:
            if job := self.job(path):
                job.goes_first = True
                self._jobs.sort(key=lambda other: (other.thread is None, other is not job))
                self._advance()

    def shut_down(self) -> None:
        for job in reversed(self.jobs()):
            self.stop(job.path)

    def _queued(self, settings: Settings, visitor: Visitor, parent: Run | None) -> Run | None:
        for run in (job.run for job in self._jobs if job.run and job.visitor == visitor):
            its_parent = run.identity.parent and run.identity.parent.id
            if (run.settings, its_parent) == (settings, parent and parent.id):
                return run
        return None

    def _check_share(
        self, visitor: Visitor, batch: Sequence[Settings], seconds: list[float]
    ) -> None:
        if visitor.is_host or not batch:
            return
        for settings in batch:
            refuse_beyond(settings, MAX_JOB_GB * GB, "a visitor may use")
        if max(seconds) > 60 * MAX_JOB_MINUTES:
            raise LabError(
                f"This would take about {in_words(max(seconds))}, and a visitor's job may take "
                f"{MAX_JOB_MINUTES} min. Give it a smaller budget, or ask the host."
            )
        queued = seconds + [job.seconds for job in self._jobs if job.visitor.key == visitor.key]
        if len(queued) > MAX_JOBS or sum(queued) > 60 * MAX_QUEUED_MINUTES:
            raise LabError(
                f"A visitor may have {MAX_JOBS} jobs in the queue, of "
                f"{MAX_QUEUED_MINUTES} min in all. Wait for one of yours, or cancel it."
            )

    def _add_run(self, writer: RunWriter, visitor: Visitor, seconds: float) -> Run:
        run, work = writer.run.reopened(), partial(carry_out, writer)
        self._add(Job(writer.path, visitor, seconds, work, partial(_cancel_run, writer), run=run))
        return run

    def _add(self, job: Job) -> None:
        self.failures.pop(job.path, None)
        self._jobs.append(job)
        self._advance()

    def _advance(self) -> None:
        job = self._jobs[0] if self._jobs else None
        if job and job.thread is None and (job.goes_first or not self.is_paused):
            job.thread = threading.Thread(
                target=self._work, args=[job], name="trainer", daemon=False
            )
            job.thread.start()

    def _work(self, job: Job) -> None:
        # An estimate can be wrong, so the clock holds a visitor's job to its limit too.
        deadline = threading.Timer(60 * MAX_JOB_MINUTES, job.stop.set)
        if not job.visitor.is_host:
            deadline.start()
        try:
            job.work(job.stop)
        except Exception as error:
            self.failures[job.path] = f"Training failed. {explained(error)}"
            if not isinstance(error, LabError | OSError):
                logging.getLogger(__name__).exception("The job in %s failed.", job.path)
        finally:
            deadline.cancel()
            with self._lock:
                self._jobs.remove(job)
                self._advance()


def _cancel_run(writer: RunWriter) -> None:
    with closing(writer), suppress(OSError):  # on a full disk it reads as interrupted
        writer.end("stopped")
