"""Putting together the agent that a run's settings ask for, and saving it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from walkerlab.agents.agent import Agent, Metrics
from walkerlab.agents.critics import Critics
from walkerlab.agents.kit import Kit, as_array
from walkerlab.agents.mirroring import MirroredReplay, half_mirrored
from walkerlab.agents.own import OwnLearner
from walkerlab.agents.ppo import PPO
from walkerlab.agents.quantiles import QuantileCritics
from walkerlab.agents.replay import Replay
from walkerlab.agents.sac import SAC
from walkerlab.agents.saved_critic import saved_critic
from walkerlab.agents.student_code import StudentCode
from walkerlab.agents.td3 import TD3
from walkerlab.agents.wrappers import Averaged, Inheriting, RandomAtFirst, Scheduled
from walkerlab.critic import Critic
from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.settings import Algorithm
from walkerlab.settings.about import OWN
from walkerlab.settings.code import defined_in
from walkerlab.tasks import Task

# DDPG is TD3 with its three changes off, as they are in the settings' plain defaults.
OFF_POLICY: dict[str, Callable[[Kit, Critics, Replay], Agent]] = {
    "ddpg": TD3,
    "td3": TD3,
    "sac": SAC,
}


@dataclass(frozen=True)
class Learner:
    agent: Scheduled
    kit: Kit
    replay: Replay | None  # with one, it can learn while the robots move

    def critic(self) -> Critic | None:
        return saved_critic(self.kit)

    def gauges(self) -> Metrics:
        """What the progress log shows of it, beside its losses."""
        rate = self.kit.optimizers["actor"].rate
        return {"noise_std": self.kit.noise_std, "learning_rate": rate} | self.kit.take_health()

    def save(self) -> dict[str, Array]:
        arrays = {name: as_array(tensor) for name, tensor in self._tensors().items()}
        return arrays | {"generator": as_array(self.kit.generator.get_state())}

    @torch.no_grad()
    def restore(self, arrays: dict[str, Array]) -> None:
        for name, tensor in self._tensors().items():
            if name not in arrays or arrays[name].shape != tensor.shape:
                raise ValueError("its saved networks do not fit the settings in run.json")
            tensor.copy_(torch.tensor(arrays[name]))
        self.kit.generator.set_state(torch.tensor(arrays["generator"]))

    def _tensors(self) -> dict[str, Tensor]:
        return {
            f"{group}.{index}": tensor
            for group, tensors in self.agent.state().items()
            for index, tensor in enumerate(tensors)
        }


def assemble(
    settings: Algorithm, task: Task, parent: Policy | None = None, code: StudentCode | None = None
) -> Learner | OwnLearner:
    if code and settings.algo == OWN:
        return OwnLearner(code, settings, task)
    kit, replay = Kit(settings, task), None
    agent: Agent
    if settings.algo == "ppo":
        agent = PPO(kit, partial(half_mirrored, kit) if settings.mirror else None)
    else:
        count = 2 if settings.twin_critics or settings.algo == "sac" else 1
        critics = QuantileCritics(kit, count) if settings.quantiles > 1 else Critics(kit, count)
        replay = Replay(kit, settings.replay_size * (2 if settings.mirror else 1))
        agent = OFF_POLICY[settings.algo](kit, critics, replay)
    if code:
        _put_in(code, agent, settings)
    if replay is not None:
        if parent is None:
            agent = RandomAtFirst(agent, kit, replay)
        if settings.mirror:
            agent = MirroredReplay(agent, kit)
    if settings.averaging:
        agent = Averaged(agent, kit)
    if parent:
        agent = Inheriting(agent, kit, parent)
    return Learner(Scheduled(agent, kit), kit, replay)


def _put_in(code: StudentCode, agent: Agent, settings: Algorithm) -> None:
    """The student's functions take the place of ours."""
    theirs = {
        "td_target": code.td_target(settings.discount**settings.n_step),
        "gae": code.function("gae"),
        "clipped_objective": code.function("clipped_objective", is_one_number=True),
    }
    for name in defined_in(code.source):
        setattr(agent, name, theirs[name])
