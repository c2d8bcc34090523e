"""How children walk, and the same curves for the walker.

The data are from the supplement of M. H. Schwartz, A. Rozumalski and J. P. Trost, "The effect of
walking speed on the gait of typically developing children", Journal of Biomechanics 41(8), 2008.
"""

from functools import cache
from pathlib import Path

import numpy as np

from walkerlab.episode import Array, Episode
from walkerlab.gait.strides import Strides, over_cycle

DUTY_FACTOR, DOUBLE_SUPPORT = 0.59, 0.19
THIGH = "Hip: thigh from vertical (°)"
KNEE = "Knee flexion (°)"
FORCE = "Force (body weights)"


@cache
def children() -> dict[str, tuple[Array, Array]]:
    """Each curve's mean and standard deviation, evenly over a stride from one heel strike."""
    data = np.genfromtxt(
        Path(__file__).with_name("children-walking.csv"), delimiter=",", names=True
    )
    # Their hip is measured against the pelvis, which tilts forward.
    thigh = data["hip_flexion_deg"] - data["pelvic_tilt_deg"]
    return {
        THIGH: (thigh, data["hip_flexion_deg_sd"]),
        KNEE: (data["knee_flexion_deg"], data["knee_flexion_deg_sd"]),
        FORCE: (data["vertical_force_body_weights"], data["vertical_force_body_weights_sd"]),
    }


def walker(episode: Episode, strides: Strides) -> dict[str, tuple[Array, Array]]:
    """For the leg whose landing begins the stride."""
    hip, knee = 2 * strides.foot, 2 * strides.foot + 1
    along, up = (episode.joint_positions[:, knee] - episode.joint_positions[:, hip]).T
    curves = {THIGH: np.degrees(np.arctan2(along, -up)), KNEE: -np.degrees(episode.angles[:, knee])}
    if episode.ground_forces.size:
        curves[FORCE] = episode.ground_forces[:, strides.foot]
    cycles = {
        name: over_cycle(curve[:, None], strides.bounds)[..., 0] for name, curve in curves.items()
    }
    return {name: (cycle.mean(0), cycle.std(0)) for name, cycle in cycles.items()}
