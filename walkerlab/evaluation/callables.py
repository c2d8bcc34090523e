"""Playing other people's policies: functions, torch modules and Stable-Baselines3 models."""

import copy
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from walkerlab.episode import Array
from walkerlab.errors import LabError
from walkerlab.policy import Policy

AnyPolicy = Any


def for_one_episode(policy: AnyPolicy) -> Callable[[Array], Any]:
    """A function from a float32 observation to an action. A policy's `reset` is called first."""
    if hasattr(policy, "reset"):
        policy.reset()
    if hasattr(policy, "get_vec_normalize_env"):
        return _predicting(policy)
    if not callable(policy):
        raise LabError(f"A policy must be a function or a model, not {type(policy).__name__}.")
    torch = sys.modules.get("torch")  # whoever has made a tensor has imported it
    if torch is None or isinstance(policy, Policy):
        return policy

    @torch.no_grad()
    def act(observation: Any) -> Any:
        if isinstance(policy, torch.nn.Module):
            like = next(policy.parameters(), torch.zeros(0))
            observation = torch.from_numpy(observation)[None].to(like)
        action = policy(observation)
        return action.float().numpy(force=True) if isinstance(action, torch.Tensor) else action

    return act


def unused(policy: AnyPolicy) -> AnyPolicy:
    """For one of many episodes. An object with no `reset` is copied, so that it remembers none."""
    if isinstance(policy, Policy) or hasattr(policy, "reset") or hasattr(policy, "predict"):
        return policy
    try:
        return copy.deepcopy(policy)
    except (TypeError, RuntimeError) as error:
        raise LabError(
            f"This policy cannot be copied for each episode ({error}). Give it a reset() method."
        ) from None


def _predicting(model: Any) -> Callable[[Array], Any]:
    normalizer, state = model.get_vec_normalize_env(), None

    def act(observation: Array) -> Any:
        nonlocal state
        seen = normalizer.normalize_obs(observation) if normalizer else observation
        action, state = model.predict(seen, state, np.array([state is None]), deterministic=True)
        return action

    return act
