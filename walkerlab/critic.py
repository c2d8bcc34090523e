"""A saved critic in plain NumPy, with the noise of the policy that it values."""

import hashlib
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import safetensors.numpy

from walkerlab.episode import Array
from walkerlab.policy import Policy

LOG_STD_RANGE = (-5.0, 1.0)  # of SAC's noise


@dataclass(frozen=True, eq=False)
class Critic:
    """It shares its actor's normaliser and activation. Observations are [row, input]."""

    layers: list[tuple[Array, Array]]  # weight [twin, in, out] and bias [twin, 1, out]
    layer_norm: bool
    noise_std: Array  # [motor]
    log_std_layer: tuple[Array, Array] | None = None  # SAC's actor sizes its noise with this

    def value(self, policy: Policy, observation: Array) -> Array:
        """V(s) for PPO, and otherwise Q(s, μ(s)): the lower of twins, or the mean of quantiles."""
        x = policy.normalised(observation)
        if self.layers[0][0].shape[1] > x.shape[1]:
            x = np.hstack([x, policy(observation)])
        for weight, bias in self.layers[:-1]:
            x = x @ weight + bias
            if self.layer_norm:
                x = (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + 1e-5)
            x = policy.activated(x)
        weight, bias = self.layers[-1]
        q = (x @ weight + bias).astype(float)
        return q.min(0)[:, 0] if q.shape[-1] == 1 else q.mean((0, 2))

    def noisy_action(self, policy: Policy, observation: Array, unit_noise: Array | float) -> Array:
        """The action that training would take, given noise of standard deviation 1."""
        if self.log_std_layer is None:
            return (policy(observation) + self.noise_std * unit_noise).clip(-1, 1)
        features = policy.features(observation)
        mean, log_std = (features @ w + b for w, b in (policy.layers[-1], self.log_std_layer))
        return np.tanh(mean + np.exp(log_std.clip(*LOG_STD_RANGE)) * unit_noise)

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.to_bytes()).hexdigest()[:16]

    def to_bytes(self) -> bytes:
        arrays = {"layer_norm": np.array([self.layer_norm]), "noise_std": self.noise_std}
        for index, (weight, bias) in enumerate(self.layers):
            arrays |= {f"weight.{index}": weight, f"bias.{index}": bias}
        if self.log_std_layer:
            arrays["log_std.weight"], arrays["log_std.bias"] = self.log_std_layer
        return safetensors.numpy.save({k: np.ascontiguousarray(v) for k, v in arrays.items()})

    @classmethod
    def from_bytes(cls, data: bytes) -> "Critic":
        arrays = safetensors.numpy.load(data)
        depth = sum(name.startswith("weight.") for name in arrays)
        sizes_noise = "log_std.weight" in arrays
        return cls(
            [(arrays[f"weight.{index}"], arrays[f"bias.{index}"]) for index in range(depth)],
            bool(arrays["layer_norm"][0]),
            arrays["noise_std"],
            (arrays["log_std.weight"], arrays["log_std.bias"]) if sizes_noise else None,
        )
