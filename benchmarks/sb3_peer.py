"""Stable-Baselines3 as a contender: `python -m benchmarks.sb3_peer NAME SEED RUNS_DIR`.

Its PPO writes an ordinary run folder, and our own selector chooses its best actor.
"""

import math
import sys
import time
from functools import partial
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Box
from loky import cpu_count
from stable_baselines3 import DDPG, PPO, SAC, TD3
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.noise import NormalActionNoise
from stable_baselines3.common.vec_env import VecEnv, VecNormalize
from threadpoolctl import threadpool_limits

from benchmarks.peer_policy import ZooPolicy
from walkerlab import Settings
from walkerlab.agents.agent import averaging_rate
from walkerlab.agents.ppo import LEGS_APART
from walkerlab.policy import Policy
from walkerlab.runs.store import Store
from walkerlab.tasks import get_task
from walkerlab.tasks.environments import Practice
from walkerlab.training.selection import Selector
from walkerlab.training.terrains import training_seeds

ENV_ID = "BipedalWalker-v3"
ZOO_PPO_STEPS = 5_000_000


class OurPool(VecEnv):
    """Our EnvPool with our action repeat, patience and shaped reward."""

    def __init__(self, settings: Settings) -> None:
        seeds = training_seeds(settings.seed, 1, settings.envs)
        self.practice = Practice(settings, seeds, cpu_count())
        self.simulator_steps = 0
        super().__init__(settings.envs, Box(-np.inf, np.inf, (24,)), Box(-1, 1, (4,)))

    def reset(self) -> Any:
        return self.practice.observation

    def step_async(self, actions: Any) -> None:
        self.actions = actions

    def step_wait(self) -> Any:
        step = self.practice.step(self.actions)
        self.simulator_steps += step.simulator_steps
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for robot in np.flatnonzero(step.ended):
            infos[robot]["terminal_observation"] = step.next_observation[robot]
            infos[robot]["TimeLimit.truncated"] = not step.fell[robot]
        return self.practice.observation, step.reward, step.ended, infos

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [None] * self.num_envs

    def _unused(self, *_: Any, **__: Any) -> Any:
        raise NotImplementedError

    close = set_attr = env_method = env_is_wrapped = _unused


class MirroringBuffer(RolloutBuffer):
    """Our PPO's mirroring, which the peer has no setting for, written into its buffer."""

    def get(self, batch_size: int | None = None) -> Any:
        task = get_task("walker")
        for batch in super().get(batch_size):
            seen, done = batch.observations, batch.actions
            image = seen[:, task.mirrored_observation]
            swap = (image - seen).norm(dim=1, keepdim=True) > LEGS_APART
            swap &= torch.rand(len(seen), 1) < 0.5
            actions = done[:, task.mirrored_action].where(swap, done)
            yield batch._replace(observations=image.where(swap, seen), actions=actions)


class MirroringPool(VecNormalize):
    def step_wait(self) -> Any:
        self.obs_rms.update(self.old_obs[:, get_task("walker").mirrored_observation])
        return super().step_wait()


class Judge(BaseCallback):
    """Our budget, actor averaging and selection, applied between the peer's roll-outs."""

    def __init__(self, settings: Settings, runs_dir: str, kind: type[Policy]) -> None:
        super().__init__()
        self.settings, self.kind = settings, kind
        self.writer = Store(runs_dir).create(settings)
        self.writer.load_actor = lambda digest: self.actors[digest]
        self.checkpoint = self.writer.committed.model_copy(deep=True)
        self.selector = Selector(settings, self.checkpoint, self.writer, lambda: None, cpu_count())
        self.actors: dict[str, Policy] = {}
        self.averaged: list[Any] = []
        self.evaluated = self.phases = 0

    def _on_step(self) -> bool:
        steps = getattr(self.training_env.venv, "simulator_steps", self.num_timesteps)
        self.checkpoint.counters.steps = steps
        return self.kind is ZooPolicy or steps < self.settings.steps

    def _on_rollout_start(self) -> None:
        self.average()
        plan, now = self.checkpoint.plan, self.checkpoint.counters
        if (due := plan.evaluations_due(now)) > self.evaluated:
            self.evaluated = due
            self.evaluate(is_last=False)
        if self.kind is Policy:
            for group in self.model.policy.optimizer.param_groups:
                group["lr"] = group["first_rate"] * plan.rate_share(self.settings, now)
            noise = self.settings.noise_std * plan.noise_share(self.settings, now)
            self.model.policy.log_std.data.fill_(math.log(noise))

    def _on_training_end(self) -> None:
        self.average()
        self.evaluate(is_last=True)
        self.writer.end("finished")

    def average(self) -> None:
        now = [tensor.detach().numpy().T.copy() for tensor in actor_parameters(self.model)]
        keep = 1 - averaging_rate(self.settings, self.phases)
        self.phases += 1
        pairs = zip(self.averaged or now, now, strict=True)
        self.averaged = [np.ascontiguousarray(keep * old + (1 - keep) * new) for old, new in pairs]

    def evaluate(self, is_last: bool) -> None:
        seen = self.training_env.obs_rms
        policy = self.kind(
            seen.mean.astype("f"),
            ((seen.var + self.training_env.epsilon) ** -0.5).astype("f"),
            list(zip(self.averaged[::2], self.averaged[1::2], strict=True)),
            self.settings.action_repeat,
        )
        self.actors[policy.digest] = policy
        self.selector.evaluate(policy, is_last)
        self.writer.commit(self.checkpoint)


