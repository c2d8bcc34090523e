"""The robots in training: restarted as their episodes end, and paid as the settings say."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from walkerlab.episode import REWARD_PARTS, Array, Outcome
from walkerlab.errors import Diverged
from walkerlab.settings import Settings
from walkerlab.settings.formula import parse_formula
from walkerlab.simulation.alternation import Alternation
from walkerlab.simulation.simulator import Moved
from walkerlab.tasks import get_task
from walkerlab.tasks.disturbed_walkers import disturbed
from walkerlab.tasks.patience import GoalPatience, Patience


class Ending(NamedTuple):
    robot: int
    reward: float  # the task's own or its formula's, whatever the learner saw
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


class Pay:
    """What the learner gets: the formula's reward, or the task's under the settings' weights."""

    def __init__(self, settings: Settings, robots: int, repeat: int) -> None:
        self.settings, self.weighted = settings, parse_formula(settings.weighted_reward(repeat))
        self.robots, self.alternation = np.arange(robots), Alternation(robots)

    def __call__(self, before: Array, reward_parts: Array, after: Array) -> Array:
        if not self.settings.reward:
            values = dict(zip(REWARD_PARTS, reward_parts.T, strict=True))
            if self.settings.alternation_weight:
                values["alternation"] = self.alternation.gained(self.robots, before, after)
            reward_parts = self.weighted.terms(values)
        return (reward_parts.sum(1) * self.settings.reward_scale).astype(np.float32)

    @classmethod
    def of_episode(cls, settings: Settings, repeat: int, seen: Array, reward_parts: Array) -> Array:
        """For each decision of one robot. `seen` has one more row, from after the last."""
        pay, before, after = cls(settings, 1, repeat), seen[:-1], seen[1:]
        if not settings.alternation_weight:  # only that depends on what came before
            return pay(before, reward_parts, after)
        decisions = zip(before[:, None], reward_parts[:, None], after[:, None], strict=True)
        return np.concatenate([pay(*decision) for decision in decisions])


class Environments:
    def __init__(self, settings: Settings, generators: list[np.random.Generator]) -> None:
        self.settings, self.task, count = settings, get_task(settings.world), len(generators)
        simulator = self.task.simulator(generators, settings.solver_iterations)
        self.simulator = disturbed(simulator, self.task, settings.shaping)
        self.robots, self.pay = np.arange(count), Pay(settings, count, settings.action_repeat)
        self.patience = Patience(settings.patience or np.inf, count)
        if settings.reward:
            self.patience = GoalPatience(self.patience.limit, settings.world, generators)
        self.returns, self.lengths = np.zeros(count), np.zeros(count, int)
        self.observation = self.simulator.reset(self.robots)

    def step(self, action: Array) -> Step:
        before, cap = self.observation, self.settings.episode_cap
        steps = np.minimum(self.settings.action_repeat, cap - self.lengths)
        moved = self.simulator.hold(self.robots, within_bounds(action), steps)
        self.returns += moved.reward_parts.sum(1)
        self.lengths += moved.steps
        truncated = (self.lengths >= cap) | self.patience.has_run_out(moved)
        ended = moved.fell | moved.finished | truncated
        self.observation = moved.observation
        return Step(
            observation=before,
            action=action,
            reward=self.pay(before, moved.reward_parts, moved.observation),
            next_observation=moved.observation,
            terminated=moved.fell,
            ended=ended,
            simulator_steps=int(moved.steps.sum()),
            endings=self._restart(np.flatnonzero(ended), moved) if ended.any() else [],
        )

    def _restart(self, robots: Array, moved: Moved) -> list[Ending]:
        endings = []
        for robot in robots.tolist():
            ending = Ending(robot, float(self.returns[robot]), int(self.lengths[robot]), "cut")
            if moved.fell[robot] or moved.finished[robot]:
                ending = ending._replace(outcome="fell" if moved.fell[robot] else "finished")
            elif ending.length == self.task.max_steps:
                ending = ending._replace(outcome=self.task.at_time_limit)
            endings.append(ending)
        self.returns[robots] = self.lengths[robots] = 0
        self.patience.renew(robots)
        self.observation = self.observation.copy()  # the step keeps the episodes' last ones
        self.observation[robots] = self.simulator.reset(robots)
        return endings
