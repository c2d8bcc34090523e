"""A batch of cheetahs: HalfCheetah-v5's model, senses and reward, stepped by `mujoco.rollout`."""

from collections.abc import Sequence
from importlib.resources import files

import mujoco
import numpy as np
from mujoco import rollout

from walkerlab.episode import Array
from walkerlab.simulation.simulator import Moved

FRAME_SKIP = 5  # MuJoCo's steps in one of the task's
EFFORT_COST, RESET_NOISE = 0.1, 0.1
X = 1  # a state is the time, then the joints' positions from the distance run, then their speeds

# MuJoCo would log its remarks on Gymnasium's model to a file in the working directory.
mujoco.set_mju_user_warning(lambda _: None)


class Cheetahs:
    def __init__(self, generators: Sequence[np.random.Generator]) -> None:
        source = files("gymnasium") / "envs" / "mujoco" / "assets" / "half_cheetah.xml"
        self.generators, self.model = generators, mujoco.MjModel.from_xml_string(source.read_text())
        self.scratch, self.rollout = mujoco.MjData(self.model), rollout.Rollout(nthread=0)
        self.states = np.zeros((len(generators), 1 + self.model.nq + self.model.nv))

    def reset(self, robots: Array) -> Array:
        for robot in robots:
            random = self.generators[robot]
            positions = self.model.qpos0 + random.uniform(-RESET_NOISE, RESET_NOISE, self.model.nq)
            speeds = RESET_NOISE * random.standard_normal(self.model.nv)
            self.states[robot] = 0, *positions, *speeds
        return self.states[robots, X + 1 :].astype(np.float32)

    def hold(self, robots: Array, actions: Array, steps: Array) -> Moved:
        before = self.states[robots]
        controls = actions[:, None].repeat(FRAME_SKIP * steps.max(), 1)
        states, _ = self.rollout.rollout(self.model, self.scratch, before, controls)
        self.states[robots] = after = states[np.arange(len(robots)), FRAME_SKIP * steps - 1]
        parts = np.zeros((len(robots), 4))
        parts[:, 0] = (after[:, X] - before[:, X]) / (FRAME_SKIP * self.model.opt.timestep)
        parts[:, 2] = -EFFORT_COST * np.square(actions).sum(1) * steps
        never = np.zeros(len(robots), bool)
        return Moved(after[:, X + 1 :].astype(np.float32), parts, steps, never, never)

    def posed(self, robot: int) -> mujoco.MjData:
        """With the places of one robot's shapes."""
        self.scratch.qpos = self.states[robot, X : X + self.model.nq]
        mujoco.mj_kinematics(self.model, self.scratch)
        return self.scratch
