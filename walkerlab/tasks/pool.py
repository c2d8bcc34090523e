"""Many robots at once on EnvPool. The only place that knows how an action is held in training."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from walkerlab.episode import Array
from walkerlab.errors import Diverged
from walkerlab.policy import Policy
from walkerlab.tasks.task import Task

# EnvPool imports matplotlib, and would give all users of a machine one cache folder for it.
os.environ.setdefault("MPLCONFIGDIR", str(Path(tempfile.gettempdir(), f"mpl-{Path.home().name}")))

import envpool


@dataclass(frozen=True)
class Held:
    """What happened while one action was held. A robot whose episode ends stands still."""

    observations: Array  # [repeat + 1, robot, input], starting with the one acted on
    rewards: Array  # [repeat, robot]
    stepped: Array  # [repeat, robot]
    done: Array  # [robot]


class Pool:
    def __init__(
        self, task: Task, seeds: Sequence[int], repeat: int, max_steps: int, cores: int = 1
    ) -> None:
        self.repeat = repeat
        self.everyone = np.arange(len(seeds), dtype=np.int32)
        self.envs = envpool.make_gymnasium(
            task.env_id,
            num_envs=len(seeds),
            seed=[int(seed) for seed in seeds],
            num_threads=max(1, min(cores, len(seeds) // 2)),
            max_episode_steps=max_steps,
        )
        self.observation: Array = self.envs.reset()[0].astype(np.float32)

    def hold(self, action: Array, robots: Array) -> Held:
        """Apply each robot's action `repeat` times, or until its episode ends."""
        if not np.isfinite(action).all():
            raise Diverged("The actor's output is no longer finite.")
        observations = np.repeat(self.observation[None, robots], self.repeat + 1, 0)
        rewards = np.zeros((self.repeat, len(robots)), np.float32)
        stepped = np.zeros(rewards.shape, bool)
        going = np.arange(len(robots))
        for step in range(self.repeat):
            observation, reward, terminated, truncated, _ = self.envs.step(
                action[going], robots[going]
            )
            observations[step + 1 :, going] = observation
            rewards[step, going] = reward
            stepped[step, going] = True
            going = going[~(terminated | truncated)]
            if not len(going):
                break
        done = np.ones(len(robots), bool)
        done[going] = False
        self._show(robots, observations[-1])
        return Held(observations, rewards, stepped, done)

    def restart(self, robots: Array) -> None:
        """Resetting at once avoids EnvPool's dummy step, which would link two episodes."""
        self._show(robots, self.envs.reset(robots)[0])

    def play_once(self, policy: Policy) -> Iterator[tuple[Array, Held]]:
        """One noiseless episode each; yields the robots still going and what they just did."""
        robots = self.everyone
        while len(robots):
            held = self.hold(policy(self.observation[robots]), robots)
            yield robots, held
            robots = robots[~held.done]

    def close(self) -> None:
        del self.envs  # only the destructor stops EnvPool's threads

    def _show(self, robots: Array, observation: Array) -> None:
        self.observation = self.observation.copy()  # agents keep the old one
        self.observation[robots] = observation
