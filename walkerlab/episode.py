"""The record of one test episode. Every plot, measure and animation is a view of it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import numpy as np
import safetensors
import safetensors.numpy
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, PositiveFloat, PositiveInt

from walkerlab.display import Displayed
from walkerlab.errors import LabError
from walkerlab.settings import World
from walkerlab.settings.formula import LARGEST_TERM, MAX_TERMS, parse_formula

if TYPE_CHECKING:
    import pandas as pd

Array = NDArray[Any]
Outcome = Literal["finished", "fell", "timed out", "ran its time"]
Metres = Annotated[float, Field(ge=-1e4, le=1e4)]
Polygon = Annotated[list[tuple[Metres, Metres]], Field(min_length=3, max_length=1000)]
Identifier = Annotated[str, Field(pattern=r"^[a-z0-9_]{1,30}$")]
ObstacleKind = Literal["low stump", "high stump", "pit", "stairs up", "stairs down"]

OBSTACLES: tuple[ObstacleKind, ...] = get_args(ObstacleKind)
FORMAT = 2
MAX_FILE_MB, MAX_STEPS = 10, 10_000
REWARD_PARTS = ("progress", "posture", "effort", "fall")


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Joint(Record):
    name: Identifier
    leg: int = Field(ge=0, le=1)
    is_hip: bool
    lowest_angle: float
    highest_angle: float
    max_torque: PositiveFloat


class Part(Record):
    """A rigid body, outlined about its own origin. The hull is on no leg."""

    outline: Polygon
    leg: int | None = Field(ge=0, le=1)


class Robot(Record):
    parts: list[Part] = Field(min_length=1)  # the hull comes first
    joints: list[Joint] = Field(min_length=2)
    feet: tuple[Identifier, Identifier]
    mass: PositiveFloat
    leg_length: PositiveFloat


class Obstacle(Record):
    kind: ObstacleKind
    blocks: list[Polygon] = Field(min_length=1, max_length=10)  # a stump, two walls, or the steps

    @property
    def span(self) -> tuple[float, float]:
        across = [x for block in self.blocks for x, _ in block]
        return min(across), max(across)


class Setup(Record):
    """All that stays the same throughout an episode."""

    world: World
    seed: int
    dt: float = Field(ge=0.001, le=1)
    gravity: PositiveFloat
    action_repeat: PositiveInt
    robot: Robot
    ground: list[Polygon] = Field(min_length=1)
    obstacles: list[Obstacle] = Field(default=[], max_length=100)
    altered: str | None = None  # what was done to the robot; None under standard conditions
    has_sparse_contacts: bool = False  # they were sampled less often than the simulator steps

    @property
    def task(self) -> str:
        return self.world.task

    @property
    def reward_names(self) -> tuple[str, ...]:
        """The task's parts, or the terms of the formula."""
        return parse_formula(self.world.reward).labels if self.world.reward else REWARD_PARTS

    @property
    def differences(self) -> str:
        """All that sets it apart from an episode of the standard task, in words."""
        return "; ".join(filter(None, [self.world.alterations, self.altered]))


class _Header(Record):
    format: Literal[2]
    setup: Setup
    outcome: Outcome


