"""REINFORCE (Williams, 1992), which has no critic.

Train it with `walkerlab train --task cheetah --code examples/reinforce.py`.
An action becomes more likely if its return was above that of the other robots at that time.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn


class Agent:
    def __init__(self, settings: Any, observation_size: int, action_size: int) -> None:
        self.settings = settings
        self.actor = nn.Sequential(
            *(nn.Linear(observation_size, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU()),
            *(nn.Linear(64, action_size), nn.Tanh()),
        )
        self.optimizer = torch.optim.Adam(self.actor.parameters(), settings.learning_rate)
        self.rollout: list[Any] = []

    @torch.no_grad()
    def act(self, observation: np.ndarray) -> Tensor:
        mean = self.actor(torch.as_tensor(observation))
        return mean + self.settings.noise_std * torch.randn_like(mean)

    def observe(self, step: Any) -> None:
        self.rollout.append(step)

    def learn(self) -> Iterator[dict[str, float]]:
        if len(self.rollout) < self.settings.rollout_steps:
            return
        observation, action, returns, ended = (
            torch.tensor(np.stack([getattr(step, name) for step in self.rollout])).float()
            for name in ("observation", "action", "reward", "ended")
        )
        self.rollout = []
        for t in reversed(range(len(returns) - 1)):
            returns[t] += self.settings.discount * (1 - ended[t]) * returns[t + 1]
        advantage = (returns - returns.mean(1, keepdim=True)) / (returns.std() + 1e-8)
        noisy = torch.distributions.Normal(self.actor(observation), self.settings.noise_std)
        loss = -(noisy.log_prob(action).sum(-1) * advantage).mean()
        self.optimizer.zero_grad()
        loss.backward()
        self.optimizer.step()
        yield {"actor_loss": loss.item(), "mean_return": returns.mean().item()}

    def policy(self) -> nn.Sequential:
        return self.actor
