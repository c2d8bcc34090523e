"""How far the legs get in taking turns to lead."""

import numpy as np

from walkerlab.episode import Array
from walkerlab.simulation.biped import FIRST_TILT
from walkerlab.simulation.walkers import HIP_1_ANGLE, HIP_2_ANGLE

FULL_SWING = 0.6  # radians by which a leg must lead before it is the other's turn


def leg_spread(observation: Array) -> Array:
    """The angle by which the first thigh is ahead of the second."""
    return observation[..., HIP_1_ANGLE] - observation[..., HIP_2_ANGLE] - 2 * FIRST_TILT


class Alternation:
    def __init__(self, robots: int) -> None:
        self.turn = np.ones(robots)  # the sign of the leg spread to be reached next

    def gained(self, robots: Array, before: Array, after: Array) -> Array:
        """Radians gained by the leg whose turn it is. Swinging back repays them: no jitter pays."""
        turn = self.turn[robots]
        first, last = np.minimum(turn * leg_spread(np.stack([before, after])), FULL_SWING)
        self.turn[robots] = np.where(last >= FULL_SWING, -turn, turn)
        return last - first