def actor_parameters(model: Any) -> list[torch.Tensor]:
    policy = model.policy
    return [*policy.mlp_extractor.policy_net.parameters(), *policy.action_net.parameters()]


def with_our_settings(seed: int, runs_dir: str, mirror: bool = False) -> None:
    s = Settings(seed=seed)
    assert s.noise_schedule != "learned" and s.layer_norm
    normalised = MirroringPool if mirror else VecNormalize
    env = normalised(OurPool(s), norm_reward=False, clip_obs=5, epsilon=1e-3)
    layers = {"pi": [s.actor_width] * s.actor_layers, "vf": [s.critic_width] * s.critic_layers}
    model = PPO(
        "MlpPolicy",
        env,
        n_steps=s.rollout_steps,
        batch_size=s.batch_size,
        n_epochs=s.epochs,
        gamma=s.discount,
        gae_lambda=s.gae_lambda,
        clip_range=s.clip,
        max_grad_norm=1e9,
        rollout_buffer_class=MirroringBuffer if mirror else RolloutBuffer,
        policy_kwargs={"net_arch": layers, "activation_fn": torch.nn.ReLU, "ortho_init": False},
        seed=seed,
        device="cpu",
    )
    policy = model.policy
    policy.log_std.requires_grad_(False)
    for parameter in policy.action_net.parameters():
        parameter.data *= 0.1
    policy.action_net = torch.nn.Sequential(policy.action_net, torch.nn.Tanh())
    for place in range(1, 3 * s.critic_layers, 3):
        norm = torch.nn.LayerNorm(s.critic_width, elementwise_affine=False)
        policy.mlp_extractor.value_net.insert(place, norm)
    critic = [*policy.mlp_extractor.value_net.parameters(), *policy.value_net.parameters()]
    groups = [
        {"params": actor_parameters(model), "first_rate": s.learning_rate},
        {"params": critic, "first_rate": s.critic_learning_rate},
    ]
    policy.optimizer = torch.optim.Adam(groups)
    model._update_learning_rate = lambda _: None  # the judge sets both rates
    model.learn(s.steps, callback=Judge(s, runs_dir, Policy))


def zoo_ppo(seed: int, runs_dir: str) -> None:
    env = VecNormalize(make_vec_env(ENV_ID, 32, seed), gamma=0.999)
    model = PPO("MlpPolicy", env, 3e-4, 2048, 64, 10, 0.999, 0.95, 0.18, seed=seed, device="cpu")
    judged = Settings(steps=ZOO_PPO_STEPS, action_repeat=1, averaging=0, evaluations=76)
    model.learn(ZOO_PPO_STEPS, callback=Judge(judged, runs_dir, ZooPolicy))


def zoo_projection(algo: str) -> dict[str, float]:
    """The learning rate of an off-policy Zoo recipe in steps a second, and its budget at that."""
    torch.set_num_threads(2)  # its 400 × 300 networks gain from both cores
    shared = {"gamma": 0.98, "learning_starts": 256, "seed": 0, "device": "cpu"}
    if algo == "sac":
        budget, layout = 500_000, {"net_arch": [400, 300], "log_std_init": -3}
        phases = {"train_freq": 64, "gradient_steps": 64}
        model = SAC(
            "MlpPolicy",
            ENV_ID,
            7.3e-4,
            tau=0.02,
            use_sde=True,
            policy_kwargs=layout,
            **phases,
            **shared,
        )
    else:
        budget, noise = 1_000_000, NormalActionNoise(np.zeros(4), np.full(4, 0.1))
        model = {"ddpg": DDPG, "td3": TD3}[algo]("MlpPolicy", ENV_ID, action_noise=noise, **shared)
    model.learn(384)
    started = time.perf_counter()
    model.learn(1280, reset_num_timesteps=False)
    rate = 1280 / (time.perf_counter() - started)
    return {"steps_a_second": round(rate, 1), "projected_seconds": round(budget / rate)}


if __name__ == "__main__":
    torch.set_num_threads(1)  # the faster choice for 64 × 64 networks
    threadpool_limits(1, "blas")
    name, seed, runs_dir = sys.argv[1:]
    contenders = {
        "sb3-ours": with_our_settings,
        "sb3-ours-mirrored": partial(with_our_settings, mirror=True),
        "sb3-zoo-ppo": zoo_ppo,
    }
    contenders[name](int(seed), runs_dir)
