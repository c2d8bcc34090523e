"""The names and notes that people give to runs and studies."""

import itertools
import re
import unicodedata
from collections.abc import Container

from walkerlab.errors import LabError
from walkerlab.settings import Settings

MAX_NAME_LENGTH, MAX_NOTES_LENGTH = 80, 2000
SLUG_LENGTH = 40


_UNPRINTABLE = re.compile("[\\x00-\\x1f\\x7f-\\x9f\\ud800-\\udfff\\ufffe\\uffff]")
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\w|lpt\w)(\.|$)", re.IGNORECASE)


def checked_name(name: str) -> str:
    if _UNPRINTABLE.search(name) or not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise LabError(f"name must be one line of 1 to {MAX_NAME_LENGTH} characters.")
    return name


def checked_notes(notes: str) -> str:
    if _UNPRINTABLE.search("".join(notes.split())) or len(notes) > MAX_NOTES_LENGTH:
        raise LabError(f"notes must be text of at most {MAX_NOTES_LENGTH:,} characters.")
    return notes


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("?", text)


def free_name(name: str, taken: Container[str]) -> str:
    """The name, with a number if it needs one."""
    numbered = (f"{name[: MAX_NAME_LENGTH - 1 - len(str(n))]}-{n}" for n in itertools.count(2))
    return next(free for free in itertools.chain([name], numbered) if free not in taken)


def default_name(settings: Settings) -> str:
    words: list[str] = [] if settings.task == "walker" else [settings.task]
    words.append(settings.algo)
    if settings.preset != "quick":
        words.append(settings.preset)
    if settings.alterations:
        words.append("altered")
    if settings.code and settings.algo != "own":
        words.append("own")
    if settings.uses("noise_schedule"):
        words.append(f"{settings.noise_schedule}{settings.noise_std:g}")
    return "-".join([*words, f"seed{settings.seed}"])


def slug(name: str) -> str:
    """A form of a name that is safe in a file name on any system."""
    kept = (c if unicodedata.category(c)[0] in "LMN" or c in "._" else " " for c in name)
    safe = "-".join("".join(kept).split())[:SLUG_LENGTH].strip("-.") or "run"
    return f"run-{safe}" if _WINDOWS_DEVICE.match(safe) else safe
