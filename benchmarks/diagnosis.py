"""Break runs in eight ways, and see what `diagnose` says of them and of healthy runs.

The rules were written with seeds from 100 up.
"""

import argparse
from collections import Counter
from typing import Any

from benchmarks import results
from benchmarks.worlds import train
from walkerlab.runs.store import Store
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.training.diagnosis import diagnose

FIXED = {"noise_schedule": "fixed", "steps": 200_000}
BROKEN: dict[str, dict[str, Any]] = {
    "too little noise": FIXED | {"noise_std": 0.02},
    "too much noise": FIXED | {"noise_std": 2.0},
    "standing still": {"steps": 120_000, "fall_penalty": 100, "effort_weight": 10},
    "a saturated actor": {"algo": "ddpg", "steps": 30_000, "tau": 1, "learning_rate": 0.03},
    "an overestimating critic": {"algo": "ddpg", "steps": 25_000, "tau": 1, "discount": 0.9999}
    | {"layer_norm": False, "weight_decay": 0, "n_step": 1, "training_steps": 10},
    "steps that are too large": {"steps": 60_000, "learning_rate": 0.02},
    "a collapse after learning": {"steps": 480_000, "noise_std": 0.6, "final_noise_share": 0.01}
    | {"final_rate_share": 0.4, "schedule_share": 0.75},
    "a budget that ended too soon": {"steps": 170_000, "schedule_share": 1},
}
HEALTHY = [{"algo": "ppo"}] * 14 + [{"algo": algo} for algo in ("ddpg", "td3", "sac")] * 2


def table() -> str:
    rows = [
        "| broken by | right cause first | right cause named | others named |",
        "|---|---|---|---|",
    ]
    for cause, seeds in results.load("diagnosis").items():
        if cause in BROKEN:
            flags = " ".join(f"{name}={value}" for name, value in BROKEN[cause].items())
            first = sum(found[:1] == [cause] for found in seeds.values())
            named = Counter(name for found in seeds.values() for name in found)
            right = named.pop(cause, 0)
            others = ", ".join(f"{name} ({count})" for name, count in named.items())
            rows.append(f"| {cause}: `{flags}` | {first} of {len(seeds)} | {right} | {others} |")
    healthy = results.load("diagnosis").get("healthy", {}).values()
    return "\n".join(
        [*rows, "", f"Healthy: {sum(map(bool, healthy))} of {len(healthy)} get a finding."]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs-dir", required=True)
    folder = parser.parse_args().runs_dir
    groups = {cause: [values] * 5 for cause, values in BROKEN.items()} | {"healthy": HEALTHY}
    futures = {
        name: {
            seed: SCHEDULER.train(Job(), train, values | {"seed": seed}, folder, 1)
            for seed, values in enumerate(group, 1)
        }
        for name, group in groups.items()
    }
    for name, seeds in futures.items():
        runs = {seed: Store(folder).find(future.result()) for seed, future in seeds.items()}
        found = {seed: [f.cause for f in diagnose(run).findings] for seed, run in runs.items()}
        results.update("diagnosis", {name: found})
    print(table())


if __name__ == "__main__":
    main()
