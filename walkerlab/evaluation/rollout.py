"""One test episode in a new Gymnasium environment. Every score and every plot starts here."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from walkerlab.episode import Array, Episode, Outcome, Setup
from walkerlab.errors import LabError, SettingsError
from walkerlab.evaluation.disturbance import Disturbance
from walkerlab.policy import Policy
from walkerlab.tasks import get_task

AnyPolicy = Callable[[Array], ArrayLike]
MAX_TERRAIN = 2**31 - 1


class Rollout:
    """Iterate to play the episode; each item is a row of the Episode's arrays."""

    def __init__(
        self, policy: AnyPolicy, task: str, seed: int, disturbance: Disturbance | None = None
    ) -> None:
        if not 0 <= seed <= MAX_TERRAIN:
            raise SettingsError(f"seed must be from 0 to {MAX_TERRAIN:,}, not {seed}.")
        self.policy, self.task, self.disturbance = policy, get_task(task), disturbance
        if isinstance(policy, Policy) and len(policy.input_mean) != self.task.observation_size:
            raise LabError(f"This policy was not trained on the {task}: give its own task.")
        self.action_repeat: int = getattr(policy, "action_repeat", 1)
        # A reused environment does not repeat under the same seed.
        self.env = self.task.make_env()
        self.sim = self.env.unwrapped
        self.first_observation, _ = self.env.reset(seed=int(seed))
        self.generator = np.random.default_rng([seed, 1])
        self.outcome: Outcome = self.task.at_time_limit
        if disturbance:
            disturbance.prepare(self.task, self.sim)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        observation, disturbance = self.first_observation, self.disturbance
        for step in range(self.task.max_steps):
            if step % self.action_repeat == 0:
                action = clean = self._decide(observation)
                if disturbance:
                    action = disturbance.alter(self.task, clean, self.generator)
            force = disturbance.force(self.task, step) if disturbance else 0.0
            if disturbance and disturbance.kind == "push":
                self.task.push(self.sim, force)
            observation, reward, terminated, _, _ = self.env.step(action)
            if terminated:
                self.outcome = "fell" if self.task.fell(np.array(reward)) else "finished"
            yield {
                "rewards": float(reward),
                "observations": observation,
                "clean_actions": clean,
                "actions": action,
                "push": float(force),
            }
            if terminated:
                return

    def _decide(self, observation: Array) -> Array:
        answer = self.policy(observation.copy())
        try:
            action = np.asarray(answer).astype(np.float32).reshape(self.task.action_size)
            np.asarray_chkfinite(action)
        except (TypeError, ValueError):
            raise LabError(
                f"A policy must return {self.task.action_size} finite numbers, not {answer!r}."
            ) from None
        return action.clip(-1, 1)


def record(
    policy: AnyPolicy,
    task: str | None = None,
    seed: int = 0,
    disturbance: Disturbance | None = None,
    *,
    max_steps: int | None = None,
) -> Episode:
    """Play any callable on terrain `seed`, holding each action for its `action_repeat`, if any.

    Without a `task`, a loaded policy plays its own, and any other callable plays the walker.
    """
    task = task or (policy.task if isinstance(policy, Policy) else "walker")
    rollout = Rollout(policy, task, seed, disturbance)
    rules, sim = rollout.task, rollout.sim
    measure = rules.measurements(sim)
    rows = [row | measure() for row in islice(rollout, max_steps)]
    arrays = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    after = arrays["observations"]
    before = np.vstack([rollout.first_observation, after[:-1]])
    setup = Setup(
        task=task,
        seed=seed,
        dt=rules.dt,
        gravity=rules.gravity,
        action_repeat=rollout.action_repeat,
        robot=rules.robot(sim),
        ground=rules.ground(sim),
        obstacles=rules.obstacles(sim),
        altered=disturbance.as_it_happened(len(rows) * rules.dt) if disturbance else None,
    )
    parts = rules.reward_parts(before, arrays["actions"], arrays["rewards"], after)
    return Episode(setup, rollout.outcome, reward_parts=parts, **arrays)
