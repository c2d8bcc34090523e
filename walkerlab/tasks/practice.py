"""Training episodes: the pool, restarted as episodes end, with the reward that the learner sees."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from walkerlab.episode import Array, Outcome
from walkerlab.settings import Settings
from walkerlab.tasks import get_task
from walkerlab.tasks.pool import Held, Pool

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
    fell: Array  # only a fall has no future; after any other ending the critic's estimate counts
    ended: Array
    simulator_steps: int
    endings: list[Ending]


class Practice:
    def __init__(self, settings: Settings, seeds: list[int], cores: int = 1) -> None:
        self.settings = settings
        self.task = get_task(settings.task)
        self.pool = Pool(self.task, seeds, settings.action_repeat, settings.episode_cap, cores)
        self.weights = np.array(
            [1, settings.posture_weight, settings.effort_weight, settings.fall_penalty / 100]
        )
        self.returns, self.lengths, self.headway, self.stalled = np.zeros((4, len(seeds)))
        self.turn = np.ones(len(seeds))  # the sign of the leg spread that is to be reached next

    @property
    def observation(self) -> Array:
        return self.pool.observation

    def step(self, action: Array) -> Step:
        applied = action.clip(-1, 1)
        held = self.pool.hold(applied, self.pool.everyone)
        seen, steps = held.observations, held.stepped.sum(0)
        parts = self.task.reward_parts(seen[:-1], applied, held.rewards, seen[1:])
        parts = (parts * held.stepped[..., None]).sum(0)
        reward = parts @ self.weights
        if self.settings.alternation_weight:
            reward += self.settings.alternation_weight * self._swing(held)
        self.returns += held.rewards.sum(0)
        self.lengths += steps
        fell = self.task.fell(held.rewards).max(0)
        ended = held.done | self._out_of_patience(parts[:, 0], steps)
        return Step(
            observation=seen[0],
            action=action,
            reward=(reward * self.settings.reward_scale).astype(np.float32),
            next_observation=seen[-1],
            fell=fell,
            ended=ended,
            simulator_steps=int(steps.sum()),
            endings=self._restart(np.flatnonzero(ended), fell, held.done) if ended.any() else [],
        )

    def close(self) -> None:
        self.pool.close()

    def _swing(self, held: Held) -> Array:
        """Radians gained by the leg whose turn it is. Swinging back repays them: no jitter pays."""
        spread = self.task.leg_spread(held.observations[[0, -1]])
        before, after = np.minimum(self.turn * spread, FULL_SWING)
        self.turn = np.where(after >= FULL_SWING, -self.turn, self.turn)
        return after - before

    def _out_of_patience(self, progress: Array, steps: Array) -> Array:
        self.headway += progress
        self.stalled += steps
        moved = self.headway >= HEADWAY
        self.headway[moved] = self.stalled[moved] = 0
        return self.stalled >= (self.settings.patience or np.inf)

    def _restart(self, robots: Array, fell: Array, done: Array) -> list[Ending]:
        endings = []
        for robot in robots:
            length = int(self.lengths[robot])
            ending = Ending(robot, float(self.returns[robot]), length, "cut")
            if fell[robot]:
                ending = ending._replace(outcome="fell")
            elif length == self.task.max_steps:
                ending = ending._replace(outcome=self.task.at_time_limit)
            elif done[robot] and length < self.settings.episode_cap:
                ending = ending._replace(outcome="finished")
            endings.append(ending)
        for tally in (self.returns, self.lengths, self.headway, self.stalled):
            tally[robots] = 0
        self.pool.restart(robots.astype(np.int32))
        return endings
