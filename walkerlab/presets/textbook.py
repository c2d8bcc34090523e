"""The published algorithms with their usual settings, on the task's own reward.

The values are those of each algorithm's paper, or of Stable-Baselines3 where it is silent. DDPG's
and TD3's two layers have 256 units each here, and 400 and 300 in their papers.
"""

from walkerlab.presets.common import EPISODE_STEPS, Values

_FOR_ALL: Values = {"steps": 1_000_000, "normalise_observations": False, "evaluations": 20}
_DDPG: Values = {
    "actor_width": 256,
    "critic_width": 256,
    "learning_rate": 1e-3,
    "critic_learning_rate": 1e-3,
    "warmup_steps": 10_000,
    "noise_std": 0.1,
}
_ALGORITHMS: dict[str, Values] = {
    "ppo": {
        "noise_std": 1.0,
        "noise_schedule": "learned",
        "activation": "tanh",
        "squash_mean": False,
        "orthogonal_weights": True,
        "rollout_steps": 2048,
        "batch_size": 64,
        "max_gradient_norm": 0.5,
    },
    "ddpg": _DDPG
    | {"noise_type": "ou", "noise_std": 0.2, "learning_rate": 1e-4, "tau": 0.001}
    | {"batch_size": 64},
    "td3": _DDPG | {"twin_critics": True, "policy_delay": 2, "target_noise": 0.2},
    "sac": {"actor_width": 256, "critic_width": 256, "warmup_steps": 10_000}
    | {"initial_temperature": 1.0},
}


def textbook(task: str) -> dict[str, Values]:
    whole_episodes = {"episode_cap": EPISODE_STEPS[task]}
    return {algo: _FOR_ALL | whole_episodes | values for algo, values in _ALGORITHMS.items()}
