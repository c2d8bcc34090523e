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
from collections.abc import Iterator

import torch
from torch import Tensor
from torch.nn.functional import softplus

from walkerlab.agents.agent import Metrics, State
from walkerlab.agents.critics import Critics, td_target
from walkerlab.agents.kit import Kit
from walkerlab.agents.replay import Replay, Transitions
from walkerlab.critic import LOG_STD_RANGE
from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.tasks.environments import Step


def squashed_gaussian(mean: Tensor, log_std: Tensor, noise: Tensor) -> tuple[Tensor, Tensor]:
    """a = tanh(μ + σ ε) [batch, motor] and log π(a) [batch, 1], exact even where tanh saturates."""
    u = torch.addcmul(mean, log_std.exp(), noise)
    log_gaussian = -0.5 * (noise.square() + math.log(2 * math.pi)) - log_std
    log_slope = 2 * (math.log(2) - u - softplus(-2 * u))  # log(1 - tanh² u)
    return u.tanh(), (log_gaussian - log_slope).sum(1, keepdim=True)


class SAC:
    def __init__(self, kit: Kit, critics: Critics, replay: Replay) -> None:
        self.kit, self.settings, self.critics, self.replay = kit, kit.settings, critics, replay
        self.td_target = td_target  # a student's own may take its place
        self.actor = kit.actor(2 * kit.task.action_size)  # μ and log σ for each motor
        self.actor_optimizer = kit.optimizer("actor", self.actor.parameters)
        first = math.log(self.settings.initial_temperature)
        self.log_temperature = kit.parameter("log_temperature", [first])
        self.temperature_optimizer = kit.optimizer("temperature", [self.log_temperature])

    @property
    def temperature(self) -> float:
        return math.exp(self.log_temperature.item())

    @torch.no_grad()
    def act(self, observation: Array) -> Array:
        action, _, mean = self.draw(self.kit.normalise(self.kit.tensor(observation)))
        self.kit.noise_std = (action - mean.tanh()).square().mean().sqrt().item()
        return action.cpu().numpy()

    def draw(self, observation: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """An action, its log-probability, and the mean before squashing."""
        mean, log_std = self.actor(observation).chunk(2, 1)
        noise = self.kit.gaussian(mean)
        return *squashed_gaussian(mean, log_std.clamp(*LOG_STD_RANGE), noise), mean

    def observe(self, step: Step) -> None:
        self.replay.add(step)

    def learn(self) -> Iterator[Metrics]:
        for batch in self.replay.due_batches():
            yield self.update(batch)

    def update(self, batch: Transitions) -> Metrics:
        loss = self.critic_loss(batch)
        metrics = {"critic_loss": self.critics.optimizer.descend(loss)}
        if int(self.replay.updates) % self.settings.policy_delay == 0:
            action, log_probability, _ = self.draw(batch.observation)
            loss = self.actor_loss(batch, action, log_probability)
            metrics["actor_loss"] = self.actor_optimizer.descend(loss)
            self.temperature_optimizer.descend(self.temperature_loss(log_probability))
        self.critics.move_targets(self.settings.tau)
        return metrics

    def critic_loss(self, batch: Transitions) -> Tensor:
        next_value = self.next_value(batch.next_observation)
        y = self.td_target(batch.reward, batch.discount, next_value)
        return self.critics.loss(batch.observation, batch.action, y)

    @torch.no_grad()
    def next_value(self, next_observation: Tensor) -> Tensor:
        action, log_probability, _ = self.draw(next_observation)
        q = self.critics.lowest_target(next_observation, action)
        return q - self.temperature * log_probability

    def actor_loss(self, batch: Transitions, action: Tensor, log_probability: Tensor) -> Tensor:
        q = self.critics.lowest(batch.observation, action)
        return (self.temperature * log_probability - q).mean()

    def temperature_loss(self, log_probability: Tensor) -> Tensor:
        entropy, motors = -log_probability.detach().mean(), self.kit.task.action_size
        self.kit.health.append(
            {"entropy": entropy.item() / motors, "temperature": self.temperature}
        )
        return self.log_temperature * (entropy - self.settings.target_entropy * motors)

    def policy(self) -> Policy:
        return self.kit.policy(self.actor)

    def state(self) -> State:
        return self.kit.state
