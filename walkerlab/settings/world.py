"""The world: the task, the body, the ground and the goal. The defaults are Gymnasium's own."""

from typing import Literal

from pydantic import field_validator

from walkerlab.settings.about import BIPED, Part, setting
from walkerlab.settings.course import parse_course
from walkerlab.settings.formula import parse_formula

SEGMENT, LEG_WIDTH, HULL_MASS = 34 / 30, 8 / 30, 244 / 45


class World(Part):
    # fmt: off
    task: Literal["walker", "hardcore", "cheetah"] = setting(
        "walker", "Run", "Task", "The robot and its course.")

    thigh_length: float = setting(
        SEGMENT, "Body", "Thigh length", "In metres.", 0.28, 1.99, task=BIPED)
    shin_length: float = setting(
        SEGMENT, "Body", "Shin length", "In metres.", 0.28, 1.99, task=BIPED)
    leg_width: float = setting(
        LEG_WIDTH, "Body", "Leg width",
        "Of a thigh, in metres. A shin has 0.8 of it, and wider legs weigh more.", 0.1, 0.8,
        task=BIPED)
    hull_mass: float = setting(
        HULL_MASS, "Body", "Hull mass", "In kilograms. Its shape stays the same.", 0.5, 30,
        task=BIPED)
    max_torque: float = setting(
        80.0, "Body", "Motor torque", "The most that each motor gives, in N·m.", 5, 400, task=BIPED)
    gravity: float = setting(
        10.0, "Body", "Gravity", "In m/s². The Moon's is 1.62.", 0.5, 30, task=BIPED)

    slope: float = setting(
        0.0, "Ground", "Slope", "In degrees. Positive is uphill.", -30, 30, task=BIPED)
    roughness: float = setting(
        1.0, "Ground", "Roughness", "Multiplies the height of the bumps.", 0, 5, task=BIPED)
    grip: float = setting(
        1.0, "Ground", "Grip", "Multiplies the friction between feet and ground.", 0.01, 3,
        task=BIPED)
    course: str = setting(
        "", "Ground", "Course",
        "Your own ground and obstacles, such as: 10 0; 20 1.5; stump 30; pit 40; stairs 50.",
        task=("walker",))

    reward: str = setting(
        "", "Goal", "Reward formula",
        "Pay for each step, in place of the task's own, such as: 1 - abs(speed - 1.5) + fall.",
        task=BIPED)
    # fmt: on

    @field_validator("course")
    @classmethod
    def _in_one_spelling(cls, course: str) -> str:
        return str(parse_course(course))

    @field_validator("reward")
    @classmethod
    def _as_a_formula(cls, reward: str) -> str:
        return parse_formula(reward).text if reward.strip() else ""

    @property
    def leg_length(self) -> float:
        return round(self.thigh_length + self.shin_length, 12)

    @property
    def alterations(self) -> str:
        """How it differs from its standard task, in words. Empty if it does not."""
        texts = {"course": "a drawn course", "reward": f"the goal {self.reward}"}
        return ", ".join(
            texts.get(name) or f"{name} {value:g}"
            for name, value in self.departures().items()
            if name in World.model_fields and name != "task"
        )
