"""Advantage actor-critic: `walkerlab train --task cheetah --code examples/actor_critic.py`.

A critic judges each short roll-out, and the actor takes one step on it.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

DECISIONS = 4  # in each roll-out


def layers(inputs: int, outputs: int) -> list[nn.Module]:
    return [nn.Linear(inputs, 64), nn.ReLU(), nn.Linear(64, 64), nn.ReLU(), nn.Linear(64, outputs)]


class Agent:
    def __init__(self, settings: Any, observation_size: int, action_size: int) -> None:
        self.settings = settings
        self.actor = nn.Sequential(*layers(observation_size, action_size), nn.Tanh())
        self.critic = nn.Sequential(*layers(observation_size, 1))
        self.optimizer = torch.optim.Adam(
            [
                {"params": self.actor.parameters(), "lr": settings.learning_rate},
                {"params": self.critic.parameters(), "lr": settings.critic_learning_rate},
            ]
        )
        self.rollout: list[Any] = []

    @torch.no_grad()
    def act(self, observation: np.ndarray) -> Tensor:
        mean = self.actor(torch.as_tensor(observation))
        return mean + self.settings.noise_std * torch.randn_like(mean)

    def observe(self, step: Any) -> None:
        self.rollout.append(step)

    def learn(self) -> Iterator[dict[str, float]]:
        if len(self.rollout) < DECISIONS:
            return
        names = ("observation", "action", "reward", "next_observation", "terminated", "ended")
        observation, action, reward, following, terminated, ended = (
            torch.tensor(np.stack([getattr(step, name) for step in self.rollout])).float()
            for name in names
        )
        self.rollout, gamma = [], self.settings.discount
        value = self.critic(observation)[..., 0]
        with torch.no_grad():
            advantage = reward + gamma * (1 - terminated) * self.critic(following)[..., 0] - value
            for t in reversed(range(DECISIONS - 1)):
                advantage[t] += gamma * (1 - ended[t]) * advantage[t + 1]
        critic_loss = (value - (advantage + value.detach())).square().mean()
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        noisy = torch.distributions.Normal(self.actor(observation), self.settings.noise_std)
        actor_loss = -(noisy.log_prob(action).sum(-1) * advantage).mean()
        self.optimizer.zero_grad()
        (actor_loss + critic_loss).backward()
        self.optimizer.step()
        yield {"actor_loss": actor_loss.item(), "critic_loss": critic_loss.item()}

    def policy(self) -> nn.Sequential:
        return self.actor
