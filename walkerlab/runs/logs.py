"""A run's two CSV logs.

The checkpoint's counters say which rows count, and not a length in bytes. So a log may be opened in
a spreadsheet and saved again, and one that has lost rows is noticed.
"""

import io
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from walkerlab.episode import Outcome
from walkerlab.runs.migrations import episodes_1_to_2
from walkerlab.runs.records import LOG_COLUMNS, Checkpoint

if TYPE_CHECKING:
    import pandas as pd

OUTCOMES = (*get_args(Outcome), "cut", "unknown")
LARGEST_REWARD = 1e11  # no sound episode comes near it, whatever its formula


def log_file(name: str) -> str:
    return f"{name}.csv"


def header(name: str) -> bytes:
    return ",".join(LOG_COLUMNS[name]).encode() + b"\n"


def log_bytes(folder: Path, name: str, checkpoint: Checkpoint) -> bytes:
    data = (folder / log_file(name)).read_bytes()
    if checkpoint.status == "running":
        data = data[: data.rfind(b"\n") + 1]  # the last row may be half written
    if waiting := checkpoint.waiting_rows.get(name):
        data += b"\n" + waiting.encode()
    return data


def check_length(data: bytes, checkpoint: Checkpoint) -> None:
    """A look at the episodes log that is quick enough to take for every run in a list."""
    _check_count(max(0, len(data.strip().splitlines()) - 1), checkpoint)


def parse_log(name: str, data: bytes, checkpoint: Checkpoint, task: str) -> "pd.DataFrame":
    """The rows that count, with any columns that the user has added. Raises a ValueError."""
    import pandas as pd  # slow to import, and a new run never needs it

    columns, saved = LOG_COLUMNS[name], checkpoint.counters
    log = pd.read_csv(io.BytesIO(data), low_memory=False)
    if missing := [column for column in columns if column not in log and column != "start"]:
        raise ValueError(
            f"{log_file(name)} has no column {missing[0]!r}. It needs commas between its columns"
        )
    for column in log.columns.intersection(columns).difference(["outcome"]):
        log[column] = pd.to_numeric(log[column], errors="coerce").astype(float)
    log = log.dropna(subset=["episodes", "steps", "seconds"])
    if checkpoint.status != "running":  # later rows are from a crash, and will be trained again
        counted = (log[unit] <= getattr(saved, unit) for unit in ("episodes", "steps", "seconds"))
        log = log[pd.concat(counted, axis=1).all(axis=1)]
    if name == "episodes":
        log = _checked_episodes(log if "start" in log else episodes_1_to_2(log, task), checkpoint)
    else:
        log = _checked_progress(log, checkpoint)
    added = [column for column in log if column not in columns]
    return log[[*columns, *added]].astype({"episodes": int, "steps": int}).reset_index(drop=True)


def without_notes(log: "pd.DataFrame") -> "pd.DataFrame":
    """Less any columns of text that the user has added. An agent's own metrics are numbers."""
    numbers = log.select_dtypes("number").columns
    return log[
        [name for name in log if name == "outcome" or (name in numbers and name.isidentifier())]
    ]


def encode_log(log: "pd.DataFrame") -> bytes:
    return str(log.to_csv(index=False, lineterminator="\n")).encode()


def _checked_episodes(log: "pd.DataFrame", checkpoint: Checkpoint) -> "pd.DataFrame":
    log = log.drop_duplicates("episodes").sort_values("episodes")
    _check_count(len(log), checkpoint)
    is_sound = (
        log["outcome"].isin(OUTCOMES)
        & (log["reward"].abs() < LARGEST_REWARD)
        & log["length"].between(1, log["steps"])
        & (log["start"].isna() | (log["start"].between(0, log["steps"]) & (log["start"] % 1 == 0)))
        & (log["steps"].diff().fillna(0) >= 0)
    )
    if not is_sound.all():
        episode = log["episodes"][~is_sound].iloc[0]
        raise ValueError(f"episode {episode:.0f} of episodes.csv is not as a run would log it")
    return log.astype({"length": int, "start": "Int64", "outcome": str})


def _checked_progress(log: "pd.DataFrame", checkpoint: Checkpoint) -> "pd.DataFrame":
    # A run that cannot resume may have had this log thinned, to be shipped.
    if checkpoint.state and not (log["seconds"] >= checkpoint.counters.seconds).any():
        raise ValueError("progress.csv ends before the run does")
    return log.drop_duplicates().sort_values("seconds", kind="stable")


def _check_count(episodes: int, checkpoint: Checkpoint) -> None:
    if episodes < checkpoint.counters.episodes:
        raise ValueError(
            f"episodes.csv has only {episodes:,} of its {checkpoint.counters.episodes:,} episodes"
        )
