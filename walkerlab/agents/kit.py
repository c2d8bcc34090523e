"""The parts that one agent is made from, all on one device and from one source of randomness."""

from statistics import fmean
from typing import Any

import torch
from torch import Tensor

from walkerlab.agents.agent import Metrics, State
from walkerlab.agents.device import choose_device, choose_hidden_type
from walkerlab.agents.networks import Network, Normaliser
from walkerlab.agents.optimizer import Optimizer
from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.settings import Algorithm
from walkerlab.tasks import Task


class Kit:
    """It remembers what it has made, for saving, and for the wrappers around the agent."""

    def __init__(self, settings: Algorithm, task: Task) -> None:
        self.settings, self.task, self.device = settings, task, choose_device(settings)
        self.hidden_type = choose_hidden_type(settings, self.device)
        self.generator = torch.Generator().manual_seed(settings.seed)
        self.normalise = Normaliser(
            task.observation_size, self.device, settings.normalise_observations
        )
        self.noise_std = settings.noise_std  # a schedule may change it; SAC reports its own here
        self.health: list[Metrics] = []  # measures that an agent adds, and the progress log takes
        self.optimizers: dict[str, Optimizer] = {}
        self.networks: dict[str, Network] = {}
        self.state: State = {"normaliser": self.normalise.state}

    def actor(self, outputs: int) -> Network:
        hidden = [self.settings.actor_width] * self.settings.actor_layers
        # Small outputs at first, so that the noise alone explores.
        return self._network(
            "actor", [self.task.observation_size, *hidden, outputs], output_gain=0.1
        )

    def critic(self, inputs: int, outputs: int = 1, copies: int = 1) -> Network:
        sizes = [inputs, *[self.settings.critic_width] * self.settings.critic_layers, outputs]
        return self._network("critic", sizes, copies=copies, layer_norm=self.settings.layer_norm)

    def copy(self, name: str, network: Network) -> Network:
        """One that is not trained, and follows the original."""
        self.networks[name] = copy = network.frozen_copy()
        self.state[name] = copy.parameters
        return copy

    def optimizer(self, name: str, parameters: list[Tensor]) -> Optimizer:
        s = self.settings
        rate, decay = (
            (s.critic_learning_rate, s.weight_decay) if name == "critic" else (s.learning_rate, 0)
        )
        self.optimizers[name] = optimizer = Optimizer(parameters, rate, decay)
        self.state[f"{name}_optimizer"] = optimizer.state
        return optimizer

    def parameter(self, name: str, values: list[float]) -> Tensor:
        self.state[name] = [torch.tensor(values, device=self.device, requires_grad=True)]
        return self.state[name][0]

    def take_health(self) -> Metrics:
        """The means of the measures that were added since the last call."""
        rows, self.health = self.health, []
        return {name: fmean(row[name] for row in rows) for name in rows[0]} if rows else {}

    def tensor(self, array: Array) -> Tensor:
        return torch.as_tensor(array, dtype=torch.float32, device=self.device)

    def gaussian(self, like: Tensor) -> Tensor:
        return torch.randn(like.shape, generator=self.generator).to(like.device)

    def policy(self, actor: Network) -> Policy:
        layers = [(as_array(weight), as_array(bias)) for weight, bias in actor.layers]
        # SAC's further outputs only size its noise.
        weight, bias = (array[..., : self.task.action_size].copy() for array in layers[-1])
        layers[-1] = weight, bias
        mean, scale = as_array(self.normalise.mean), as_array(self.normalise.scale)
        s, limit = self.settings, self.normalise.limit
        return Policy(
            mean, scale, layers, s.saved_repeat, self.task.world, s.activation, s.output, limit
        )

    def _network(self, name: str, sizes: list[int], **options: Any) -> Network:
        options["activation"] = self.settings.activation
        network = Network(
            sizes, self.generator, self.device, hidden_type=self.hidden_type, **options
        )
        self.networks[name], self.state[name] = network, network.parameters
        return network


def as_array(tensor: Tensor) -> Array:
    return tensor.numpy(force=True).copy()
