"""How much memory a run will take."""

from typing import Any

from walkerlab.errors import SettingsError
from walkerlab.settings import ABOUT, Settings
from walkerlab.tasks import get_task

GB = 2**30
LIBRARIES = 0.4 * GB
PER_ROBOT = 300_000
COPIES_OF_A_WEIGHT = 14  # itself, its gradient, Adam's two and its target, and all again to save


def memory_needs(s: Settings) -> dict[str, float]:
    """Bytes at the peak, by the settings that decide them."""
    task = get_task(s.task)
    critics = 2 if s.twin_critics or s.algo == "sac" else 1
    shapes = [(s.actor_layers, s.actor_width), *[(s.critic_layers, s.critic_width)] * critics]
    weights = sum(
        (task.observation_size + (layers - 1) * width) * width for layers, width in shapes
    )
    units = sum((layers + 2) * width for layers, width in shapes)
    row = 2 * task.observation_size + task.action_size + 2
    numbers = {
        "the networks' layers and widths": COPIES_OF_A_WEIGHT * weights,
        "batch_size and the networks' widths": 2 * s.batch_size * units,
    }
    if s.algo == "ppo":  # which passes a whole roll-out through a network at once
        held = 3 * max(s.actor_width, s.critic_width) + (4 + s.action_repeat) * row
        numbers["envs × rollout_steps and the networks' widths"] = s.envs * s.rollout_steps * held
    else:
        numbers["batch_size and quantiles"] = 6 * s.batch_size * (critics * s.quantiles) ** 2
        numbers["replay_size"] = s.replay_size * row * (2 if s.mirror else 1)
    return {cause: 4.0 * count for cause, count in numbers.items()} | {"envs": s.envs * PER_ROBOT}


def memory_needed(settings: Settings) -> float:
    return LIBRARIES + sum(memory_needs(settings).values())


def needs(settings: Settings) -> dict[str, Any]:
    """What the scheduler must set aside for a run."""
    return {"cores": settings.torch_threads, "memory": memory_needed(settings)}


def refuse_beyond(settings: Settings, limit: float, whose: str) -> None:
    if (needed := memory_needed(settings)) > limit:
        by_cause = memory_needs(settings)
        cause = max(by_cause, key=by_cause.__getitem__)
        raise SettingsError(
            f"These settings need about {needed / GB:.1f} GB of memory, and {whose} "
            f"{limit / GB:.1f} GB. Most goes to {cause}.",
            tuple(w for w in cause.split() if w in ABOUT),
        )
