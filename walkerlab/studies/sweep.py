"""A study of the user's own: every combination of some settings, from a TOML file or the app."""

import json
import math
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from walkerlab.errors import SettingsError
from walkerlab.presets import for_other_worlds
from walkerlab.settings import ABOUT, Settings, unknown
from walkerlab.settings.about import About
from walkerlab.settings.code import code_id
from walkerlab.settings.toml import MAX_FILE_KB, parse_toml, toml_lines
from walkerlab.settings.world import SEGMENT
from walkerlab.studies.study import MAX_RUNS, Group, Study

KEYS = ("name", "seeds", "base", "vary")
USUAL_SEEDS = [1, 2, 3]

# A study can vary the thigh and the shin together, which their own two settings cannot do.
LEG_LENGTH = About("Body", "Leg length", "In metres: half thigh, half shin.", 0.56, 3.98)
SWEEPABLE = ABOUT | {"leg_length": LEG_LENGTH}


def sweep(name: str, base: Mapping[str, Any], vary: Mapping[str, Any], seeds: Any = None) -> Study:
    """A single value may stand for a list. Combinations that come to the same are run once."""
    base, vary = dict(base), {setting: _listed(setting, vary[setting]) for setting in vary}
    places = (seeds, base.pop("seed", None), vary.pop("seed", None))
    given = [value for value in places if value is not None]
    if len(given) > 1:
        raise SettingsError("Give the seeds once, as seeds = [...] at the top.")
    seeds = _listed("seeds", given[0] if given else USUAL_SEEDS)
    if (size := len(seeds) * math.prod(map(len, vary.values()))) > MAX_RUNS:
        raise SettingsError(f"A study may have {MAX_RUNS:,} runs at most, and this has {size:,}.")
    _refuse_misplaced(base, vary)
    seeds = list(dict.fromkeys(Settings(seed=seed).seed for seed in seeds))
    groups: dict[Settings, Group] = {}
    combinations = [
        _with_legs(base | dict(zip(vary, values, strict=True)))
        for values in product(*vary.values())
    ]
    combinations = _without_idle(combinations)
    for values, settings in zip(combinations, _with_one_recipe(combinations), strict=True):
        named = [n for n in vary if ("thigh_length" if n == "leg_length" else n) in values]
        label = ", ".join(_labelled(name, getattr(settings, name)) for name in named)
        groups.setdefault(settings, Group.of(label or settings.algo.upper(), settings, seeds))
    return Study(name=name, groups=list(groups.values()))


def read_sweep(path: Path) -> Study:
    with path.open("rb") as file:
        return parse_sweep(file.read(MAX_FILE_KB * 1024 + 1), path.name, path.parent)


def parse_sweep(data: bytes, file_name: str, folder: Path | None = None) -> Study:
    """Only a file with a `folder` on this machine may name code, by a path from there."""
    table = parse_toml(data, file_name, "a study file")
    for key, value in table.items():
        if key in SWEEPABLE and key != "seed":
            raise SettingsError(f"{key} is a setting, so it belongs under [base] or [vary].")
        if key not in KEYS:
            raise unknown("key", key, KEYS)
        if key in ("base", "vary") and not isinstance(value, dict):
            raise SettingsError(f"{key} must be a table: put [{key}] on a line of its own.")
    if not table:
        raise SettingsError(f"{file_name} is empty: a study needs [base] or [vary].")
    for part in (table.get(key, {}) for key in ("base", "vary")):
        if "code" in part:
            part["code"] = _code_paths(part["code"], folder)
    name = str(table.get("name", Path(file_name).stem))
    return sweep(name, table.get("base", {}), table.get("vary", {}), table.get("seeds"))


def _code_paths(value: Any, folder: Path | None) -> Any:
    if folder is None:
        raise SettingsError(
            "A study with code runs only from the command line: walkerlab study FILE."
        )
    if isinstance(value, list):
        return [_code_paths(item, folder) for item in value]
    return folder / value if value and isinstance(value, str) else value


def as_toml(
    name: str, seeds: Iterable[int], base: Mapping[str, Any], vary: Mapping[str, Any]
) -> str:
    top = toml_lines({"name": name, "seeds": list(seeds)})
    return "\n".join([*top, "", "[base]", *toml_lines(base), "", "[vary]", *toml_lines(vary), ""])


def typed(text: str) -> Any:
    """A number, true or false if the text is one; else the text, for the settings to judge."""
    try:
        value = json.loads(text.lower())
    except ValueError:
        return text.strip()
    return value if isinstance(value, int | float) else text.strip()


def _with_one_recipe(combinations: list[dict[str, Any]]) -> list[Settings]:
    """Beside other worlds, the standard one trains as they do, so that only the world differs."""
    resolved = [Settings(**given) for given in combinations]
    if not any(settings.alterations for settings in resolved):
        return resolved
    for index, (s, given) in enumerate(zip(resolved, combinations, strict=True)):
        recipe = for_other_worlds(s.task, s.preset, s.algo)
        left_alone = {name for name in recipe.keys() - given if s.uses(name)}
        resolved[index] = s.changed(**{name: recipe[name] for name in left_alone})
    return resolved


def _with_legs(values: dict[str, Any]) -> dict[str, Any]:
    if (length := values.pop("leg_length", None)) is None:
        return values
    if values.keys() & {"thigh_length", "shin_length"}:
        raise SettingsError("Give leg_length, or thigh_length and shin_length, but not both.")
    if not (isinstance(length, int | float) and LEG_LENGTH.low <= length <= LEG_LENGTH.high):  # type: ignore[operator]
        raise SettingsError(
            f"leg_length must be a number from {LEG_LENGTH.low} to {LEG_LENGTH.high}, "
            f"not {length!r}."
        )
    half = SEGMENT if length == round(2 * SEGMENT, 2) else length / 2  # 2.27 is the standard
    return values | {"thigh_length": half, "shin_length": half}


def _without_idle(combinations: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A setting need not apply to every run, as noise does not to SAC, but it must to one."""
    idle = [Settings.idle_among(given) for given in combinations]
    always_idle = set.intersection(*idle)  # these stay, to be refused
    return [
        {name: value for name, value in given.items() if name in always_idle or name not in names}
        for given, names in zip(combinations, idle, strict=True)
    ]


def _listed(name: str, value: Any) -> list[Any]:
    values = list(value) if isinstance(value, list | tuple | range) else [value]
    if not values:
        raise SettingsError(f"{name} needs at least one value.")
    return values


def _refuse_misplaced(base: Mapping[str, Any], vary: Mapping[str, Any]) -> None:
    for name in (*base, *vary):
        if name in KEYS:
            raise SettingsError(f"{name} belongs at the top of the file, above [base] and [vary].")
        if name not in SWEEPABLE:
            raise unknown("setting", name, SWEEPABLE)
        if name in base and name in vary:
            raise SettingsError(f"{name} is under both [base] and [vary]; keep one.")
        if isinstance(base.get(name), list):
            raise SettingsError(f"{name} has a list of values, so it belongs under [vary].")


def _labelled(setting: str, value: Any) -> str:
    if setting in ("task", "algo", "preset"):
        return str(value).upper() if setting == "algo" else str(value)
    if setting == "code":
        value = code_id(value)[:6] if value else "of the lab"
    if setting == "leg_length":
        value = round(value, 3)
    # A comma and a space part one setting of a label from the next.
    return f"{setting} {str(value).lower().replace(', ', ',')}".strip()
