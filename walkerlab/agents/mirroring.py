"""The legs are identical, so each decision also teaches what to do with them swapped."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from walkerlab.agents.kit import Kit
from walkerlab.agents.ppo import Experience
from walkerlab.agents.wrappers import Wrapper
from walkerlab.tasks.environments import Step, side_by_side

# A robot starts with its legs together, and without noise a perfectly symmetric actor could never
# part them. So PPO mirrors a state only if its image is this many standard deviations away.
LEGS_APART = 3.0


class MirroredReplay(Wrapper):
    """Shows an off-policy agent each robot's step, and its mirror image as if of another robot."""

    def observe(self, step: Step) -> None:
        inputs, outputs = self.kit.task.mirrored_observation, self.kit.task.mirrored_action
        image = replace(
            step,
            observation=step.observation[:, inputs],
            action=step.action[:, outputs],
            next_observation=step.next_observation[:, inputs],
            simulator_steps=0,
            endings=[],
        )
        self.agent.observe(side_by_side(step, image))


def half_mirrored(kit: Kit, rollout: list[Step], played: Experience) -> Iterator[Experience]:
    """For each of PPO's epochs, the roll-out with the legs swapped in a new random half.

    A mirrored π_old would have done that, and fared alike.
    """
    # Swapped before normalising, as a parent's normaliser may not treat both legs alike.
    images = np.vstack([step.observation for step in rollout])[:, kit.task.mirrored_observation]
    observation = kit.normalise(kit.tensor(images))
    action = played.action[:, kit.task.mirrored_action]
    apart = (observation - played.observation).norm(dim=1, keepdim=True) > LEGS_APART
    kit.normalise.update(images)
    while True:
        swap = apart & (kit.gaussian(action[:, :1]) > 0)
        yield played._replace(
            observation=observation.where(swap, played.observation),
            action=action.where(swap, played.action),
        )
