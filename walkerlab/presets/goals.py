"""Reward formulas to start from."""

TASK = "progress + posture + effort + fall"


def walk_at(speed: float, leg_length: float = 2.25) -> str:
    """Without its other terms, the robot hops, drags one leg, or shuffles on bent knees."""
    return (
        f"1 - abs(speed - {speed:g}) / {speed:g} - 2 * (feet_down == 0) + 10 * alternation"
        f" - abs(height - {round(leg_length * 20) / 20:g}) - abs(pitch) + 2 * effort + 0.5 * fall"
    )


BACKWARDS = "-progress + posture + 2 * effort + 0.1 * fall"
HOP = (
    "progress + 0.3 * (feet_down == 0) - 0.3 * (feet_down == 1) - abs(angle_hip_1 - angle_hip_2)"
    " - abs(pitch) + effort + 0.3 * fall"
)
SMOOTH = "progress - 0.05 * action_change - 0.0005 * power + posture + 0.1 * fall"
