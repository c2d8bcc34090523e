"""An assignment: a world, locked settings, a step budget and criteria. See docs/assignments.md."""

import hashlib
import unicodedata
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from walkerlab.errors import SettingsError
from walkerlab.gait.measures import MEASURES
from walkerlab.paths import ASSIGNMENTS
from walkerlab.runs.names import checked_name
from walkerlab.settings import BUDGETS, Settings, World, meant_by, unknown, world_of
from walkerlab.settings.toml import MAX_FILE_KB, parse_toml, toml_lines
from walkerlab.tasks.disturbance import KINDS, Disturbance

OF_THE_SCORE = {"score": "Score", "finished": "Share finished", "survived": "Share without a fall"}
TITLES = OF_THE_SCORE | {name: str(field.title) for name, field in MEASURES.items()}
SEEDS = 100_000


class Written(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)


class Criterion(Written):
    measure: str
    min: float | None = None
    max: float | None = None
    disturbance: str | None = None
    strength: float | None = None

    @property
    def disturbed_by(self) -> Disturbance | None:
        kind: Any = self.disturbance
        return Disturbance(kind, self.strength or 0) if kind else None

    def is_met(self, value: float | None) -> bool:
        if value is None:
            return False
        return (self.min is None or value >= self.min) and (self.max is None or value <= self.max)

    def __str__(self) -> str:
        ends = {"at least": self.min, "at most": self.max}
        limits = " and ".join(f"{word} {end:g}" for word, end in ends.items() if end is not None)
        under = f", with {self.disturbed_by}" if self.disturbance else ""
        return f"{TITLES[self.measure]} {limits}{under}"

    def check(self) -> None:
        if self.measure not in TITLES:
            raise unknown("measure", self.measure, TITLES)
        if self.min is None and self.max is None:
            raise SettingsError(f"The criterion on {self.measure} needs a min, a max, or both.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise SettingsError(f"The criterion on {self.measure} has its min above its max.")
        if (self.disturbance is None) != (self.strength is None):
            raise SettingsError(f"A disturbance ({', '.join(KINDS)}) and a strength go together.")
        str(self)  # which checks the disturbance


class Assignment(Written):
    name: str = Field(min_length=1, max_length=80)
    brief: str = ""
    max_steps: int = Field(ge=1, le=10**10)
    terrains: int = Field(default=10, ge=1, le=100)
    needs_code: bool = False
    world: dict[str, Any] = {}
    locked: dict[str, Any] = {}
    criteria: list[Criterion] = Field(min_length=1, max_length=12)

    @property
    def judged_in(self) -> World:
        """A student's own reward formula plays no part in the marks."""
        return world_of(**self.world)

    def seed_for(self, student: str) -> int:
        """Equal seeds give equal weights, so each student has their own."""
        drawn = hashlib.sha256(f"{same_person(self.name)} {same_person(student)}".encode())
        return int(drawn.hexdigest(), 16) % SEEDS

    def fixed(self) -> dict[str, Any]:
        """All that a student may not change. The goal is theirs, unless the file gives one."""
        settings = Settings(**self.world, **self.locked)
        names = [name for name in World.model_fields if name != "reward" or name in self.world]
        return {
            name: getattr(settings, name) for name in [*names, *self.locked] if settings.uses(name)
        }

    def given_to(self, student: str, chosen: dict[str, Any]) -> dict[str, Any]:
        """A student's own choices, with what the assignment decides."""
        fixed = self.fixed() | {"seed": self.seed_for(checked_name(student))}
        chosen = {name: value for name, value in chosen.items() if value is not None}
        if taken := sorted(chosen.keys() & fixed):
            raise SettingsError(f"The assignment decides {taken[0]}, so leave it out.")
        values = chosen | fixed
        if not chosen.keys() & BUDGETS:
            values["steps"] = min(Settings(**values).steps or self.max_steps, self.max_steps)
        if (steps := Settings(**values).steps) is None or steps > self.max_steps:
            raise SettingsError(f"The assignment allows a budget of {self.max_steps:,} steps.")
        return values

    def as_toml(self) -> str:
        values = self.model_dump(exclude_defaults=True)
        tables = [(f"[{key}]", values.pop(key)) for key in ("world", "locked") if key in values]
        tables += [("[[criteria]]", criterion) for criterion in values.pop("criteria")]
        blocks = [toml_lines(values), *([title, *toml_lines(table)] for title, table in tables)]
        return "\n\n".join(map("\n".join, blocks)) + "\n"


def same_person(name: str) -> str:
    """A name without the differences that come from typing it twice."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def read_assignment(path: Path) -> Assignment:
    with path.open("rb") as file:
        return parse_assignment(file.read(MAX_FILE_KB * 1024 + 1), path.name)


def parse_assignment(data: bytes, file_name: str) -> Assignment:
    return checked_assignment(parse_toml(data, file_name, "an assignment"), file_name)


def checked_assignment(table: dict[str, Any], place: str) -> Assignment:
    try:
        assignment = Assignment.model_validate(table)
    except ValidationError as error:
        # A misspelt key also leaves one missing, and is the more useful of the two to hear of.
        first = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        key = next(str(part) for part in reversed(first["loc"]) if isinstance(part, str))
        if first["type"] != "extra_forbidden":
            raise SettingsError(f"{place}: {key}: {first['msg']}.") from None
        meant = meant_by(key, [*Assignment.model_fields, *Criterion.model_fields])
        hint = f" Did you mean {meant}?" if meant else ""
        if meant == key:
            hint = " It belongs elsewhere in the file."
        raise SettingsError(f"{place}: there is no key {key!r} there.{hint}") from None
    for name in assignment.locked:
        if name in ("code", "seed", *BUDGETS, *World.model_fields):
            raise SettingsError(
                f"{place}: {name} cannot be under [locked]. Use [world], max_steps or needs_code; "
                "the seed is drawn for each student."
            )
    world_of(**assignment.world)
    assignment.fixed()
    for criterion in assignment.criteria:
        criterion.check()
    return assignment


def shipped_assignments() -> dict[str, Assignment]:
    return {file.stem: read_assignment(file) for file in sorted(ASSIGNMENTS.glob("*.toml"))}
