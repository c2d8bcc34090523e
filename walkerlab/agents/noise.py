"""Exploration noise for a deterministic actor."""

import math

import torch
from torch import Tensor


class Noise:
    """An Ornstein-Uhlenbeck process for each motor: x ← (1 - θ) x + kick. θ = 1 is Gaussian noise.

    The kick is sized, and each episode starts from a fresh draw, so that the standard deviation
    is 1 at every moment. Times the chosen size, it is then the very noise that was asked for.
    """

    def __init__(self, robots: int, motors: int, theta: float, generator: torch.Generator) -> None:
        self.generator = generator
        self.memory = 1 - theta
        self.value = torch.randn(robots, motors, generator=generator)

    def draw(self) -> Tensor:
        kick = math.sqrt(1 - self.memory**2) * self._fresh()
        self.value = self.memory * self.value + kick
        return self.value

    def restart(self, robots: list[int]) -> None:
        if robots:
            self.value = self.value.index_put((torch.tensor(robots),), self._fresh()[robots])

    def _fresh(self) -> Tensor:
        return torch.randn(self.value.shape, generator=self.generator)
