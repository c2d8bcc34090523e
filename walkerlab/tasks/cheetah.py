"""HalfCheetah-v5: how to read its MuJoCo model and its reward. Nothing here needs OpenGL."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from walkerlab.episode import Array, Joint, Obstacle, Part, Polygon, Robot
from walkerlab.simulation.simulator import Simulator
from walkerlab.tasks.task import Measure, Task, Transition

if TYPE_CHECKING:
    import gymnasium

TRACK = (-200.0, 1000.0)  # the metres of the endless floor that are drawn
PLANE = [0, 2]  # MuJoCo's x and z: the robot cannot leave their plane

# Places in the model, whose first three joints let the torso move freely.
MOTOR_JOINTS = slice(3, 9)
SHAPES, FEET = range(1, 9), (5, 8)  # shape 0 is the floor
LEG_OF_SHAPE = (None, None, 0, 0, 0, 1, 1, 1)  # torso, head, back leg, front leg
TORSO = 1
UPWARD = 5  # in MuJoCo's three torques and three forces


class Cheetah(Task):
    observation_size = 17
    joint_names = tuple(
        f"{segment}_{leg}" for leg in ("back", "front") for segment in ("thigh", "shin", "foot")
    )
    input_names = {
        "Hull": ("height", "angle"),
        "Joint angles": tuple(name.replace("_", " ") for name in joint_names),
        "Hull speed": ("x", "y", "spin"),
        "Joint speeds": tuple(name.replace("_", " ") for name in joint_names),
    }
    sensors = {
        "hull height": (0,),
        "hull angle": (1, 10),
        "hull speed": (8, 9),
        "joint angles": tuple(range(2, 8)),
        "joint speeds": tuple(range(11, 17)),
    }
    pitch_input = 1
    dt = 0.05
    gravity = 9.81
    has_course = False
    has_direct_torques = True

    def speed(self, observation: Array) -> Array:
        return observation[..., self.sensors["hull speed"][0]]

    def simulator(self, generators: Sequence[np.random.Generator], iterations: int) -> Simulator:
        from walkerlab.simulation.cheetahs import Cheetahs  # MuJoCo is slow to import

        return Cheetahs(generators)

    def make_env(self) -> "gymnasium.Env[Array, Array]":
        import gymnasium

        import walkerlab.simulation.cheetahs  # noqa: F401  (which keeps MuJoCo from writing a log)

        return gymnasium.make("HalfCheetah-v5", disable_env_checker=True)

    make_judge = make_env

    def fell(self, step: Transition) -> bool:
        return False

    def reward_parts(self, step: Transition) -> Array:
        return np.array([step.info["reward_forward"], 0, step.info["reward_ctrl"], 0])

    def robot(self, sim: Any) -> Robot:
        model = sim.model
        parts = [
            Part(outline=_capsule(*model.geom_size[shape, :2]), leg=leg)
            for shape, leg in zip(SHAPES, LEG_OF_SHAPE, strict=True)
        ]
        ranges, gears = model.jnt_range[MOTOR_JOINTS], model.actuator_gear[:, 0]
        joints = [
            Joint(
                name=name,
                leg=index // 3,
                is_hip=name.startswith("thigh"),
                lowest_angle=ranges[index, 0],
                highest_angle=ranges[index, 1],
                max_torque=gears[index],
            )
            for index, name in enumerate(self.joint_names)
        ]
        half_lengths = model.geom_size[SHAPES[2:], 1]
        return Robot(
            parts=parts,
            joints=joints,
            feet=("back", "front"),
            mass=model.body_mass.sum(),
            leg_length=half_lengths.sum(),  # twice these, shared between two legs
        )

    def scenery(self, seed: int) -> tuple[list[Polygon], list[Obstacle]]:
        start, end = TRACK
        return [[(start, 0.0), (end, 0.0), (end, -10.0), (start, -10.0)]], []

    def hull_x(self, sim: Any) -> float:
        return float(sim.data.qpos[0])

    def poses_in(self, simulator: Any, robot: int) -> Array:
        return _poses(simulator.posed(robot))

    def foot_positions(self, sim: Any) -> Array:
        return _toes(sim.model, sim.data)

    def measurements(self, sim: Any) -> Measure:
        """One of Gymnasium's steps is five of MuJoCo's, and a foot may be down for only one.

        So a copy of the simulation takes each step again, and is looked at after every fifth of it.
        """
        import mujoco

        model, shadow = sim.model, mujoco.MjData(sim.model)
        mujoco.mj_copyData(shadow, model, sim.data)

        def measure(_observation: Array) -> dict[str, Any]:
            shadow.ctrl, shadow.xfrc_applied = sim.data.ctrl, sim.data.xfrc_applied
            contacts, forces = [], []
            for _ in range(sim.frame_skip):
                mujoco.mj_step(model, shadow)
                touching = set(shadow.contact.geom.ravel())  # only the floor collides with a foot
                contacts.append([foot in touching for foot in FEET])
                mujoco.mj_rnePostConstraint(model, shadow)
                forces.append(shadow.cfrc_ext[model.geom_bodyid[list(FEET)], UPWARD])
            mujoco.mj_fwdPosition(model, shadow)  # a step leaves positions 0.01 s old
            row = _state(model, shadow) | {"contact_shares": np.mean(contacts, axis=0)}
            row["ground_forces"] = np.mean(forces, 0) / (self.gravity * model.body_mass.sum())
            mujoco.mj_copyData(shadow, model, sim.data)
            return row

        return measure

    def push(self, sim: Any, force: float) -> None:
        sim.data.xfrc_applied[TORSO, 0] = force

    def scale_grip(self, sim: Any, share: float) -> None:
        sim.model.geom_friction[:, 0] *= share


def _state(model: Any, data: Any) -> dict[str, Any]:
    return {
        "torques": data.qfrc_actuator[MOTOR_JOINTS].copy(),
        "angles": data.qpos[MOTOR_JOINTS].copy(),
        "speeds": data.qvel[MOTOR_JOINTS].copy(),
        "joint_positions": data.xanchor[MOTOR_JOINTS][:, PLANE],
        "foot_positions": _toes(model, data),
        "poses": _poses(data),
        "hull_velocity": data.qvel[:3] * (1, 1, -1),
        "centre_of_mass": data.subtree_com[TORSO, PLANE],
        "lidar": np.zeros((0, 2)),
    }


def _poses(data: Any) -> Array:
    axes = _axes(data)
    poses = np.column_stack([data.geom_xpos[:, PLANE], np.arctan2(axes[:, 1], axes[:, 0])])[SHAPES]
    poses[0, 2] = -data.qpos[2]  # MuJoCo's pitch is clockwise, and counts whole turns
    return poses


def _axes(data: Any) -> Array:
    """The direction along each shape."""
    return data.geom_xmat.reshape(-1, 3, 3)[:, PLANE, 2]


def _toes(model: Any, data: Any) -> Array:
    return (data.geom_xpos[:, PLANE] - model.geom_size[:, 1:2] * _axes(data))[list(FEET)]


def _capsule(radius: float, half_length: float) -> Polygon:
    """A rod with round ends, along its own x axis."""
    turn = np.linspace(-np.pi / 2, np.pi / 2, 7)
    end = np.column_stack([half_length + radius * np.cos(turn), radius * np.sin(turn)])
    return [(x, y) for x, y in np.vstack([end, -end]).tolist()]
