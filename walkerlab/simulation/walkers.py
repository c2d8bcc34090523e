"""A batch of two-legged robots, with BipedalWalker's senses and its reward.

Box2D is asked only once for each decision, and all the arithmetic is done for the whole batch.
"""

from collections.abc import Sequence

import numpy as np

from walkerlab.episode import Array
from walkerlab.settings import World
from walkerlab.settings.budget import FULL_ITERATIONS
from walkerlab.settings.quantities import PAY_PER_METRE
from walkerlab.simulation.biped import Biped
from walkerlab.simulation.lidar import Lidar
from walkerlab.simulation.simulator import Moved
from walkerlab.simulation.terrain import FINISH_X, make_terrain

MOTOR_SPEEDS = np.array([4.0, 6, 4, 6])  # rad/s
LARGEST_NUDGE = 5.0  # newtons
TILT_COST, EFFORT_COST, FALL_REWARD = 5.0, 0.028, -100.0
HULL_ANGLE, HULL_SPEED, HIP_1_ANGLE, HIP_2_ANGLE = 0, 2, 4, 9  # places in the observation

# These bring the hull's four inputs, and each leg's five, to about ±1.
SCALES = np.array([1, 0.04, 0.12, 0.08, *[1, 1 / 4, 1, 1 / 6, 1] * 2])
OFFSETS = np.array([0, 0, 0, 0, *[0, 0, 1, 0, 0] * 2])


class Walkers:
    """Each has its own random generator. Ground is slow to build, so it lasts `terrain_steps`."""

    points_behind = 0  # of the ground, left of x = 0

    def __init__(
        self,
        world: World,
        generators: Sequence[np.random.Generator],
        iterations: int = FULL_ITERATIONS,
        terrain_steps: int = 0,
    ) -> None:
        self.world, self.generators = world, generators
        self.iterations, self.terrain_steps = iterations, terrain_steps
        self.bipeds: dict[int, Biped] = {}
        self.lidar = Lidar(len(generators), self.points_behind)
        self.x, self.tilt = np.zeros((2, len(generators)))

    def reset(self, robots: Array) -> Array:
        for robot in robots.tolist():
            random, biped = self.generators[robot], self.bipeds.get(robot)
            if biped is None or biped.steps_on_terrain >= self.terrain_steps:
                self.lidar.face(robot, terrain := make_terrain(self.world, random))
                biped = self.bipeds[robot] = Biped(self.world, terrain)
            biped.stand_up(random.uniform(-LARGEST_NUDGE, LARGEST_NUDGE))
        return self._sense(robots)[0]

    def hold(self, robots: Array, actions: Array, steps: Array) -> Moved:
        # An action's sign is the direction of its motor, and its size the share of full torque.
        speeds, torques = np.sign(actions) * MOTOR_SPEEDS, np.abs(actions) * self.world.max_torque
        orders = zip(
            robots.tolist(), speeds.tolist(), torques.tolist(), steps.tolist(), strict=True
        )
        taken = np.array(
            [
                self.bipeds[robot].drive(speed, torque, count, self.iterations)
                for robot, speed, torque, count in orders
            ]
        )
        x, tilt = self.x[robots], self.tilt[robots]
        observation, touched = self._sense(robots)
        fell, finished = self._endings(self.x[robots], touched)
        parts = np.zeros((len(robots), 4))
        parts[:, 0] = PAY_PER_METRE * (self.x[robots] - x)
        parts[:, 1] = -TILT_COST * (self.tilt[robots] - tilt)
        parts[:, 2] = -EFFORT_COST * np.abs(actions).sum(1) * taken
        parts[fell] = 0, 0, 0, FALL_REWARD  # which takes the place of the decision's other pay
        return Moved(observation, parts, taken, fell, finished)

    def _endings(self, x: Array, touched: Array) -> tuple[Array, Array]:
        """Which robots fell, and which finished. Going behind x = 0 counts as a fall."""
        return touched | (x < 0), ~touched & (x > FINISH_X)

    def _sense(self, robots: Array) -> tuple[Array, Array]:
        """The observations, and whose hull has touched the ground."""
        states = np.array([self.bipeds[robot].state() for robot in robots.tolist()])
        positions, touched, body = states[:, :2], states[:, 2], states[:, 3:]
        self.x[robots], self.tilt[robots] = positions[:, 0], np.abs(body[:, HULL_ANGLE])
        seen = np.hstack([body * SCALES + OFFSETS, self.lidar.look(robots, positions)], dtype="f")
        return seen, touched > 0
