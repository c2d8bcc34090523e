"""Walkers that are paid by a formula. Training, checks, scores and replays all use these."""

from typing import Any

import numpy as np

from walkerlab.episode import REWARD_PARTS, Array
from walkerlab.settings import World
from walkerlab.settings.formula import parse_formula
from walkerlab.settings.quantities import DT, JOINTS, Values
from walkerlab.simulation.alternation import Alternation
from walkerlab.simulation.lidar import REACH
from walkerlab.simulation.simulator import Moved
from walkerlab.simulation.terrain import FINISH_BEHIND_X, FINISH_X, POINTS
from walkerlab.simulation.walkers import OFFSETS, SCALES, Walkers

JOINT_ANGLES = np.array([4, 6, 9, 11])  # places in the observation; each joint's speed is next
RAY_DOWN = len(SCALES)


def make_walkers(world: World, *more: Any) -> Walkers:
    return GoalWalkers(world, *more) if world.reward else Walkers(world, *more)


class GoalWalkers(Walkers):
    """Their reward's parts are the formula's terms, and their course goes both ways."""

    points_behind = POINTS

    def __init__(self, world: World, *more: Any) -> None:
        super().__init__(world, *more)
        count = len(self.generators)
        self.formula, self.alternation = parse_formula(world.reward), Alternation(count)
        self.last_seen, self.last_action = np.zeros((count, 24), "f"), np.zeros((count, 4))

    def reset(self, robots: Array) -> Array:
        self.last_seen[robots], self.last_action[robots] = super().reset(robots), 0
        self.alternation.turn[robots] = 1
        return self.last_seen[robots]

    def hold(self, robots: Array, actions: Array, steps: Array) -> Moved:
        """A step at a time, or a robot could break the goal between two looks at it."""
        paid, taken = np.zeros((len(robots), len(self.formula.labels))), 0 * steps
        fell, finished = np.zeros((2, len(robots)), bool)
        while (going := ~fell & ~finished & (taken < steps)).any():
            moved = super().hold(robots[going], actions[going], np.ones(going.sum(), int))
            paid[going] += self.formula.terms(self._measure(robots[going], actions[going], moved))
            fell[going], finished[going] = moved.fell, moved.finished
            taken += going
        return Moved(self.last_seen[robots], paid, taken, fell, finished)

    def _endings(self, x: Array, touched: Array) -> tuple[Array, Array]:
        return touched, ~touched & ((x > FINISH_X) | (x < FINISH_BEHIND_X))

    def _measure(self, robots: Array, actions: Array, moved: Moved) -> Values:
        bipeds, seen = [self.bipeds[robot] for robot in robots.tolist()], moved.observation
        body = ((seen[:, :RAY_DOWN] - OFFSETS) / SCALES).T
        contacts = np.sign([biped.touches.counts[:2] for biped in bipeds], dtype=float).T
        torques = np.zeros((len(JOINTS), len(robots)))
        if "torque" in self.formula.text or "power" in self.formula.text:  # they are slow to read
            torques.T[:] = [[joint.GetMotorTorque(1 / DT) for joint in b.joints] for b in bipeds]
        of_joints = {"angle": body[JOINT_ANGLES], "speed": body[JOINT_ANGLES + 1]}
        of_joints |= {"torque": torques, "power": torques * of_joints["speed"]}
        values = dict(zip(("pitch", "pitch_speed", "speed", "vertical_speed"), body, strict=False))
        values |= dict(zip(REWARD_PARTS, moved.reward_parts.T, strict=True))
        values |= {
            f"{name}_{joint}": row
            for name, rows in of_joints.items()
            for joint, row in zip(JOINTS, rows, strict=True)
        }
        values |= {
            "height": REACH * seen[:, RAY_DOWN].astype(float),
            "contact_1": contacts[0],
            "contact_2": contacts[1],
            "feet_down": contacts.sum(0),
            "power": of_joints["power"].clip(0).sum(0),
            "action_change": np.abs(actions - self.last_action[robots]).sum(1),
            "alternation": self.alternation.gained(robots, self.last_seen[robots], seen),
        }
        self.last_seen[robots], self.last_action[robots] = seen, actions
        return values
