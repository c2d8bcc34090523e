"""The quantities that a reward formula may name. Each is measured after every simulator step."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

JOINTS = ("hip_1", "knee_1", "hip_2", "knee_2")
PAY_PER_METRE, DT = 13 / 3, 0.02  # the task's progress reward, and the seconds of its step

Values = dict[str, NDArray[Any]]  # each has a row for each robot, or for each step


class Quantity(NamedTuple):
    unit: str
    meaning: str
    low: float  # from this to `high`, a formula must give a finite value
    high: float


OF_THE_ROBOT = {
    "speed": Quantity("m/s", "of the hull, forward", -12, 12),
    "vertical_speed": Quantity("m/s", "of the hull, upward", -12, 12),
    "height": Quantity("m", "of the hull above the ground, up to 5.3", 0, 5.4),
    "pitch": Quantity("rad", "of the hull; positive is nose up", -3.2, 3.2),
    "pitch_speed": Quantity("rad/s", "how fast the pitch changes", -12, 12),
    "feet_down": Quantity("0 to 2", "feet on the ground", 0, 2),
    "power": Quantity("W", "of all the motors, without braking", 0, 2000),
    "action_change": Quantity("0 to 8", "since the last step, summed over the motors", 0, 8),
    "alternation": Quantity("rad", "gained in this step by the leg whose turn it is", -0.3, 0.3),
}
OF_THE_TASK = {
    "progress": Quantity("reward", "4.33 for each metre forward", -1, 1),
    "posture": Quantity("reward", "-5 for each radian of new tilt, repaid as it levels", -1, 1),
    "effort": Quantity("reward", "-0.028 for each unit of action", -0.112, 0),
    "fall": Quantity("reward", "-100 once, when the hull touches the ground", -100, 0),
}
OF_EACH_JOINT = {
    "angle": Quantity("rad", "a hip's is positive forward; a knee's is negative", -1.7, 1.2),
    "speed": Quantity("rad/s", "how fast the angle changes", -12, 12),
    "torque": Quantity("N·m", "that the motor applies", -80, 80),
    "power": Quantity("W", "torque × speed; negative when braking", -500, 500),
}
OF_EACH_FOOT = {"contact": Quantity("0 or 1", "whether this foot is on the ground", 0, 1)}

QUANTITIES = (
    OF_THE_ROBOT
    | OF_THE_TASK
    | {f"{name}_{joint}": about for name, about in OF_EACH_JOINT.items() for joint in JOINTS}
    | {f"{name}_{foot}": about for name, about in OF_EACH_FOOT.items() for foot in "12"}
)


@cache
def trial_values() -> Values:
    """Many mixtures of zeros, extremes and ordinary values, on which a new formula is tried."""
    random, trials = np.random.default_rng(0), {}
    for name, (_, _, low, high) in QUANTITIES.items():
        values = [low, high, 0, 0, high / 2, low / 2, *random.uniform(low, high, 2)]
        if name == "feet_down" or name.startswith("contact"):
            values = list(range(round(high) + 1))
        trials[name] = np.append(0.0, random.choice(values, 500))
    return trials


def with_legs_swapped(values: Values) -> Values:
    return {name.translate(str.maketrans("12", "21")): value for name, value in values.items()}


def at_rest(height: float) -> Values:
    """A robot that stands still on both feet."""
    standing = {"height": height, "feet_down": 2, "contact_1": 1, "contact_2": 1}
    return {name: np.array([standing.get(name, 0)], float) for name in QUANTITIES}
