"""Proximal policy optimisation (Schulman et al., 2017).

repeat:
    act for a roll-out,
        with a = μ(s) + noise
    estimate advantages A with GAE
    for a few epochs, on each minibatch:
        ρ = π(a|s) / π_old(a|s)
        ρ' = clip(ρ, 1 - ε, 1 + ε)
        raise min(ρ A, ρ' A)
        fit V(s) to the return
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from walkerlab.agents.agent import Agent, Losses
from walkerlab.episode import Array
from walkerlab.tasks.practice import Step

# A robot starts with its legs together, and without noise a perfectly symmetric actor could never
# part them. So a state is mirrored only if its image is this many standard deviations away.
LEGS_APART = 3.0


class Batch(NamedTuple):
    observation: Tensor
    action: Tensor
    old_log_probability: Tensor
    advantage: Tensor
    value_target: Tensor


def gae(td_error: Tensor, ended: Tensor, decay: float) -> Tensor:
    """A_t = δ_t + γλ A_{t+1}. All [time, robot]; the sum stops at the end of each episode."""
    advantage, carry = td_error.clone(), decay * (1 - ended)
    for t in reversed(range(len(td_error) - 1)):
        advantage[t] += carry[t] * advantage[t + 1]
    return advantage


def clipped_objective(ratio: Tensor, advantage: Tensor, clip: float) -> Tensor:
    """Moving an action's probability further than `clip` earns nothing more. All [batch]."""
    return torch.min(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()


class PPO(Agent):
    def build(self) -> None:
        self.actor = self.new_actor(self.action_size)
        self.critic = self.new_critic(self.observation_size)
        self.learns_noise = self.settings.noise_schedule == "learned"
        self.log_std = torch.full(
            (self.action_size,),
            math.log(self.settings.noise_std),
            device=self.device,
            requires_grad=self.learns_noise,
        )
        self.state["log_std"] = [self.log_std]
        self.add_optimizers(self.actor.parameters + [self.log_std] * self.learns_noise)
        self.rollout: list[Step] = []

    @property
    def noise_std(self) -> float:
        return self.log_std.detach().exp().mean().item()

    @torch.no_grad()
    def act(self, observation: Array) -> Array:
        if not self.rollout and not self.learns_noise:  # one roll-out has one policy
            self.log_std.fill_(math.log(self.scheduled_noise))
        mean = self.actor(self.normalise(self.tensor(observation))).tanh()
        return (mean + self.log_std.exp() * self.gaussian(mean)).cpu().numpy()

    def observe(self, step: Step) -> None:
        self.rollout.append(step)

    def learn(self) -> Iterator[Losses]:
        if len(self.rollout) < self.settings.rollout_steps:
            return
        experience = self.experience()
        mirrored = self.mirrored(experience) if self.settings.mirror else None
        size = len(experience.action)
        for _ in range(self.settings.epochs):
            order = torch.randperm(size, generator=self.generator).to(self.device)
            data = self.half_and_half(experience, mirrored) if mirrored else experience
            # Even shares, so that no minibatch is a tiny remainder.
            for rows in order.tensor_split(size // self.settings.batch_size):
                yield self.update(Batch(*(column.index_select(0, rows) for column in data)))
        self.finish_phase(np.vstack([step.observation for step in self.rollout]))
        self.rollout = []

    def update(self, batch: Batch) -> Losses:
        return {
            "actor_loss": self.actor_optimizer.descend(self.actor_loss(batch)),
            "critic_loss": self.critic_optimizer.descend(self.critic_loss(batch)),
        }

    def actor_loss(self, batch: Batch) -> Tensor:
        return -clipped_objective(self.ratio(batch), batch.advantage, self.settings.clip)

    def critic_loss(self, batch: Batch) -> Tensor:
        return mse_loss(self.critic(batch.observation).squeeze(1), batch.value_target)

    def ratio(self, batch: Batch) -> Tensor:
        log_probability = self.log_probability(batch.observation, batch.action)
        return (log_probability - batch.old_log_probability).exp()

    def log_probability(self, observation: Tensor, action: Tensor) -> Tensor:
        """log π(a|s) of the unclipped action, less a constant that cancels in the ratio."""
        z = (action - self.actor(observation).tanh()) / self.log_std.exp()
        return -0.5 * z.square().sum(1) - self.log_std.sum()

    @torch.no_grad()
    def experience(self) -> Batch:
        """The whole roll-out as one batch, judged by the networks that played it."""
        s = self.settings
        reward, fell, ended = map(self.gathered, ("reward", "fell", "ended"))
        observation, action, next_observation = (
            self.gathered(name).flatten(0, 1)
            for name in ("observation", "action", "next_observation")
        )
        observation = self.normalise(observation)
        value = self.critic(observation).view_as(reward)
        next_value = self.critic(self.normalise(next_observation)).view_as(reward)
        td_error = reward + s.discount * (1 - fell) * next_value - value
        advantage = gae(td_error, ended, s.discount * s.gae_lambda).flatten()
        return Batch(
            observation,
            action,
            self.log_probability(observation, action),
            (advantage - advantage.mean()) / (advantage.std() + 1e-8),
            advantage + value.flatten(),
        )

    def mirrored(self, batch: Batch) -> Batch:
        """With the legs swapped: a mirrored π_old would have done that, and fared alike."""
        # Swapped before normalising, as a parent's normaliser may not treat both legs alike.
        observation = self.gathered("observation").flatten(0, 1)[:, self.task.mirrored_observation]
        action = batch.action[:, self.task.mirrored_action]
        return batch._replace(observation=self.normalise(observation), action=action)

    def half_and_half(self, batch: Batch, mirrored: Batch) -> Batch:
        apart = (mirrored.observation - batch.observation).norm(dim=1, keepdim=True) > LEGS_APART
        swap = apart & (self.gaussian(batch.action[:, :1]) > 0)
        return batch._replace(
            observation=mirrored.observation.where(swap, batch.observation),
            action=mirrored.action.where(swap, batch.action),
        )

    def gathered(self, name: str) -> Tensor:
        """One field of the roll-out's steps, as [time, robot, ...]."""
        return self.tensor(np.stack([getattr(step, name) for step in self.rollout]))
