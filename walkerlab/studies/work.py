"""What a worker does for one run of a study: train it, then score it."""

import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from walkerlab.errors import LabError
from walkerlab.evaluation.scoring import keep_score_here
from walkerlab.runs.portable import Files, portable_files
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import Settings
from walkerlab.settings.code import READ_HERE
from walkerlab.studies.results import study_score
from walkerlab.studies.shelf import STUDIES, StoredStudy
from walkerlab.studies.study import TERRAINS, content_id
from walkerlab.training.start import claim_again, claim_new, train_claimed

LOOK_SECONDS = 0.2


@dataclass(frozen=True)
class Workplace:
    """What all the local runs of a study share."""

    runs_dir: Path
    study_dir: Path
    labels: dict[str, Any]
    is_host: bool  # who may go on with a run that anybody stopped


def work_here(stop: threading.Event, slot_key: str, place: Workplace) -> None:
    """Train straight into the user's runs, so that pages follow it and a stop loses nothing."""
    store, stored = Store(place.runs_dir), StoredStudy.open(place.study_dir)
    slot = next(slot for slot in stored.study.slots if slot.key == slot_key)
    # Another study may want the same run. Whichever has this lock trains it, and the other waits.
    turn = FileLock(store.folder / STUDIES / ".turns" / content_id(slot.settings.departures()))
    while not stop.is_set():
        with suppress(Timeout), turn.acquire(timeout=LOOK_SECONDS):
            runs = [run for run in store.runs() if _may_use(run, place)]
            run = stored.runs(runs)[stored.study.slots.index(slot)]
            if run is None:
                run = train_claimed(
                    claim_new(store, slot.settings, slot.name, **place.labels), stop
                )
            elif run.status == "running":
                stop.wait(LOOK_SECONDS)
                continue
            elif not run.has_ended:
                run = train_claimed(claim_again(run), stop)
            _score(run, stop)
            return


def _may_use(run: Run, place: Workplace) -> bool:
    if run.status == "queued":  # perhaps behind this very study
        return False
    is_ours = place.is_host or run.identity.owner == place.labels.get("owner")
    return is_ours or run.has_ended or run.status == "running"


def work_elsewhere(values: dict[str, Any], name: str) -> Files:
    """For a worker that shares no disk with the study: settings in, the run's files out."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.stored(values)
        if settings.code:  # its owner has sent it, as they have sent this very function
            READ_HERE[settings.code] = "code.py"
        run = train_claimed(claim_new(Store(folder), settings, name), cores=1)
        _score(run, threading.Event())
        return portable_files(run)


def _score(run: Run, stop: threading.Event) -> None:
    if run.has_ended and not study_score(run):
        if not run.has_actor:
            raise LabError(run.checkpoint.message)
        keep_score_here(run, TERRAINS, stop)
