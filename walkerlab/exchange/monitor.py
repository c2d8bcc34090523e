"""Reading a Stable-Baselines3 Monitor log, also as a spreadsheet saves it again."""

import csv
import math
import re
from typing import NamedTuple

import pandas as pd

from walkerlab.errors import LabError
from walkerlab.runs.logs import LARGEST_REWARD

MAX_MB, MAX_TITLE_LINES = 20, 20
COLUMNS = {"r": "reward", "l": "length", "t": "seconds"}
TASKS = {"BipedalWalkerHardcore": "hardcore", "BipedalWalker": "walker", "HalfCheetah": "cheetah"}


class MonitorLog(NamedTuple):
    episodes: pd.DataFrame  # reward, length and seconds, as the episodes ended
    env_id: str | None


def task_of(env_id: str) -> str:
    if not (task := next((task for name, task in TASKS.items() if name in env_id), None)):
        raise LabError(f"{env_id} is not one of the lab's tasks: {', '.join(TASKS)}.")
    return task


def parse_monitor(data: bytes, name: str) -> MonitorLog:
    if len(data) > MAX_MB * 2**20:
        raise LabError(f"{name} is over {MAX_MB} MB, the most for a Monitor log.")
    try:
        lines = data.decode("utf-8-sig").splitlines()
        first, separator, titles = _header(lines, name)
        cells = list(csv.reader(lines[first:], delimiter=separator))
    except UnicodeDecodeError:
        raise LabError(f"{name} must be text: save it as CSV UTF-8.") from None
    except csv.Error as error:
        raise LabError(f"{name} is not a CSV file: {error}.") from None
    rows = [
        _episode(dict(zip(titles, row, strict=False)), separator, f"{name}, line {number}")
        for number, row in enumerate(cells, first + 1)
        if any(cell.strip() for cell in row)
    ]
    if not rows:
        raise LabError(f"{name} has no episodes.")
    episodes = pd.DataFrame(rows, columns=list(COLUMNS.values())).astype({"length": int})
    named = re.search(r"env_id\W+([\w/-]+)", " ".join(lines[:first]))
    env_id = named[1] if named and named[1] not in ("null", "None") else None
    return MonitorLog(episodes.sort_values("seconds", kind="stable", ignore_index=True), env_id)


def _header(lines: list[str], name: str) -> tuple[int, str, list[str]]:
    """The number of lines up to the header's end, its separator, and its titles."""
    for count, line in enumerate(lines[:MAX_TITLE_LINES], 1):
        for separator in ",;\t":
            titles = [title.strip(' "').lower() for title in line.split(separator)]
            if all(titles.count(column) == 1 for column in COLUMNS):
                return count, separator, titles
    raise LabError(f"{name} is not a Monitor log: it has no header with the columns r, l and t.")


def _episode(row: dict[str, str], separator: str, place: str) -> list[float]:
    numbers = []
    for column in COLUMNS:
        text = row.get(column, "").strip()
        try:  # where a comma does not part the columns, it is a decimal comma
            numbers.append(float(text if separator == "," else text.replace(",", ".")))
        except ValueError:
            numbers.append(math.nan)
        is_count = column != "l" or (
            numbers[-1] >= 1 and not re.search(r"[.,]\d{3}$|[.,]0*[1-9]", text)
        )
        if not (
            abs(numbers[-1]) < LARGEST_REWARD and is_count and (column == "r" or numbers[-1] >= 0)
        ):
            raise LabError(
                f"{place}: {column} is {text!r}. It must be a plain number, without a thousands "
                "separator."
            )
    return numbers
