"""A student's whole agent, written with plain torch, as the training loop needs it."""

import random
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from walkerlab.agents.agent import Metrics
from walkerlab.agents.from_torch import policy_of
from walkerlab.agents.kit import as_array
from walkerlab.agents.student_code import StudentCode
from walkerlab.episode import Array
from walkerlab.errors import LabError
from walkerlab.policy import Policy
from walkerlab.settings import Algorithm
from walkerlab.tasks import Task
from walkerlab.tasks.environments import Step

GENERATOR = "/generator"


class OwnLearner:
    """It saves those of the agent's attributes that are modules, optimizers, arrays or numbers."""

    replay = None

    def __init__(self, code: StudentCode, settings: Algorithm, task: Task) -> None:
        self.code, self.settings, self.task, self.agent = code, settings, task, self
        for seed in (torch.manual_seed, np.random.seed, random.seed):
            seed(settings.seed)
        with code.blamed():
            self.theirs = code.module.Agent(settings, task.observation_size, task.action_size)

    def act(self, observation: Array) -> Array:
        with self.code.blamed():
            action = self.theirs.act(observation)
            action = np.array(as_array(action) if isinstance(action, Tensor) else action, "f")
        if action.shape != (wanted := (len(observation), self.task.action_size)):
            raise LabError(f"act must return the shape {list(wanted)}, not {list(action.shape)}.")
        return action

    def observe(self, step: Step) -> None:
        with self.code.blamed():
            self.theirs.observe(step)

    def learn(self) -> Iterator[Metrics]:
        """Their `learn` may yield its metrics, or return them, or return nothing."""
        with self.code.blamed():
            result = self.theirs.learn()
            updates = iter([result] if isinstance(result, Mapping) else result or ())
        while True:
            with self.code.blamed():
                if (metrics := next(updates, None)) is None:
                    return
                numbers = {name: torch.as_tensor(value).item() for name, value in metrics.items()}
            for name in numbers:
                if not str(name).isidentifier() or name in ("episodes", "steps", "seconds"):
                    raise LabError(f"A metric cannot be called {name!r}; try a name like my_loss.")
            yield numbers

    def policy(self) -> Policy:
        with self.code.blamed():
            return policy_of(self.theirs.policy(), self.task, self.settings.saved_repeat)

    def follow(self, rate_share: float, noise_share: float) -> None:
        """It keeps its own schedules."""

    def critic(self) -> None:
        return None

    def gauges(self) -> Metrics:
        return {}

    def save(self) -> dict[str, Array]:
        arrays = {GENERATOR: as_array(torch.get_rng_state())}
        for name, value in vars(self.theirs).items():
            for key, tensor in _tensors(value).items():
                arrays[f"{name}/{key}"] = as_array(torch.as_tensor(tensor))
        return arrays

    @torch.no_grad()
    def restore(self, arrays: dict[str, Array]) -> None:
        saved: dict[str, dict[str, Tensor]] = {}
        for path, array in arrays.items():
            name, _, key = path.partition("/")
            saved.setdefault(name, {})[key] = torch.tensor(array)
        torch.set_rng_state(saved.pop("")["generator"])
        for name, tensors in saved.items():
            if isinstance(now := getattr(self.theirs, name, None), nn.Module):
                now.load_state_dict(tensors)
            elif isinstance(now, torch.optim.Optimizer):
                _restore_optimizer(now, tensors)
            elif "tensor" in tensors and isinstance(now, Tensor) and now.requires_grad:
                now.copy_(tensors["tensor"])  # an optimizer may hold it
            else:
                ((kind, tensor),) = tensors.items()
                as_it_was: dict[str, Any] = {
                    "number": Tensor.item,
                    "array": Tensor.numpy,
                    "tensor": Tensor.clone,
                }
                setattr(self.theirs, name, as_it_was[kind](tensor))


def _tensors(value: object) -> dict[str, Any]:
    if isinstance(value, nn.Module):
        return value.state_dict()
    if isinstance(value, torch.optim.Optimizer):
        state, rates = value.state_dict()["state"], [group["lr"] for group in value.param_groups]
        held = {f"{n}/{key}": v for n in state for key, v in state[n].items() if v is not None}
        return held | {"rates": np.array(rates, float)}
    if isinstance(value, int | float | np.number):
        return {"number": np.array(value)}
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        return {"array": value.copy()}
    return {"tensor": value} if isinstance(value, Tensor) else {}


def _restore_optimizer(optimizer: torch.optim.Optimizer, tensors: dict[str, Tensor]) -> None:
    for group, rate in zip(optimizer.param_groups, tensors.pop("rates").tolist(), strict=True):
        group["lr"] = rate
    state: dict[int, dict[str, Tensor]] = {}
    for path, tensor in tensors.items():
        number, _, key = path.partition("/")
        state.setdefault(int(number), {})[key] = tensor
    optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
