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

import torch
from torch import Tensor

from walkerlab.agents.agent import Losses
from walkerlab.agents.noise import Noise
from walkerlab.agents.off_policy import OffPolicyAgent, q_values
from walkerlab.agents.replay import Batch
from walkerlab.policy import Policy
from walkerlab.tasks.practice import Step

TARGET_NOISE_LIMIT = 0.5


class TD3(OffPolicyAgent):
    def build(self) -> None:
        s = self.settings
        self.actor = self.new_actor(self.action_size)
        self.target_actor = self.actor.frozen_copy()
        self.state["target_actor"] = self.target_actor.parameters
        self.add_critics_and_replay(critics=2 if s.twin_critics else 1)
        theta = s.ou_theta if s.noise_type == "ou" else 1.0
        self.noise = Noise(s.envs, self.action_size, theta, self.generator)

    def start_from(self, parent: Policy) -> None:
        super().start_from(parent)
        self.target_actor.track(self.actor, 1.0)

    def explore(self, observation: Tensor) -> Tensor:
        noise = self.scheduled_noise * self.noise.draw()
        return self.actor(observation).tanh() + noise.to(self.device)

    def exploration_std(self) -> float:
        return self.scheduled_noise

    def observe(self, step: Step) -> None:
        super().observe(step)
        if step.endings:
            self.noise.restart(torch.from_numpy(step.ended))

    def update(self, batch: Batch) -> Losses:
        losses = {"critic_loss": self.critic_optimizer.descend(self.critic_loss(batch))}
        if self.actor_is_due:
            losses["actor_loss"] = self.actor_optimizer.descend(self.actor_loss(batch))
            self.target_actor.track(self.actor, self.settings.tau)
            self.target_critic.track(self.critic, self.settings.tau)
        return losses

    def next_value(self, next_observation: Tensor) -> Tensor:
        action = self.target_actor(next_observation).tanh()
        if self.settings.target_noise:
            noise = self.settings.target_noise * self.gaussian(action)
            action = (action + noise.clamp(-TARGET_NOISE_LIMIT, TARGET_NOISE_LIMIT)).clamp(-1, 1)
        return self.target_q(next_observation, action)

    def actor_loss(self, batch: Batch) -> Tensor:
        action = self.actor(batch.observation).tanh()
        if self.settings.cautious_actor:
            return -self.q(batch.observation, action).mean()
        return -q_values(self.critic, batch.observation, action)[0].mean()
