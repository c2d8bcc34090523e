"""The paper's settings for the walker, and ours where it gives none."""

from walkerlab.presets.common import Values

PAPER_NOISE_LEVELS = (0.25, 0.50, 0.75)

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
    "mixed_precision": True,
}

PAPER: dict[str, Values] = {
    "ppo": STATED_IN_PAPER["ppo"]
    | _OURS_FOR_BOTH
    # Nearly all the time goes into the actor. It is quickest on many robots, and with one epoch.
    | {"envs": 64, "rollout_steps": 64, "epochs": 1, "reward_scale": 0.1},
    "ddpg": STATED_IN_PAPER["ddpg"]
    | _OURS_FOR_BOTH
    | {"noise_std": 0.2, "noise_type": "ou", "batch_size": 64, "normalise_observations": False},
}
