"""BipedalWalker-v3: how to read its Box2D world and its reward."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from walkerlab.episode import Array, Joint, Part, Polygon, Robot
from walkerlab.presets.common import EPISODE_STEPS
from walkerlab.tasks.task import Task

MAX_TORQUE = 80.0
EFFORT_COST = 0.00035 * MAX_TORQUE
TILT_COST = 5.0
FALL_REWARD = -100.0
SEGMENT_LENGTH = 34 / 30  # of a thigh or a shin, in metres
FIRST_TILT = 0.05  # radians; the thighs start at ∓ this, and each hip's zero is where it starts
HULL_ANGLE, HIP_1_ANGLE, HIP_2_ANGLE = 0, 4, 9  # places in the observation


class Walker(Task):
    env_id = "BipedalWalker-v3"
    observation_size = 24
    joint_names = ("hip_1", "knee_1", "hip_2", "knee_2")
    input_names = {
        "Hull": ("angle", "spin", "speed x", "speed y"),
        **dict.fromkeys(
            ("Leg 1", "Leg 2"),
            ("hip angle", "hip speed", "knee + 1", "knee speed", "contact"),
        ),
        "Lidar, near": tuple(f"ray {ray}" for ray in range(1, 6)),
        "Lidar, far": tuple(f"ray {ray}" for ray in range(6, 11)),
    }
    pitch_input = HULL_ANGLE
    mirrored_observation = (*range(4), *range(9, 14), *range(4, 9), *range(14, 24))
    mirrored_action = (2, 3, 0, 1)
    max_steps = EPISODE_STEPS["walker"]
    dt = 0.02
    gravity = 10.0
    solved_score = 300.0

    def fell(self, reward: Array) -> Array:
        # Finishing the course ends an episode too; only the reward tells the two apart.
        return np.equal(reward, FALL_REWARD)

    def reward_parts(self, before: Array, action: Array, reward: Array, after: Array) -> Array:
        fell = self.fell(reward)
        tilt = np.abs(after[..., HULL_ANGLE]) - np.abs(before[..., HULL_ANGLE])
        # The penalty for a fall replaces the step's other terms.
        posture = np.where(fell, 0.0, -TILT_COST * tilt)
        effort = np.where(fell, 0.0, -EFFORT_COST * np.abs(action).sum(-1))
        fall = np.where(fell, FALL_REWARD, 0.0)
        return np.stack([reward - posture - effort - fall, posture, effort, fall], -1)

    def leg_spread(self, observation: Array) -> Array:
        return observation[..., HIP_1_ANGLE] - observation[..., HIP_2_ANGLE] - 2 * FIRST_TILT

    def robot(self, sim: Any) -> Robot:
        bodies = [sim.hull, *sim.legs]
        parts = [
            Part(outline=body.fixtures[0].shape.vertices, leg=leg)
            for body, leg in zip(bodies, (None, 0, 0, 1, 1), strict=True)
        ]
        joints = [
            Joint(
                name=name,
                leg=index // 2,
                is_hip=name.startswith("hip"),
                lowest_angle=joint.lowerLimit,
                highest_angle=joint.upperLimit,
                max_torque=MAX_TORQUE,
            )
            for index, (name, joint) in enumerate(zip(self.joint_names, sim.joints, strict=True))
        ]
        mass = sum(body.mass for body in bodies)
        return Robot(
            parts=parts, joints=joints, feet=("1", "2"), mass=mass, leg_length=2 * SEGMENT_LENGTH
        )

    def ground(self, sim: Any) -> list[Polygon]:
        surface = list(zip(sim.terrain_x, sim.terrain_y, strict=True))
        return [[*surface, (surface[-1][0], -10.0), (surface[0][0], -10.0)]]

    def hull_x(self, sim: Any) -> float:
        return float(sim.hull.position.x)

    def foot_positions(self, sim: Any) -> Array:
        return np.array([s.GetWorldPoint((0, -SEGMENT_LENGTH / 2)).tuple for s in sim.legs[1::2]])

    def measurements(self, sim: Any) -> Callable[[], dict[str, Any]]:
        return partial(self._measure, sim)

    def _measure(self, sim: Any) -> dict[str, Any]:
        bodies, shins = [sim.hull, *sim.legs], sim.legs[1::2]
        masses = np.array([body.mass for body in bodies])
        return {
            # 80 × action is only a cap: the motor applies less once it reaches its speed.
            "torques": [joint.GetMotorTorque(1 / self.dt) for joint in sim.joints],
            "angles": [joint.angle for joint in sim.joints],
            "speeds": [joint.speed for joint in sim.joints],
            "joint_positions": [joint.anchorB.tuple for joint in sim.joints],
            # The observation's flags clear when a foot leaves one ground edge for the next.
            "contact_shares": [float(any(e.contact.touching for e in s.contacts)) for s in shins],
            "foot_positions": self.foot_positions(sim),
            "poses": [(*body.position.tuple, body.angle) for body in bodies],
            "hull_velocity": (*sim.hull.linearVelocity.tuple, sim.hull.angularVelocity),
            "centre_of_mass": masses @ [body.worldCenter.tuple for body in bodies] / masses.sum(),
            "lidar": [(ray.p2[0], ray.p2[1]) for ray in sim.lidar],
        }

    def push(self, sim: Any, force: float) -> None:
        sim.hull.ApplyForceToCenter((force, 0.0), True)

    def scale_grip(self, sim: Any, share: float) -> None:
        for body in sim.terrain:
            # Box2D takes the geometric mean of two surfaces' friction, hence the square.
            body.fixtures[0].friction *= share**2
        for contact in sim.world.contacts:
            contact.ResetFriction()
