"""The runs and studies that the app was asked for, and whose they are."""

import logging
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future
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
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.settings import Settings
from walkerlab.studies.conduct import Futures, StudyClaim, seconds_needed
from walkerlab.studies.shelf import StoredStudy, place_of
from walkerlab.studies.study import Study
from walkerlab.training.duration import expected_seconds, in_words, seconds_to_resume
from walkerlab.training.memory import GB, needs, refuse_beyond
from walkerlab.training.start import claim_again, claim_new, train_for_another

STOP_SECONDS, LOOK_SECONDS = 2, 0.25


@dataclass(eq=False)
class Entry:
    path: Path  # of the run or the study
    visitor: Visitor
    seconds: float  # as estimated
    study: Study | None = None
    run: Run | None = None
    job: Job = field(init=False)
    is_withdrawn: bool = False  # by its owner, and not by the end of the server
    has_ended: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self.job = Job(owner=self.visitor.key)

    @property
    def waits(self) -> bool:
        return self.job.started is None


class JobQueue:
    def __init__(self) -> None:
        self.failures: dict[Path, str] = {}  # kept here, as a full disk cannot keep them
        self._entries: list[Entry] = []
        self._lock = threading.RLock()

    @property
    def is_paused(self) -> bool:
        return SCHEDULER.is_paused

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

    def study(self, store: Store, study: Study, visitor: Visitor = HOST) -> StoredStudy:
        seconds = seconds_needed(study, place_of(store, study).runs(store.runs()))
        with self._lock:
            self._check_share(visitor, [group.resolved() for group in study.groups], [seconds])
            claim = StudyClaim(store, study, visitor.is_host, **visitor.labels)
            entry = Entry(claim.stored.path, visitor, seconds, study=study)
            self._add(entry, partial(_follow_study, claim, entry, claim.begin(entry.job)))
        return claim.stored

    def jobs(self) -> list[Entry]:
        """Those in training, then those that wait, in the order of their turns."""
        turns = {job: place for place, job in enumerate(SCHEDULER.waiting_jobs())}
        with self._lock:
            return sorted(self._entries, key=lambda e: turns.get(e.job, -1) if e.waits else -1)

    def job(self, path: Path) -> Entry | None:
        return next((entry for entry in self.jobs() if entry.path == path), None)

    def stop(self, path: Path, visitor: Visitor = HOST) -> None:
        """Stop a job in training, or cancel one that waits. Either can be resumed."""
        if (entry := self.job(path)) and visitor.may_change(entry.visitor.key):
            entry.is_withdrawn = True
            SCHEDULER.stop(entry.job)
            entry.has_ended.wait(STOP_SECONDS)  # so that the page shows it stopped

    def pause(self, paused: bool) -> None:
        """Runs in training go on to their ends."""
        SCHEDULER.pause(paused)

    def put_first(self, path: Path) -> None:
        if entry := self.job(path):
            SCHEDULER.put_first(entry.job)

    def shut_down(self) -> None:
        entries = self.jobs()
        for entry in reversed(entries):
            SCHEDULER.stop(entry.job)
        for entry in entries:
            entry.has_ended.wait()

    def _queued(self, settings: Settings, visitor: Visitor, parent: Run | None) -> Run | None:
        for run in (e.run for e in self._entries if e.run and e.visitor == visitor):
            its_parent = run.identity.parent and run.identity.parent.id
            if (run.settings, its_parent) == (settings, parent and parent.id):
                return run
        return None

    def _check_share(
        self, visitor: Visitor, batch: Sequence[Settings], seconds: list[float]
    ) -> None:
        if visitor is not HOST and any(settings.code for settings in batch):
            raise LabError(
                "A shared server does not run users' code. Train it on your own machine."
            )
        if visitor.is_host or not batch:
            return
        for settings in batch:
            refuse_beyond(settings, MAX_JOB_GB * GB, "a visitor may use")
        if max(seconds) > 60 * MAX_JOB_MINUTES:
            raise LabError(
                f"This would take about {in_words(max(seconds))}, and a visitor's job may take "
                f"{MAX_JOB_MINUTES} min. Give it a smaller budget, or ask the host."
            )
        queued = seconds + [e.seconds for e in self._entries if e.visitor.key == visitor.key]
        if len(queued) > MAX_JOBS or sum(queued) > 60 * MAX_QUEUED_MINUTES:
            raise LabError(
                f"A visitor may have {MAX_JOBS} jobs in the queue, of "
                f"{MAX_QUEUED_MINUTES} min in all. Wait for one of yours, or cancel it."
            )

    def _add_run(self, writer: RunWriter, visitor: Visitor, seconds: float) -> Run:
        entry = Entry(writer.path, visitor, seconds, run=(run := writer.run.reopened()))
        future = SCHEDULER.train(
            entry.job,
            train_for_another,
            writer.path,
            writer.plan,
            may_run_here=True,
            **needs(run.settings),
        )
        self._add(entry, partial(_follow_run, writer, future))
        return run

    def _add(self, entry: Entry, follow: Callable[[], None]) -> None:
        self.failures.pop(entry.path, None)
        self._entries.append(entry)
        threading.Thread(target=self._follow, args=[entry, follow], daemon=True).start()
        if not entry.visitor.is_host:
            threading.Thread(target=_hold_to_time, args=[entry], daemon=True).start()

    def _follow(self, entry: Entry, follow: Callable[[], None]) -> None:
        try:
            follow()
        except Exception as error:
            self.failures[entry.path] = f"Training failed. {explained(error)}"
            if not isinstance(error, LabError | OSError):
                logging.getLogger(__name__).exception("The job in %s failed.", entry.path)
        finally:
            with self._lock:
                self._entries.remove(entry)
            entry.has_ended.set()


def _follow_run(writer: RunWriter, future: Future[None]) -> None:
    with closing(writer):
        try:
            future.result()
        except CancelledError:
            with suppress(OSError):  # on a full disk it reads as interrupted
                writer.end("stopped")


def _follow_study(claim: StudyClaim, entry: Entry, futures: Futures) -> None:
    with closing(claim):
        claim.follow(entry.job, futures)
    if entry.is_withdrawn and entry.waits:
        claim.cancel()


def _hold_to_time(entry: Entry) -> None:
    """An estimate can be wrong, so the clock holds a visitor's job to its limit too."""
    while not entry.has_ended.wait(LOOK_SECONDS):
        if entry.job.started and time.monotonic() - entry.job.started > 60 * MAX_JOB_MINUTES:
            SCHEDULER.stop(entry.job)
