"""Reading what earlier releases stored. Each step keeps the behaviour that a run had."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from walkerlab.errors import LabError
from walkerlab.runs.records import FORMAT, Identity
from walkerlab.tasks import get_task

if TYPE_CHECKING:
    import pandas as pd

Values = dict[str, Any]


def parse_versioned(data: bytes, newest: int, place: Path | str) -> Values:
    stored: Values = json.loads(data)
    if stored["format"] > newest:
        raise LabError(f"{place} was made by a newer walkerlab; upgrade to open it.")
    return stored


def parse_identity(data: bytes, place: Path | str) -> Identity:
    stored = parse_versioned(data, FORMAT, place)
    if stored["format"] == 1:
        stored |= {"format": 2, "settings": settings_1_to_2(stored["settings"])}
    return Identity.model_validate(stored)


def settings_1_to_2(stored: Values) -> Values:
    values = dict(stored)
    if values.get("mirror") and "replay_size" in values:
        values["replay_size"] //= 2  # it counted each decision's mirror image too
    if values.get("twin_critics"):
        values["cautious_actor"] = True  # there was no other kind
    return values


def episodes_1_to_2(log: "pd.DataFrame", task_name: str) -> "pd.DataFrame":
    """Format 1 has no starts, and calls every ending but a fall or a finish a time-out."""
    task, timed_out = get_task(task_name), log["outcome"] == "timed out"
    outcome = log["outcome"].mask(timed_out, task.at_time_limit)
    outcome = outcome.mask(timed_out & (log["length"] < task.max_steps), "cut")
    return log.assign(outcome=outcome, start=float("nan"))
