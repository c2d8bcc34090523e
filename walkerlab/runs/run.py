"""Reading a run."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import ValidationError
from safetensors import SafetensorError

from walkerlab.critic import Critic
from walkerlab.display import Displayed
from walkerlab.errors import LabError
from walkerlab.paths import EXAMPLES, SHIPPED_STUDIES
from walkerlab.policy import Policy
from walkerlab.runs import logs, records
from walkerlab.runs.actors import parse_actor, parse_critic
from walkerlab.runs.locks import is_held
from walkerlab.runs.migrations import parse_identity
from walkerlab.runs.plan import Counters, Plan
from walkerlab.runs.records import ACTIVE, Checkpoint, Evaluation, Identity, Status
from walkerlab.settings import Settings
from walkerlab.settings.about import ADOPTED

if TYPE_CHECKING:
    import pandas as pd

STAMPED = (
    *(records.IDENTITY_FILE, records.BINNED_FILE, records.CHECKPOINT_FILE, records.QUEUED_FILE),
    *(records.ACTORS, records.SCORES, *map(logs.log_file, records.LOG_COLUMNS)),
)
DAMAGE = (
    *(OSError, ValueError, LookupError, TypeError, AttributeError),
    *(OverflowError, RecursionError, SafetensorError),
)


@dataclass(frozen=True, repr=False)
class Run(Displayed):
    """A run's folder as it was when opened. `reopened` reads it again."""

    path: Path
    id: str  # that of its identity, unless its folder is a copy of another in the same store
    identity: Identity
    settings: Settings
    checkpoint: Checkpoint

    @classmethod
    def open(cls, path: Path, identity_file: str = records.IDENTITY_FILE) -> "Run":
        path = path.resolve()
        with reading(path):
            identity = parse_identity((path / identity_file).read_bytes(), path)
            settings = Settings.stored(identity.settings)
            return cls(path, identity.id, identity, settings, _checkpoint(path))

    def __repr__(self) -> str:
        s, done = self.settings, self.counters
        what = ", ".join(filter(None, [f"{s.algo.upper()} on the {s.task}", s.alterations]))
        return f"Run {self.name!r}: {what}; {self.condition}, {done.steps:,} steps"

    def reopened(self) -> "Run":
        if not (self.path / records.IDENTITY_FILE).exists():
            raise LabError(f"{self.name} has been deleted.")
        return replace(Run.open(self.path), id=self.id)

    @property
    def name(self) -> str:
        return self.identity.name

    @property
    def status(self) -> Status:
        return self.checkpoint.status

    @property
    def condition(self) -> str:
        """The status for people, which does not call a run finished if it learned nothing."""
        if self.status == "finished" and self.checkpoint.updates == 0:
            return "no update made"
        if self.status == "finished" and self.checkpoint.best == 0 and not self.is_adopted:
            return "never improved"
        return self.status

    @property
    def is_adopted(self) -> bool:
        return self.settings.algo == ADOPTED

    @property
    def is_active(self) -> bool:
        return self.status in ACTIVE

    @property
    def has_ended(self) -> bool:
        """Whether it went as far as its settings can take it."""
        return self.status in ("finished", "diverged")

    @cached_property
    def is_extended(self) -> bool:
        """Whether it was given more budget than its settings say."""
        plan, (unit, amount) = self.checkpoint.plan, self.settings.limit
        if unit == "minutes":
            return plan.clock != (0, 60 * amount)
        return plan != Plan.of(self.settings)

    @cached_property
    def is_example(self) -> bool:
        """Whether it is shipped with the lab, alone or in a study, and so read-only."""
        return self.path.parent == EXAMPLES or self.is_in_shipped_study

    @cached_property
    def is_in_shipped_study(self) -> bool:
        return self.path.parent.parent == SHIPPED_STUDIES

    @property
    def has_actor(self) -> bool:
        return self.checkpoint.latest_actor is not None

    @property
    def can_resume(self) -> bool:
        has_state = self.checkpoint.state is not None or not self.has_actor
        return has_state and not (self.is_example or self.is_adopted) and self.status != "damaged"

    @property
    def best(self) -> Evaluation | None:
        index = self.checkpoint.best
        return None if index is None else self.checkpoint.evaluations[index]

    @property
    def snapshots(self) -> list[Evaluation]:
        return [self.checkpoint.evaluations[index] for index in self.checkpoint.snapshots]

    @property
    def counters(self) -> Counters:
        """Steps, episodes and seconds so far: between checkpoints, from the log's last row."""
        if self.status != "running":
            return self.checkpoint.counters
        with reading(self.path):
            data = logs.log_bytes(self.path, "progress", self.checkpoint)
            earlier, _, last = data.rstrip().rpartition(b"\n")
            if not earlier:  # only the header
                return self.checkpoint.counters
            episodes, steps, seconds = last.split(b",")[:3]
            return Counters(episodes=int(episodes), steps=int(steps), seconds=float(seconds))

    @property
    def inherited_seconds(self) -> float:
        return self.identity.parent.seconds if self.identity.parent else 0.0

    @property
    def total_seconds(self) -> float:
        """The time to quote: its own training, and that of the runs that it started from."""
        return self.inherited_seconds + self.counters.seconds

    def actor_digest(self, actor: str | int = "best") -> str:
        """`actor` is "best", "latest", or the step count of a snapshot."""
        latest = self.checkpoint.latest_actor
        if latest is None:
            raise LabError(f"{self.name} has not saved an actor yet.")
        known: dict[str, str | None] = {"best": self.best.actor if self.best else latest}
        known |= {"latest": latest} | {str(shot.steps): shot.actor for shot in self.snapshots}
        if not (digest := known.get(str(actor))):
            raise LabError(f"actor must be one of {', '.join(known)}, not {actor}.")
        return digest

    def policy(self, actor: str | int = "best") -> Policy:
        return self.stored_actor(self.actor_digest(actor))

    def critic(self, actor: str | int = "best") -> Critic | None:
        """As it was when this actor was checked, if it was kept."""
        digest = self.actor_digest(actor)
        checks = [self.best] if actor == "best" and self.best else self.checkpoint.evaluations
        if not (stem := next((c.critic for c in checks if c.actor == digest), None)):
            return None
        with reading(self.path):
            data = (self.path / records.tensor_file(records.CRITICS, stem)).read_bytes()
            return parse_critic(data, stem, self.policy(actor), self.settings)

    def stored_actor(self, digest: str) -> Policy:
        with reading(self.path):
            data = (self.path / records.tensor_file(records.ACTORS, digest)).read_bytes()
            return parse_actor(data, digest, self.settings.world)

    def log(self, name: str = "episodes") -> "pd.DataFrame":
        """The "episodes" log, a row per training episode as it ended, or the "progress" log."""
        with reading(self.path):
            data = logs.log_bytes(self.path, name, self.checkpoint)
            return logs.without_notes(
                logs.parse_log(name, data, self.checkpoint, self.settings.task)
            )

    def timed_log(self, name: str = "episodes") -> "pd.DataFrame":
        """A log whose seconds include the parent's."""
        log = self.log(name)
        return log.assign(seconds=log["seconds"] + self.inherited_seconds)

    def refuse_if_damaged(self) -> None:
        if self.status == "damaged":
            raise LabError(self.checkpoint.message)


