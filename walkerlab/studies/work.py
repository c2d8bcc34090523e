"""What a worker does for one run of a study: train it, then score it."""

import tempfile
import threading
from pathlib import Path
from typing import Any

from walkerlab.errors import LabError
from walkerlab.evaluation.scoring import keep_score_here
from walkerlab.runs.portable import Files, portable_files
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import Settings
from walkerlab.studies.shelf import is_held
from walkerlab.studies.study import TERRAINS
from walkerlab.training.start import carry_out, claim_again, claim_new

LOOK_SECONDS = 0.2


def work_here(
    values: dict[str, Any], name: str, begun: Path | None, folder: Path, study: Path, cores: int
) -> None:
    """Train straight into the user's runs, so that pages follow it and a stop loses nothing.

    It stops when the study's lock is let go: by a stop, or by the death of the study's process.
    """
    stop = threading.Event()

    def heed_lock() -> None:
        while not stop.wait(LOOK_SECONDS):
            if not is_held(study):
                stop.set()

    threading.Thread(target=heed_lock, daemon=True).start()
    try:
        run = Run.open(begun) if begun else None
        if run is None:
            writer = claim_new(Store(folder), Settings.stored(values), name)
            run = carry_out(writer, stop, cores=cores)
        elif not run.has_ended:
            run = carry_out(claim_again(run), stop, cores=cores)
        _score(run)
    finally:
        stop.set()


def work_elsewhere(values: dict[str, Any], name: str) -> Files:
    """For a worker that shares no disk with the study: settings in, the run's files out."""
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings.stored(values)
        run = carry_out(claim_new(Store(folder), settings, "remote"), cores=settings.torch_threads)
        _score(run)
        run.identity.name = name
        return portable_files(run)


def _score(run: Run) -> None:
    if run.has_ended:
        if not run.has_actor:
            raise LabError(run.checkpoint.message)
        keep_score_here(run, TERRAINS)
