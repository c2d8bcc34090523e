"""A run's budget, and the schedules that follow it."""

import math
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, model_validator

from walkerlab.settings import Settings

RESTART_RATE_SHARE = 0.3  # an extended run's learning rates start again from this share


Count = Annotated[int, Field(ge=0, lt=2**53)]


class Stored(BaseModel):
    """Read from a file that may be damaged, or a stranger's."""

    model_config = ConfigDict(allow_inf_nan=False)


class Counters(Stored):
    steps: Count = 0
    episodes: Count = 0
    seconds: float = Field(default=0.0, ge=0)


class Plan(Stored):
    """Schedules run from `start` to `end`, counted in `unit`. The clock can only stop a run."""

    unit: Literal["steps", "episodes"]
    start: Count = 0
    end: Count
    evaluate_every: int = Field(gt=0)
    clock: tuple[float, float] | None = None  # first and last second of a budget in minutes
    first_rate_share: float = 1.0
    first_noise_share: float = 1.0
    stop_at_score: float | None = None

    @model_validator(mode="after")
    def _check(self) -> "Plan":
        if self.end <= self.start or (self.clock and self.clock[1] <= self.clock[0]):
            raise ValueError("its budget ends before it starts")
        return self

    @classmethod
    def of(cls, settings: Settings) -> "Plan":
        unit, amount = (settings.of_preset() if settings.minutes else settings).limit
        return cls(
            unit="steps" if unit == "steps" else "episodes",
            end=int(amount),
            evaluate_every=math.ceil(amount / settings.evaluations),
            clock=(0, 60 * settings.minutes) if settings.minutes else None,
            stop_at_score=settings.stop_at_score,
        )

    def extended(self, settings: Settings, now: Counters, more: Settings) -> "Plan":
        """A plan for `more`'s budget from here on, whose schedules go on from where they are."""
        fresh = Plan.of(more)
        start, rate = getattr(now, fresh.unit), self.rate_share(settings, now)
        if fresh.unit == self.unit:  # a short extension is checked no more often than before
            fresh.evaluate_every = max(fresh.evaluate_every, self.evaluate_every)
        fresh.start, fresh.end = start, start + fresh.end
        fresh.clock = fresh.clock and (now.seconds, now.seconds + fresh.clock[1])
        fresh.first_rate_share = max(rate, RESTART_RATE_SHARE)
        fresh.stop_at_score = None  # or a run that has reached it could never go on
        fresh.first_noise_share = self.noise_share(settings, now)
        return fresh

    def progress(self, now: Counters) -> float:
        """The share of the budget that is spent, from 0 to 1."""
        return _share(now.seconds, *self.clock) if self.clock else self._scheduled(now)

    def episodes_left(self, now: Counters) -> int | None:
        return self.end - now.episodes if self.unit == "episodes" and not self.clock else None

    def evaluations_due(self, now: Counters) -> int:
        return int(getattr(now, self.unit) - self.start) // self.evaluate_every

    def rate_share(self, settings: Settings, now: Counters) -> float:
        return self._toward(self.first_rate_share, settings.final_rate_share, settings, now)

    def noise_share(self, settings: Settings, now: Counters) -> float:
        last = settings.final_noise_share if settings.noise_schedule == "decaying" else 1.0
        return self._toward(self.first_noise_share, last, settings, now)

    def _toward(self, first: float, last: float, settings: Settings, now: Counters) -> float:
        return first + (last - first) * min(1.0, self._scheduled(now) / settings.schedule_share)

    def _scheduled(self, now: Counters) -> float:
        return _share(getattr(now, self.unit), self.start, self.end)


def _share(value: float, start: float, end: float) -> float:
    return min(1.0, max(0.0, (value - start) / (end - start)))
