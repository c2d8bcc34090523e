"""The folder of runs, seen together with the shipped examples."""

import difflib
import os
import platform
import shutil
import uuid
from contextlib import closing
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from walkerlab.errors import LabError
from walkerlab.paths import EXAMPLES, SHIPPED_STUDIES
from walkerlab.policy import Policy
from walkerlab.runs import records
from walkerlab.runs.files import write_record
from walkerlab.runs.names import checked_name, default_name, free_name, slug
from walkerlab.runs.plan import Plan
from walkerlab.runs.portable import Files, write_copy
from walkerlab.runs.run import Run
from walkerlab.runs.writer import RunWriter
from walkerlab.settings import Settings

RECORDED_PACKAGES = ("walkerlab", "torch", "numpy", "envpool", "gymnasium", "box2d")

RunLike = Run | str | Path
Folder = str | Path | None


class Store:
    def __init__(self, folder: Folder = None) -> None:
        folder = folder or os.environ.get("WALKERLAB_RUNS") or Path("checkpoints", "runs")
        self.folder = Path(folder).expanduser().resolve()

    def scan(self) -> tuple[list[Run], list[str]]:
        """The user's runs, newest first, then the shipped; and why any folder did not open."""
        runs, problems = [], []
        for folder in {self.folder, EXAMPLES, *SHIPPED_STUDIES.glob("*")}:
            for file in folder.glob(f"*/{records.IDENTITY_FILE}"):
                try:
                    runs.append(Run.open(file.parent))
                except LabError as error:
                    problems.append(str(error))
        own = [run for run in runs if not run.is_example]
        examples = [run for run in runs if run.is_example]
        own.sort(key=lambda run: run.identity.created, reverse=True)
        examples.sort(key=lambda run: (run.path.parent, run.identity.colour))
        return own + examples, problems

    def runs(self) -> list[Run]:
        return self.scan()[0]

    def find(self, wanted: RunLike) -> Run:
        """A run by its name, its id or its folder, read afresh."""
        if isinstance(wanted, Run):
            return Run.open(wanted.path)
        runs = self.runs()
        for run in runs:
            if wanted in (run.name, run.id):
                return run
        for folder in (Path(wanted), self.folder / wanted):
            if os.path.isfile(folder / records.IDENTITY_FILE):
                return Run.open(folder)
        nearest = difflib.get_close_matches(str(wanted), [run.name for run in runs], n=1)
        hint = f"; did you mean {nearest[0]!r}?" if nearest else "; `walkerlab list` shows them."
        raise LabError(f"No run is called {str(wanted)!r} in {self.folder}{hint}")

    def create(self, settings: Settings, name: str | None = None) -> RunWriter:
        """A new, queued run. A taken name gets a number, and so overwrites nothing."""
        name = checked_name(default_name(settings) if name is None else name)
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._naming():
            runs = self.runs()
            identity = records.Identity(
                id=uuid.uuid4().hex[:12],
                name=free_name(name, {run.name for run in runs}),
                created=datetime.now(UTC),
                colour=max((run.identity.colour for run in runs), default=-1) + 1,
                settings=settings.used(),
                versions={"python": platform.python_version()}
                | {package: version(package) for package in RECORDED_PACKAGES},
            )
            path = self.folder / f"{slug(identity.name)}-{identity.id}"
            path.mkdir()
            writer = RunWriter(path, records.Checkpoint(plan=Plan.of(settings)))
            writer.rewind()
            writer.commit(writer.committed)
            write_record(path / records.IDENTITY_FILE, identity)  # only now is it listed
        return writer

    def adopt(self, files: Files) -> Run:
        """Take in a run that was trained elsewhere."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._naming():
            runs = self.runs()
            identity = records.Identity.model_validate_json(files[records.IDENTITY_FILE])
            identity.name = free_name(identity.name, {run.name for run in runs})
            identity.colour = max((run.identity.colour for run in runs), default=-1) + 1
            return write_copy(files, self.folder / f"{slug(identity.name)}-{identity.id}", identity)

    def rename(self, run: Run, name: str) -> None:
        _refuse_example(run, "renamed")
        name = checked_name(name)
        with self._naming():
            if any(other.name == name and other.id != run.id for other in self.runs()):
                raise LabError(f"Another run is already called {name!r}.")
            renamed = run.identity.model_copy(update={"name": name})
            write_record(run.path / records.IDENTITY_FILE, renamed)

    def delete(self, run: Run) -> None:
        _refuse_example(run, "deleted")
        with closing(RunWriter(run.path)):
            (run.path / records.IDENTITY_FILE).unlink()
        shutil.rmtree(run.path)

    def _naming(self) -> FileLock:
        return FileLock(self.folder / ".names.lock")


def load_policy(run: RunLike, actor: str | int = "best", *, runs_dir: Folder = None) -> Policy:
    """A run's best actor, its "latest", or the snapshot taken at a given step."""
    return Store(runs_dir).find(run).policy(actor)


def _refuse_example(run: Run, done: str) -> None:
    if run.is_example:
        raise LabError(f"{run.name} is a shipped example, which cannot be {done}.")
