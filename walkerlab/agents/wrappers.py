"""Additions that work around any of the algorithms, and that none of them knows of."""

import math
from collections.abc import Iterator

import torch

from walkerlab.agents.agent import Agent, Metrics, State
from walkerlab.agents.kit import Kit
from walkerlab.agents.replay import Replay
from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.tasks.environments import Step

CRITIC_HEAD_START = 1000  # updates; an untrained critic's advice would spoil an inherited actor
EASING = 4000  # further updates, over which that actor's learning rate rises from 0
INHERITED_STD = 0.3  # a new SAC actor's noise is about 1, which would fell a parent that walks


class Wrapper:
    """Passes everything on to the agent inside."""

    def __init__(self, agent: Agent, kit: Kit) -> None:
        self.agent, self.kit = agent, kit

    def act(self, observation: Array) -> Array:
        return self.agent.act(observation)

    def observe(self, step: Step) -> None:
        self.agent.observe(step)

    def learn(self) -> Iterator[Metrics]:
        return self.agent.learn()

    def policy(self) -> Policy:
        return self.agent.policy()

    def state(self) -> State:
        return self.agent.state()


class RandomAtFirst(Wrapper):
    """Fills the replay buffer with random actions during the warm-up."""

    def __init__(self, agent: Agent, kit: Kit, replay: Replay) -> None:
        super().__init__(agent, kit)
        self.replay = replay

    def act(self, observation: Array) -> Array:
        if not self.replay.is_warming_up:
            return self.agent.act(observation)
        self.kit.noise_std = math.nan
        shape = len(observation), self.kit.task.action_size
        return (2 * torch.rand(shape, generator=self.kit.generator) - 1).numpy()


class Averaged(Wrapper):
    """Saves a moving average of the actor, which is steadier. The robots train with the actor."""

    def __init__(self, agent: Agent, kit: Kit) -> None:
        super().__init__(agent, kit)
        self.average = kit.copy("averaged_actor", kit.networks["actor"])
        (self.phases,) = kit.state["phases"] = [torch.tensor(0)]

    def learn(self) -> Iterator[Metrics]:
        has_learned = False
        for metrics in self.agent.learn():
            has_learned = True
            yield metrics
        if has_learned:
            rate = averaging_rate(self.kit.settings.averaging, int(self.phases))
            self.average.track(self.kit.networks["actor"], rate)
            self.phases += 1

    def policy(self) -> Policy:
        return self.kit.policy(self.average)


def averaging_rate(kept: float, phases: int) -> float:
    """Faster at first, or a short run would save little but its untrained actor."""
    return max(1 - kept, 4 / (4 + phases))


class Inheriting(Wrapper):
    """Starts from a parent's actor, and holds it still until the new critic has caught up."""

    def __init__(self, agent: Agent, kit: Kit, parent: Policy) -> None:
        super().__init__(agent, kit)
        kit.normalise.start_from(parent.input_mean, parent.input_scale, parent.input_limit)
        for name, network in kit.networks.items():
            if name.endswith("actor"):
                network.imitate(parent.layers)
                _, bias = network.layers[-1]
                log_stds = bias.detach()[kit.task.action_size :]  # only SAC has any
                log_stds.fill_(math.log(INHERITED_STD))

    def learn(self) -> Iterator[Metrics]:
        actor, critic = self.kit.optimizers["actor"], self.kit.optimizers["critic"]
        actor.easing = min(1.0, max(0.0, (critic.steps - CRITIC_HEAD_START) / EASING))
        return self.agent.learn()


class Scheduled(Wrapper):
    """Lowers the learning rates and the noise as the budget is spent."""

    def follow(self, rate_share: float, noise_share: float) -> None:
        self.kit.noise_std = self.kit.settings.noise_std * noise_share
        for optimizer in self.kit.optimizers.values():
            optimizer.rate = optimizer.first_rate * rate_share
