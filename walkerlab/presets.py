"""Named starting points. A setting that a preset leaves out keeps its plain default."""

from typing import Any

Values = dict[str, Any]

_QUICK_OFF_POLICY: Values = {
    "steps": 400_000,
    "envs": 32,
    "action_repeat": 3,
    "fall_penalty": 5.0,
    "actor_width": 128,
    "critic_width": 128,
    "layer_norm": True,
    "discount": 0.98,
    "learning_rate": 1e-3,
    "critic_learning_rate": 1e-3,
    "final_rate_share": 0.1,
    "training_steps": 2,
    "n_step": 3,
    "tau": 0.02,
}
_QUICK_NOISE: Values = {"noise_std": 0.3, "noise_schedule": "decaying"}
_TD3_CHANGES: Values = {"twin_critics": True, "policy_delay": 2, "target_noise": 0.2}

QUICK: dict[str, Values] = {
    "ppo": {
        "steps": 800_000,
        "noise_schedule": "learned",
        "envs": 64,
        "action_repeat": 3,
        "fall_penalty": 10.0,
        "reward_scale": 0.1,
        "discount": 0.98,
        "learning_rate": 1e-3,
        "critic_learning_rate": 1e-3,
        "final_rate_share": 0.05,
        "rollout_steps": 32,
        "epochs": 8,
        "gae_lambda": 0.9,
    },
    "ddpg": _QUICK_OFF_POLICY | _QUICK_NOISE,
    "td3": _QUICK_OFF_POLICY | _QUICK_NOISE | _TD3_CHANGES,
    "sac": _QUICK_OFF_POLICY,
}

_STATED_FOR_BOTH: Values = {
    "episodes": 5000,
    "noise_schedule": "fixed",
    "action_repeat": 1,
    "actor_layers": 4,
    "actor_width": 1024,
    "fall_penalty": 100.0,
    "effort_weight": 1.0,
    "posture_weight": 1.0,
    "alternation_weight": 0.0,
}

# What the paper states. Every other value in the `paper` preset is our own choice.
STATED_IN_PAPER: dict[str, Values] = {
    "ppo": _STATED_FOR_BOTH | {"noise_std": 0.5},
    "ddpg": _STATED_FOR_BOTH
    | {
        "episode_cap": 500,
        "envs": 1,
        "rollout_steps": 1,
        "training_steps": 1,
        "discount": 0.99,
        "tau": 0.005,
    },
}

_OURS_FOR_BOTH: Values = {
    "critic_width": 256,
    "learning_rate": 1e-4,
    "critic_learning_rate": 1e-3,
    "evaluations": 96,
    "torch_threads": 2,
}

PAPER: dict[str, Values] = {
    "ppo": STATED_IN_PAPER["ppo"]
    | _OURS_FOR_BOTH
    | {"envs": 16, "rollout_steps": 256, "epochs": 4, "reward_scale": 0.1},
    "ddpg": STATED_IN_PAPER["ddpg"]
    | _OURS_FOR_BOTH
    | {"noise_std": 0.2, "noise_type": "ou", "batch_size": 64, "normalise_observations": False},
}

PRESETS: dict[str, dict[str, Values]] = {"quick": QUICK, "paper": PAPER}

PAPER_NOISE_LEVELS = (0.25, 0.50, 0.75)
