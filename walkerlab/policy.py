"""A trained actor in plain NumPy, so that watching and scoring never wait for torch."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike

from walkerlab.episode import Array

INPUT_LIMIT = 5.0  # normalised observations are clipped to this many standard deviations


@dataclass(frozen=True, eq=False)
class Policy:
    """Maps a raw observation, or a batch of them, to the noiseless action."""

    input_mean: Array
    input_scale: Array
    layers: list[tuple[Array, Array]]  # weight [in, out] and bias
    action_repeat: int  # simulator steps for which an action should be held
    task: str = "walker"  # that it was trained on; its run stores this, and its file does not

    def __call__(self, observation: ArrayLike) -> Array:
        x = (np.asarray(observation, np.float32) - self.input_mean) * self.input_scale
        x = x.clip(-INPUT_LIMIT, INPUT_LIMIT)
        for weight, bias in self.layers[:-1]:
            x = np.maximum(x @ weight + bias, 0)
        weight, bias = self.layers[-1]
        return np.tanh(x @ weight + bias)

    @cached_property
    def digest(self) -> str:
        """Names the actor by its content."""
        return hashlib.sha256(self.to_bytes()).hexdigest()[:16]

    def to_bytes(self) -> bytes:
        arrays = {
            "input_mean": self.input_mean,
            "input_scale": self.input_scale,
            "action_repeat": np.array([self.action_repeat], np.int64),
        }
        for index, (weight, bias) in enumerate(self.layers):
            arrays |= {f"weight.{index}": weight, f"bias.{index}": bias}
        return safetensors.numpy.save(arrays)

    @classmethod
    def from_bytes(cls, data: bytes, task: str = "walker") -> "Policy":
        arrays = safetensors.numpy.load(data)
        depth = sum(name.startswith("weight.") for name in arrays)
        layers = [(arrays[f"weight.{index}"], arrays[f"bias.{index}"]) for index in range(depth)]
        repeat = int(arrays["action_repeat"][0])
        return cls(arrays["input_mean"], arrays["input_scale"], layers, repeat, task)
