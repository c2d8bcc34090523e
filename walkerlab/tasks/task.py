"""What the rest of the lab needs to know about a simulator."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np

from walkerlab.episode import Array, Obstacle, Outcome, Polygon, Robot


class Task(ABC):
    """Methods that take `sim` read or alter an unwrapped Gymnasium environment."""

    env_id: str
    observation_size: int
    joint_names: tuple[str, ...]
    pitch_input: int  # the place of the hull's angle in the observation
    mirrored_observation: tuple[int, ...] = ()  # the order of the columns with the legs swapped
    mirrored_action: tuple[int, ...] = ()
    max_steps: int
    dt: float
    gravity: float
    solved_score: float | None  # None where there is no course to finish

    @property
    def action_size(self) -> int:
        return len(self.joint_names)

    @property
    def has_course(self) -> bool:
        """Whether an episode can end before its time limit, by a finish or a fall."""
        return self.solved_score is not None

    @property
    def at_time_limit(self) -> Outcome:
        """Reaching the limit is a failure only where there was a course to finish."""
        return "timed out" if self.has_course else "ran its time"

    def require(self) -> None:  # noqa: B027
        """Raise a LabError that says what to install, if Gymnasium cannot run this task."""

    def make_env(self) -> gymnasium.Env[Array, Array]:
        return gymnasium.make(self.env_id, disable_env_checker=True)

    def on_back(self, observation: Array) -> Array:
        """Whether the hull is turned more than a right angle from level."""
        return np.cos(observation[..., self.pitch_input]) < 0

    def obstacles(self, sim: Any) -> list[Obstacle]:
        """From the start of the course to its end."""
        return []

    @abstractmethod
    def fell(self, reward: Array) -> Array:
        """Which of these steps were falls."""

    @abstractmethod
    def reward_parts(self, before: Array, action: Array, reward: Array, after: Array) -> Array:
        """Split rewards [...] into [..., REWARD_PARTS], given the observations around each step."""

    def leg_spread(self, observation: Array) -> Array:
        """The angle by which the first thigh is ahead of the second, for a two-legged robot."""
        raise NotImplementedError

    @abstractmethod
    def robot(self, sim: Any) -> Robot: ...

    @abstractmethod
    def ground(self, sim: Any) -> list[Polygon]: ...

    @abstractmethod
    def hull_x(self, sim: Any) -> float: ...

    @abstractmethod
    def measurements(self, sim: Any) -> Callable[[], dict[str, Any]]:
        """Call the result after each step, for its row of the arrays that only `sim` knows."""

    @abstractmethod
    def foot_positions(self, sim: Any) -> Array: ...

    @abstractmethod
    def push(self, sim: Any, force: float) -> None:
        """Push the hull forward with this many newtons during the next step."""

    @abstractmethod
    def scale_grip(self, sim: Any, share: float) -> None:
        """Leave this share of the friction between feet and ground."""
