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
        stop early if π is far from π_old
"""

import math
from collections.abc import Callable, Iterator
from itertools import islice, repeat
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from walkerlab.agents.agent import Metrics, State
from walkerlab.agents.critics import td_target
from walkerlab.agents.kit import Kit
from walkerlab.agents.optimizer import descend_together
from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.tasks.environments import Step

HEALTH_SAMPLES = 1024  # a longer roll-out is thinned to about this many, to spare a large actor


class Experience(NamedTuple):
    observation: Tensor
    action: Tensor
    old_log_probability: Tensor
    advantage: Tensor
    value_target: Tensor
    old_value: Tensor


Epochs = Callable[[list[Step], Experience], Iterator[Experience]]


def gae(td_error: Tensor, ended: Tensor, decay: float) -> Tensor:
    """A_t = δ_t + γλ A_{t+1}. All [time, robot]; the sum stops at the end of each episode."""
    advantage, carry = td_error.clone(), decay * (1 - ended)
    for t in reversed(range(len(td_error) - 1)):
        advantage[t] += carry[t] * advantage[t + 1]
    return advantage


def clipped_objective(ratio: Tensor, advantage: Tensor, clip: float) -> Tensor:
    """Moving an action's probability further than `clip` earns nothing more. All [batch]."""
    return torch.min(ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage).mean()


def approximate_kl(ratio: Tensor) -> float:
    """How far π has moved from π_old: the mean of ρ - 1 - log ρ, which is never negative."""
    return (ratio - 1 - ratio.clamp(min=1e-30).log()).mean().item()


def health(ratio: Tensor, data: Experience, clip: float) -> Metrics:
    """Of one roll-out, once it has been learned from."""
    unexplained = (data.value_target - data.old_value).var() / data.value_target.var().clamp(1e-12)
    return {
        "kl": approximate_kl(ratio),
        "clip_fraction": ((ratio - 1).abs() > clip).float().mean().item(),
        "explained_variance": 1 - unexplained.item(),
    }


