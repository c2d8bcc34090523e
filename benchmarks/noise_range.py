"""Train at both ends of the noise range, under each schedule, and note how each run ended."""

import argparse
import tempfile

import numpy as np

import walkerlab
from benchmarks import results

SCHEDULES = {"ppo": ("fixed", "learned"), "ddpg": ("fixed",), "td3": ("fixed",)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, help="in place of each preset's budget")
    steps = parser.parse_args().steps
    for algo, schedules in SCHEDULES.items():
        for schedule in schedules:
            for noise in (0.1, 1.0):
                settings = walkerlab.Settings(
                    algo=algo, noise_std=noise, noise_schedule=schedule, steps=steps
                )
                with tempfile.TemporaryDirectory() as folder:
                    run = walkerlab.train(settings, runs_dir=folder)
                    losses = run.log("progress")[["actor_loss", "critic_loss"]]
                found = {
                    "status": run.status,
                    "steps": run.counters.steps,
                    "largest_loss": float(np.nanmax(losses.abs())),
                }
                print(run.name, found, flush=True)
                results.update("noise_range", {run.name: found})


if __name__ == "__main__":
    main()
