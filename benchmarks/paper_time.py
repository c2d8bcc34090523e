"""How long the paper's 5000 episodes take with its large actor, from the pace of a short run."""

from statistics import median

from benchmarks import results
from benchmarks.devices import pace
from walkerlab import Settings
from walkerlab.paths import SHIPPED_STUDIES
from walkerlab.runs.run import Run

MINUTES = 1.5
# No large DDPG has run for 5000 episodes, so the small one gives its steps.
STEPS_FROM = {"ppo": "paper-large", "ddpg": "paper"}


def steps_needed(algo: str) -> float:
    files = (SHIPPED_STUDIES / STEPS_FROM[algo]).glob("*/run.json")
    runs = [Run.open(file.parent) for file in files]
    return median(
        run.counters.steps
        for run in runs
        if (run.settings.algo, run.settings.preset) == (algo, "paper")
    )


if __name__ == "__main__":
    for algo, more in {"ppo": {}, "ddpg": {"warmup_steps": 0}}.items():
        rate = pace(Settings(preset="paper", algo=algo, minutes=MINUTES, **more))
        steps = steps_needed(algo)
        found = {"steps_a_second": rate, "steps": steps, "minutes": round(steps / rate / 60)}
        print(algo, found, flush=True)
        results.update("paper_time", {algo: found})
