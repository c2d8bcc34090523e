"""Our own presets for the walker."""

from walkerlab.presets.common import TD3_CHANGES, Values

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
    "replay_size": 100_000,
    "n_step": 2,
    "tau": 0.035,
}
_QUICK_DDPG: Values = _QUICK_OFF_POLICY | {
    "noise_std": 0.3,
    "noise_schedule": "decaying",
    "final_noise_share": 0.3,
}

QUICK: dict[str, Values] = {
    "ppo": _QUICK_FOR_ALL
    | {
        "steps": 420_000,
        "solver_iterations": 30,
        "noise_std": 0.45,
        "noise_schedule": "decaying",
        "final_noise_share": 0.4,
        "envs": 48,
        "patience": 50,
        "fall_penalty": 7.0,
        "reward_scale": 0.1,
        "learning_rate": 2.2e-3,
        "critic_learning_rate": 5e-3,
        "schedule_share": 0.7,
        "batch_size": 384,
        "rollout_steps": 16,
        "averaging": 0.85,
        "epochs": 10,
        "clip": 0.24,
        "gae_lambda": 0.45,
        "evaluations": 14,
    },
    "ddpg": _QUICK_DDPG
    | {"steps": 350_000, "effort_weight": 2.2, "fall_penalty": 8.0}
    | {"learning_rate": 7e-4, "weight_decay": 0.01},
    "td3": _QUICK_DDPG | TD3_CHANGES | {"tau": 0.06, "steps": 300_000},
    "sac": _QUICK_OFF_POLICY
    | {"steps": 260_000, "fall_penalty": 8.0}
    | {"initial_temperature": 0.03, "target_entropy": -0.5},
}

# What quick PPO changes in any world but the standard one. No score of 300 is to be reached there,
# so it gives up some thrift and speed for fewer falls.
IN_OTHER_WORLDS: Values = {
    "steps": 600_000,
    "effort_weight": 1.4,
    "fall_penalty": 12.0,
    "final_noise_share": 0.65,
    "averaging": 0.95,
    "gae_lambda": 0.6,
    "evaluations": 10,
}

BEST: dict[str, Values] = {
    "ppo": QUICK["ppo"]
    | {
        "steps": 3_000_000,
        "solver_iterations": 180,
        "envs": 96,
        "effort_weight": 9.0,
        "fall_penalty": 25.0,
        "patience": 60,
        "final_noise_share": 0.25,
        "final_rate_share": 0.03,
        "schedule_share": 0.9,
        "batch_size": 768,
        "averaging": 0.95,
        "epochs": 8,
        "gae_lambda": 0.6,
        "evaluations": 20,
        "selection_terrains": 128,
    },
}
