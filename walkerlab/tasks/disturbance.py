"""Noise, a push, a weak motor, ice or blind sensors. No result under one is a standard score."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from walkerlab.episode import Array
from walkerlab.errors import SettingsError
from walkerlab.tasks.task import Task

PUSH_SECONDS = 0.2


@dataclass(frozen=True)
class Kind:
    label: str
    strength: str
    strongest: float
    tried: tuple[float, ...]  # the strengths of a robustness curve; the first changes nothing


KINDS = {
    "noise": Kind("Action noise", "Noise standard deviation", 1, (0, 0.1, 0.2, 0.3, 0.4)),
    "push": Kind("Push", "Force on the hull (N)", 500, (0, 100, 200, 300, 400)),
    "motor": Kind("Weak motor", "Share of torque lost", 1, (0, 0.25, 0.5, 0.75, 1)),
    "grip": Kind("Slippery ground", "Share of grip lost", 1, (0, 0.2, 0.4, 0.6, 0.8)),
    "blind": Kind("Blind sensors", "Share of the signal lost", 1, (0, 0.25, 0.5, 0.75, 1)),
}


@dataclass(frozen=True)
class Disturbance:
    kind: Literal["noise", "push", "motor", "grip", "blind"]
    strength: float
    at: float = 3.0  # push: the second at which it starts
    forward: bool = False  # push: its direction
    joint: str = "knee_1"  # motor: which one
    sensors: str = "hull angle"  # blind: which group

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise SettingsError(f"kind must be one of {', '.join(KINDS)}, not {self.kind!r}.")
        if not 0 <= self.strength <= (strongest := KINDS[self.kind].strongest):
            raise SettingsError(f"strength must be from 0 to {strongest:g}, not {self.strength}.")
        if not self.at >= 0:
            raise SettingsError(f"at must be 0 seconds or more, not {self.at}.")

    def __str__(self) -> str:
        way = "forward" if self.forward else "backward"
        return {
            "noise": f"action noise of standard deviation {self.strength:g}",
            "push": f"a {way} push of {self.strength:g} N for {PUSH_SECONDS} s at {self.at:g} s",
            "motor": f"{self.joint.replace('_', ' ')} weakened by {self.strength:.0%}",
            "grip": f"grip reduced by {self.strength:.0%}",
            "blind": f"{self.strength:.0%} of the signal lost from the {self.sensors}",
        }[self.kind]

    def comes_within(self, seconds: float) -> bool:
        """Whether an episode of this length meets it."""
        return self.kind != "push" or self.at < round(seconds, 6)

    def as_it_happened(self, seconds: float) -> str:
        if self.comes_within(seconds):
            return str(self)
        return f"no push: the episode ended before the push at {self.at:g} s"

    def prepare(self, task: Task, sim: Any) -> None:
        if self.kind == "grip":
            task.scale_grip(sim, 1 - self.strength)
        if self.kind == "motor" and self.joint not in task.joint_names:
            names = ", ".join(task.joint_names)
            raise SettingsError(f"joint must be one of {names}, not {self.joint!r}.")
        if self.kind == "blind" and self.sensors not in task.sensors:
            names = ", ".join(task.sensors)
            raise SettingsError(f"sensors must be one of {names}, not {self.sensors!r}.")

    def as_seen(self, task: Task, observation: Array, first: Array) -> Array:
        """A blind sensor keeps the reading that it had at the start of the episode."""
        if self.kind != "blind":
            return observation
        seen, inputs = observation.copy(), list(task.sensors[self.sensors])
        seen[inputs] += self.strength * (first[inputs] - seen[inputs])
        return seen

    def alter(self, task: Task, action: Array, generator: np.random.Generator) -> Array:
        """Applied once per decision, as noise is in training."""
        if self.kind == "noise":
            noise = generator.normal(0, self.strength, action.shape).astype(action.dtype)
            return (action + noise).clip(-1, 1)
        if self.kind == "motor":
            action = action.copy()
            action[task.joint_names.index(self.joint)] *= 1 - self.strength
        return action

    def force(self, task: Task, step: int) -> float:
        first = int(round(self.at / task.dt, 6))
        if self.kind != "push" or not first <= step < first + round(PUSH_SECONDS / task.dt):
            return 0.0
        return self.strength if self.forward else -self.strength
