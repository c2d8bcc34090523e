"""A dozen robots that act with training's noise, on the terrain of a noiseless one."""

import math
import threading
from dataclasses import dataclass

import numpy as np

from walkerlab.critic import Critic
from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.settings.budget import FULL_ITERATIONS
from walkerlab.tasks import get_task

ROBOTS = 12


@dataclass(frozen=True, eq=False)
class Crowd:
    poses: Array  # [decision, robot, part, (x, y, angle)]; a robot stays where it fell
    action_repeat: int
    falls: int


def noisy_crowd(
    _stop: threading.Event,
    policy: Policy,
    noise: float | Critic,
    steps: int,
    theta: float = 1.0,
    iterations: int = FULL_ITERATIONS,
) -> Crowd:
    """On terrain 0. `noise` is a standard deviation, or the critic that was saved with a noise."""
    task, robots, random = get_task(policy.world), np.arange(ROBOTS), np.random.default_rng(0)
    simulator = task.simulator([np.random.default_rng(0) for _ in robots], iterations)
    observation, drift = simulator.reset(robots), random.normal(size=(ROBOTS, task.action_size))
    poses, falls = [np.array([task.poses_in(simulator, robot) for robot in robots.tolist()])], 0
    while len(robots) and len(poses) * policy.action_repeat <= steps:
        kick = math.sqrt(1 - (1 - theta) ** 2) * random.normal(size=drift.shape)
        drift = (1 - theta) * drift + kick
        if isinstance(noise, Critic):
            action = noise.noisy_action(policy, observation, drift[robots])
        else:
            action = (policy(observation) + noise * drift[robots]).clip(-1, 1)
        moved = simulator.hold(robots, action, np.full(len(robots), policy.action_repeat))
        poses.append(poses[-1].copy())
        poses[-1][robots] = [task.poses_in(simulator, robot) for robot in robots.tolist()]
        going, falls = ~moved.fell & ~moved.finished, falls + int(moved.fell.sum())
        robots, observation = robots[going], moved.observation[going]
    return Crowd(np.array(poses[1:]), policy.action_repeat, falls)
