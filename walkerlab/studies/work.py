"""What a worker does for one run of a study: train it, then score it."""

import tempfile
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from walkerlab.errors import LabError
from walkerlab.evaluation.scoring import keep_score_here
from walkerlab.runs.locks import is_held
from walkerlab.runs.portable import Files, portable_files
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import Settings
from walkerlab.studies.study import TERRAINS
from walkerlab.training.start import carry_out, claim_again, claim_new

LOOK_SECONDS = 0.2


@dataclass(frozen=True)
class Workplace:
    """What all the local runs of a study share."""

    runs_dir: Path
    study_dir: Path
    cores: int  # for each run
    labels: dict[str, Any]


def work_here(values: dict[str, Any], name: str, begun: Path | None, place: Workplace) -> None:
    """Train straight into the user's runs, so that pages follow it and a stop loses nothing.

    It stops when the study's lock is let go: by a stop, or by the death of the study's process.
    """
    stop = threading.Event()

    def heed_lock() -> None:
        while not stop.wait(LOOK_SECONDS):
            if not is_held(place.study_dir):
                stop.set()

    threading.Thread(target=heed_lock, daemon=True).start()
    try:
        run = Run.open(begun) if begun else None
        if run is None:
            writer = claim_new(Store(place.runs_dir), Settings.stored(values), name, **place.labels)
            run = carry_out(writer, stop, cores=place.cores)
        elif not run.has_ended:
            run = carry_out(claim_again(run), stop, cores=place.cores)
        _score(run, stop)
    finally:
        stop.set()


def work_elsewhere(values: dict[str, Any], name: str) -> Files:
    """For a worker that shares no disk with the study: settings in, the run's files out."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.stored(values)
        run = carry_out(claim_new(Store(folder), settings, name), cores=settings.torch_threads)
        _score(run, threading.Event())
        return portable_files(run)


def _score(run: Run, stop: threading.Event) -> None:
    if run.has_ended:
        if not run.has_actor:
            raise LabError(run.checkpoint.message)
        keep_score_here(run, TERRAINS, stop)
