"""The goal: what the learner is paid, and when its episodes are cut short."""

from walkerlab.settings.about import BIPED, Part, setting


class Goal(Part):
    # fmt: off
    effort_weight: float = setting(
        1.0, "Reward", "Effort weight", "Multiplies the cost of torque. The task's is 1.", 0, 20)
    posture_weight: float = setting(
        1.0, "Reward", "Posture weight", "Multiplies the cost of tilting. The task's is 1.", 0, 20,
        task=BIPED)
    fall_penalty: float = setting(
        100.0, "Reward", "Fall penalty", "What a fall costs the learner. The task's is 100.",
        0, 1000, task=BIPED)
    alternation_weight: float = setting(
        0.0, "Reward", "Alternation weight",
        "Reward per radian for swinging the rear leg past the other. The task's is 0.", 0, 20,
        task=BIPED)
    reward_scale: float = setting(
        1.0, "Reward", "Reward scale", "Multiplies all that the learner is paid.", 0.001, 100)

    episode_cap: int = setting(
        1600, "Simulation", "Episode cap", "Steps after which a training episode is cut short.",
        10, 2000)
    patience: int = setting(
        0, "Simulation", "Patience",
        "Cut a training episode after this many steps without headway; 0 never does.", 0, 2000,
        task=BIPED)
    # fmt: on
