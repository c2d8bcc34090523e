"""What the presets of several tasks share."""

from typing import Any

Values = dict[str, Any]

EPISODE_STEPS = {"walker": 1600, "hardcore": 2000, "cheetah": 1000}  # the tasks' own limits
TD3_CHANGES: Values = {
    "twin_critics": True,
    "cautious_actor": True,
    "policy_delay": 2,
    "target_noise": 0.2,
}
