"""The robots, the pay and the budget that a student's own agent starts with."""

from walkerlab.presets.common import EPISODE_STEPS, Values

_FOR_ALL: Values = {
    "steps": 600_000,
    "envs": 48,
    "rollout_steps": 32,
    "noise_std": 0.4,
    "learning_rate": 2e-3,
    "critic_learning_rate": 3e-3,
    "discount": 0.98,
    "reward_scale": 0.1,
    "selection_terrains": 16,
}
_FOR_WALKERS: Values = {
    "action_repeat": 2,
    "fall_penalty": 7.0,
    "patience": 50,
    "solver_iterations": 30,
}
OWN_AGENT: dict[str, Values] = {
    task: _FOR_ALL | {"episode_cap": steps} | ({} if task == "cheetah" else _FOR_WALKERS)
    for task, steps in EPISODE_STEPS.items()
}
