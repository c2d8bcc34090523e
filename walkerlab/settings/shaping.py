"""What training alone changes: the learner's pay, when its episodes are cut, and disturbances."""

from walkerlab.settings.about import BIPED, NO_FORMULA, Part, setting
from walkerlab.settings.quantities import DT, PAY_PER_METRE


class Shaping(Part):
    # fmt: off
    effort_weight: float = setting(
        1.0, "Reward", "Effort weight", "Multiplies the cost of torque. The task's is 1.", 0, 20,
        reward=NO_FORMULA)
    posture_weight: float = setting(
        1.0, "Reward", "Posture weight", "Multiplies the cost of tilting. The task's is 1.", 0, 20,
        task=BIPED, reward=NO_FORMULA)
    fall_penalty: float = setting(
        100.0, "Reward", "Fall penalty", "What a fall costs the learner. The task's is 100.",
        0, 1000, task=BIPED, reward=NO_FORMULA)
    alternation_weight: float = setting(
        0.0, "Reward", "Alternation weight",
        "Reward per radian for swinging the rear leg past the other. The task's is 0.", 0, 20,
        task=BIPED, reward=NO_FORMULA)
    paid_speed: float | None = setting(
        None, "Reward", "Fastest paid speed",
        "The learner gets no more for going faster than this many metres a second.", 0.1, 12,
        task=BIPED, reward=NO_FORMULA)
    reward_scale: float = setting(
        1.0, "Reward", "Reward scale", "Multiplies all that the learner is paid.", 0.001, 100)

    episode_cap: int = setting(
        1600, "Simulation", "Episode cap", "Steps after which a training episode is cut short.",
        10, 2000)
    patience: int = setting(
        0, "Simulation", "Patience",
        "Cut a training episode after so many steps with no progress; 0 never does.", 0, 2000,
        task=BIPED)

    random_push: float = setting(
        0.0, "Disturbances", "Random pushes",
        "Every few seconds of training, push the hull with up to this many newtons.",
        0, 500, task=BIPED)
    forward_push_share: float = setting(
        0.5, "Disturbances", "Share of pushes from behind",
        "The other random pushes come from the front.", 0, 1, task=BIPED)
    random_noise: float = setting(
        0.0, "Disturbances", "Random action noise",
        "Each training episode adds noise to the actions, of up to this standard deviation.",
        0, 1, task=BIPED)
    random_weakness: float = setting(
        0.0, "Disturbances", "Random weak motor",
        "In each training episode, one motor loses up to this share of its torque.", 0, 1,
        task=BIPED)
    random_slip: float = setting(
        0.0, "Disturbances", "Random slippery ground",
        "In each training episode, the ground loses up to this share of its grip.", 0, 1,
        task=BIPED)
    # fmt: on

    @property
    def is_disturbed(self) -> bool:
        return any([self.random_push, self.random_noise, self.random_weakness, self.random_slip])

    def weighted_reward(self, steps: int = 1) -> str:
        """The task's reward under these weights, as a formula of its parts over so many steps."""
        progress = "progress"
        if self.paid_speed:
            progress = f"min(progress, {self.paid_speed * DT * steps * PAY_PER_METRE:.3g})"
        weights = {
            progress: 1,
            "posture": self.posture_weight,
            "effort": self.effort_weight,
            "fall": self.fall_penalty / 100,
            "alternation": self.alternation_weight,
        }
        return " + ".join(
            name if weight == 1 else f"{weight:.15g} * {name}"
            for name, weight in weights.items()
            if weight
        )
