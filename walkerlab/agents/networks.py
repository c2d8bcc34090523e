"""Dense networks and the observation normaliser.

These are plain tensors and not nn.Modules: at this size a module's bookkeeping costs as much as
its arithmetic, and nn.Linear would draw from torch's global generator.
"""

import copy
from collections.abc import Callable
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor

from walkerlab.episode import Array
from walkerlab.policy import INPUT_LIMIT


class Network:
    """Hidden layers and a linear output. Several `copies` are separate networks in one batch."""

    def __init__(
        self,
        sizes: list[int],
        generator: torch.Generator,
        device: torch.device,
        *,
        copies: int = 1,
        layer_norm: bool = False,
        activation: str = "relu",
        output_gain: float = 1.0,
        hidden_type: torch.dtype = torch.float32,
    ) -> None:
        self.copies, self.layer_norm, self.hidden_type = copies, layer_norm, hidden_type
        self.activate = {"relu": torch.relu_, "tanh": torch.tanh}[activation]
        self.layers: list[tuple[Tensor, Tensor]] = []
        for index, (inputs, outputs) in enumerate(pairwise(sizes), start=2):
            bound = inputs**-0.5 * (output_gain if index == len(sizes) else 1.0)
            shapes = [(inputs, outputs), (outputs,)]
            if copies > 1:
                shapes = [(copies, inputs, outputs), (copies, 1, outputs)]
            weight, bias = (
                torch.empty(shape).uniform_(-bound, bound, generator=generator).to(device)
                for shape in shapes
            )
            self.layers.append((weight.requires_grad_(), bias.requires_grad_()))
        self.parameters = [tensor for layer in self.layers for tensor in layer]

    def __call__(self, x: Tensor) -> Tensor:
        """[batch, input] to [batch, output], or to [copy, batch, output] for several copies."""
        affine: Callable[..., Tensor] = torch.addmm
        if self.copies > 1:
            affine, x = torch.baddbmm, x.expand(self.copies, -1, -1)
        *hidden, (last_weight, last_bias) = self.layers
        for weight, bias in hidden:
            if self.hidden_type != torch.float32:
                x, weight, bias = (tensor.to(self.hidden_type) for tensor in (x, weight, bias))
            x = affine(bias, x, weight)
            if self.layer_norm:
                x = torch.layer_norm(x, weight.shape[-1:])
            x = self.activate(x)
        return affine(last_bias, x.float(), last_weight)

    def frozen_copy(self) -> "Network":
        twin = copy.deepcopy(self)
        for parameter in twin.parameters:
            parameter.requires_grad_(False)
        return twin

    @torch.no_grad()
    def make_orthogonal(self, generator: torch.Generator, output_gain: float) -> None:
        gains = [2**0.5] * (len(self.layers) - 1) + [output_gain]
        for (weight, bias), gain in zip(self.layers, gains, strict=True):
            weight.copy_(torch.nn.init.orthogonal_(torch.empty(weight.shape), gain, generator))
            bias.zero_()

    @torch.no_grad()
    def imitate(self, layers: list[tuple[Array, Array]]) -> None:
        """Compute what these layers do. Units that they lack start with no say in the result."""
        for (weight, bias), (old_weight, old_bias) in zip(self.layers, layers, strict=True):
            inputs, outputs = old_weight.shape
            weight[:inputs, :outputs] = weight.new_tensor(old_weight)
            weight[inputs:, :outputs] = 0
            bias[:outputs] = bias.new_tensor(old_bias)

    @torch.no_grad()
    def track(self, leader: "Network", rate: float) -> None:
        """θ' ← (1 - rate) θ' + rate θ"""
        torch._foreach_lerp_(self.parameters, leader.parameters, rate)


class Normaliser:
    """Centres and scales observations by the mean and variance of all that it was shown."""

    VARIANCE_FLOOR = 1e-3  # lidar rays that hardly vary must not be blown up into noise
    INHERITED_COUNT = 200_000

    def __init__(self, size: int, device: torch.device, adapts: bool = True) -> None:
        self.adapts = adapts
        self.limit = INPUT_LIMIT if adapts else np.inf  # a cheetah's raw speeds pass 30
        self.count = torch.zeros(1, dtype=torch.float64)
        self.sums, self.squares = (torch.zeros(size, dtype=torch.float64) for _ in range(2))
        self.mean, self.scale = torch.zeros(size, device=device), torch.ones(size, device=device)
        self.state = [self.count, self.sums, self.squares, self.mean, self.scale]

    def __call__(self, observation: Tensor) -> Tensor:
        return ((observation - self.mean) * self.scale).clamp_(-self.limit, self.limit)

    def start_from(self, mean: Array, scale: Array, limit: float = INPUT_LIMIT) -> None:
        """Take over another's statistics, with weight enough that new ones shift them slowly."""
        self.limit = limit
        self.mean.copy_(torch.tensor(mean))
        self.scale.copy_(torch.tensor(scale))
        mean64, scale64 = torch.tensor(mean).double(), torch.tensor(scale).double()  # on the CPU
        variance = (scale64**-2 - self.VARIANCE_FLOOR).clamp(min=0)
        self.count.fill_(self.INHERITED_COUNT)
        self.sums.copy_(self.INHERITED_COUNT * mean64)
        self.squares.copy_(self.INHERITED_COUNT * (variance + mean64.square()))

    def update(self, observations: Array) -> None:
        if not self.adapts:
            return
        count, sums, squares = self.count.numpy(), self.sums.numpy(), self.squares.numpy()
        seen = observations.astype(float)
        count += len(seen)
        sums += seen.sum(0)
        squares += np.square(seen).sum(0)
        mean = sums / count
        scale = (squares / count - mean**2 + self.VARIANCE_FLOOR) ** -0.5
        self.mean.copy_(torch.from_numpy(mean.astype("f")))
        self.scale.copy_(torch.from_numpy(scale.astype("f")))
