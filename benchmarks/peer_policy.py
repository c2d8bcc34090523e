"""The Zoo's PPO actor in NumPy, so that it is selected and scored just as ours are."""

from typing import Any

import numpy as np

from walkerlab.episode import Array
from walkerlab.policy import Policy


class ZooPolicy(Policy):
    """Its hidden layers are tanh, and its output is clipped where ours is squashed."""

    def __call__(self, observation: Any) -> Array:
        x = ((np.asarray(observation, "f") - self.input_mean) * self.input_scale).clip(-10, 10)
        for weight, bias in self.layers[:-1]:
            x = np.tanh(x @ weight + bias)
        weight, bias = self.layers[-1]
        return (x @ weight + bias).clip(-1, 1)
