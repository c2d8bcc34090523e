"""The `textbook` PPO and TD3 beside Stable-Baselines3's with the same settings.

Each run is measured by the mean reward of the first and the last fifth of its training episodes.
TD3 is on the cheetah, where it begins to learn in a quarter of the steps that the walker needs.
"""

import argparse
import tempfile
import threading

import numpy as np

import walkerlab
from benchmarks import results
from benchmarks.worlds import train
from walkerlab.runs.store import Store
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.studies.statistics import lead, mean_of

STEPS = {"ppo": 120_000, "td3": 30_000}
SEEDS = [1, 2, 3, 4, 5]
TASKS = {"ppo": ("walker", "BipedalWalker-v3"), "td3": ("cheetah", "HalfCheetah-v5")}


def textbook_settings(algo: str) -> walkerlab.Settings:
    given = {"steps": STEPS[algo], "evaluations": 1, "selection_terrains": 4}
    return walkerlab.Settings(task=TASKS[algo][0], algo=algo, preset="textbook", **given)


def ours(stop: threading.Event, algo: str, seed: int) -> list[float]:
    settings = textbook_settings(algo).changed(seed=seed)
    with tempfile.TemporaryDirectory() as folder:
        return Store(folder).find(train(stop, settings.used(), folder)).log()["reward"].tolist()


def theirs(_stop: threading.Event, algo: str, seed: int) -> list[float]:
    import stable_baselines3 as sb3
    import torch
    from stable_baselines3.common.noise import NormalActionNoise

    torch.set_num_threads(1)
    s, given = textbook_settings(algo), {}
    if algo == "td3":  # all its other values, and all of PPO's, are that library's defaults
        given = {
            "learning_starts": s.warmup_steps,
            "action_noise": NormalActionNoise(np.zeros(6), np.full(6, s.noise_std)),
            "policy_kwargs": {"net_arch": [s.actor_width] * s.actor_layers},
        }
    model = getattr(sb3, algo.upper())("MlpPolicy", TASKS[algo][1], seed=seed, **given)
    return model.learn(STEPS[algo]).env.env_method("get_episode_rewards")[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algos", nargs="*", default=STEPS)
    parser.add_argument("--only-ours", action="store_true", help="keep the other side's results")
    options = parser.parse_args()
    for algo in options.algos:
        sides = {
            side.__name__: [SCHEDULER.train(Job(), side, algo, seed) for seed in SEEDS]
            for side in ([ours] if options.only_ours else [ours, theirs])
        }
        for name, runs in sides.items():
            fifths = [np.array_split(run.result(), 5) for run in runs]
            early, late = ([f[i].mean().round(1) for f in fifths] for i in (0, -1))
            results.update("textbook", {f"{algo}, {name}": {"early": early, "late": late}})
            print(algo, name, mean_of(early).shown(), "to", mean_of(late).shown())
        saved = [results.load("textbook")[f"{algo}, {name}"]["late"] for name in ("ours", "theirs")]
        print(algo, "our lead", lead(*saved).shown(), flush=True)


if __name__ == "__main__":
    from benchmarks import textbook  # a worker finds a function by the name of its module

    textbook.main()
