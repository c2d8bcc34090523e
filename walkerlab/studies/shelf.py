"""Studies on the disk. A study names no runs: they are found by their settings."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, Timeout

from walkerlab.errors import LabError
from walkerlab.paths import SHIPPED_STUDIES
from walkerlab.runs.files import write_record
from walkerlab.runs.names import slug
from walkerlab.runs.plan import Plan
from walkerlab.runs.run import Run, lock_of
from walkerlab.runs.store import Store
from walkerlab.settings import Settings
from walkerlab.studies.study import FORMAT, Study

STUDIES, STUDY_FILE = "studies", "study.json"


@dataclass(frozen=True)
class Shelved:
    """A study's folder. A shipped one holds its runs too; the user's runs are in their store."""

    path: Path
    study: Study

    @classmethod
    def open(cls, path: Path) -> "Shelved":
        return cls(path, parse_study((path / STUDY_FILE).read_bytes(), str(path)))

    @property
    def is_shipped(self) -> bool:
        return self.path.parent == SHIPPED_STUDIES

    @property
    def lock(self) -> BaseFileLock:
        """Held for as long as the study is queued or running."""
        return lock_of(self.path)

    @property
    def is_active(self) -> bool:
        return not self.is_shipped and is_held(self.path)

    def runs(self, every_run: Iterable[Run]) -> list[Run | None]:
        """The run that fills each of the study's slots, if any does."""
        home = self.path if self.is_shipped else self.path.parent.parent
        fitting: dict[Settings, Run] = {}
        for run in sorted(every_run, key=lambda run: (run.has_ended, run.is_active)):
            extended = run.checkpoint.plan != Plan.of(run.settings)
            if run.path.parent == home and not extended and (run.has_ended or run.can_resume):
                fitting[run.settings] = run
        return [fitting.get(slot.settings) for slot in self.study.slots]

    def save(self) -> None:
        write_record(self.path / STUDY_FILE, self.study)


def is_held(path: Path) -> bool:
    try:
        with lock_of(path).acquire(timeout=0):
            return False
    except Timeout:
        return True


def parse_study(data: bytes, origin: str) -> Study:
    try:
        stored = json.loads(data)
        if stored["format"] > FORMAT:
            raise LabError(f"{origin} was made by a newer walkerlab; upgrade to open it.")
        return Study.model_validate(stored)
    except (ValueError, LookupError, TypeError, RecursionError) as error:
        cause = str(error).splitlines()[0]
        raise LabError(f"{origin} is damaged or is not a study: {cause}") from error


def shelve(store: Store, study: Study) -> Shelved:
    """Its place among the user's studies. The same study always has the same place."""
    shelved = Shelved(store.folder / STUDIES / f"{slug(study.name)}-{study.id}", study)
    if not (shelved.path / STUDY_FILE).exists():
        shelved.path.mkdir(parents=True, exist_ok=True)
        shelved.save()
    return shelved


def scan_studies(store: Store) -> tuple[list[Shelved], list[str]]:
    """The user's studies, newest first, then the shipped; and why any did not open."""
    own = sorted(store.folder.glob(f"{STUDIES}/*/{STUDY_FILE}"), key=lambda f: -f.stat().st_mtime)
    studies, problems = [], []
    for file in [*own, *sorted(SHIPPED_STUDIES.glob(f"*/{STUDY_FILE}"))]:
        try:
            studies.append(Shelved.open(file.parent))
        except (LabError, OSError) as error:
            problems.append(str(error))
    return studies, problems
