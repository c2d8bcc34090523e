"""Studies on the disk. A filled slot keeps its run; an empty one takes any that fits."""

import shutil
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import BaseFileLock

from walkerlab.errors import LabError
from walkerlab.paths import SHIPPED_STUDIES
from walkerlab.runs.files import write_record
from walkerlab.runs.locks import claim, is_held
from walkerlab.runs.migrations import parse_versioned, settings_1_to_2
from walkerlab.runs.names import slug
from walkerlab.runs.run import Run, reading
from walkerlab.runs.store import Store
from walkerlab.settings import Settings
from walkerlab.studies.results import study_score
from walkerlab.studies.study import FORMAT, Study

STUDIES, STUDY_FILE = "studies", "study.json"


@dataclass(frozen=True)
class StoredStudy:
    """A study's folder. A shipped one holds its runs too; the user's runs are in their store."""

    path: Path
    study: Study

    @classmethod
    def open(cls, path: Path) -> "StoredStudy":
        return cls(path, parse_study((path / STUDY_FILE).read_bytes(), path))

    @property
    def is_shipped(self) -> bool:
        return self.path.parent == SHIPPED_STUDIES

    @property
    def id(self) -> str:
        """Tells a shipped study from the user's rerun of it."""
        return f"shipped-{self.path.name}" if self.is_shipped else self.study.id

    @property
    def is_stored(self) -> bool:
        return (self.path / STUDY_FILE).exists()

    def claim(self) -> BaseFileLock:
        """The lock that is held for as long as the study is queued or running."""
        return claim(self.path, f"The study {self.study.title} is already queued or running.")

    @property
    def is_active(self) -> bool:
        return not self.is_shipped and self.is_stored and is_held(self.path)

    def runs(self, every_run: Iterable[Run]) -> list[Run | None]:
        """The run that fills each of the study's slots, if any does."""
        home = self.path if self.is_shipped else self.path.parent.parent
        fitting: dict[Settings, list[Run]] = defaultdict(list)
        for run in every_run:
            usable = (run.has_ended or run.can_resume) and not run.is_extended
            if run.path.parent == home and usable and not run.identity.parent:
                fitting[run.settings].append(run)
        return [
            _chosen(fitting[slot.settings], self.study.runs.get(slot.key))
            for slot in self.study.slots
        ]

    def keep(self, runs: Iterable[Run | None]) -> None:
        """Tie each slot that has a result to its run, so that no later arrival displaces it."""
        for slot, run in zip(self.study.slots, runs, strict=True):
            if run and study_score(run):
                self.study.runs[slot.key] = run.id
        self.save()

    def save(self) -> None:
        write_record(self.path / STUDY_FILE, self.study)

    def forget(self) -> None:
        """Its runs stay, so making the same study again brings its results back."""
        if self.is_stored:
            self.claim().release()
            shutil.rmtree(self.path)


def _chosen(fitting: list[Run], kept_id: str | None) -> Run | None:
    def merit(run: Run) -> tuple[object, ...]:
        is_local, age = not run.identity.origin, -run.identity.created.timestamp()
        return (
            run.id == kept_id,
            bool(study_score(run)),
            run.has_ended,
            is_local,
            run.is_active,
            age,
        )

    return max(fitting, key=merit, default=None)


def parse_study(data: bytes, place: Path | str) -> Study:
    with reading(place, "study"):
        stored = parse_versioned(data, FORMAT, place)
        if stored["format"] == 1:
            stored["format"] = 2
            for group in stored["groups"]:
                group["settings"] = settings_1_to_2(group["settings"])
        return Study.model_validate(stored)


def place_of(store: Store, study: Study) -> StoredStudy:
    """The user's copy of this study or, if there is none yet, the one that there would be."""
    folder, stem = store.folder / STUDIES, slug(study.name)
    for file in folder.glob(f"{stem}-*/{STUDY_FILE}"):  # format 1 named folders by other ids
        with suppress(LabError, OSError):
            if (stored := StoredStudy.open(file.parent)).study.id == study.id:
                return stored
    return StoredStudy(folder / f"{stem}-{study.id}", study.recipe())


def store_study(store: Store, study: Study, **labels: Any) -> StoredStudy:
    """`labels` are the author and the owner, of a study that is new."""
    stored = place_of(store, study)
    if not stored.is_stored:
        stored = StoredStudy(stored.path, stored.study.model_copy(update=labels))
        stored.path.mkdir(parents=True, exist_ok=True)
        stored.save()
    return stored


def scan_studies(store: Store) -> tuple[list[StoredStudy], list[str]]:
    """The user's studies, newest first, then the shipped; and why any did not open."""
    own = sorted(store.folder.glob(f"{STUDIES}/*/{STUDY_FILE}"), key=lambda f: -f.stat().st_mtime)
    studies, problems = [], []
    for file in [*own, *sorted(SHIPPED_STUDIES.glob(f"*/{STUDY_FILE}"))]:
        try:
            studies.append(StoredStudy.open(file.parent))
        except (LabError, OSError) as error:
            problems.append(str(error))
    return studies, problems


def find_study(store: Store, wanted: str) -> StoredStudy | None:
    """The newest study with this name, title or id."""
    studies = scan_studies(store)[0]
    return next((s for s in studies if wanted in (s.study.name, s.study.title, s.id)), None)
