"""What the rest of the lab needs to know about a robot in a world."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from walkerlab.episode import Array, Obstacle, Outcome, Polygon, Robot
from walkerlab.presets.common import EPISODE_STEPS
from walkerlab.settings import World
from walkerlab.simulation.simulator import Simulator

if TYPE_CHECKING:
    import gymnasium

Measure = Callable[[Array], dict[str, Any]]


class Transition(NamedTuple):
    """One step of a test episode's environment."""

    before: Array
    action: Array
    reward: float
    after: Array
    info: dict[str, Any]


class Task(ABC):
    """Methods that take `sim` read or alter the simulation inside a test episode's environment."""

    observation_size: int
    joint_names: tuple[str, ...]
    pitch_input: int  # the place of the hull's angle in the observation
    has_direct_torques = False  # an action is the torque itself, and not a motor's limit
    input_names: dict[str, tuple[str, ...]]  # in groups, in the order of the observation
    sensors: dict[str, tuple[int, ...]]  # the places in the observation of each group of inputs
    mirrored_observation: tuple[int, ...] = ()  # the order of the columns with the legs swapped
    mirrored_action: tuple[int, ...] = ()
    dt: float
    gravity: float
    has_course: bool  # whether an episode can end before its time limit, by a finish or a fall
    solved_score: float | None = None

    def __init__(self, world: World) -> None:
        self.world, self.max_steps = world, EPISODE_STEPS[world.task]

    @property
    def action_size(self) -> int:
        return len(self.joint_names)

    @property
    def at_time_limit(self) -> Outcome:
        """Reaching the limit is a failure only where the aim was to finish a course."""
        return "timed out" if self.has_course and not self.world.reward else "ran its time"

    def on_back(self, observation: Array) -> Array:
        """Whether the hull is turned more than a right angle from level."""
        return np.cos(observation[..., self.pitch_input]) < 0

    @abstractmethod
    def speed(self, observation: Array) -> Array:
        """Of the hull, forward, in m/s."""

    @abstractmethod
    def simulator(self, generators: Sequence[np.random.Generator], iterations: int) -> Simulator:
        """A robot for each generator, to train on or to choose the best actor with."""

    @abstractmethod
    def make_env(self) -> "gymnasium.Env[Array, Array]": ...

    @abstractmethod
    def make_judge(self) -> "gymnasium.Env[Array, Array]":
        """The environment of test episodes: unmodified Gymnasium, if it has this world."""

    def sim(self, env: "gymnasium.Env[Array, Array]") -> Any:
        return env.unwrapped

    @abstractmethod
    def scenery(self, seed: int) -> tuple[list[Polygon], list[Obstacle]]:
        """The ground of a terrain, and its obstacles from the start to the end."""

    @abstractmethod
    def fell(self, step: Transition) -> bool: ...

    @abstractmethod
    def reward_parts(self, step: Transition) -> Array:
        """Its reward, split into REWARD_PARTS or into a formula's terms."""

    @abstractmethod
    def robot(self, sim: Any) -> Robot: ...

    @abstractmethod
    def hull_x(self, sim: Any) -> float: ...

    @abstractmethod
    def measurements(self, sim: Any) -> Measure:
        """Call the result with each new observation, for its row of what only `sim` knows."""

    @abstractmethod
    def poses_in(self, simulator: Any, robot: int) -> Any:
        """[part, (x, y, angle)] of one robot in a batch."""

    @abstractmethod
    def foot_positions(self, sim: Any) -> Array: ...

    @abstractmethod
    def push(self, sim: Any, force: float) -> None:
        """Push the hull forward with this many newtons during the next step."""

    @abstractmethod
    def scale_grip(self, sim: Any, share: float) -> None:
        """Leave this share of the friction between feet and ground."""
