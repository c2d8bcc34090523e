"""A run's gait as one number for each measure, so that a study can plot it against a setting."""

import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from pydantic import ValidationError

from walkerlab.evaluation.playing import record
from walkerlab.gait.measures import MEASURES, measure_gait
from walkerlab.policy import Policy
from walkerlab.runs import records
from walkerlab.runs.files import write_record
from walkerlab.runs.plan import Stored
from walkerlab.runs.run import Run
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.tasks.disturbance import Disturbance

GAIT_TERRAINS = 5


class TypicalGait(Stored):
    """Medians over the first terrains. A measure that no episode has is left out."""

    measures: dict[str, float]


def typical_gaits(runs: Sequence[Run]) -> list[dict[str, float]]:
    """Of their best actors. Each is measured once, and then kept in the run's folder."""
    gaits, job = [_kept(run) for run in runs], Job()
    lacking = [index for index, gait in enumerate(gaits) if gait is None]
    futures = [SCHEDULER.test(job, _measure, runs[index].policy()) for index in lacking]
    try:
        for index, future in zip(lacking, futures, strict=True):
            gaits[index] = gait = future.result()
            if not runs[index].is_example:
                with suppress(OSError):
                    write_record(_file(runs[index]), gait)
    finally:
        SCHEDULER.stop(job)
    return [gait.measures for gait in gaits if gait is not None]


def median_gait(
    policy: Policy, terrains: range, disturbance: Disturbance | None = None
) -> dict[str, float]:
    gaits = [measure_gait(record(policy, None, terrain, disturbance)) for terrain in terrains]
    seen = {
        name: [np.mean(value) for gait in gaits if (value := getattr(gait, name)) is not None]
        for name in MEASURES
    }
    return {name: float(np.median(values)) for name, values in seen.items() if values}


def _measure(_stop: threading.Event, policy: Policy) -> TypicalGait:
    return TypicalGait(measures=median_gait(policy, range(GAIT_TERRAINS)))


def _kept(run: Run) -> TypicalGait | None:
    try:
        return TypicalGait.model_validate_json(_file(run).read_bytes())
    except (OSError, ValidationError):
        return None


def _file(run: Run) -> Path:
    return run.path / records.SCORES / f"{run.actor_digest()}-gait.json"
