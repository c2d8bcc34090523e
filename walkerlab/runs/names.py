"""What a run or a study may be called."""

import itertools
import re
import unicodedata
from collections.abc import Container

from walkerlab.errors import LabError
from walkerlab.settings import Settings

MAX_NAME_LENGTH = 80


def checked_name(name: str) -> str:
    unprintable = any(unicodedata.category(letter) in ("Cc", "Cs") for letter in name)
    if unprintable or not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise LabError(f"name must be one line of 1 to {MAX_NAME_LENGTH} characters.")
    return name


def free_name(name: str, taken: Container[str]) -> str:
    """The name, with a number if it needs one."""
    numbered = (f"{name[: MAX_NAME_LENGTH - 1 - len(str(n))]}-{n}" for n in itertools.count(2))
    return next(free for free in itertools.chain([name], numbered) if free not in taken)


def default_name(settings: Settings) -> str:
    words: list[str] = [settings.task] * (settings.task != "walker")
    words += [settings.algo, *[settings.preset] * (settings.preset != "quick")]
    if settings.uses("noise_std"):
        words.append(f"{settings.noise_schedule}{settings.noise_std:g}")
    return "-".join([*words, f"seed{settings.seed}"])


def slug(name: str) -> str:
    """A form of a name that is safe in a file name on any system."""
    return re.sub(r"[^\w.]+", "-", name)[:40].strip("-.") or "run"