def stamp_of(folder: Path) -> tuple[object, ...]:
    """Something that changes whenever a run's folder does, for keeping what is made from it."""
    stamps = []
    for name in STAMPED:
        with suppress(OSError):
            found = os.stat(os.path.join(folder, name))
            stamps.append((name, found.st_ino, found.st_mtime_ns, found.st_size))
    return tuple(stamps)


@contextmanager
def reading(place: Path | str, kind: str = "run") -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        cause = (str(error).splitlines() or [type(error).__name__])[0]
        if isinstance(error, FileNotFoundError):
            cause = f"{Path(*Path(error.filename).parts[-2:]).as_posix()} is missing"
        if isinstance(error, ValidationError):
            first = error.errors()[0]
            cause = " ".join([*map(str, first["loc"]), first["msg"]])
        raise LabError(f"{place} is damaged or is not a {kind}: {cause}") from error


def _checkpoint(path: Path) -> Checkpoint:
    """The manifest, with the status that the lock and the other files give it."""

    def read() -> Checkpoint:
        return Checkpoint.model_validate_json((path / records.CHECKPOINT_FILE).read_bytes())

    if (path / records.QUEUED_FILE).exists() and is_held(path):
        return read().model_copy(update={"status": "queued", "message": ""})
    checkpoint = read()
    if checkpoint.status in ACTIVE:
        if is_held(path):
            return checkpoint
        checkpoint = read()  # it may have ended, or been claimed, since the first look
        if checkpoint.status in ACTIVE and is_held(path):
            return checkpoint
        if checkpoint.status in ACTIVE:
            checkpoint.status = "interrupted"
    try:
        with reading(path):
            logs.check_length(logs.log_bytes(path, "episodes", checkpoint), checkpoint)
            for name in checkpoint.actor_files():
                (path / name).stat()
    except LabError as error:
        checkpoint.status, checkpoint.message = "damaged", str(error)
    return checkpoint
