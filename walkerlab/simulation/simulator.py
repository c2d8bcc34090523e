"""What training needs of a simulator."""

from typing import NamedTuple, Protocol

from walkerlab.episode import Array


class Moved(NamedTuple):
    """What happened while one action was held. Each array has a row for each robot that moved."""

    observation: Array
    reward_parts: Array  # [robot, part], the task's REWARD_PARTS, or a formula's terms
    steps: Array  # fewer than were asked for, if the episode ended
    fell: Array
    finished: Array


class Simulator(Protocol):
    def reset(self, robots: Array) -> Array:
        """Begin a new episode for each of these robots. Returns their observations."""

    def hold(self, robots: Array, actions: Array, steps: Array) -> Moved:
        """Apply each robot's action, from -1 to 1, for its number of steps."""
