"""Named starting points. A setting that a preset leaves out keeps its plain default."""

from typing import Any

Values = dict[str, Any]

EPISODE_STEPS = {"walker": 1600, "cheetah": 1000}  # each task's own time limit

_QUICK_FOR_ALL: Values = {
    "action_repeat": 2,
    "effort_weight": 2.0,
    "layer_norm": True,
    "mirror": True,
    "discount": 0.98,
    "final_rate_share": 0.1,
}
_QUICK_OFF_POLICY: Values = _QUICK_FOR_ALL | {
    "envs": 24,
    "patience": 100,
    "fall_penalty": 4.0,
    "critic_width": 96,
    "learning_rate": 1.5e-3,
    "critic_learning_rate": 2e-3,
    "batch_size": 192,
    "averaging": 0.997,
    "training_steps": 3,
    "replay_size": 200_000,
    "n_step": 2,
    "tau": 0.035,
}
_QUICK_DDPG: Values = _QUICK_OFF_POLICY | {
    "noise_std": 0.3,
    "noise_schedule": "decaying",
    "final_noise_share": 0.3,
}
_TD3_CHANGES: Values = {"twin_critics": True, "policy_delay": 2, "target_noise": 0.2}

QUICK: dict[str, Values] = {
    "ppo": _QUICK_FOR_ALL
    | {
        "steps": 600_000,
        "noise_std": 0.45,
        "noise_schedule": "decaying",
        "final_noise_share": 0.4,
        "envs": 48,
        "patience": 50,
        "fall_penalty": 7.0,
        "reward_scale": 0.1,
        "learning_rate": 2.2e-3,
        "critic_learning_rate": 5e-3,
        "schedule_share": 0.5,
        "batch_size": 384,
        "rollout_steps": 16,
        "averaging": 0.85,
        "epochs": 10,
        "clip": 0.24,
        "gae_lambda": 0.45,
        "evaluations": 20,
    },
    "ddpg": _QUICK_DDPG
    | {"steps": 350_000, "effort_weight": 2.2, "fall_penalty": 8.0}
    | {"learning_rate": 7e-4, "weight_decay": 0.01},
    "td3": _QUICK_DDPG | _TD3_CHANGES | {"tau": 0.06, "steps": 300_000},
    "sac": _QUICK_OFF_POLICY
    | {"steps": 260_000, "fall_penalty": 8.0}
    | {"initial_temperature": 0.03, "target_entropy": -0.5},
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

_CHEETAH_FOR_ALL: Values = {
    "episode_cap": EPISODE_STEPS["cheetah"],
    "layer_norm": True,
    "discount": 0.98,
    "final_rate_share": 0.2,
    "selection_terrains": 8,
}
_CHEETAH_OFF_POLICY: Values = _CHEETAH_FOR_ALL | {
    "steps": 200_000,
    "envs": 16,
    "critic_width": 96,
    "learning_rate": 1.5e-3,
    "critic_learning_rate": 2e-3,
    "batch_size": 192,
    "averaging": 0.99,
    "training_steps": 3,
    "warmup_steps": 10_000,
    "replay_size": 200_000,
    "tau": 0.02,
}
QUICK_CHEETAH: dict[str, Values] = {
    "ppo": _CHEETAH_FOR_ALL
    | {
        "steps": 700_000,
        "noise_schedule": "decaying",
        "final_noise_share": 0.4,
        "envs": 48,
        "reward_scale": 0.1,
        "learning_rate": 1e-3,
        "critic_learning_rate": 3e-3,
        "batch_size": 512,
        "rollout_steps": 32,
        "averaging": 0.8,
        "epochs": 8,
        "gae_lambda": 0.8,
    },
    "ddpg": _CHEETAH_OFF_POLICY | {"noise_std": 0.2},
    "td3": _CHEETAH_OFF_POLICY | _TD3_CHANGES | {"noise_std": 0.2, "tau": 0.04},
    "sac": _CHEETAH_OFF_POLICY | {"initial_temperature": 0.2},
}

# By task, then preset, then algorithm.
PRESETS: dict[str, dict[str, dict[str, Values]]] = {
    "walker": {"quick": QUICK, "paper": PAPER},
    "cheetah": {"quick": QUICK_CHEETAH},
}

PAPER_NOISE_LEVELS = (0.25, 0.50, 0.75)
