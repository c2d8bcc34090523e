"""What a study is: groups of runs that differ only in their seed."""

import hashlib
import json
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import AfterValidator, BaseModel, Field, field_validator, model_validator

from walkerlab.runs.names import checked_name, checked_notes, slug
from walkerlab.settings import Settings

FORMAT = 2
MAX_RUNS = 1000
TERRAINS = 20  # on which each run of a study is scored

Source = Literal["paper", "cheetah"]


class Group(BaseModel):
    """One setting of the knobs. It is stored resolved, so a later preset cannot change it."""

    label: str = Field(min_length=1, max_length=2000, pattern=r"^[ -~]+$")
    settings: dict[str, Any]
    seeds: list[int] = Field(min_length=1, max_length=MAX_RUNS)

    @field_validator("settings")
    @classmethod
    def _completed(cls, settings: dict[str, Any]) -> dict[str, Any]:
        return Settings.stored(settings).used()

    @classmethod
    def of(cls, label: str, settings: Settings, seeds: list[int]) -> "Group":
        return cls(label=label, settings=settings.used() | {"seed": 0}, seeds=seeds)

    def resolved(self, seed: int = 0) -> Settings:
        return Settings.stored(self.settings | {"seed": seed})


class Slot(NamedTuple):
    """One run that a study needs."""

    label: str
    settings: Settings
    name: str

    @property
    def key(self) -> str:
        return f"{self.label}, seed {self.settings.seed}"


class Study(BaseModel):
    format: int = FORMAT
    name: str
    groups: list[Group] = Field(min_length=1, max_length=MAX_RUNS)
    source: Source | None = None  # whose claims it tests
    scale: str | None = None
    predicted: Annotated[str, AfterValidator(checked_notes)] = ""  # by a student, in an exercise
    problems: list[str] = []  # why runs failed when it last ran
    runs: dict[str, str] = {}  # the id of the run that has filled each slot, by the slot's key
    author: str = ""  # on a shared server, the name and the key of the visitor who started it
    owner: str | None = None

    @model_validator(mode="after")
    def _check(self) -> "Study":
        if sum(len(group.seeds) for group in self.groups) > MAX_RUNS:
            raise ValueError(f"it has over {MAX_RUNS} runs")
        checked_name(self.name)
        if self.scale and not self.scale.isalpha():
            raise ValueError("its scale is not a word")
        if len({group.label for group in self.groups}) < len(self.groups):
            raise ValueError("it has the same label twice")
        if len({slot.settings for slot in self.slots}) < len(self.slots):
            raise ValueError("it has the same run twice")
        return self

    @cached_property
    def id(self) -> str:
        """Names the study by its content, so that starting it again continues it."""
        groups = [(g.label, g.resolved().departures(), g.seeds) for g in self.groups]
        return content_id([self.name, self.source, self.scale, groups])

    def recipe(self) -> "Study":
        """Without what belongs to one machine's copy of it."""
        return self.model_copy(update={"problems": [], "runs": {}, "author": "", "owner": None})

    @property
    def title(self) -> str:
        return f"{self.name} ({self.scale})" if self.scale else self.name

    @cached_property
    def slots(self) -> list[Slot]:
        """Every group's first seed comes first, so that a stopped study is still a fair one."""
        slots = [
            (place, Slot(group.label, group.resolved(seed), self._run_name(group, seed)))
            for group in self.groups
            for place, seed in enumerate(group.seeds)
        ]
        return [slot for _, slot in sorted(slots, key=lambda pair: pair[0])]

    def _run_name(self, group: Group, seed: int) -> str:
        return f"{slug(self.name)[:20]}-{slug(group.label)[:40].lower()}-seed{seed}"


def content_id(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:12]