@dataclass(frozen=True, eq=False, repr=False)
class Episode(Displayed):
    """SI units and radians. Each array has a row per simulator step: the state after that step."""

    setup: Setup
    outcome: Outcome
    rewards: Array  # [steps]
    reward_parts: Array  # [steps, part], in the order of setup.reward_names
    observations: Array  # [steps, input]
    clean_actions: Array  # [steps, joint], as the policy chose them
    actions: Array  # [steps, joint], as the motors received them
    torques: Array  # [steps, joint], as applied
    angles: Array  # [steps, joint]
    speeds: Array  # [steps, joint]
    joint_positions: Array  # [steps, joint, xy]
    contact_shares: Array  # [steps, foot], the share of the step for which the foot was down
    ground_forces: Array  # [steps, foot], upward, in body weights; format 1 has no columns
    foot_positions: Array  # [steps, foot, xy]
    poses: Array  # [steps, part, (x, y, angle)]
    hull_velocity: Array  # [steps, (x, y, angle)]
    centre_of_mass: Array  # [steps, xy]
    lidar: Array  # [steps, ray, xy], where each ray ends
    push: Array  # [steps], horizontal force on the hull from outside

    def __repr__(self) -> str:
        altered = f" ({self.setup.differences})" if self.setup.differences else ""
        return (
            f"Episode of the {self.setup.task}{altered} on terrain {self.setup.seed}: reward "
            f"{self.total_reward:.1f}, {self.outcome} after {self.duration:g} s"
        )

    def __len__(self) -> int:
        return len(self.rewards)

    @property
    def time(self) -> Array:
        return np.round(np.arange(1, len(self) + 1) * self.setup.dt, 6)

    @property
    def duration(self) -> float:
        return float(self.time[-1])

    @property
    def total_reward(self) -> float:
        return float(self.rewards.sum())

    @property
    def distance(self) -> float:
        return float(self.poses[-1, 0, 0] - self.poses[0, 0, 0])

    @property
    def contacts(self) -> Array:
        """[steps, foot]: whether the foot was down at any time in the step."""
        return self.contact_shares > 0

    @property
    def leg_spread(self) -> Array:
        """The angle by which the first thigh points further forward than the second."""
        hips = np.flatnonzero([joint.is_hip for joint in self.setup.robot.joints])
        thighs = (self.joint_positions[:, hips + 1] - self.joint_positions[:, hips]) @ (1, 1j)
        return np.angle(thighs[:, 0] * thighs[:, 1].conj())

    @property
    def torque_caps(self) -> Array:
        """The most torque that each action allows its motor, signed by the direction asked for."""
        return self.actions * [joint.max_torque for joint in self.setup.robot.joints]

    def to_frame(self) -> "pd.DataFrame":
        import pandas as pd  # slow to import, and training never needs it

        joints, feet = [joint.name for joint in self.setup.robot.joints], self.setup.robot.feet
        terms = [f"term_{n + 1}" for n in range(self.reward_parts.shape[1])]
        groups = [
            ("torque", joints, self.torques),
            ("angle", joints, self.angles),
            ("contact", feet, self.contacts.astype(int)),
            ("action", joints, self.actions),
            ("speed", joints, self.speeds),
            ("hull", ("x", "y", "angle"), self.poses[:, 0]),
            ("hull_velocity", ("x", "y", "angle"), self.hull_velocity),
            ("foot_x", feet, self.foot_positions[..., 0]),
            ("foot_y", feet, self.foot_positions[..., 1]),
            ("reward", terms if self.setup.world.reward else REWARD_PARTS, self.reward_parts),
            ("contact_share", feet, self.contact_shares),
            ("centre", ("x", "y"), self.centre_of_mass),
            ("leg", ["spread"], self.leg_spread[:, None]),
            ("ground_force", feet if self.ground_forces.size else (), self.ground_forces),
        ]
        columns = {
            f"{prefix}_{name}": column
            for prefix, names, values in groups
            for name, column in zip(names, values.T, strict=True)
        }
        return pd.DataFrame({"time": self.time, "reward": self.rewards} | columns)

    def to_bytes(self) -> bytes:
        header = _Header(format=2, setup=self.setup, outcome=self.outcome).model_dump_json()
        arrays = {name: np.ascontiguousarray(getattr(self, name)) for name in _shapes(self.setup)}
        return safetensors.numpy.save(arrays | {"header": np.frombuffer(header.encode(), "u1")})

    def save(self, path: str | Path) -> None:
        Path(path).write_bytes(self.to_bytes())

    @classmethod
    def from_bytes(cls, data: bytes) -> "Episode":
        if len(data) > MAX_FILE_MB * 2**20:
            raise LabError(f"An episode file may be at most {MAX_FILE_MB} MB.")
        try:
            arrays = safetensors.numpy.load(data)
            values = json.loads(arrays.pop("header").tobytes())
            if values["format"] == 1:
                _from_format_1(values, arrays)
            header = _Header.model_validate(values)
            _check(arrays, header.setup)
            return cls(header.setup, header.outcome, **arrays)
        except (
            safetensors.SafetensorError,
            KeyError,
            TypeError,
            ValueError,
            RecursionError,
        ) as error:
            raise LabError(
                f"This is not a walkerlab episode of format 1 or {FORMAT}, or it is damaged. "
                "Make one with walkerlab.record(policy).save(path)."
            ) from error

    @classmethod
    def load(cls, path: str | Path) -> "Episode":
        return cls.from_bytes(Path(path).read_bytes())


def _from_format_1(header: dict[str, Any], arrays: dict[str, Array]) -> None:
    """It sampled contacts once a step, and called the end of the cheetah's time a time-out."""
    header["format"], setup = 2, header["setup"]
    setup["world"] = {"task": setup["task"]}
    arrays["contact_shares"] = arrays.pop("contacts").astype(float)
    arrays["ground_forces"] = np.zeros((len(arrays["rewards"]), 0))
    if setup["task"] == "cheetah":
        header["outcome"], setup["has_sparse_contacts"] = "ran its time", True


def _shapes(setup: Setup) -> dict[str, tuple[int, ...]]:
    """The shape of one row of each array; -1 is any length."""
    joints = len(setup.robot.joints)
    return {
        "rewards": (),
        "reward_parts": (len(setup.reward_names),),
        "observations": (-1,),
        **dict.fromkeys(("clean_actions", "actions", "torques", "angles", "speeds"), (joints,)),
        "joint_positions": (joints, 2),
        "contact_shares": (2,),
        "ground_forces": (-1,),
        "foot_positions": (2, 2),
        "poses": (len(setup.robot.parts), 3),
        "hull_velocity": (3,),
        "centre_of_mass": (2,),
        "lidar": (-1, 2),
        "push": (),
    }


def _check(arrays: dict[str, Array], setup: Setup) -> None:
    steps = len(arrays["rewards"])
    for name, row in _shapes(setup).items():
        pairs = zip((steps, *row), arrays[name].shape, strict=True)
        if any(wanted not in (-1, found) for wanted, found in pairs):
            raise ValueError(f"{name} has the wrong shape")
        is_pay = setup.world.reward and name.startswith("reward")
        if not (np.abs(arrays[name]) <= (MAX_TERMS * LARGEST_TERM if is_pay else 1e4)).all():
            raise ValueError(f"{name} is out of range")
    hips = [joint.is_hip for joint in setup.robot.joints]
    has_two_legs = sum(hips) == 2 and not hips[-1]  # a knee follows each hip
    if not 0 < steps <= MAX_STEPS or not has_two_legs:
        raise ValueError("not an episode of a two-legged robot")
    if arrays["ground_forces"].shape[1] not in (0, 2):
        raise ValueError("ground_forces has the wrong shape")
    if not ((arrays["contact_shares"] >= 0) & (arrays["contact_shares"] <= 1)).all():
        raise ValueError("a contact is not a share")
