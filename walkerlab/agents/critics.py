"""Q(s, a): one critic or twins, each with a target network that follows it slowly."""

import torch
from torch import Tensor
from torch.nn.functional import mse_loss

from walkerlab.agents.kit import Kit
from walkerlab.agents.networks import Network


def td_target(reward: Tensor, discount: Tensor, next_value: Tensor) -> Tensor:
    """y = r + γ Q'(s', a'). All [batch, ...]; discount is 0 only after a fall."""
    return reward + discount * next_value


def q_values(critic: Network, observation: Tensor, action: Tensor) -> Tensor:
    """As [critic, batch, output]."""
    return critic(torch.cat([observation, action], 1)).view(critic.copies, len(action), -1)


class Critics:
    def __init__(self, kit: Kit, count: int, outputs: int = 1) -> None:
        inputs = kit.task.observation_size + kit.task.action_size
        self.network = kit.critic(inputs, outputs, count)
        self.target = kit.copy("target_critic", self.network)
        self.optimizer = kit.optimizer("critic", self.network.parameters)

    def first(self, observation: Tensor, action: Tensor) -> Tensor:
        """Q₁(s, a)"""
        return q_values(self.network, observation, action)[0]

    def lowest(self, observation: Tensor, action: Tensor) -> Tensor:
        """min Q(s, a)"""
        return q_values(self.network, observation, action).amin(0)

    def lowest_target(self, observation: Tensor, action: Tensor) -> Tensor:
        """min Q'(s, a)"""
        return q_values(self.target, observation, action).amin(0)

    def loss(self, observation: Tensor, action: Tensor, y: Tensor) -> Tensor:
        q = q_values(self.network, observation, action)
        return mse_loss(q, y.expand_as(q))

    def move_targets(self, tau: float) -> None:
        self.target.track(self.network, tau)
