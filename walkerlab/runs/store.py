"""The folder of runs, seen together with the shipped ones."""

import difflib
import hashlib
import os
import platform
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from filelock import FileLock

from walkerlab.errors import LabError
from walkerlab.paths import EXAMPLES, SHIPPED_STUDIES
from walkerlab.policy import Policy
from walkerlab.runs import logs
from walkerlab.runs.files import move, write_atomically, write_record
from walkerlab.runs.locks import claim
from walkerlab.runs.names import checked_name, checked_notes, default_name, free_name, slug
from walkerlab.runs.plan import Plan
from walkerlab.runs.portable import Files, write_copy
from walkerlab.runs.records import (
    ACTIVE,
    BINNED_FILE,
    CHECKPOINT_FILE,
    IDENTITY_FILE,
    LOG_COLUMNS,
    PARENT_FILE,
    Checkpoint,
    Identity,
    Parent,
)
from walkerlab.runs.run import Run, stamp_of
from walkerlab.runs.writer import RunWriter, open_for_writing
from walkerlab.settings import Settings

BOX2D = "box2d-py" if sys.version_info >= (3, 14) else "box2d"  # as Gymnasium chooses
RECORDED_PACKAGES = ("walkerlab", "torch", "numpy", "gymnasium", BOX2D, "mujoco")

RunLike = Run | str | Path
Folder = str | Path | None


class Store:
    def __init__(self, folder: Folder = None) -> None:
        folder = folder or os.environ.get("WALKERLAB_RUNS") or Path("checkpoints", "runs")
        self.folder = Path(folder).expanduser().resolve()
        nearest = next(path for path in [self.folder, *self.folder.parents] if os.path.exists(path))
        if not nearest.is_dir():
            raise LabError(
                f"Runs cannot be kept in {self.folder}, because {nearest} is a file. "
                "Give WALKERLAB_RUNS or --runs-dir a folder."
            )

    def scan(self) -> tuple[list[Run], list[str]]:
        """The user's runs, newest first, then the shipped; and what is wrong with any folder."""
        runs, _, problems = self._open_all()
        return runs, problems

    def runs(self) -> list[Run]:
        return self.scan()[0]

    def binned(self) -> list[Run]:
        return self._open_all()[1]

    def find(self, wanted: RunLike) -> Run:
        """A run by its name, its id or its folder, read afresh."""
        if isinstance(wanted, Run):
            return wanted.reopened()
        runs, problems = self.scan()
        for run in runs:
            if wanted in (run.name, run.id):
                return run.reopened()
        for folder in (Path(wanted), self.folder / wanted):
            if os.path.isfile(folder / IDENTITY_FILE):
                return Run.open(folder)
        for problem in problems:
            if problem.startswith(f"{self.folder / slug(str(wanted))}-"):
                raise LabError(problem)
        nearest = difflib.get_close_matches(str(wanted), [run.name for run in runs], n=1)
        hint = f"; did you mean {nearest[0]!r}?" if nearest else "; `walkerlab list` shows them."
        raise LabError(f"No run is called {str(wanted)!r} in {self.folder}{hint}")

    def create(
        self, settings: Settings, name: str | None = None, parent: Run | None = None, **labels: Any
    ) -> RunWriter:
        """A new, queued run. `labels` are further fields of its Identity."""
        first_actor = parent and parent.policy()
        identity = Identity(
            id=_new_id(),
            name=checked_name(default_name(settings) if name is None else name),
            created=datetime.now(UTC),
            colour=0,
            settings=settings.used(),
            versions={"python": platform.python_version()}
            | {package: version(package) for package in RECORDED_PACKAGES},
            parent=_as_parent(parent) if parent else None,
            **labels,
        )
        with self._new_folders([identity]) as (path,):
            if first_actor:
                write_atomically(path / PARENT_FILE, first_actor.to_bytes())
            for log in LOG_COLUMNS:
                write_atomically(path / logs.log_file(log), logs.header(log))
            checkpoint = Checkpoint(plan=Plan.of(settings), updates=0)
            write_record(path / CHECKPOINT_FILE, checkpoint)
            lock = claim(path, f"{path} is in use.")
            write_record(path / IDENTITY_FILE, identity)  # only now is it listed
        return RunWriter(Run.open(path), lock)

    def adopt(self, *arrivals: Files) -> list[Run]:
        """Take in runs that were trained elsewhere: all of them or, on any error, none."""
        identities = [Identity.model_validate_json(files[IDENTITY_FILE]) for files in arrivals]
        for identity in identities:
            identity.id = _new_id()
        with self._new_folders(identities) as paths:
            return list(map(write_copy, arrivals, paths, identities))

    def rename(self, run: Run, name: str, notes: str | None = None) -> None:
        _refuse_example(run, "renamed")
        changes = {"name": checked_name(name)}
        if notes is not None:
            changes["notes"] = checked_notes(notes)
        with self._naming():
            run, runs = run.reopened(), self.runs()
            if name != run.name and name in {other.name for other in runs}:
                raise LabError(f"Another run is already called {name!r}.")
            write_record(run.path / IDENTITY_FILE, run.identity.model_copy(update=changes))
            for child in runs:
                if (parent := child.identity.parent) and parent.id == run.id:
                    renamed = {"parent": parent.model_copy(update={"name": name})}
                    identity = child.identity.model_copy(update=renamed)
                    write_record(child.path / IDENTITY_FILE, identity)

    def delete(self, run: Run) -> None:
        """Move it to the bin."""
        _refuse_example(run, "deleted")
        with self._naming(), closing(open_for_writing(run)):
            move(run.path / IDENTITY_FILE, run.path / BINNED_FILE)

    def restore(self, run: Run) -> Run:
        with self._naming():
            if not (run.path / BINNED_FILE).exists():
                raise LabError(f"{run.name} is no longer in the bin.")
            identity = Run.open(run.path, BINNED_FILE).identity
            identity.name = free_name(identity.name, {other.name for other in self.runs()})
            write_record(run.path / BINNED_FILE, identity)
            move(run.path / BINNED_FILE, run.path / IDENTITY_FILE)
        return run.reopened()

    def erase(self, run: Run) -> None:
        """Remove a run from the disk, if it is still in the bin."""
        with self._naming():
            if (run.path / BINNED_FILE).exists():
                (run.path / BINNED_FILE).unlink()
                shutil.rmtree(run.path)

    def _open_all(self) -> tuple[list[Run], list[Run], list[str]]:
        """The runs, the runs in the bin, and the problems."""
        own, problems = _open_each([self.folder], IDENTITY_FILE)
        shipped, shipped_problems = _shipped()
        runs = [run for run in own if not run.is_example] + shipped
        problems += shipped_problems + [r.checkpoint.message for r in runs if r.status == "damaged"]
        distinct = _with_distinct_ids(runs + _open_each([self.folder], BINNED_FILE)[0])
        return distinct[: len(runs)], distinct[len(runs) :], problems

    @contextmanager
    def _new_folders(self, identities: list[Identity]) -> Iterator[list[Path]]:
        """Gives each a colour and a free name, so that nothing is overwritten."""
        self.folder.mkdir(parents=True, exist_ok=True)
        paths: list[Path] = []
        with self._naming():
            runs = self.runs()
            taken = {run.name for run in runs}
            colours = [run.identity.colour for run in runs if not run.is_in_shipped_study]
            try:
                for colour, identity in enumerate(identities, max(colours, default=-1) + 1):
                    identity.name, identity.colour = free_name(identity.name, taken), colour
                    taken.add(identity.name)
                    (path := self.folder / f"{slug(identity.name)}-{identity.id}").mkdir()
                    paths.append(path)
                yield paths
            except BaseException:
                for path in paths:
                    shutil.rmtree(path, ignore_errors=True)
                raise

    def _naming(self) -> FileLock:
        return FileLock(self.folder / ".names.lock")


