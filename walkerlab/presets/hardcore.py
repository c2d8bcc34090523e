"""Presets for BipedalWalkerHardcore."""

from walkerlab.presets.common import EPISODE_STEPS, TD3_CHANGES, Values

_FOR_ALL: Values = {
    "envs": 64,
    "action_repeat": 3,
    "test_repeat": 2,
    "episode_cap": EPISODE_STEPS["hardcore"],
    "patience": 150,
    "layer_norm": True,
    "mirror": True,
}
_OFF_POLICY: Values = _FOR_ALL | {
    "critic_learning_rate": 1e-3,
    "warmup_steps": 20_000,
    "mixed_precision": True,
}
_QUICK_OFF_POLICY: Values = _OFF_POLICY | {
    "steps": 3_000_000,
    "fall_penalty": 3.0,
    "actor_width": 192,
    "critic_width": 256,
    "discount": 0.98,
    "learning_rate": 5e-4,
    "final_rate_share": 0.2,
    "averaging": 0.997,
    "training_steps": 4,
    "replay_size": 500_000,
    "n_step": 4,
    "tau": 0.015,
}
_DECAYING: Values = {"noise_std": 0.25, "noise_schedule": "decaying", "final_noise_share": 0.5}

QUICK: dict[str, Values] = {
    "ppo": _FOR_ALL
    | {
        "steps": 6_000_000,
        "noise_std": 0.5,
        "noise_schedule": "decaying",
        "fall_penalty": 3.0,
        "reward_scale": 0.1,
        "actor_width": 128,
        "critic_width": 128,
        "discount": 0.98,
        "learning_rate": 1e-3,
        "critic_learning_rate": 2e-3,
        "final_rate_share": 0.1,
        "batch_size": 512,
        "rollout_steps": 32,
        "averaging": 0.95,
        "epochs": 6,
        "gae_lambda": 0.7,
    },
    "ddpg": _QUICK_OFF_POLICY | _DECAYING | {"weight_decay": 0.01},
    "td3": _QUICK_OFF_POLICY | _DECAYING | TD3_CHANGES | {"tau": 0.03},
    "sac": _QUICK_OFF_POLICY
    | {"initial_temperature": 0.03, "target_entropy": -0.5, "policy_delay": 2},
}

BEST: dict[str, Values] = {
    "ppo": QUICK["ppo"]
    | {
        "steps": 20_000_000,
        "solver_iterations": 45,
        "envs": 192,
        "action_repeat": 2,
        "paid_speed": 2.9,
        "effort_weight": 1.2,
        "fall_penalty": 15.0,
        "noise_std": 0.45,
        "final_noise_share": 0.4,
        "discount": 0.985,
        "final_rate_share": 0.05,
        "batch_size": 1024,
        "rollout_steps": 24,
        "averaging": 0.97,
        "epochs": 4,
        "gae_lambda": 0.75,
        "selection_terrains": 256,
    },
}
