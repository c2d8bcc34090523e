"""The `textbook` PPO and TD3 beside Stable-Baselines3's with the same settings.

Each run is measured by the mean reward of the last fifth of its training episodes.
"""

import argparse
import tempfile
import threading

import numpy as np

import walkerlab
from benchmarks import results
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.studies.statistics import mean_of

STEPS = {"ppo": 300_000, "td3": 100_000}


def ours(_stop: threading.Event, algo: str, seed: int) -> list[float]:
    settings = walkerlab.Settings(algo=algo, preset="textbook", steps=STEPS[algo], seed=seed)
    with tempfile.TemporaryDirectory() as folder:
        return walkerlab.train(settings, runs_dir=folder).log()["reward"].tolist()


def theirs(_stop: threading.Event, algo: str, seed: int) -> list[float]:
    import stable_baselines3 as sb3
    import torch
    from stable_baselines3.common.noise import NormalActionNoise

    torch.set_num_threads(1)
    s, given = walkerlab.Settings(algo=algo, preset="textbook"), {}
    if algo == "td3":  # all its other values, and all of PPO's, are that library's defaults
        given = {
            "learning_starts": s.warmup_steps,
            "action_noise": NormalActionNoise(np.zeros(4), np.full(4, s.noise_std)),
            "policy_kwargs": {"net_arch": [s.actor_width] * s.actor_layers},
        }
    model = getattr(sb3, algo.upper())("MlpPolicy", "BipedalWalker-v3", seed=seed, **given)
    return model.learn(STEPS[algo]).env.env_method("get_episode_rewards")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algos", nargs="*", default=STEPS)
    for algo in parser.parse_args().algos:
        for side in (ours, theirs):
            runs = [SCHEDULER.train(Job(), side, algo, seed) for seed in range(1, 6)]
            late = [np.mean(r[-len(r) // 5 :]).round(1) for r in (run.result() for run in runs)]
            results.update("textbook", {f"{algo}, {side.__name__}": late})
            print(algo, side.__name__, mean_of(late).shown(), flush=True)


if __name__ == "__main__":
    from benchmarks import textbook  # a worker finds a function by the name of its module

    textbook.main()