class PPO:
    def __init__(self, kit: Kit, vary: Epochs | None = None) -> None:
        """`vary` may give each epoch a version of its own of the roll-out."""
        self.kit, self.settings, self.vary = kit, kit.settings, vary
        self.actor = kit.actor(kit.task.action_size)
        self.critic = kit.critic(kit.task.observation_size)
        if self.settings.orthogonal_weights:
            self.actor.make_orthogonal(kit.generator, output_gain=0.01)
            self.critic.make_orthogonal(kit.generator, output_gain=1)
        self.learns_noise = self.settings.noise_schedule == "learned"
        self.log_std = kit.parameter("log_std", [math.log(kit.noise_std)] * kit.task.action_size)
        self.log_std.requires_grad_(self.learns_noise)
        learned = (
            [*self.actor.parameters, self.log_std] if self.learns_noise else self.actor.parameters
        )
        self.actor_optimizer = kit.optimizer("actor", learned)
        self.critic_optimizer = kit.optimizer("critic", self.critic.parameters)
        self.rollout: list[Step] = []
        self.means: list[Tensor] = []  # μ_old(s) for each of its steps
        # A student's own may take the place of these.
        self.td_target, self.gae, self.clipped_objective = td_target, gae, clipped_objective

    @torch.no_grad()
    def act(self, observation: Array) -> Array:
        if self.learns_noise:
            self.kit.noise_std = self.log_std.exp().mean().item()
        elif not self.rollout:  # one roll-out has one policy
            self.log_std.fill_(math.log(self.kit.noise_std))
        mean = self.mean(self.kit.normalise(self.kit.tensor(observation)))
        self.means[len(self.rollout) :] = [mean]
        return (mean + self.log_std.exp() * self.kit.gaussian(mean)).cpu().numpy()

    def mean(self, observation: Tensor) -> Tensor:
        """μ(s)"""
        output = self.actor(observation)
        return output.tanh() if self.settings.squash_mean else output

    def observe(self, step: Step) -> None:
        self.rollout.append(step)

    def learn(self) -> Iterator[Metrics]:
        if len(self.rollout) < self.settings.rollout_steps:
            return
        experience = self.experience()
        epochs = self.vary(self.rollout, experience) if self.vary else repeat(experience)
        for data in islice(epochs, self.settings.epochs):
            for batch in self.minibatches(data):
                yield self.update(batch)
            if self.settings.kl_limit and self.distance_moved(experience) > self.settings.kl_limit:
                break
        self.report_health(experience)
        self.kit.normalise.update(np.vstack([step.observation for step in self.rollout]))
        self.rollout = []

    @torch.no_grad()
    def experience(self) -> Experience:
        """The whole roll-out as one batch, judged by the networks that played it."""
        s, normalise = self.settings, self.kit.normalise
        reward, terminated, ended = map(self.gathered, ("reward", "terminated", "ended"))
        observation = normalise(self.gathered("observation").flatten(0, 1))
        next_observation = normalise(self.gathered("next_observation").flatten(0, 1))
        action = self.gathered("action").flatten(0, 1)
        value = self.critic(observation).view_as(reward)
        next_value = self.critic(next_observation).view_as(reward)
        td_error = self.td_target(reward, s.discount * (1 - terminated), next_value) - value
        advantage = self.gae(td_error, ended, s.discount * s.gae_lambda).flatten()
        return Experience(
            observation,
            action,
            self.log_probability(action, torch.cat(self.means)),
            (advantage - advantage.mean()) / (advantage.std() + 1e-8),
            advantage + value.flatten(),
            value.flatten(),
        )

    def minibatches(self, data: Experience) -> Iterator[Experience]:
        """Shuffled, and in even shares, so that none is a tiny remainder."""
        order = torch.randperm(len(data.action), generator=self.kit.generator).to(self.kit.device)
        for rows in order.tensor_split(len(order) // self.settings.batch_size):
            yield Experience(*(column.index_select(0, rows) for column in data))

    def update(self, batch: Experience) -> Metrics:
        actor_loss, critic_loss = self.actor_loss(batch), self.critic_loss(batch)
        # The published critic's loss counts half, which matters only to the clipping.
        weight = 0.5 if self.settings.max_gradient_norm else 1.0
        losses = {self.actor_optimizer: actor_loss, self.critic_optimizer: weight * critic_loss}
        descend_together(losses, self.settings.max_gradient_norm)
        return {"actor_loss": actor_loss.item(), "critic_loss": critic_loss.item()}

    def actor_loss(self, batch: Experience) -> Tensor:
        objective = self.clipped_objective(self.ratio(batch), batch.advantage, self.settings.clip)
        if self.settings.entropy_bonus:  # a Gaussian's entropy is log σ and a constant
            objective = objective + self.settings.entropy_bonus * self.log_std.sum()
        return -objective

    def critic_loss(self, batch: Experience) -> Tensor:
        return mse_loss(self.critic(batch.observation).squeeze(1), batch.value_target)

    @torch.no_grad()
    def report_health(self, experience: Experience) -> None:
        stride = len(experience.action) // HEALTH_SAMPLES | 1  # odd, so that it meets every robot
        sample = Experience(*(column[::stride] for column in experience))
        self.kit.health.append(health(self.ratio(sample), sample, self.settings.clip))

    @torch.no_grad()
    def distance_moved(self, experience: Experience) -> float:
        return approximate_kl(self.ratio(experience))

    def ratio(self, batch: Experience) -> Tensor:
        log_probability = self.log_probability(batch.action, self.mean(batch.observation))
        return (log_probability - batch.old_log_probability).exp()

    def log_probability(self, action: Tensor, mean: Tensor) -> Tensor:
        """log π(a|s) of the unclipped action, less a constant that cancels in the ratio."""
        squared_error = (action - mean).square()
        return squared_error @ (-0.5 * (-2 * self.log_std).exp()) - self.log_std.sum()

    def gathered(self, name: str) -> Tensor:
        """One field of the roll-out's steps, as [time, robot, ...]."""
        return self.kit.tensor(np.stack([getattr(step, name) for step in self.rollout]))

    def policy(self) -> Policy:
        return self.kit.policy(self.actor)

    def state(self) -> State:
        return self.kit.state