def load_policy(run: RunLike, actor: str | int = "best", *, runs_dir: Folder = None) -> Policy:
    """A run's best actor, its "latest", or the snapshot taken at a given step."""
    return Store(runs_dir).find(run).policy(actor)


@cache
def _shipped() -> tuple[list[Run], list[str]]:
    """Read once, as nothing changes them."""
    runs, problems = _open_each([EXAMPLES, *SHIPPED_STUDIES.glob("*")], IDENTITY_FILE)
    return sorted(runs, key=lambda run: (run.path.parent, run.identity.colour)), problems


def _open_each(folders: Iterable[Path], identity_file: str) -> tuple[list[Run], list[str]]:
    runs, problems = [], []
    for file in (file for folder in folders for file in folder.glob(f"*/{identity_file}")):
        try:
            run = _opened(file, stamp_of(file.parent))
            may_change = run.status in (*ACTIVE, "interrupted", "damaged")  # with no file changing
            runs.append(Run.open(run.path, identity_file) if may_change else run)
        except LabError as error:
            problems.append(str(error))
    return sorted(runs, key=lambda run: run.identity.created, reverse=True), problems


def _with_distinct_ids(runs: list[Run]) -> list[Run]:
    """A folder that was copied by hand gets an id of its own, made from the folder's name."""

    def likeness_to_a_copy(run: Run) -> tuple[bool, bool, int, str]:
        name = run.path.name
        return not run.is_example, not name.endswith(run.id), len(name), name

    if len({run.id for run in runs}) == len(runs):
        return runs
    originals = {run.id: run for run in sorted(runs, key=likeness_to_a_copy, reverse=True)}
    return [
        run
        if originals[run.id] is run
        else replace(run, id=hashlib.sha256(os.fsencode(run.path.name)).hexdigest()[:12])
        for run in runs
    ]


@lru_cache(maxsize=4096)
def _opened(identity_file: Path, _stamp: object) -> Run:
    return Run.open(identity_file.parent, identity_file.name)


def _as_parent(run: Run) -> Parent:
    return Parent(id=run.id, name=run.name, actor=run.actor_digest(), seconds=run.total_seconds)


def _new_id() -> str:
    return uuid.uuid4().hex[:12]


def _refuse_example(run: Run, done: str) -> None:
    if run.is_example:
        raise LabError(f"{run.name} is a shipped example, which cannot be {done}.")
