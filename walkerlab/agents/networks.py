"""Dense networks and the observation normaliser.

These are plain tensors and not nn.Modules: at this size a module's bookkeeping costs as much as
its arithmetic, and nn.Linear would draw from torch's global generator.
"""

import copy
from collections.abc import Callable
from itertools import pairwise

import torch
from torch import Tensor
from torch.nn import functional

from walkerlab.policy import INPUT_LIMIT


class Network:
    """ReLU layers and a linear output. Several `copies` are separate networks run as one batch."""

    def __init__(
        self,
        sizes: list[int],
        generator: torch.Generator,
        device: torch.device,
        *,
        copies: int = 1,
        layer_norm: bool = False,
        output_gain: float = 1.0,
    ) -> None:
        self.copies, self.layer_norm = copies, layer_norm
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
        for weight, bias in self.layers[:-1]:
            x = affine(bias, x, weight)
            if self.layer_norm:
                x = functional.layer_norm(x, x.shape[-1:])
            x = x.relu_()
        weight, bias = self.layers[-1]
        return affine(bias, x, weight)

    def frozen_copy(self) -> "Network":
        twin = copy.deepcopy(self)
        for parameter in twin.parameters:
            parameter.requires_grad_(False)
        return twin

    @torch.no_grad()
    def track(self, leader: "Network", rate: float) -> None:
        """θ' ← (1 - rate) θ' + rate θ"""
        torch._foreach_lerp_(self.parameters, leader.parameters, rate)


class Normaliser:
    """Centres and scales observations by the mean and variance of all that it was shown."""

    VARIANCE_FLOOR = 1e-3  # lidar rays that hardly vary must not be blown up into noise

    def __init__(self, size: int, device: torch.device) -> None:
        self.count = torch.zeros(1, dtype=torch.float64)
        self.sums, self.squares = (torch.zeros(size, dtype=torch.float64) for _ in range(2))
        self.mean, self.scale = torch.zeros(size, device=device), torch.ones(size, device=device)
        self.state = [self.count, self.sums, self.squares, self.mean, self.scale]

    def __call__(self, observation: Tensor) -> Tensor:
        return ((observation - self.mean) * self.scale).clamp_(-INPUT_LIMIT, INPUT_LIMIT)

    def update(self, observations: Tensor) -> None:
        observations = observations.double()
        self.count += len(observations)
        self.sums += observations.sum(0)
        self.squares += observations.square().sum(0)
        mean = self.sums / self.count
        variance = self.squares / self.count - mean.square()
        self.mean.copy_(mean.float())
        self.scale.copy_((variance + self.VARIANCE_FLOOR).rsqrt().float())
