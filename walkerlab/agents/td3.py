"""DDPG (Lillicrap et al., 2016), and TD3 (Fujimoto et al., 2018), which makes three changes to it.

repeat:
    act, with a = μ(s) + noise
    remember each (s, a, r, s')
    K times, on a batch of memories:
        a' = μ'(s')
            TD3: plus a little noise
        y = r + γ Q'(s', a')
            TD3: the lower of two Q'
        fit Q(s, a) to y
        TD3: every other time, stop here
        raise Q(s, μ(s))
        move μ', Q' toward μ, Q by τ
"""

from collections.abc import Iterator

import torch
from torch import Tensor

from walkerlab.agents.agent import Metrics, State
from walkerlab.agents.critics import Critics, td_target
from walkerlab.agents.kit import Kit
from walkerlab.agents.noise import Noise
from walkerlab.agents.replay import Replay, Transitions
from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.tasks.environments import Step

TARGET_NOISE_LIMIT = 0.5


class TD3:
    def __init__(self, kit: Kit, critics: Critics, replay: Replay) -> None:
        self.kit, self.settings, self.critics, self.replay = kit, kit.settings, critics, replay
        self.td_target = td_target  # a student's own may take its place
        self.actor = kit.actor(kit.task.action_size)
        self.target_actor = kit.copy("target_actor", self.actor)
        self.actor_optimizer = kit.optimizer("actor", self.actor.parameters)
        theta = self.settings.ou_theta if self.settings.noise_type == "ou" else 1.0
        self.noise = Noise(self.settings.envs, kit.task.action_size, theta, kit.generator)

    @torch.no_grad()
    def act(self, observation: Array) -> Array:
        action = self.actor(self.kit.normalise(self.kit.tensor(observation))).tanh()
        return (action.cpu() + self.kit.noise_std * self.noise.draw()).numpy()

    def observe(self, step: Step) -> None:
        self.replay.add(step)
        self.noise.restart([ending.robot for ending in step.endings])

    def learn(self) -> Iterator[Metrics]:
        for batch in self.replay.due_batches():
            yield self.update(batch)

    def update(self, batch: Transitions) -> Metrics:
        loss = self.critic_loss(batch)
        losses = {"critic_loss": self.critics.optimizer.descend(loss)}
        if int(self.replay.updates) % self.settings.policy_delay == 0:
            loss = self.actor_loss(batch)
            losses["actor_loss"] = self.actor_optimizer.descend(loss)
            self.target_actor.track(self.actor, self.settings.tau)
            self.critics.move_targets(self.settings.tau)
        return losses

    def critic_loss(self, batch: Transitions) -> Tensor:
        next_value = self.next_value(batch.next_observation)
        y = self.td_target(batch.reward, batch.discount, next_value)
        return self.critics.loss(batch.observation, batch.action, y)

    def next_value(self, next_observation: Tensor) -> Tensor:
        action = self.target_actor(next_observation).tanh()
        if self.settings.target_noise:
            noise = self.settings.target_noise * self.kit.gaussian(action)
            noise = noise.clamp(-TARGET_NOISE_LIMIT, TARGET_NOISE_LIMIT)
            action = (action + noise).clamp(-1, 1)
        return self.critics.lowest_target(next_observation, action)

    def actor_loss(self, batch: Transitions) -> Tensor:
        action = self.actor(batch.observation).tanh()
        if self.settings.cautious_actor:
            return -self.critics.lowest(batch.observation, action).mean()
        return -self.critics.first(batch.observation, action).mean()

    def policy(self) -> Policy:
        return self.kit.policy(self.actor)

    def state(self) -> State:
        return self.kit.state
