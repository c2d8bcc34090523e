"""Writing a run: the lock, the logs and the checkpoints."""

import csv
import io
import json
import os
import uuid
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, suppress
from typing import Any

import safetensors.numpy
from filelock import BaseFileLock

from walkerlab.critic import Critic
from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.runs import logs, records
from walkerlab.runs.actors import parse_actor
from walkerlab.runs.files import write_atomically, write_record
from walkerlab.runs.locks import claim
from walkerlab.runs.records import ACTORS, CRITICS, REPLAY, STATES, Checkpoint, Status, tensor_file
from walkerlab.runs.run import Run, reading


class RunWriter:
    """The sole right to change a run, until `close`. Nothing written counts until `commit`."""

    def __init__(self, run: Run, lock: BaseFileLock | None) -> None:
        """Without a lock, it writes for the process that holds one."""
        self.run, self.path, self.lock = run, run.path, lock
        self.committed = run.checkpoint
        self.plan = run.checkpoint.plan  # to train by; a longer one is stored once training begins
        self.has_committed = False
        self.unwritten = {name: io.StringIO() for name in records.LOG_COLUMNS}
        self.columns = {name: list(columns) for name, columns in records.LOG_COLUMNS.items()}

    def committed_logs(self) -> dict[str, bytes]:
        """Each log's file as it should be, without the rows that came after the last checkpoint."""
        saved, files = self.committed.model_copy(update={"status": "queued"}), {}
        for name in records.LOG_COLUMNS:
            files[name] = logs.header(name)
            if saved.sittings:
                with reading(self.path):
                    data = logs.log_bytes(self.path, name, saved)
                    log = logs.parse_log(name, data, saved, self.run.settings.task)
                files[name] = logs.encode_log(log)
        return files

    def rewind(self, committed_logs: dict[str, bytes]) -> None:
        """Go back to the last checkpoint, in today's format. This is training's first change."""
        for draft in self.path.glob("*.draft"):
            draft.unlink(missing_ok=True)
        identity_file = self.path / records.IDENTITY_FILE
        if json.loads(identity_file.read_bytes())["format"] < records.FORMAT:
            write_record(identity_file, Run.open(self.path).identity)
        for name, data in committed_logs.items():
            if (file := self.path / logs.log_file(name)).read_bytes() != data:
                write_atomically(file, data)
            self.columns[name] = next(csv.reader(io.StringIO(data.decode())))

    def log(self, name: str, row: Mapping[str, Any]) -> None:
        """A name that is new, such as an agent's own metric, gets a column."""
        if new := [column for column in row if column not in self.columns[name]]:
            with suppress(PermissionError):  # while the log is locked, that value is left out
                file = self.path / logs.log_file(name)
                with file.open("r+b") as opened:
                    header, rows = opened.readline().rstrip(), opened.read()
                write_atomically(file, b",".join([header, *map(str.encode, new)]) + b"\n" + rows)
                self.columns[name] += new
        values = [row.get(column, "") for column in self.columns[name]]
        csv.writer(self.unwritten[name], lineterminator="\n").writerow(values)

    def flush(self, durably: bool = False) -> None:
        """Rows wait while a log is locked, as it is on Windows when Excel has it open."""
        for name, rows in self.unwritten.items():
            with suppress(PermissionError), (self.path / logs.log_file(name)).open("ab") as file:
                file.write(rows.getvalue().encode())
                file.flush()
                if durably:
                    os.fsync(file.fileno())
                self.unwritten[name] = io.StringIO()

    def save_actor(self, policy: Policy) -> str:
        path = self.path / tensor_file(ACTORS, policy.digest)
        if not path.exists():
            write_atomically(path, policy.to_bytes())
        return policy.digest

    def save_critic(self, critic: Critic) -> str:
        write_atomically(self.path / tensor_file(CRITICS, critic.digest), critic.to_bytes())
        return critic.digest

    def save_state(self, arrays: dict[str, Array]) -> str:
        stem = uuid.uuid4().hex[:16]
        write_atomically(self.path / tensor_file(STATES, stem), safetensors.numpy.save(arrays))
        return stem

    def save_replay(self, first: int, rows: Array) -> None:
        data = safetensors.numpy.save({"rows": rows})
        write_atomically(self.path / tensor_file(REPLAY, first), data)

    def load_parent_actor(self) -> Policy | None:
        if not (parent := self.run.identity.parent):
            return None
        data = (self.path / records.PARENT_FILE).read_bytes()
        return parse_actor(data, parent.actor, self.run.settings.world)

    def load_state(self, stem: str) -> dict[str, Array]:
        return safetensors.numpy.load((self.path / tensor_file(STATES, stem)).read_bytes())

    def load_replay(self) -> Iterator[tuple[int, Array]]:
        for first, end in self.committed.replay:
            name = tensor_file(REPLAY, first)
            rows = safetensors.numpy.load((self.path / name).read_bytes())["rows"]
            if len(rows) != end - first:
                raise ValueError(f"{name} is not the one that checkpoint.json names")
            yield first, rows

    def commit(self, checkpoint: Checkpoint) -> None:
        self.flush(durably=True)
        waiting = {name: rows.getvalue() for name, rows in self.unwritten.items()}
        checkpoint.waiting_rows = {name: rows for name, rows in waiting.items() if rows}
        # A page that has just read the old manifest may still open its actors.
        wanted = self.committed.actor_files() | checkpoint.actor_files() | checkpoint.resume_files()
        wanted |= self.committed.critic_files() | checkpoint.critic_files()
        self._replace_manifest(checkpoint)
        self.has_committed = True
        self._unmark_queued()
        for folder in (ACTORS, CRITICS, STATES, REPLAY):
            for file in self.path.glob(f"{folder}/*"):
                if f"{folder}/{file.name}" not in wanted:
                    with suppress(PermissionError):  # open on Windows: the next commit gets it
                        file.unlink()

    def mark_queued(self) -> None:
        (self.path / records.QUEUED_FILE).touch()

    def end(self, status: Status, message: str = "") -> None:
        """Keep the last checkpoint. A resumed run that never got going stays just as it was."""
        if self.has_committed or not self.committed.sittings:
            update = {"status": status, "message": message}
            self._replace_manifest(self.committed.model_copy(update=update))

    def close(self) -> None:
        if self.lock:
            self._unmark_queued()
            self.lock.release()

    def _unmark_queued(self) -> None:
        with suppress(OSError):  # it means nothing without the lock
            (self.path / records.QUEUED_FILE).unlink()

    def _replace_manifest(self, checkpoint: Checkpoint) -> None:
        write_record(self.path / records.CHECKPOINT_FILE, checkpoint)
        self.committed = checkpoint.model_copy(deep=True)


def open_for_writing(run: Run) -> RunWriter:
    lock = claim(run.reopened().path, f"{run.name} is queued or training; stop it first.")
    with ExitStack() as on_error:
        on_error.callback(lock.release)
        writer = RunWriter(run.reopened(), lock)  # now that nobody else can change it
        on_error.pop_all()
    return writer
