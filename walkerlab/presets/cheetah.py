"""Presets for HalfCheetah."""

from walkerlab.presets.common import EPISODE_STEPS, TD3_CHANGES, Values

_QUICK_FOR_ALL: Values = {
    "episode_cap": EPISODE_STEPS["cheetah"],
    "discount": 0.98,
    "final_rate_share": 0.2,
    "selection_terrains": 8,
}
_QUICK_OFF_POLICY: Values = _QUICK_FOR_ALL | {
    "steps": 160_000,
    "envs": 16,
    "reward_scale": 0.2,
    "actor_width": 96,
    "critic_width": 128,
    "learning_rate": 1.5e-3,
    "critic_learning_rate": 2e-3,
    "batch_size": 128,
    "averaging": 0.99,
    "training_steps": 4,
    "warmup_steps": 16_000,
    "replay_size": 200_000,
    "tau": 0.02,
    "quantiles": 8,
}
_DECAYING: Values = {"noise_std": 0.3, "noise_schedule": "decaying", "final_noise_share": 0.4}

QUICK: dict[str, Values] = {
    "ppo": _QUICK_FOR_ALL
    | {
        "steps": 700_000,
        "noise_schedule": "decaying",
        "final_noise_share": 0.4,
        "envs": 48,
        "reward_scale": 0.1,
        "layer_norm": True,
        "learning_rate": 1e-3,
        "critic_learning_rate": 3e-3,
        "batch_size": 512,
        "rollout_steps": 32,
        "averaging": 0.8,
        "epochs": 8,
        "gae_lambda": 0.8,
    },
    "ddpg": _QUICK_OFF_POLICY | _DECAYING,
    "td3": _QUICK_OFF_POLICY | _DECAYING | TD3_CHANGES | {"tau": 0.04},
    "sac": _QUICK_OFF_POLICY | {"initial_temperature": 0.04, "policy_delay": 2},
}

BEST: dict[str, Values] = {
    "ppo": QUICK["ppo"]
    | {
        "steps": 13_000_000,
        "envs": 256,
        "final_noise_share": 0.3,
        "actor_width": 128,
        "critic_width": 128,
        "critic_learning_rate": 2e-3,
        "final_rate_share": 0.03,
        "batch_size": 1024,
        "rollout_steps": 16,
        "averaging": 0.95,
        "epochs": 4,
        "evaluations": 24,
        "selection_terrains": 64,
    },
}
