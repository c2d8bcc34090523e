"""A Stable-Baselines3 PPO actor in NumPy, so that it is selected and scored just as ours are."""

from typing import Any

import numpy as np

from walkerlab.episode import Array
from walkerlab.policy import Policy


class PeerPolicy(Policy):
    """Its output is clipped where ours is squashed."""

    input_limit = 5.0

    def hidden(self, x: Array) -> Array:
        return np.maximum(x, 0)

    def __call__(self, observation: Any) -> Array:
        x = (np.asarray(observation, np.float32) - self.input_mean) * self.input_scale
        x = x.clip(-self.input_limit, self.input_limit)
        for weight, bias in self.layers[:-1]:
            x = self.hidden(x @ weight + bias)
        weight, bias = self.layers[-1]
        return (x @ weight + bias).clip(-1, 1)


class ZooPolicy(PeerPolicy):
    input_limit = 10.0

    def hidden(self, x: Array) -> Array:
        return np.tanh(x)
