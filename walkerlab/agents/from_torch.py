"""Turning a plain torch network into a saved policy."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from torch import nn

from walkerlab.agents.kit import as_array
from walkerlab.errors import LabError
from walkerlab.policy import Policy
from walkerlab.tasks import Task

ACTIVATIONS: dict[type, Any] = {nn.ReLU: "relu", nn.Tanh: "tanh"}
RULE = (
    "A policy must be an nn.Sequential of Linear layers, with ReLU between all of them or Tanh "
    "between all of them, and perhaps a last Tanh"
)


def policy_of(network: object, task: Task, action_repeat: int) -> Policy:
    """Without a last Tanh, its action is clipped to ±1."""
    if not isinstance(network, nn.Sequential):
        raise LabError(f"{RULE}. This is a {type(network).__name__}.")
    modules = list(_flattened(network))
    is_squashed = bool(modules) and type(modules[-1]) is nn.Tanh
    body = modules[:-1] if is_squashed else modules
    linears, between = [m for m in body[::2] if type(m) is nn.Linear], {*map(type, body[1::2])}
    if 2 * len(linears) - 1 != len(body) or len(between) > 1 or between - ACTIVATIONS.keys():
        raise LabError(f"{RULE}. This has {', '.join(type(m).__name__ for m in modules)}.")
    sizes = [(linear.in_features, linear.out_features) for linear in linears]
    inputs, outputs = zip(*sizes, strict=True)
    if (*inputs, task.action_size) != (task.observation_size, *outputs):
        raise LabError(
            f"A policy for the {task.world.task} must lead from {task.observation_size} inputs to "
            f"{task.action_size} outputs. These layers have the sizes {sizes}."
        )
    return Policy(
        np.zeros(task.observation_size, np.float32),
        np.ones(task.observation_size, np.float32),
        [_layer(linear) for linear in linears],
        action_repeat,
        task.world,
        ACTIVATIONS[between.pop()] if between else "relu",
        "tanh" if is_squashed else "clip",
        input_limit=np.inf,
    )


def _flattened(network: nn.Module) -> Iterator[nn.Module]:
    if type(network) is nn.Sequential:
        for module in network:
            yield from _flattened(module)
    elif not isinstance(network, nn.Identity | nn.Flatten):
        yield network


def _layer(linear: nn.Linear) -> tuple[Any, Any]:
    bias = linear.weight.new_zeros(linear.out_features) if linear.bias is None else linear.bias
    return as_array(linear.weight.T.float()), as_array(bias.float())
