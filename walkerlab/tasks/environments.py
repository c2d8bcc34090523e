"""The robots in training: restarted as their episodes end, and paid as the goal says."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from walkerlab.episode import Array, Outcome
from walkerlab.errors import Diverged
from walkerlab.settings import Settings
from walkerlab.simulation.simulator import Moved
from walkerlab.tasks import get_task

FULL_SWING = 0.6  # radians by which a leg must lead before it is the other's turn
HEADWAY = 1.0  # progress reward that renews a robot's patience: about a quarter of a metre


class Ending(NamedTuple):
    robot: int
    reward: float  # the task's own, whatever the learner saw
    length: int
    outcome: Outcome | Literal["cut"]  # cut: by `patience` or `episode_cap`, and not by the task


@dataclass(frozen=True)
class Step:
    """One decision by every robot. Arrays are [robot] or [robot, size]."""

    observation: Array
    action: Array  # as the agent chose it, before clipping
    reward: Array
    next_observation: Array  # where an episode ended, its last: never the next episode's first
    terminated: Array  # only a fall has no future; after any other ending the critic is asked
    ended: Array  # terminated or truncated
    simulator_steps: int
    endings: list[Ending]


def side_by_side(first: Step, second: Step) -> Step:
    """The steps of two groups of robots, as one group's."""
    arrays = {
        name: np.concatenate([value, getattr(second, name)])
        for name, value in vars(first).items()
        if isinstance(value, np.ndarray)
    }
    later = [ending._replace(robot=ending.robot + len(first.reward)) for ending in second.endings]
    steps = first.simulator_steps + second.simulator_steps
    return Step(**arrays, simulator_steps=steps, endings=first.endings + later)


def within_bounds(action: Array) -> Array:
    if not np.isfinite(action).all():
        raise Diverged("The actor's output is no longer finite.")
    return action.clip(-1, 1)


class Environments:
    def __init__(self, settings: Settings, generators: list[np.random.Generator]) -> None:
        self.task, self.goal, self.repeat = (
            get_task(settings.world),
            settings.goal,
            settings.action_repeat,
        )
        self.simulator = self.task.simulator(generators, settings.solver_iterations)
        goal, self.robots = self.goal, np.arange(len(generators))
        self.weights = np.array(
            [1, goal.posture_weight, goal.effort_weight, goal.fall_penalty / 100]
        )
        self.returns, self.headway = np.zeros((2, len(generators)))
        self.lengths, self.stalled = np.zeros((2, len(generators)), int)
        self.turn = np.ones(len(generators))  # the sign of the leg spread to be reached next
        self.observation = self.simulator.reset(self.robots)

    def step(self, action: Array) -> Step:
        steps = np.minimum(self.repeat, self.goal.episode_cap - self.lengths)
        before, moved = (
            self.observation,
            self.simulator.hold(self.robots, within_bounds(action), steps),
        )
        reward = (moved.reward_parts * self.weights).sum(1)
        if self.goal.alternation_weight:
            reward += self.goal.alternation_weight * self._swing(before, moved.observation)
        self.returns += moved.reward_parts.sum(1)
        self.lengths += moved.steps
        truncated = (self.lengths >= self.goal.episode_cap) | self._out_of_patience(moved)
        ended = moved.fell | moved.finished | truncated
        self.observation = moved.observation
        return Step(
            observation=before,
            action=action,
            reward=(reward * self.goal.reward_scale).astype(np.float32),
            next_observation=moved.observation,
            terminated=moved.fell,
            ended=ended,
            simulator_steps=int(moved.steps.sum()),
            endings=self._restart(np.flatnonzero(ended), moved) if ended.any() else [],
        )

    def _swing(self, before: Array, after: Array) -> Array:
        """Radians gained by the leg whose turn it is. Swinging back repays them: no jitter pays."""
        spread = self.task.leg_spread(np.stack([before, after]))
        first, last = np.minimum(self.turn * spread, FULL_SWING)
        self.turn = np.where(last >= FULL_SWING, -self.turn, self.turn)
        return last - first

    def _out_of_patience(self, moved: Moved) -> Array:
        self.headway += moved.reward_parts[:, 0]
        self.stalled += moved.steps
        has_advanced = self.headway >= HEADWAY
        self.headway[has_advanced] = self.stalled[has_advanced] = 0
        return self.stalled >= (self.goal.patience or np.inf)

    def _restart(self, robots: Array, moved: Moved) -> list[Ending]:
        endings = []
        for robot in robots.tolist():
            ending = Ending(robot, float(self.returns[robot]), int(self.lengths[robot]), "cut")
            if moved.fell[robot] or moved.finished[robot]:
                ending = ending._replace(outcome="fell" if moved.fell[robot] else "finished")
            elif ending.length == self.task.max_steps:
                ending = ending._replace(outcome=self.task.at_time_limit)
            endings.append(ending)
        for tally in (self.returns, self.lengths, self.headway, self.stalled):
            tally[robots] = 0
        self.observation = self.observation.copy()  # the step keeps the episodes' last ones
        self.observation[robots] = self.simulator.reset(robots)
        return endings
