"""Copying an agent's critic out of torch, to be kept beside its actor."""

import math

import numpy as np

from walkerlab.agents.kit import Kit, as_array
from walkerlab.critic import Critic

RANDOM_ACTION_STD = 1 / math.sqrt(3)  # of the warm-up, whose actions are even from -1 to 1


def saved_critic(kit: Kit) -> Critic | None:
    if not (critic := kit.networks.get("critic")):
        return None
    layers = [
        (as_array(w).reshape(-1, *w.shape[-2:]), as_array(b).reshape(-1, 1, b.shape[-1]))
        for w, b in critic.layers
    ]
    motors = kit.task.action_size
    noise_std = np.full(motors, np.nan_to_num(kit.noise_std, nan=RANDOM_ACTION_STD), np.float32)
    if "log_std" in kit.state:  # PPO may have learned one for each motor
        noise_std = np.exp(as_array(kit.state["log_std"][0]))
    actor = kit.networks.get("averaged_actor") or kit.networks["actor"]
    weight, bias = (as_array(tensor)[..., motors:] for tensor in actor.layers[-1])
    return Critic(layers, critic.layer_norm, noise_std, (weight, bias) if len(bias) else None)
