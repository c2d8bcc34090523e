"""Training under the disturbances of the Disturb tab, drawn at random for each episode."""

from dataclasses import replace

import numpy as np

from walkerlab.episode import Array
from walkerlab.settings import Shaping
from walkerlab.simulation.simulator import Moved, Simulator
from walkerlab.simulation.walkers import Walkers
from walkerlab.tasks.disturbance import PUSH_SECONDS, Disturbance
from walkerlab.tasks.task import Task

PUSH_GAPS = (1.0, 5.0)  # seconds from one push to the next


def disturbed(simulator: Simulator, task: Task, s: Shaping, is_check: bool = False) -> Simulator:
    if not s.is_disturbed:
        return simulator
    assert isinstance(simulator, Walkers)
    return (CheckedWalkers if is_check else DisturbedWalkers)(simulator, task, s)


class DisturbedWalkers:
    """Every strength is drawn evenly from zero to its setting, by the robot's own generator."""

    def __init__(self, walkers: Walkers, task: Task, shaping: Shaping) -> None:
        self.walkers, self.task, self.shaping = walkers, task, shaping
        self.lasting: dict[int, list[Disturbance]] = {}  # for the whole episode
        self.pushes: dict[int, Disturbance] = {}  # the present one, or else the next

    def reset(self, robots: Array) -> Array:
        observation, s = self.walkers.reset(robots), self.shaping
        for robot in robots.tolist():
            random = self.walkers.generators[robot]
            joint = str(random.choice(self.task.joint_names))
            strongest = [
                Disturbance("noise", s.random_noise),
                Disturbance("motor", s.random_weakness, joint=joint),
                Disturbance("grip", s.random_slip),
            ]
            self.lasting[robot] = [
                replace(d, strength=self._strength(d.strength, random))
                for d in strongest
                if d.strength
            ]
            for disturbance in self.lasting[robot]:
                disturbance.prepare(self.task, self.walkers.bipeds[robot])
            self.pushes[robot] = self._push_after(0, random)
        return observation

    def hold(self, robots: Array, actions: Array, steps: Array) -> Moved:
        actions = actions.copy()
        for row, robot in enumerate(robots.tolist()):
            biped, random = self.walkers.bipeds[robot], self.walkers.generators[robot]
            for disturbance in self.lasting[robot]:
                actions[row] = disturbance.alter(self.task, actions[row], random)
            if (now := biped.steps * self.task.dt) > self.pushes[robot].at + PUSH_SECONDS:
                self.pushes[robot] = self._push_after(now, random)
            biped.push = self.pushes[robot].force(self.task, biped.steps)
        return self.walkers.hold(robots, actions, steps)

    def _strength(self, most: float, random: np.random.Generator) -> float:
        return random.uniform(0, most)

    def _push_after(self, second: float, random: np.random.Generator) -> Disturbance:
        force = self._strength(self.shaping.random_push, random)
        at = second + random.uniform(*PUSH_GAPS)
        is_forward = random.random() < self.shaping.forward_push_share
        return Disturbance("push", force, at, is_forward)


class CheckedWalkers(DisturbedWalkers):
    """For checks: full strength, and only one push. After many, the return would be mostly luck."""

    def _strength(self, most: float, random: np.random.Generator) -> float:
        return most

    def _push_after(self, second: float, random: np.random.Generator) -> Disturbance:
        push = super()._push_after(second, random)
        return replace(push, strength=0) if second else push
