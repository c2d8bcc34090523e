"""Our walker as a Gymnasium environment: a batch of one, read at every step."""

import math
from typing import Any

import gymnasium
import numpy as np

from walkerlab.episode import Array
from walkerlab.settings import world_of
from walkerlab.simulation.biped import Biped
from walkerlab.simulation.goal_walkers import make_walkers

ENV_ID = "walkerlab/Walker-v0"
ONLY_ROBOT, ONE_STEP = np.array([0]), np.array([1])

# BipedalWalker's own bounds, so that a model made for that loads here.
_HIGH = np.array([math.pi, 5, 5, 5, *[math.pi, 5, math.pi, 5, 5] * 2, *[1] * 10], np.float32)
_LOW = np.where(np.isin(np.arange(24), (8, 13)), 0, -_HIGH)  # 8 and 13 are the feet's flags


class WalkerEnv(gymnasium.Env[Array, Array]):
    def __init__(self, render_mode: None = None, **world: Any) -> None:
        self.design = world_of(**world)
        self.observation_space = gymnasium.spaces.Box(_LOW, _HIGH)
        self.action_space = gymnasium.spaces.Box(-1, 1, (4,))

    @property
    def biped(self) -> Biped:
        return self.walkers.bipeds[0]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self.walkers = make_walkers(self.design, [self.np_random])
        return self.walkers.reset(ONLY_ROBOT)[0], {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        moved = self.walkers.hold(
            ONLY_ROBOT, np.asarray_chkfinite(action).clip(-1, 1)[None], ONE_STEP
        )
        terminated = bool(moved.fell[0] or moved.finished[0])
        info = {"fell": bool(moved.fell[0]), "reward_parts": moved.reward_parts[0]}
        return moved.observation[0], float(moved.reward_parts.sum()), terminated, False, info


gymnasium.register(ENV_ID, f"{__name__}:WalkerEnv")
