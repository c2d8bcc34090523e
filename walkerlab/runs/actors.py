"""Reading a run's actors and critics. Each must be the one that its file is named after."""

from itertools import pairwise

import numpy as np

from walkerlab.critic import Critic
from walkerlab.policy import Policy
from walkerlab.settings import Settings, World
from walkerlab.settings.about import BUILT_IN
from walkerlab.tasks import get_task

LARGEST_WEIGHT = 1e6  # no sound one comes near it


def parse_actor(data: bytes, digest: str, world: World) -> Policy:
    policy = Policy.from_bytes(data, world)
    if policy.digest != digest:
        raise ValueError("an actor's weights were altered")
    return policy


def parse_critic(data: bytes, digest: str, policy: Policy, settings: Settings) -> Critic:
    critic, task = Critic.from_bytes(data), get_task(settings.task)
    if critic.digest != digest:
        raise ValueError("a critic's weights were altered")
    if any(len(w) > 2 or len(b) > 2 or b.shape[1] != 1 for w, b in critic.layers):
        raise ValueError("a critic is not one network or twins")
    seen = np.zeros((3, task.observation_size))
    shapes = critic.value(policy, seen).shape, critic.noisy_action(policy, seen, 1).shape
    if shapes != ((3,), (3, task.action_size)):
        raise ValueError("a critic does not fit its actor")
    return critic


def check_actor(policy: Policy, settings: Settings) -> None:
    """Raises a ValueError unless these settings could have trained it."""
    task, hidden = get_task(settings.task), [settings.actor_width] * settings.actor_layers
    if settings.algo not in BUILT_IN:  # which may have any layers
        hidden = [len(bias) for _, bias in policy.layers[:-1]]
    if not policy.input_limit > 0:
        raise ValueError("an actor's weights were altered")
    sizes = [task.observation_size, *hidden, task.action_size]
    shapes: list[tuple[int, ...]] = [(sizes[0],), (sizes[0],)]
    for inputs, outputs in pairwise(sizes):
        shapes += [(inputs, outputs), (outputs,)]
    arrays = [policy.input_mean, policy.input_scale, *(a for layer in policy.layers for a in layer)]
    if [a.shape for a in arrays] != shapes or policy.action_repeat != settings.saved_repeat:
        raise ValueError("its actor does not fit the settings in run.json")
    if not all(a.dtype == np.float32 and (np.abs(a) < LARGEST_WEIGHT).all() for a in arrays):
        raise ValueError("an actor's weights were altered")
