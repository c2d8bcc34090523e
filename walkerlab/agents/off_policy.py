"""What DDPG, TD3 and SAC share: warm-up, replay, and critics fitted to a bootstrapped target."""

import math
from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from walkerlab.agents.agent import Agent, Losses
from walkerlab.agents.networks import Network
from walkerlab.agents.replay import Batch, Replay
from walkerlab.episode import Array
from walkerlab.tasks.practice import Step


def td_target(reward: Tensor, discount: Tensor, next_value: Tensor) -> Tensor:
    """y = r + γ Q'(s', a'). All [batch, 1]; discount is 0 after a fall, not after a time limit."""
    return reward + discount * next_value


def lowest_q(critic: Network, observation: Tensor, action: Tensor) -> Tensor:
    """Q(s, a) as [batch, 1]; with twin critics, the lower of the two."""
    q = critic(torch.cat([observation, action], 1))
    return q.amin(0) if critic.copies > 1 else q


class OffPolicyAgent(Agent):
    replay: Replay

    def add_critics_and_replay(self, critics: int) -> None:
        s = self.settings
        self.critic = self.new_critic(self.observation_size + self.action_size, critics)
        self.target_critic = self.critic.frozen_copy()
        self.add_optimizers(self.actor.parameters)
        self.replay = Replay(s, self.task)
        self.unlearned: list[Array] = []  # observations since the last training phase
        self.steps, self.updates = torch.tensor(0), torch.tensor(0)
        self.state |= {
            "target_critic": self.target_critic.parameters,
            "counts": [self.steps, self.updates],
        }

    @abstractmethod
    def explore(self, observation: Tensor) -> Tensor: ...

    @abstractmethod
    def exploration_std(self) -> float: ...

    @abstractmethod
    def next_value(self, next_observation: Tensor) -> Tensor: ...

    @abstractmethod
    def update(self, batch: Batch) -> Losses: ...

    @property
    def warming_up(self) -> bool:
        return int(self.steps) < self.settings.warmup_steps

    @property
    def noise_std(self) -> float:
        return math.nan if self.warming_up else self.exploration_std()

    @torch.no_grad()
    def act(self, observation: Array) -> Array:
        if self.warming_up:
            uniform = torch.rand(len(observation), self.action_size, generator=self.generator)
            return (2 * uniform - 1).numpy()
        return self.explore(self.normalise(self.tensor(observation))).cpu().numpy()

    def observe(self, step: Step) -> None:
        self.replay.add(step)
        self.unlearned.append(step.observation)
        self.steps += step.simulator_steps

    def learn(self) -> Iterator[Losses]:
        if len(self.unlearned) < self.settings.rollout_steps or not len(self.replay):
            return
        for _ in range(0 if self.warming_up else self.settings.training_steps):
            self.updates += 1
            yield self.update(self.sample())
        self.finish_phase(np.vstack(self.unlearned))
        self.unlearned = []

    def sample(self) -> Batch:
        batch = self.replay.sample(self.settings.batch_size, self.generator, self.device)
        return batch._replace(
            observation=self.normalise(batch.observation),
            next_observation=self.normalise(batch.next_observation),
        )

    def critic_loss(self, batch: Batch) -> Tensor:
        with torch.no_grad():
            y = td_target(batch.reward, batch.discount, self.next_value(batch.next_observation))
        q = self.critic(torch.cat([batch.observation, batch.action], 1))
        return mse_loss(q, y.expand_as(q))
