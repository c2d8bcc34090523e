"""The folder of runs, seen together with the shipped examples."""

import difflib
import itertools
import os
import platform
import re
import shutil
import unicodedata
import uuid
from contextlib import closing
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from filelock import FileLock

from walkerlab.errors import LabError
from walkerlab.paths import EXAMPLES
from walkerlab.policy import Policy
from walkerlab.runs import records
from walkerlab.runs.files import write_record
from walkerlab.runs.plan import Plan
from walkerlab.runs.run import Run
from walkerlab.runs.writer import RunWriter
from walkerlab.settings import Settings

MAX_NAME_LENGTH = 80
RECORDED_PACKAGES = ("walkerlab", "torch", "numpy", "envpool", "gymnasium", "box2d")

RunLike = Run | str | Path
Folder = str | Path | None


class Store:
    def __init__(self, folder: Folder = None) -> None:
        folder = folder or os.environ.get("WALKERLAB_RUNS") or Path("checkpoints", "runs")
        self.folder = Path(folder).expanduser().resolve()

    def scan(self) -> tuple[list[Run], list[str]]:
        """The user's runs, newest first, then the examples; and why any folder did not open."""
        runs, problems = [], []
        for folder in {self.folder, EXAMPLES}:
            for file in folder.glob(f"*/{records.IDENTITY_FILE}"):
                try:
                    runs.append(Run.open(file.parent))
                except LabError as error:
                    problems.append(str(error))
        own = [run for run in runs if not run.is_example]
        examples = [run for run in runs if run.is_example]
        own.sort(key=lambda run: run.identity.created, reverse=True)
        return own + sorted(examples, key=lambda run: run.identity.colour), problems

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
        name = _checked_name(_default_name(settings) if name is None else name)
        self.folder.mkdir(parents=True, exist_ok=True)
        with self._naming():
            runs = self.runs()
            taken = {run.name for run in runs}
            numbered = itertools.chain([name], (f"{name}-{n}" for n in itertools.count(2)))
            identity = records.Identity(
                id=uuid.uuid4().hex[:12],
                name=next(candidate for candidate in numbered if candidate not in taken),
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

    def rename(self, run: Run, name: str) -> None:
        _refuse_example(run, "renamed")
        name = _checked_name(name)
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


def slug(name: str) -> str:
    """A form of a name that is safe in a file name on any system."""
    return re.sub(r"[^\w.]+", "-", name)[:40].strip("-.") or "run"


def _default_name(settings: Settings) -> str:
    words: list[str] = [settings.algo, *[settings.preset] * (settings.preset != "quick")]
    if settings.uses("noise_std"):
        words.append(f"{settings.noise_schedule}{settings.noise_std:g}")
    return "-".join([*words, f"seed{settings.seed}"])


def _checked_name(name: str) -> str:
    unprintable = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    if unprintable or not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise LabError(f"name must be one line of 1 to {MAX_NAME_LENGTH} characters.")
    return name


def _refuse_example(run: Run, done: str) -> None:
    if run.is_example:
        raise LabError(f"{run.name} is a shipped example, which cannot be {done}.")
