"""One test episode in a new environment. Every score and every plot starts here."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from walkerlab.episode import Array, Episode, Outcome, Setup
from walkerlab.errors import LabError, SettingsError
from walkerlab.evaluation.callables import AnyPolicy, for_one_episode
from walkerlab.policy import Policy
from walkerlab.settings import World, world_of
from walkerlab.tasks import get_task
from walkerlab.tasks.disturbance import Disturbance
from walkerlab.tasks.task import Transition

MAX_TERRAIN = 2**31 - 1


class Playthrough:
    """Iterate to play the episode; each item is a row of the Episode's arrays."""

    def __init__(
        self, policy: AnyPolicy, world: World, seed: int, disturbance: Disturbance | None = None
    ) -> None:
        if not 0 <= seed <= MAX_TERRAIN:
            raise SettingsError(f"seed must be from 0 to {MAX_TERRAIN:,}, not {seed}.")
        self.act = for_one_episode(policy)
        self.task = get_task(world)
        self.disturbance = disturbance
        if isinstance(policy, Policy) and len(policy.input_mean) != self.task.observation_size:
            raise LabError(f"This policy was not trained on the {world.task}: give its own task.")
        self.action_repeat: int = getattr(policy, "action_repeat", 1)
        # A reused environment does not repeat under the same seed.
        self.env = self.task.make_judge()
        self.first_observation, _ = self.env.reset(seed=int(seed))
        self.sim = self.task.sim(self.env)
        self.generator = np.random.default_rng([seed, 1])
        self.outcome: Outcome = self.task.at_time_limit
        if disturbance:
            disturbance.prepare(self.task, self.sim)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        observation, disturbance = self.first_observation, self.disturbance
        for step in range(self.task.max_steps):
            if step % self.action_repeat == 0:
                seen = observation
                if disturbance:
                    seen = disturbance.as_seen(self.task, seen, self.first_observation)
                action = clean = self._decide(seen)
                if disturbance:
                    action = disturbance.alter(self.task, clean, self.generator)
            force = disturbance.force(self.task, step) if disturbance else 0.0
            if disturbance and disturbance.kind == "push":
                self.task.push(self.sim, force)
            before, (observation, reward, terminated, _, info) = observation, self.env.step(action)
            taken = Transition(before, action, float(reward), observation, info)
            if terminated:
                self.outcome = "fell" if self.task.fell(taken) else "finished"
            yield {
                "rewards": taken.reward,
                "reward_parts": self.task.reward_parts(taken),
                "observations": observation,
                "clean_actions": clean,
                "actions": action,
                "push": float(force),
            }
            if terminated:
                return

    def _decide(self, observation: Array) -> Array:
        answer = self.act(observation.astype(np.float32))
        try:
            action = np.asarray(answer).astype(np.float32).reshape(self.task.action_size)
            np.asarray_chkfinite(action)
        except (TypeError, ValueError):
            raise LabError(
                f"A policy must return {self.task.action_size} finite numbers, not {answer!r}."
            ) from None
        return action.clip(-1, 1)


def world_for(policy: AnyPolicy, task: str | None, world: dict[str, Any]) -> World:
    own = policy.world if isinstance(policy, Policy) else World()
    if getattr(getattr(policy, "observation_space", None), "shape", None) == (17,):
        own = world_of(task="cheetah")
    return (
        world_of(task=task or own.task, **world) if world or task not in (None, own.task) else own
    )


def record(
    policy: AnyPolicy,
    task: str | None = None,
    seed: int = 0,
    disturbance: Disturbance | None = None,
    *,
    max_steps: int | None = None,
    **world: Any,
) -> Episode:
    """Play any callable on terrain `seed`, holding each action for its `action_repeat`, if any.

    A loaded policy plays in its own world, and any other callable plays the standard walker. A
    `task`, or any settings of a `world`, choose another.
    """
    played_in = world_for(policy, task, world)
    playthrough = Playthrough(policy, played_in, seed, disturbance)
    rules, sim = playthrough.task, playthrough.sim
    measure = rules.measurements(sim)
    rows = [row | measure(row["observations"]) for row in islice(playthrough, max_steps)]
    arrays = {name: np.array([row[name] for row in rows]) for name in rows[0]}
    ground, obstacles = rules.scenery(seed)
    setup = Setup(
        world=played_in,
        seed=seed,
        dt=rules.dt,
        gravity=rules.gravity,
        action_repeat=playthrough.action_repeat,
        robot=rules.robot(sim),
        ground=ground,
        obstacles=obstacles,
        altered=disturbance.as_it_happened(len(rows) * rules.dt) if disturbance else None,
    )
    return Episode(setup, playthrough.outcome, **arrays)
