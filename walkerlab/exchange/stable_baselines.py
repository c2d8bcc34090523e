"""Reading the actor of a loaded Stable-Baselines3 model. That library is never imported here."""

from dataclasses import replace
from typing import Any

import numpy as np
from torch import nn

from walkerlab.errors import LabError
from walkerlab.policy import Policy


def actor_of(model: Any) -> nn.Sequential:
    """The layers that give its deterministic action."""
    policy = model.policy
    actor = getattr(policy, "actor", policy)
    extractor = getattr(policy, "pi_features_extractor", None) or actor.features_extractor
    if type(extractor).__name__ != "FlattenExtractor" or hasattr(policy, "lstm_actor"):
        raise LabError("Only a model with a plain MlpPolicy can be adopted. `record` takes any.")
    if (np.abs([model.action_space.low, model.action_space.high]) != 1).any():
        raise LabError("The model's actions must run from -1 to 1.")
    if hasattr(policy, "mlp_extractor"):  # PPO and A2C
        squash = [nn.Tanh()] if policy.squash_output else []
        return nn.Sequential(policy.mlp_extractor.policy_net, policy.action_net, *squash)
    if hasattr(actor, "latent_pi"):  # SAC
        return nn.Sequential(actor.latent_pi, actor.mu, nn.Tanh())
    return nn.Sequential(actor.mu)  # DDPG and TD3


def env_id_of(model: Any) -> str | None:
    specs = model.env.get_attr("spec") if model.env else [None]
    return specs[0] and specs[0].id


def normalised(policy: Policy, normalizer: Any) -> Policy:
    """The policy behind a VecNormalize."""
    if normalizer is None or not normalizer.norm_obs:
        return policy
    seen = normalizer.obs_rms
    if seen.mean.shape != policy.input_mean.shape:
        raise LabError("The VecNormalize is not for this policy's inputs.")
    return replace(
        policy,
        input_mean=seen.mean.astype(np.float32),
        input_scale=((seen.var + normalizer.epsilon) ** -0.5).astype(np.float32),
        input_limit=float(normalizer.clip_obs),
    )
