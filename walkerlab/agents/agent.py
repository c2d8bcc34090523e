"""What every algorithm has: an actor, a critic, their optimisers and one source of randomness."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import numpy as np
import torch
from torch import Tensor

from walkerlab.agents.device import choose_device, choose_hidden_type
from walkerlab.agents.networks import Network, Normaliser
from walkerlab.agents.optimizer import Optimizer
from walkerlab.agents.replay import Replay
from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.settings import Settings
from walkerlab.tasks import Task
from walkerlab.tasks.practice import Step

Losses = dict[str, float]

CRITIC_HEAD_START = 1000  # updates; an untrained critic's advice would spoil an inherited actor
EASING = 4000  # further updates, over which that actor's learning rate rises from 0


class Agent(ABC):
    actor: Network
    critic: Network
    replay: Replay | None = None  # with one, an agent can learn while the robots move
    has_parent = False

    def __init__(self, settings: Settings, task: Task) -> None:
        self.settings, self.task = settings, task
        self.observation_size, self.action_size = task.observation_size, task.action_size
        self.device = choose_device(settings)
        self.hidden_type = choose_hidden_type(settings, self.device)
        self.generator = torch.Generator().manual_seed(settings.seed)
        self.normalise = Normaliser(self.observation_size, self.device)
        self.scheduled_noise = settings.noise_std
        self.optimizers: list[Optimizer] = []
        self.state: dict[str, list[Tensor]] = {"normaliser": self.normalise.state}
        self.phases = torch.tensor(0)
        self.state["phases"] = [self.phases]
        self.build()
        self.saved_actor = self.actor.frozen_copy() if settings.averaging else self.actor
        self.state |= {"actor": self.actor.parameters, "critic": self.critic.parameters}
        if settings.averaging:
            self.state["averaged_actor"] = self.saved_actor.parameters

    @abstractmethod
    def build(self) -> None:
        """Make the networks, and add to `state` whatever else a resumed run will need."""

    @abstractmethod
    def act(self, observation: Array) -> Array:
        """The noisy action of each robot, not yet clipped."""

    @abstractmethod
    def observe(self, step: Step) -> None: ...

    @abstractmethod
    def learn(self) -> Iterator[Losses]:
        """Run a training phase if one is due, yielding after each gradient step."""

    @property
    @abstractmethod
    def noise_std(self) -> float:
        """The standard deviation of the noise now being applied."""

    def follow_schedule(self, rate_share: float, noise_share: float) -> None:
        self.scheduled_noise = self.settings.noise_std * noise_share
        for optimizer in self.optimizers:
            optimizer.rate = optimizer.first_rate * rate_share
        if self.has_parent:
            eased = (self.critic_optimizer.steps - CRITIC_HEAD_START) / EASING
            self.actor_optimizer.rate *= min(1.0, max(0.0, eased))

    def start_from(self, parent: Policy) -> None:
        self.has_parent = True
        self.normalise.start_from(parent.input_mean, parent.input_scale)
        self.actor.imitate(parent.layers)
        self.saved_actor.track(self.actor, 1.0)

    def finish_phase(self, observations: Array) -> None:
        if self.settings.mirror:
            observations = np.vstack(
                [observations, observations[:, self.task.mirrored_observation]]
            )
        if self.settings.normalise_observations:
            self.normalise.update(torch.from_numpy(observations))
        if self.settings.averaging:
            self.saved_actor.track(self.actor, averaging_rate(self.settings, int(self.phases)))
        self.phases += 1

    def new_actor(self, outputs: int) -> Network:
        hidden = [self.settings.actor_width] * self.settings.actor_layers
        sizes = [self.observation_size, *hidden, outputs]
        # Small outputs at first, so that the noise alone explores.
        return self.new_network(sizes, output_gain=0.1)

    def new_critic(self, inputs: int, copies: int = 1, outputs: int = 1) -> Network:
        sizes = [inputs, *[self.settings.critic_width] * self.settings.critic_layers, outputs]
        return self.new_network(sizes, copies=copies, layer_norm=self.settings.layer_norm)

    def new_network(self, sizes: list[int], **options: Any) -> Network:
        return Network(sizes, self.generator, self.device, hidden_type=self.hidden_type, **options)

    def add_optimizers(self, actor_parameters: list[Tensor]) -> None:
        s = self.settings
        self.actor_optimizer = self.new_optimizer("actor", actor_parameters, s.learning_rate)
        self.critic_optimizer = self.new_optimizer(
            "critic", self.critic.parameters, s.critic_learning_rate, s.weight_decay
        )

    def new_optimizer(
        self, name: str, parameters: list[Tensor], rate: float, weight_decay: float = 0.0
    ) -> Optimizer:
        optimizer = Optimizer(parameters, rate, weight_decay)
        self.optimizers.append(optimizer)
        self.state[f"{name}_optimizer"] = optimizer.state
        return optimizer

    def tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=self.device)

    def gaussian(self, like: Tensor) -> Tensor:
        return torch.randn(like.shape, generator=self.generator).to(like.device)

    def policy(self) -> Policy:
        """A noiseless copy of the actor as it is now."""
        layers = [(_array(weight), _array(bias)) for weight, bias in self.saved_actor.layers]
        # SAC's further outputs only size its noise.
        weight, bias = (array[..., : self.action_size].copy() for array in layers[-1])
        mean, scale = _array(self.normalise.mean), _array(self.normalise.scale)
        layers[-1] = weight, bias
        return Policy(mean, scale, layers, self.settings.saved_repeat, self.settings.task)

    def save(self) -> dict[str, Array]:
        arrays = {name: _array(tensor) for name, tensor in self._named_state()}
        return arrays | {"generator": _array(self.generator.get_state())}

    @torch.no_grad()
    def restore(self, arrays: dict[str, Array]) -> None:
        shapes = {name: array.shape for name, array in arrays.items() if name != "generator"}
        if shapes != {name: tensor.shape for name, tensor in self._named_state()}:
            raise ValueError("its saved networks do not fit the settings in run.json")
        for name, tensor in self._named_state():
            tensor.copy_(torch.tensor(arrays[name]))
        self.generator.set_state(torch.tensor(arrays["generator"]))

    def _named_state(self) -> Iterator[tuple[str, Tensor]]:
        for group, tensors in self.state.items():
            for index, tensor in enumerate(tensors):
                yield f"{group}.{index}", tensor


def averaging_rate(settings: Settings, phases: int) -> float:
    """Faster at first, or a short run would save little but its untrained actor."""
    return max(1 - settings.averaging, 4 / (4 + phases))


def _array(tensor: Tensor) -> Array:
    return tensor.numpy(force=True).copy()
