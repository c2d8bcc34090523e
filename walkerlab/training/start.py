"""Starting and resuming runs. Checks come first, and torch is imported only once they pass."""

import signal
import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from walkerlab.errors import LabError
from walkerlab.runs.actors import check_actor
from walkerlab.runs.own_code import permit
from walkerlab.runs.plan import Plan
from walkerlab.runs.run import Run, reading
from walkerlab.runs.store import Folder, RunLike, Store
from walkerlab.runs.writer import RunWriter, open_for_writing
from walkerlab.scheduling.machine import usable_memory
from walkerlab.scheduling.scheduler import SCHEDULER
from walkerlab.settings import Settings
from walkerlab.settings.about import ADOPTED
from walkerlab.training.duration import steps_left, too_short_to_learn
from walkerlab.training.helpers import Helpers
from walkerlab.training.memory import refuse_beyond
from walkerlab.training.parents import refuse_misfit, settings_after
from walkerlab.training.progress import Observer


def train(
    settings: Settings | None = None,
    name: str | None = None,
    *,
    parent: RunLike | None = None,
    progress: Observer | None = None,
    runs_dir: Folder = None,
) -> Run:
    """Train a new run, from the best actor of `parent` if given. Ctrl+C saves it first."""
    store = Store(runs_dir)
    found = None if parent is None else store.find(parent)
    settings = settings or (settings_after(found) if found else Settings())
    if warning := too_short_to_learn(settings):
        warnings.warn(warning, stacklevel=2)
    return train_claimed(claim_new(store, settings, name, found), observer=progress)


def resume(
    run: RunLike,
    *,
    steps: int | None = None,
    episodes: int | None = None,
    minutes: float | None = None,
    progress: Observer | None = None,
    runs_dir: Folder = None,
) -> Run:
    """Go on toward the run's budget or, given one, for that much more."""
    found = Store(runs_dir).find(run)
    return train_claimed(
        claim_again(found, steps=steps, episodes=episodes, minutes=minutes), observer=progress
    )


def check_machine(settings: Settings) -> None:
    """Refuse settings that this machine cannot train or score."""
    if settings.algo == ADOPTED:
        raise LabError("An adopted policy was trained by another tool, which the lab cannot run.")
    refuse_beyond(settings, usable_memory(), "this machine can spare")
    if settings.device in ("cuda", "mps"):
        from walkerlab.agents.device import choose_device

        choose_device(settings.algorithm)  # refuses one that this machine lacks


def claim_new(
    store: Store, settings: Settings, name: str | None, parent: Run | None = None, **labels: Any
) -> RunWriter:
    check_machine(settings)
    if parent:
        refuse_misfit(parent, settings)
    permit(settings.code, store.folder)
    return store.create(settings, name, parent, **labels)


def claim_again(run: Run, **budget: float | None) -> RunWriter:
    """Checks all that can be checked without torch, and changes nothing that was stored."""
    run = run.reopened()
    run.refuse_if_damaged()
    if not run.can_resume:
        raise LabError(f"{run.name} holds only logs and actors, so it cannot resume.")
    check_machine(run.settings)
    permit(run.settings.code, run.path.parent)
    budget = {unit: amount for unit, amount in budget.items() if amount is not None}
    more = run.settings.changed(**budget) if budget else None
    writer = open_for_writing(run)
    with ExitStack() as on_error:
        on_error.callback(writer.close)
        saved = writer.committed
        if more is None and saved.status == "finished":
            raise LabError(
                f"{run.name} has finished. Say how many more steps, episodes or minutes."
            )
        with reading(run.path):
            for name in saved.resume_files():
                (run.path / name).stat()
            for name in saved.actor_files():
                check_actor(run.stored_actor(Path(name).stem), run.settings)
        if more:
            writer.plan = saved.plan.extended(run.settings, saved.counters, more)
        writer.mark_queued()
        on_error.pop_all()
    return writer


def train_claimed(
    writer: RunWriter,
    stop: threading.Event | None = None,
    observer: Observer | None = None,
    cores: int | None = None,
) -> Run:
    """Train a claimed run in this thread until its budget is spent or `stop` is set."""
    stop = stop or threading.Event()
    settings, sitting = writer.run.settings, writer.committed.sittings + 1
    cores = cores or 1 + SCHEDULER.cores_to_spare()
    steps = steps_left(settings, writer.plan, writer.committed.counters)
    with (
        closing(writer),
        interrupt_sets(stop),
        closing(Helpers(settings, sitting, cores, steps)) as helpers,
    ):
        from walkerlab.training.loop import run_to_end

        run_to_end(writer, stop, observer, helpers)
    return writer.run.reopened()


def train_for_another(stop: threading.Event, path: Path, plan: Plan) -> None:
    """The scheduler's task for a run. Whoever queued it holds its lock."""
    writer = RunWriter(Run.open(path), lock=None)
    writer.plan = plan
    train_claimed(writer, stop)


@contextmanager
def interrupt_sets(stop: threading.Event) -> Iterator[None]:
    """Hold Ctrl+C back until the loop has saved, so that it never lands inside an update."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupted = threading.Event()

    def interrupt(*_: object) -> None:
        interrupted.set()
        stop.set()

    previous = signal.signal(signal.SIGINT, interrupt)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if interrupted.is_set():
        raise KeyboardInterrupt
