"""What the rest of the lab needs to know about a simulator."""

from abc import ABC, abstractmethod
from typing import Any

from walkerlab.episode import Array, Polygon, Robot


class Task(ABC):
    """Methods that take `sim` read or alter an unwrapped Gymnasium environment."""

    env_id: str
    observation_size: int
    joint_names: tuple[str, ...]
    mirrored_observation: tuple[int, ...]  # the order of the columns once the legs are swapped
    mirrored_action: tuple[int, ...]
    max_steps: int
    dt: float
    gravity: float
    solved_score: float

    @property
    def action_size(self) -> int:
        return len(self.joint_names)

    @abstractmethod
    def fell(self, reward: Array) -> Array:
        """Which of these steps were falls."""

    @abstractmethod
    def reward_parts(self, before: Array, action: Array, reward: Array, after: Array) -> Array:
        """Split rewards [...] into [..., REWARD_PARTS], given the observations around each step."""

    @abstractmethod
    def leg_spread(self, observation: Array) -> Array:
        """The first hip's angle less the second's, in radians."""

    @abstractmethod
    def robot(self, sim: Any) -> Robot: ...

    @abstractmethod
    def ground(self, sim: Any) -> list[Polygon]: ...

    @abstractmethod
    def measure(self, sim: Any) -> dict[str, Any]:
        """This moment's row of each Episode array that only the simulator knows."""

    @abstractmethod
    def push(self, sim: Any, force: float) -> None:
        """Push the hull forward with this many newtons during the next step."""

    @abstractmethod
    def scale_grip(self, sim: Any, share: float) -> None:
        """Leave this share of the friction between feet and ground."""
