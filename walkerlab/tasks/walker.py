"""The two-legged robot, on the plain course or on Hardcore: how to make it and how to read it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from walkerlab.episode import Array, Joint, Obstacle, Part, Polygon, Robot
from walkerlab.settings import World
from walkerlab.settings.quantities import DT, JOINTS
from walkerlab.simulation.biped import ground_friction
from walkerlab.simulation.goal_walkers import make_walkers
from walkerlab.simulation.lidar import RAYS
from walkerlab.simulation.terrain import make_terrain
from walkerlab.simulation.walkers import (
    EFFORT_COST,
    FALL_REWARD,
    HULL_ANGLE,
    HULL_SPEED,
    SCALES,
    TILT_COST,
    Walkers,
)
from walkerlab.tasks.task import Measure, Task, Transition

if TYPE_CHECKING:
    import gymnasium

GYMNASIUM_IDS = {"walker": "BipedalWalker-v3", "hardcore": "BipedalWalkerHardcore-v3"}
TERRAIN_STEPS = 3000  # after which a robot's next episode is on new ground


class Walker(Task):
    observation_size = 24
    joint_names = JOINTS
    input_names = {
        "Hull": ("angle", "spin", "speed x", "speed y"),
        **dict.fromkeys(
            ("Leg 1", "Leg 2"),
            ("hip angle", "hip speed", "knee + 1", "knee speed", "contact"),
        ),
        "Lidar, near": tuple(f"ray {ray}" for ray in range(1, 6)),
        "Lidar, far": tuple(f"ray {ray}" for ray in range(6, 11)),
    }
    sensors = {
        "hull angle": (0, 1),
        "hull speed": (2, 3),
        "joint angles": (4, 6, 9, 11),
        "joint speeds": (5, 7, 10, 12),
        "foot contacts": (8, 13),
        "lidar": tuple(range(14, 24)),
    }
    pitch_input = HULL_ANGLE
    mirrored_observation = (*range(4), *range(9, 14), *range(4, 9), *range(14, 24))
    mirrored_action = (2, 3, 0, 1)
    dt = DT
    has_course = True

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.gravity, self.solved_score = world.gravity, None if world.alterations else 300.0

    def speed(self, observation: Array) -> Array:
        return observation[..., HULL_SPEED] / SCALES[HULL_SPEED]

    def simulator(self, generators: Sequence[np.random.Generator], iterations: int) -> Walkers:
        return make_walkers(self.world, generators, iterations, TERRAIN_STEPS)

    def make_env(self) -> "gymnasium.Env[Array, Array]":
        import gymnasium  # which training never needs

        from walkerlab.simulation.walker_env import ENV_ID

        return gymnasium.make(ENV_ID, self.max_steps, **self.world.departures())

    def make_judge(self) -> "gymnasium.Env[Array, Array]":
        import gymnasium

        if self.world.alterations:
            return self.make_env()
        return gymnasium.make(GYMNASIUM_IDS[self.world.task], disable_env_checker=True)

    def sim(self, env: "gymnasium.Env[Array, Array]") -> Any:
        return env.get_wrapper_attr("biped") if self.world.alterations else env.unwrapped

    def scenery(self, seed: int) -> tuple[list[Polygon], list[Obstacle]]:
        terrain = make_terrain(self.world, np.random.default_rng(seed))
        surface = [(x, y) for x, y in terrain.surface.tolist()]
        bottom = terrain.surface[:, 1].min() - 10
        return [[*surface, (surface[-1][0], bottom), (surface[0][0], bottom)]], terrain.obstacles

    def fell(self, step: Transition) -> bool:
        # In Gymnasium's walker, only the reward tells a fall from a finish.
        return bool(step.info["fell"] if self.world.alterations else step.reward == FALL_REWARD)

    def reward_parts(self, step: Transition) -> Array:
        if self.world.alterations:
            return np.asarray(step.info["reward_parts"])
        if self.fell(step):  # whose penalty replaces the step's other parts
            return np.array([0, 0, 0, FALL_REWARD])
        posture = -TILT_COST * float(abs(step.after[HULL_ANGLE]) - abs(step.before[HULL_ANGLE]))
        effort = -EFFORT_COST * float(np.abs(step.action).sum())
        return np.array([step.reward - posture - effort, posture, effort, 0])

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
                max_torque=self.world.max_torque,
            )
            for index, (name, joint) in enumerate(zip(self.joint_names, sim.joints, strict=True))
        ]
        mass = sum(body.mass for body in bodies)
        length = self.world.leg_length
        return Robot(parts=parts, joints=joints, feet=("1", "2"), mass=mass, leg_length=length)

    def hull_x(self, sim: Any) -> float:
        return float(sim.hull.position.x)

    def poses_in(self, simulator: Walkers, robot: int) -> list[tuple[float, ...]]:
        return _poses(simulator.bipeds[robot])

    def foot_positions(self, sim: Any) -> Array:
        tip = (0, -self.world.shin_length / 2)
        return np.array([shin.GetWorldPoint(tip).tuple for shin in sim.legs[1::2]])

    def measurements(self, sim: Any) -> Measure:
        shins, knees = sim.legs[1::2], sim.joints[1::2]
        masses = np.array([shin.mass for shin in shins])
        weight = self.gravity * sum(body.mass for body in [sim.hull, *sim.legs])
        rising = np.array([shin.linearVelocity.y for shin in shins])

        def measure(observation: Array) -> dict[str, Any]:
            # By Newton's law for each shin. Box2D's contacts leave out the impact of a landing.
            before, rising[:] = rising.copy(), [shin.linearVelocity.y for shin in shins]
            from_knees = [knee.GetReactionForce(1 / self.dt).y for knee in knees]
            forces = masses * ((rising - before) / self.dt + self.gravity) - from_knees
            return self._measure(sim, observation) | {"ground_forces": forces / weight}

        return measure

    def _measure(self, sim: Any, observation: Array) -> dict[str, Any]:
        bodies, shins = [sim.hull, *sim.legs], sim.legs[1::2]
        masses = np.array([body.mass for body in bodies])
        return {
            # The action is only a cap: the motor applies less once it reaches its speed.
            "torques": [joint.GetMotorTorque(1 / self.dt) for joint in sim.joints],
            "angles": [joint.angle for joint in sim.joints],
            "speeds": [joint.speed for joint in sim.joints],
            "joint_positions": [joint.anchorB.tuple for joint in sim.joints],
            # The observation's flags clear when a foot leaves one ground edge for the next.
            "contact_shares": [float(any(e.contact.touching for e in s.contacts)) for s in shins],
            "foot_positions": self.foot_positions(sim),
            "poses": _poses(sim),
            "hull_velocity": (*sim.hull.linearVelocity.tuple, sim.hull.angularVelocity),
            "centre_of_mass": masses @ [body.worldCenter.tuple for body in bodies] / masses.sum(),
            "lidar": sim.hull.position.tuple + observation[-len(RAYS) :, None] * RAYS,
        }

    def push(self, sim: Any, force: float) -> None:
        sim.hull.ApplyForceToCenter((force, 0.0), True)

    def scale_grip(self, sim: Any, share: float) -> None:
        for fixture in (fixture for body in sim.terrain for fixture in body.fixtures):
            fixture.friction = ground_friction(self.world.grip * share)
        for contact in sim.world.contacts:
            contact.ResetFriction()


def _poses(sim: Any) -> list[tuple[float, ...]]:
    return [(*body.position.tuple, body.angle) for body in [sim.hull, *sim.legs]]
