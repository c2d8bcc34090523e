"""A trained actor in plain NumPy, so that watching and scoring never wait for torch."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import safetensors.numpy
from numpy.typing import ArrayLike

from walkerlab.episode import Array
from walkerlab.settings import World

INPUT_LIMIT = 5.0  # our normalised observations are clipped to this many standard deviations
STANDARD_WALKER = World()


@dataclass(frozen=True, eq=False, repr=False)
class Policy:
    """Any stack of dense layers. Maps a raw observation, or a batch, to the noiseless action."""

    input_mean: Array
    input_scale: Array
    layers: list[tuple[Array, Array]]  # weight [in, out] and bias
    action_repeat: int  # simulator steps for which an action should be held
    world: World = STANDARD_WALKER  # that it was trained in; its run stores this, and not its file
    hidden: Literal["relu", "tanh"] = "relu"
    output: Literal["tanh", "clip"] = "tanh"
    input_limit: float = INPUT_LIMIT

    def __call__(self, observation: ArrayLike) -> Array:
        weight, bias = self.layers[-1]
        x = self.features(observation) @ weight + bias
        return np.tanh(x) if self.output == "tanh" else x.clip(-1, 1)

    def __repr__(self) -> str:
        sizes = " → ".join(map(str, [len(self.input_mean), *(len(b) for _, b in self.layers)]))
        return f"Policy for the {self.world.task}: {sizes}, action_repeat {self.action_repeat}"

    def normalised(self, observation: ArrayLike) -> Array:
        x = (np.asarray(observation, np.float32) - self.input_mean) * self.input_scale
        return x.clip(-self.input_limit, self.input_limit)

    def features(self, observation: ArrayLike) -> Array:
        """What the last hidden layer puts out."""
        x = self.normalised(observation)
        for weight, bias in self.layers[:-1]:
            x = self.activated(x @ weight + bias)
        return x

    def activated(self, x: Array) -> Array:
        return np.maximum(x, 0) if self.hidden == "relu" else np.tanh(x)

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
        # Only what differs from our own actors is written, so that their digests never change.
        if self.hidden == "tanh":
            arrays["tanh_hidden"] = np.array([True])
        if self.output == "clip":
            arrays["clipped_output"] = np.array([True])
        if self.input_limit != INPUT_LIMIT:
            arrays["input_limit"] = np.array([self.input_limit])
        return safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()})

    @classmethod
    def from_bytes(cls, data: bytes, world: World = STANDARD_WALKER) -> "Policy":
        arrays = safetensors.numpy.load(data)
        depth = sum(name.startswith("weight.") for name in arrays)
        return cls(
            arrays["input_mean"],
            arrays["input_scale"],
            [(arrays[f"weight.{index}"], arrays[f"bias.{index}"]) for index in range(depth)],
            int(arrays["action_repeat"][0]),
            world,
            "tanh" if "tanh_hidden" in arrays else "relu",
            "clip" if "clipped_output" in arrays else "tanh",
            float(arrays.get("input_limit", [INPUT_LIMIT])[0]),
        )
