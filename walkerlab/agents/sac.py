"""Soft actor-critic (Haarnoja et al., 2018): the actor is paid for its noise, and sizes it itself.

repeat:
    act, with a = tanh(μ(s) + σ(s) ε)
    remember each (s, a, r, s')
    K times, on a batch of memories:
        draw a' afresh
        v = min Q'(s', a')
            - α log π(a'|s')
        fit both Q(s, a) to r + γ v
        draw a afresh
        raise min Q(s, a) - α log π(a|s)
        raise α if the entropy is below
            its target, else lower it
        move Q' toward Q by τ

with quantile critics, each min is a
mean, less any dropped quantiles
"""

import math

import torch
from torch import Tensor
from torch.nn.functional import softplus

from walkerlab.agents.agent import Losses
from walkerlab.agents.off_policy import OffPolicyAgent
from walkerlab.agents.replay import Batch
from walkerlab.policy import Policy

LOG_STD_RANGE = (-5.0, 1.0)
INHERITED_STD = 0.3  # a new actor's is about 1, which would fell a parent that walks


def squashed_gaussian(mean: Tensor, log_std: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """a = tanh(μ + σ ε) [batch, motor] and log π(a) [batch, 1], exact even where tanh saturates."""
    u = torch.addcmul(mean, log_std.exp(), noise)
    log_gaussian = -0.5 * (noise.square() + math.log(2 * math.pi)) - log_std
    log_slope = 2 * (math.log(2) - u - softplus(-2 * u))  # log(1 - tanh² u)
    return u.tanh(), (log_gaussian - log_slope).sum(1, keepdim=True)


class SAC(OffPolicyAgent):
    def build(self) -> None:
        s = self.settings
        self.actor = self.new_actor(2 * self.action_size)
        self.add_critics_and_replay(critics=2)
        self.log_temperature = torch.tensor(
            [math.log(s.initial_temperature)], device=self.device, requires_grad=True
        )
        self.state["log_temperature"] = [self.log_temperature]
        self.temperature_optimizer = self.new_optimizer(
            "temperature", [self.log_temperature], s.learning_rate
        )
        self.latest_noise = torch.tensor(math.nan)

    def start_from(self, parent: Policy) -> None:
        super().start_from(parent)
        _, bias = self.actor.layers[-1]
        bias.detach()[self.action_size :] = math.log(INHERITED_STD)

    @property
    def temperature(self) -> float:
        return self.log_temperature.detach().exp().item()

    def draw(self, observation: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """An action, its log-probability, and the mean before squashing."""
        mean, log_std = self.actor(observation).chunk(2, 1)
        return *squashed_gaussian(mean, log_std.clamp(*LOG_STD_RANGE), self.gaussian(mean)), mean

    def explore(self, observation: Tensor) -> Tensor:
        action, _, mean = self.draw(observation)
        self.latest_noise = action - mean.tanh()
        return action

    def exploration_std(self) -> float:
        return self.latest_noise.square().mean().sqrt().item()

    def update(self, batch: Batch) -> Losses:
        losses = {"critic_loss": self.critic_optimizer.descend(self.critic_loss(batch))}
        if self.actor_is_due:
            action, log_probability, _ = self.draw(batch.observation)
            loss = self.actor_loss(batch, action, log_probability)
            losses["actor_loss"] = self.actor_optimizer.descend(loss)
            self.temperature_optimizer.descend(self.temperature_loss(log_probability))
        self.target_critic.track(self.critic, self.settings.tau)
        return losses

    def next_value(self, next_observation: Tensor) -> Tensor:
        action, log_probability, _ = self.draw(next_observation)
        q = self.target_q(next_observation, action)
        return q - self.temperature * log_probability

    def actor_loss(self, batch: Batch, action: Tensor, log_probability: Tensor) -> Tensor:
        q = self.q(batch.observation, action)
        return (self.temperature * log_probability - q).mean()

    def temperature_loss(self, log_probability: Tensor) -> Tensor:
        entropy = -log_probability.detach().mean()
        return self.log_temperature * (entropy - self.settings.target_entropy * self.action_size)
